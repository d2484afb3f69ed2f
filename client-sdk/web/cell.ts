export { useStore as useCell } from "@nanostores/preact";
export { useRefresh } from "./ui/hooks.js";
