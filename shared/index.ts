export * from "./courses.js";
export * from "./race/index.js";
