import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { goInstead } from "../navigation.js";
import { typedName } from "../preferences.js";
import { giveUpSeat, mayGiveUpSeat } from "../room/current-room.js";
import { api, client } from "../server.js";
import { Failure } from "../ui/notices.js";
import { LonePage } from "../ui/page.js";
import { ask } from "../ui/questions.js";
import { toast, toastError } from "../ui/toasts.js";
import { ownProfile } from "./own-profile.js";

const LINK_CODE_LENGTH = 8;

/** Makes this browser the player whose link code or recovery key that is. */
async function signIn(secret: string): Promise<void> {
  if (!(await mayGiveUpSeat()) || !(await mayReplacePlayer())) return;
  const isLink = secret.replace(/[\s-]/g, "").length <= LINK_CODE_LENGTH;
  const { id, name } = await client.account.signIn(isLink ? { link: secret } : { recoveryKey: secret });
  giveUpSeat();
  typedName.set("");
  toast(`You play as ${name} now.`, "done");
  goInstead("player", id);
}

async function mayReplacePlayer(): Promise<boolean> {
  const { id, name, hasRecoveryKey } = await client.account.profile();
  if (hasRecoveryKey || (await api.matches({ player: id, limit: 1 })).matches.length === 0) return true;
  const text = `${name} has played matches and has no recovery key. This browser will have no way back to that player.`;
  return ask({ title: `Stop being ${name}?`, text, yes: "Switch" });
}

export function SignInForm(): JSX.Element {
  const [secret, setSecret] = useState("");
  const submit = (event: Event): void => {
    event.preventDefault();
    signIn(secret.trim()).catch(toastError);
  };
  return (
    <form class="row grow" onSubmit={submit}>
      <input
        type="text"
        class="grow"
        aria-label="Code or recovery key"
        placeholder="Code or key"
        autocomplete="off"
        spellcheck={false}
        required
        value={secret}
        onInput={({ currentTarget }) => setSecret(currentTarget.value)}
      />
      <button type="submit" class="button">
        Sign in
      </button>
    </form>
  );
}

/** Where a QR code leads. It waits for a press, as anyone can send such a link. */
export function LinkPage({ code }: { code: string }): JSX.Element {
  const [error, setError] = useState<unknown>();
  const profile = useStore(ownProfile);
  return (
    <LonePage title="Link this device">
      <p>This device will play as the player who showed you the code. Go on only if that was you.</p>
      {error !== undefined && <Failure error={error} />}
      <button type="button" class="button primary" disabled={!profile} onClick={() => signIn(code).catch(setError)}>
        Link it
      </button>
    </LonePage>
  );
}
