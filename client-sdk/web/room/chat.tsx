import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { CHAT_LENGTH_MAX, type ChatLine, type Color, type Match } from "../../sdk/index.js";
import { useHotkeys } from "../ui/hooks.js";
import { Mark } from "../ui/mark.js";

const NEAR_END_PIXELS = 40;

interface ChatProps {
  readonly match: Match;
  /** Over the field, new lines fade, and the rest shows only while the player types. */
  readonly floating?: boolean;
}

export function Chat({ match, floating = false }: ChatProps): JSX.Element {
  const { chatLines } = match;
  const field = useRef<HTMLInputElement>(null);
  const log = useRef<HTMLDivElement>(null);
  const followsEnd = useRef(true);
  const [earlierLines] = useState(() => new Set(chatLines));
  const [isTyping, setTyping] = useState(false);
  const focus = (): void => field.current?.focus();
  useHotkeys({ Enter: focus, NumpadEnter: focus });
  useLayoutEffect(() => {
    if (floating || followsEnd.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [chatLines, isTyping, floating]);

  const send = (event: Event): void => {
    event.preventDefault();
    if (!field.current) return;
    const text = field.current.value.trim();
    if (text !== "") match.chat(text);
    // While the connection is down the line is refused, so it stays for another try.
    if (match.connection === "connected") field.current.value = "";
    followsEnd.current = true;
    if (floating) field.current.blur();
  };
  const noteScroll = ({ scrollHeight, scrollTop, clientHeight }: HTMLElement): void => {
    followsEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
  };
  return (
    <section class={floating ? "chat floating" : "chat panel"} aria-label="Chat">
      <div class="chat-log" role="log" ref={log} onScroll={({ currentTarget }) => noteScroll(currentTarget)}>
        {chatLines.length === 0 && !floating && <p class="dim">Nobody has said anything yet.</p>}
        {chatLines.map((line) => (
          <Line key={`${line.id} ${line.text}`} line={line} isNew={!earlierLines.has(line)} />
        ))}
      </div>
      <form onSubmit={send}>
        <input
          ref={field}
          type="text"
          aria-label="Say something"
          placeholder={floating && !isTyping ? "Enter to chat" : "Say something"}
          autocomplete="off"
          maxLength={CHAT_LENGTH_MAX}
          onFocus={() => setTyping(true)}
          onBlur={() => setTyping(false)}
          onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
        />
      </form>
    </section>
  );
}

function Line({ line: { name, color, text }, isNew }: { line: ChatLine; isNew: boolean }): JSX.Element {
  return (
    <p class={isNew ? "chat-line new" : "chat-line"}>
      {color !== "" && <Mark color={color as Color} />}
      <b>
        <bdi>{name}</bdi>
      </b>{" "}
      <bdi>{text}</bdi>
    </p>
  );
}
