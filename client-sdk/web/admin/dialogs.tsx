import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { CHAT_LENGTH_MAX, NAME_LENGTH_MAX, type NewBan, NOTICE_LENGTH_MAX } from "../../sdk/index.js";
import { Dialog } from "../ui/dialog.js";
import { Checkbox, Select } from "../ui/fields.js";
import { act } from "./operator.js";
import { closeDialog, Field, Form, Opener } from "./parts.js";

const DAY_MINUTES = 24 * 60;
const DURATIONS = [
  [10, "10 minutes"],
  [60, "An hour"],
  [DAY_MINUTES, "A day"],
  [7 * DAY_MINUTES, "A week"],
  [30 * DAY_MINUTES, "30 days"],
  [3650 * DAY_MINUTES, "Ten years"],
] as const;

interface Person {
  readonly name: string;
  readonly playerId?: string;
  readonly address?: string;
}

/** All that an operator can do to one person. */
export function PersonActions({ person }: { person: Person }): JSX.Element {
  const { name, playerId } = person;
  return (
    <>
      {playerId && <Opener label="Rename" dialog={<RenameDialog id={playerId} name={name} />} />}
      <Opener label="Mute" dialog={<BanDialog kind="mute" person={person} />} />
      <Opener label="Ban" dialog={<BanDialog kind="ban" person={person} />} />
    </>
  );
}

/** Without a person, it asks for an address. */
export function BanDialog({ kind, person }: { kind: NewBan["kind"]; person?: Person }): JSX.Element {
  const [minutes, setMinutes] = useState<number>(DAY_MINUTES);
  const [byAddress, setByAddress] = useState(!person?.playerId);
  const verb = kind === "ban" ? "Ban" : "Mute";
  const submit = async (field: (name: string) => string): Promise<void> => {
    const address = byAddress ? (person?.address ?? field("address")) : undefined;
    const ban = { kind, player: person?.playerId, address, minutes, reason: field("reason") };
    await act((admin) => admin.ban(ban), `The ${kind} is in force.`);
    closeDialog();
  };
  return (
    <Dialog title={`${verb} ${person?.name ?? "an address"}`} onClose={closeDialog}>
      <Form submit={verb} onSubmit={submit}>
        {!person && <Field label="Address" name="address" required isFirst />}
        <Field label="Reason, which they will read" name="reason" maxLength={CHAT_LENGTH_MAX} isFirst />
        <Select<number> label="For how long" value={minutes} options={DURATIONS} onChange={setMinutes} />
        {person?.playerId && person.address && (
          <Checkbox checked={byAddress} onChange={setByAddress}>
            Everyone at {person.address} too
          </Checkbox>
        )}
        {person && !person.playerId && <p>They have no identity, so this is for everyone at {person.address}.</p>}
      </Form>
    </Dialog>
  );
}

function RenameDialog({ id, name }: { id: string; name: string }): JSX.Element {
  const [fixed, setFixed] = useState(true);
  const submit = async (field: (name: string) => string): Promise<void> => {
    await act((admin) => admin.renamePlayer(id, { name: field("name"), fixed }), "The player has the new name.");
    closeDialog();
  };
  return (
    <Dialog title={`Rename ${name}`} onClose={closeDialog}>
      <Form submit="Rename" onSubmit={submit}>
        <Field label="New name" name="name" defaultValue={name} maxLength={NAME_LENGTH_MAX} required isFirst />
        <Checkbox checked={fixed} onChange={setFixed}>
          They cannot change it
        </Checkbox>
      </Form>
    </Dialog>
  );
}

export function NoticeDialog(): JSX.Element {
  const submit = async (field: (name: string) => string): Promise<void> => {
    await act((admin) => admin.sendNotice(field("text")), "The notice has gone out.");
    closeDialog();
  };
  return (
    <Dialog title="Send a notice" onClose={closeDialog}>
      <Form submit="Send" onSubmit={submit}>
        <Field label="For everyone who is connected" name="text" maxLength={NOTICE_LENGTH_MAX} required isFirst />
      </Form>
    </Dialog>
  );
}
