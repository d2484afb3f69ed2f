export type { Login } from "./players/players.js";
export { type Clock, ManualClock, systemClock } from "./rooms/clock.js";
export { type RunningServer, type ServerHooks, type ServerOptions, startServer } from "./server.js";
export { SettingError, type Settings } from "./settings.js";
export type { Authenticate, OnResult } from "./store/store.js";
