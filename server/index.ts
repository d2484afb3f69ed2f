export { type Clock, ManualClock, systemClock } from "./match/clock.js";
export { type RunningServer, type ServerHooks, type ServerOptions, startServer } from "./server.js";
export { SettingError, type Settings } from "./settings.js";
