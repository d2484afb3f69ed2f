import { type Bindings, commandOf, type KeyCommand } from "./keys.js";

interface KeyListener {
  bindings(): Bindings;
  /** Whether the stage has a use for it just now. If not, the key is left to the page. */
  takes(command: KeyCommand): boolean;
  pressed(command: KeyCommand, withShift: boolean): void;
  escaped(): void;
}

const TEXT_FIELDS = "textarea, select, [contenteditable], input:not([type=range], [type=checkbox], [type=radio])";
/** By these, menus are worked. */
const MENU_KEYS = /^(Tab|Space|Home|End)$/;

/** Turns the page's keys into commands, wherever the focus is, unless that element needs them itself. */
export class Keyboard {
  /** By key, oldest first. */
  private readonly down = new Map<string, KeyCommand>();

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly listener: KeyListener,
    signal: AbortSignal,
  ) {
    document.addEventListener("keydown", (event) => this.press(event), { signal });
    document.addEventListener("keyup", (event) => this.release(event), { signal });
    window.addEventListener("blur", () => this.down.clear(), { signal });
  }

  /** Oldest first. */
  get held(): KeyCommand[] {
    return [...this.down.values()];
  }

  private press(event: KeyboardEvent): void {
    if (this.isForPage(event)) return;
    if (event.code === "Escape" && this.isOnStage(event)) this.listener.escaped();
    const command = commandOf(this.listener.bindings(), event.code);
    if (!command || !this.listener.takes(command)) return;
    event.preventDefault();
    if (event.repeat) return;
    this.down.set(event.code, command);
    this.listener.pressed(command, event.shiftKey);
  }

  private release({ code, target }: KeyboardEvent): void {
    this.down.delete(code);
    // An open list swallows the press of Escape that closes it, but not the release.
    if (code === "Escape" && target instanceof HTMLSelectElement && !target.closest("dialog")) this.canvas.focus();
  }

  private isOnStage({ target }: KeyboardEvent): boolean {
    return target === this.canvas || target === document.body;
  }

  private isForPage(event: KeyboardEvent): boolean {
    const { code, target } = event;
    if (event.ctrlKey || event.altKey || event.metaKey || document.querySelector("dialog[open]")) return true;
    if (code === "Tab" && event.shiftKey) return true;
    if (this.isOnStage(event) || !(target instanceof Element)) return false;
    return target.matches(TEXT_FIELDS) || MENU_KEYS.test(code) || (target.matches("input") && code.startsWith("Arrow"));
  }
}
