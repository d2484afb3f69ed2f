import { useStore } from "@nanostores/preact";
import { Bot, Check, Crown, EllipsisVertical, Eye, Trophy, VolumeX, X } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Match, PlayerState } from "../../sdk/index.js";
import { kindOf } from "../kinds.js";
import { PlayerName } from "../players/player-name.js";
import { botLevel, mutedTags } from "../preferences.js";
import { BotLevelField } from "../ui/fields.js";
import { IconButton } from "../ui/icon-button.js";
import { Mark, tint } from "../ui/mark.js";
import { counted, handicapText } from "../words.js";
import { type RosterEntry, spectatorsOf, teamsOf } from "./members.js";
import { type Person, PersonDialog } from "./person-dialog.js";

export function Roster({ match }: { match: Match }): JSX.Element {
  const { solo } = match.state;
  const [chosen, choose] = useState<Person>();
  const spectators = spectatorsOf(match);
  const rows = (members: readonly RosterEntry[]): JSX.Element => (
    <ul>
      {members.map((member) => (
        <Row key={member.id} match={match} member={member} onChoose={choose} />
      ))}
    </ul>
  );
  return (
    <section class="panel roster" aria-label="Players">
      <header class="row">
        <h2>{solo ? "Runner" : "Players"}</h2>
        {match.me?.host && !solo && (
          <div class="row">
            <BotLevelField />
            <button type="button" class="button small" onClick={() => match.addBot(botLevel.get())}>
              <Bot /> Add bot
            </button>
          </div>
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
        {match.me?.host && <Barred match={match} />}
      </div>
      {chosen && <PersonDialog match={match} person={chosen} onClose={() => choose(undefined)} />}
    </section>
  );
}

interface RowProps {
  readonly match: Match;
  readonly member: RosterEntry;
  onChoose(person: Person): void;
}

function Row({ match, member: { id, player }, onChoose }: RowProps): JSX.Element {
  const { name, tag, playerId, bot, wins } = player;
  const isMe = id === match.sessionId;
  const isMuted = useStore(mutedTags).includes(tag);
  const handicap = player.spectator ? "" : handicapText(player.handicap, kindOf(match.state.map).runners);
  return (
    <li>
      <span class="who">
        <PlayerName name={name} tag={bot ? undefined : tag} />
        {player.host && <Crown aria-label="Host" role="img" />}
        {isMuted && <VolumeX aria-label="Muted" role="img" />}
        {isMe && <span class="tag">you</span>}
        {bot && <span class="tag">{player.botLevel}</span>}
        {wins > 0 && (
          <span class="wins" title="Wins in this series">
            <Trophy /> {counted(wins, "win")}
          </span>
        )}
        {handicap && <small class="dim">{handicap}</small>}
      </span>
      <Readiness player={player} />
      {bot && match.me?.host && (
        <IconButton label={`Remove ${name}`} onClick={() => match.kick(id)}>
          <X />
        </IconButton>
      )}
      {!bot && !isMe && (
        <IconButton label={`More on ${name}`} onClick={() => onChoose({ name, tag, playerId, sessionId: id })}>
          <EllipsisVertical />
        </IconButton>
      )}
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

function Barred({ match }: { match: Match }): JSX.Element | null {
  const barred = [...match.state.barred.entries()];
  if (barred.length === 0) return null;
  return (
    <ul class="barred" aria-label="Removed">
      {barred.map(([id, name]) => (
        <li key={id} class="row">
          <span class="grow dim">
            <bdi>{name}</bdi> was removed
          </span>
          <button type="button" class="button small" onClick={() => match.unbar(id)}>
            Let back in
          </button>
        </li>
      ))}
    </ul>
  );
}
