import type { JSX } from "preact";
import { BOT_LEVELS, type BotLevel, type Match } from "../../sdk/index.js";
import { focusOnMount, useLasting } from "../ui/hooks.js";
import { capitalized, listed } from "../words.js";
import { addRivals } from "./current-room.js";
import { teamsOf } from "./members.js";

const ALONE_MS = 10_000;

/** The ready button, and what the start is waiting for. */
export function ReadyBar({ match }: { match: Match }): JSX.Element {
  const { me, state } = match;
  const seated = teamsOf(match).flatMap(({ members }) => members);
  const people = seated.filter(({ player }) => !player.bot);
  const isAlone = me?.host === true && !state.solo && seated.length === 1 && !me.spectator;
  const offersBots = useLasting(isAlone, ALONE_MS);
  // With only bots to play, the host who watches them says when.
  const hasSay = me !== undefined && (!me.spectator || (me.host && people.length === 0));
  const startsAtOnce = state.solo || (people.length <= 1 && state.seating.length > 1);
  return (
    <section class="ready-bar" aria-label="Start">
      {offersBots && <BotOffer match={match} />}
      <p role="status">{waitingFor(match)}</p>
      {hasSay && (
        <button
          type="button"
          class={me.ready ? "button big" : "button big primary"}
          ref={focusOnMount}
          onClick={() => match.ready(!me.ready)}
        >
          {me.ready ? "Not ready" : startsAtOnce ? "Start" : "Ready"}
        </button>
      )}
    </section>
  );
}

function waitingFor(match: Match): string {
  const teams = teamsOf(match);
  const seated = teams.flatMap(({ members }) => members);
  if (!match.state.solo && teams.length < 2) {
    if (seated.length > 1) return "Everyone has the same color. A race needs two.";
    return `A race needs two colors. Share the link${match.me?.host ? ", or add a bot" : ""}.`;
  }
  const others = seated.filter(({ id, player }) => !player.ready && id !== match.sessionId);
  if (others.length > 3) return `Waiting for ${others.length} players.`;
  if (others.length > 0) return `Waiting for ${listed(others.map(({ player }) => player.name))}.`;
  return match.me?.spectator && !match.me.host ? "Waiting for the host." : "It starts when you are ready.";
}

function BotOffer({ match }: { match: Match }): JSX.Element {
  const accept = (level: BotLevel): void => void addRivals(match, level).then(() => match.ready());
  return (
    <fieldset class="bot-offer" aria-label="Race bots instead">
      <span class="grow">Nobody else is here yet. Race bots?</span>
      {BOT_LEVELS.map((level) => (
        <button key={level} type="button" class="button small" onClick={() => accept(level)}>
          {capitalized(level)}
        </button>
      ))}
    </fieldset>
  );
}
