import "./stage.css";

export { matchEvents } from "./match-events.js";
export { MapPreview } from "./preview.js";
export { Stage } from "./stage.js";
