import { Bot, Check, Crown, Eye, Trophy, X } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Match, MatchResult, PlayerState } from "../../sdk/index.js";
import { botLevel } from "../preferences.js";
import { hashOf } from "../route.js";
import { Confirm } from "../ui/dialog.js";
import { BotLevelField } from "../ui/fields.js";
import { Mark, tint } from "../ui/mark.js";
import { counted, handicapText, runnersOf, scoreText } from "../words.js";
import { type RosterEntry, spectatorsOf, teamsOf } from "./members.js";

export function Roster({ match, lastResult }: { match: Match; lastResult?: MatchResult }): JSX.Element {
  const { solo } = match.state;
  const spectators = spectatorsOf(match);
  const rows = (members: readonly RosterEntry[]): JSX.Element => (
    <ul>
      {members.map((member) => (
        <Row key={member.id} match={match} member={member} />
      ))}
    </ul>
  );
  return (
    <section class="panel roster" aria-label="Players">
      <header class="row">
        <h2 class="grow">{solo ? "Runner" : "Players"}</h2>
        {match.me?.host && !solo && (
          <>
            <BotLevelField />
            <button type="button" class="button small" onClick={() => match.addBot(botLevel.get())}>
              <Bot /> Add bot
            </button>
          </>
        )}
      </header>
      <div class="teams">
        {teamsOf(match).map(({ color, members }) => (
          <div key={color} class="team" style={tint(color)}>
            <Mark color={color} />
            {rows(members)}
          </div>
        ))}
        {spectators.length > 0 && (
          <div class="team">
            <Eye class="mark" aria-label="Watching" role="img" />
            {rows(spectators)}
          </div>
        )}
      </div>
      {lastResult && !solo && <LastRound result={lastResult} />}
    </section>
  );
}

function Row({ match, member: { id, player } }: { match: Match; member: RosterEntry }): JSX.Element {
  const isMe = id === match.sessionId;
  const handicap = player.spectator ? "" : handicapText(player.handicap, runnersOf(match.state.map.kind));
  return (
    <li>
      <span class="who">
        <bdi>{player.name}</bdi>
        {player.host && <Crown aria-label="Host" role="img" />}
        {isMe && <span class="tag">you</span>}
        {player.bot && <span class="tag">{player.botLevel}</span>}
        {handicap && <small class="dim">{handicap}</small>}
      </span>
      {player.wins > 0 && (
        <span class="wins" title="Wins in this series">
          <Trophy /> {counted(player.wins, "win")}
        </span>
      )}
      <Readiness player={player} />
      {match.me?.host && !isMe && <HostTools match={match} member={{ id, player }} />}
    </li>
  );
}

function Readiness({ player }: { player: PlayerState }): JSX.Element {
  if (!player.connected) return <span class="readiness away">Away</span>;
  if (player.spectator) return <span class="readiness">Watching</span>;
  if (!player.ready) return <span class="readiness">Not ready</span>;
  return (
    <span class="readiness ready">
      <Check /> Ready
    </span>
  );
}

function HostTools({ match, member: { id, player } }: { match: Match; member: RosterEntry }): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const tool = (label: string, icon: JSX.Element, use: () => void): JSX.Element => (
    <button type="button" class="button quiet small icon" aria-label={label} title={label} onClick={use}>
      {icon}
    </button>
  );
  const canWatch = !player.bot && !player.spectator;
  return (
    <span class="host-tools">
      {canWatch && tool(`Move ${player.name} to the spectators`, <Eye />, () => match.moveToSpectators(id))}
      {tool(`Remove ${player.name}`, <X />, () => (player.bot ? match.kick(id) : setAsking(true)))}
      {isAsking && (
        <Confirm
          question={`Remove ${player.name}?`}
          answer="Remove"
          onConfirm={() => match.kick(id)}
          onClose={() => setAsking(false)}
        >
          They cannot come back to this room.
        </Confirm>
      )}
    </span>
  );
}

/** Any player can call the rematch, so the others may not have had time to read the standings. */
function LastRound({ result }: { result: MatchResult }): JSX.Element {
  return (
    <p class="last-round">
      <span class="dim">Last round</span>
      {result.standings.map(({ color, score }) => (
        <span key={color}>
          <Mark color={color} /> {scoreText(score)}
        </span>
      ))}
      <a href={hashOf("replay", result.matchId)} target="_blank" rel="noopener">
        Replay
      </a>
    </p>
  );
}
