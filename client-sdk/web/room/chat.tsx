import "./chat.css";
import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { CHAT_LENGTH_MAX, type ChatLine, type Match } from "../../sdk/index.js";
import { isTouchScreen } from "../hud/device.js";
import { distinctName } from "../players/player-name.js";
import { mutedTags } from "../preferences.js";
import { useHotkeys } from "../ui/hooks.js";
import { Mark } from "../ui/mark.js";
import { type Person, PersonDialog } from "./person-dialog.js";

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
  const [chosen, choose] = useState<Person>();
  const muted = useStore(mutedTags);
  const focus = (): void => field.current?.focus();
  useHotkeys({ Enter: focus, NumpadEnter: focus });
  useLayoutEffect(() => {
    if (floating || followsEnd.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [chatLines, isTyping, floating]);

  const send = async (event: Event): Promise<void> => {
    event.preventDefault();
    const input = field.current as HTMLInputElement;
    const text = input.value.trim();
    input.value = "";
    followsEnd.current = true;
    if (floating) input.blur();
    if (text === "" || (await match.request("chat", { text })).accepted) return;
    input.value = `${text} ${input.value}`.trimEnd();
  };
  const people = [...chatLines, ...match.state.players.values()];
  const everyone = [...new Map(people.map(({ name, tag }) => [`${tag} ${name}`, { name, tag }])).values()];
  const idleWords = useStore(isTouchScreen) ? "Chat" : "Enter to chat";
  const noteScroll = ({ scrollHeight, scrollTop, clientHeight }: HTMLElement): void => {
    followsEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
  };
  return (
    <section class={floating ? "chat floating" : "chat panel"} aria-label="Chat" data-overlay={floating || undefined}>
      <div
        class="chat-log"
        role="log"
        tabIndex={floating ? -1 : 0}
        ref={log}
        onScroll={({ currentTarget }) => noteScroll(currentTarget)}
      >
        {chatLines.length === 0 && !floating && <p class="dim">Nobody has said anything yet.</p>}
        {chatLines
          .filter(({ tag }) => !muted.includes(tag))
          .map((line) => (
            <Line
              key={`${line.id} ${line.text}`}
              line={line}
              name={distinctName(line, everyone)}
              isNew={!earlierLines.has(line)}
              onChoose={line.tag === match.me?.tag ? undefined : () => choose(line)}
            />
          ))}
      </div>
      <form onSubmit={send}>
        <input
          ref={field}
          type="text"
          aria-label="Say something"
          placeholder={floating && !isTyping ? idleWords : "Say something"}
          autocomplete="off"
          maxLength={CHAT_LENGTH_MAX}
          onFocus={() => setTyping(true)}
          onBlur={() => setTyping(false)}
          onKeyDown={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
        />
      </form>
      {chosen && <PersonDialog match={match} person={chosen} onClose={() => choose(undefined)} />}
    </section>
  );
}

interface LineProps {
  readonly line: ChatLine;
  readonly name: string;
  readonly isNew: boolean;
  onChoose?(): void;
}

function Line({ line: { color, text }, name, isNew, onChoose }: LineProps): JSX.Element {
  const writer = <bdi>{name}</bdi>;
  return (
    <p class={isNew ? "chat-line new" : "chat-line"}>
      {color !== "" && <Mark color={color} />}
      <b>
        {onChoose ? (
          <button type="button" class="link" onClick={onChoose}>
            {writer}
          </button>
        ) : (
          writer
        )}
      </b>{" "}
      <bdi>{text}</bdi>
    </p>
  );
}
