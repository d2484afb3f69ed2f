import "./stage.css";

export { type EventFeed, matchEvents } from "./match-events.js";
export { MapPreview } from "./preview.js";
export { Stage, type StageProps } from "./stage.js";
