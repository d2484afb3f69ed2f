import type { JSX } from "preact";
import type { AdminClient, AuditEntry, SetAsideMatch } from "../../sdk/index.js";
import { dateText } from "../words.js";
import { Action, Entry, List, PAGE_LENGTH } from "./parts.js";

/** A plain link could not show the token. */
async function saveJournal(admin: AdminClient, matchId: string): Promise<void> {
  const href = URL.createObjectURL(await admin.journal(matchId));
  Object.assign(document.createElement("a"), { href, download: `${matchId}.json` }).click();
}

export function Audit(): JSX.Element {
  return (
    <>
      <List<AuditEntry>
        title="Actions"
        empty="No operator has done anything yet."
        load={(admin, before) => admin.audit({ limit: PAGE_LENGTH, before })}
        cursorOf={({ id }) => id}
      >
        {({ id, at, action, address, details }) => (
          <li key={id}>
            <Entry
              title={<b>{action}</b>}
              facts={[
                dateText(at),
                address && `from ${address}`,
                ...Object.entries(details).map(([field, value]) => value !== "" && `${field}: ${value}`),
              ]}
            />
          </li>
        )}
      </List>
      <List<SetAsideMatch> title="Failed matches" empty="No match has failed." load={(admin) => admin.failedMatches()}>
        {({ matchId, reason, tick, at }) => (
          <li key={matchId}>
            <Entry title={reason} facts={[dateText(at), `tick ${tick}`, matchId]}>
              <Action label="Save journal" done="The journal is saved." call={(admin) => saveJournal(admin, matchId)} />
            </Entry>
          </li>
        )}
      </List>
    </>
  );
}
