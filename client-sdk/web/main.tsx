/// <reference types="vite/client" />
import "@fontsource/fredoka/400.css";
import "@fontsource/fredoka/600.css";
import "./styles/theme.css";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/dialog.css";
import "./styles/page.css";
import { render } from "preact";
import { App } from "./app.js";

render(<App />, document.getElementById("app") as HTMLElement);
