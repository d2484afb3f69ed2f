import type { JSX } from "preact";
import { BOT_LEVELS, type BotLevel, type Match, type MatchState } from "../../sdk/index.js";
import { distinctName } from "../players/player-name.js";
import { focusOnMount, useLasting } from "../ui/hooks.js";
import { capitalized, explained, listed } from "../words.js";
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
      <div class="prospects">
        <p role="status">{waitingFor(match)}</p>
        {!state.solo && teamsOf(match).length > 1 && <p class={state.rated ? "rated" : undefined}>{stakesOf(state)}</p>}
        {people.length < seated.length && state.botSearch < 100 && (
          <label>
            The bots look for a way <progress max={100} value={state.botSearch} />
          </label>
        )}
      </div>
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

function stakesOf({ rated, unratedReason }: MatchState): string {
  return rated ? "This match counts for ratings." : `Not rated. ${explained(unratedReason)}`;
}

function waitingFor(match: Match): string {
  const teams = teamsOf(match);
  const seated = teams.flatMap(({ members }) => members);
  if (match.state.reserved && teams.length < 2) return "Waiting for the others who have a seat here.";
  if (!match.state.solo && teams.length < 2) {
    if (seated.length > 1) return "Everyone has the same color. A race needs two.";
    return `A race needs two colors. Share the link${match.me?.host ? ", or add a bot" : ""}.`;
  }
  const others = seated.filter(({ id, player }) => player.connected && !player.ready && id !== match.sessionId);
  if (others.length > 3) return `Waiting for ${others.length} players.`;
  if (others.length > 0)
    return `Waiting for ${listed(others.map(({ player }) => distinctName(player, [...match.state.players.values()])))}.`;
  if (match.me?.ready) return "Waiting for a rival who is away.";
  return match.me?.spectator && !match.me.host ? "Waiting for the start." : "It starts when you are ready.";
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
