import "./players.css";
import { useStore } from "@nanostores/preact";
import { KeyRound, LogOut, Smartphone, Trash2 } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { encode } from "uqr";
import type { LinkCode, OwnProfile } from "../../sdk/index.js";
import { giveUpSeat, mayGiveUpSeat } from "../room/current-room.js";
import { hashOf } from "../route.js";
import { client, serverInfo, shareableLink } from "../server.js";
import { CopyField } from "../ui/copy-field.js";
import { Dialog } from "../ui/dialog.js";
import { Notice } from "../ui/notices.js";
import { Page } from "../ui/page.js";
import { ask } from "../ui/questions.js";
import { toast, toastError } from "../ui/toasts.js";
import { NameField } from "./name-field.js";
import { fetchOwnProfile, ownProfile } from "./own-profile.js";
import { SignInForm } from "./sign-in.js";

export function Account(): JSX.Element {
  const profile = useStore(ownProfile);
  return (
    <Page title="Name and devices">
      <h1>Name and devices</h1>
      <NameField />
      {profile?.login && <Notice>You play by this site's login, and are the same player wherever you sign in.</Notice>}
      {profile && !profile.login && <Devices profile={profile} />}
    </Page>
  );
}

function Devices({ profile }: { profile: OwnProfile }): JSX.Element {
  const [link, setLink] = useState<LinkCode>();
  const [recoveryKey, setRecoveryKey] = useState<string>();
  const makeKey = async (): Promise<void> => {
    const question = { title: "Make a new key?", text: "Your old recovery key stops working.", yes: "Make it" };
    if (profile.hasRecoveryKey && !(await ask(question))) return;
    setRecoveryKey((await client.account.newRecoveryKey()).recoveryKey);
    await fetchOwnProfile();
  };
  const signOutOthers = async (): Promise<void> => {
    const text = "They become new players. If you have a recovery key, you get a new one in its place.";
    if (!(await ask({ title: "Sign out your other devices?", text, yes: "Sign them out" }))) return;
    setRecoveryKey((await client.account.signOutOthers()).recoveryKey);
    toast("Only this device is signed in now.", "done");
  };
  const remove = async (): Promise<void> => {
    const text = "Your name, rating and records go for good. Your matches stay, without your name.";
    if (!(await mayGiveUpSeat()) || !(await ask({ title: `Delete ${profile.name}?`, text, yes: "Delete" }))) return;
    giveUpSeat();
    await client.account.delete();
    toast("Deleted. You are a new player now.", "done");
  };
  const button = (label: string, icon: JSX.Element, act: () => Promise<unknown>): JSX.Element => (
    <button type="button" class="button" onClick={() => act().catch(toastError)}>
      {icon} {label}
    </button>
  );
  return (
    <div class="halves">
      <Topic title="Play on another device" text="It becomes you, with your rating, matches and seats.">
        {button("Link a device", <Smartphone />, () => client.account.newLinkCode().then(setLink))}
      </Topic>
      <Topic title="Already a player?" text="Enter a code from your other device, or your recovery key.">
        <SignInForm />
      </Topic>
      <Topic title="Recovery key" text="Only your browser knows who you are. Should it forget, a key brings you back.">
        {button(profile.hasRecoveryKey ? "Make a new key" : "Make a key", <KeyRound />, makeKey)}
      </Topic>
      <Topic title="Leave" text="Shut out a device that is no longer yours, or stop being this player.">
        {button("Sign out other devices", <LogOut />, signOutOthers)}
        {button("Delete this player", <Trash2 />, remove)}
      </Topic>
      {link && <LinkDialog code={link.code} onClose={() => setLink(undefined)} />}
      {recoveryKey && (
        <Dialog title="Your recovery key" onClose={() => setRecoveryKey(undefined)}>
          <p>Keep it where you keep passwords. It shows only this once, and whoever has it can play as you.</p>
          <CopyField label="Key to keep" text={recoveryKey} />
        </Dialog>
      )}
    </div>
  );
}

function Topic({ title, text, children }: { title: string; text: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="panel stack">
      <h2>{title}</h2>
      <p class="dim grow">{text}</p>
      <div class="row">{children}</div>
    </section>
  );
}

function LinkDialog({ code, onClose }: { code: string; onClose(): void }): JSX.Element {
  const info = useStore(serverInfo);
  const { data, size } = encode(shareableLink(hashOf("link", code), info), { border: 3 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return (
    <Dialog title="Link a device" onClose={onClose}>
      <div class="device-link">
        <svg viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code">
          <path d={squares} />
        </svg>
        <div class="stack grow">
          <p>Scan this with the other device, or enter the code there under Name and devices.</p>
          <output aria-label="Link code">{code}</output>
        </div>
      </div>
      <p class="dim">
        It is good once, for ten minutes. Show it to nobody else.{" "}
        {info?.lixPort !== undefined && (
          <>
            In Lix's own client, say <code>/link {code}</code>.
          </>
        )}
      </p>
    </Dialog>
  );
}
