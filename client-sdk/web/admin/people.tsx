import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Ban, PlayerProfile, Report } from "../../sdk/index.js";
import { PlayerName } from "../players/player-name.js";
import { counted, dateText } from "../words.js";
import { BanDialog, PersonActions } from "./dialogs.js";
import { Action, Entry, List, Opener, PAGE_LENGTH, Search } from "./parts.js";

export function Reports(): JSX.Element {
  return (
    <List<Report>
      title="Reports"
      empty="No report waits."
      load={(admin, before) => admin.reports({ limit: PAGE_LENGTH, before })}
      cursorOf={({ id }) => id}
    >
      {({ id, at, code, reporter, reported, reason, chat }) => (
        <li key={id} class="stack">
          <Entry
            title={
              <>
                <PlayerName {...reported} />, reported by <PlayerName {...reporter} />
              </>
            }
            facts={[dateText(at), `room ${code}`, reported.address, reported.playerId]}
          >
            {(reported.playerId || reported.address) && <PersonActions person={reported} />}
            <Action label="Dismiss" done="The report is dismissed." call={(admin) => admin.dismissReport(id)} />
          </Entry>
          {reason && <q dir="auto">{reason}</q>}
          {chat.length > 0 && (
            <details>
              <summary>The chat, {counted(chat.length, "line")}</summary>
              {chat.map((line) => (
                <p key={line.id} class={line.tag === reported.tag ? undefined : "dim"}>
                  <PlayerName name={line.name} tag={line.tag} /> <bdi>{line.text}</bdi>
                </p>
              ))}
            </details>
          )}
        </li>
      )}
    </List>
  );
}

export function Players(): JSX.Element {
  const [wanted, setWanted] = useState("");
  return (
    <>
      <Search label="A player's name or id" onSearch={setWanted} />
      {wanted && (
        <List<PlayerProfile>
          title="Players"
          filter={wanted}
          empty="No name begins so."
          load={(admin) => admin.findPlayers(wanted)}
        >
          {({ id, name, tag, matches }) => (
            <li key={id}>
              <Entry
                title={<PlayerName name={name} tag={tag} id={id} />}
                facts={[counted(matches, "match", "matches"), id]}
              >
                <PersonActions person={{ name, playerId: id }} />
              </Entry>
            </li>
          )}
        </List>
      )}
      <List<Ban> title="Bans and mutes" empty="None is in force." load={(admin) => admin.bans()}>
        {({ id, kind, name, player, address, reason, until }) => (
          <li key={id}>
            <Entry
              title={<PlayerName name={name || (player ?? address ?? "")} />}
              facts={[`${kind === "ban" ? "banned" : "muted"} until ${dateText(until)}`, player && address, reason]}
            >
              <Action label="Lift" done={`The ${kind} is lifted.`} call={(admin) => admin.liftBan(id)} />
            </Entry>
          </li>
        )}
      </List>
      <div class="row">
        <Opener label="Mute an address" dialog={<BanDialog kind="mute" />} />
        <Opener label="Ban an address" dialog={<BanDialog kind="ban" />} />
      </div>
    </>
  );
}
