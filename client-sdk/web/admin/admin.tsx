import "./admin.css";
import { useStore } from "@nanostores/preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { hashOf } from "../route.js";
import { LonePage, Page } from "../ui/page.js";
import { capitalized } from "../words.js";
import { Audit } from "./audit.js";
import { Matches, Records, Uploads } from "./content.js";
import { NoticeDialog } from "./dialogs.js";
import { isSignedIn, openDialog, signIn, signOut } from "./operator.js";
import { closeDialog, Form, Opener } from "./parts.js";
import { Players, Reports } from "./people.js";
import { Rooms } from "./rooms.js";

const TABS = new Map([
  ["rooms", Rooms],
  ["reports", Reports],
  ["players", Players],
  ["matches", Matches],
  ["records", Records],
  ["uploads", Uploads],
  ["audit", Audit],
]);

export function Admin({ tab }: { tab: string }): JSX.Element {
  const dialog = useStore(openDialog);
  useEffect(() => closeDialog, []);
  if (!useStore(isSignedIn)) return <SignIn />;
  const Shown = TABS.get(tab) ?? Rooms;
  return (
    <Page title="Admin">
      <header class="row">
        <h1 class="grow">Admin</h1>
        <Opener label="Send a notice" dialog={<NoticeDialog />} />
        <button type="button" class="button small" onClick={signOut}>
          Sign out
        </button>
      </header>
      <nav class="admin-tabs row" aria-label="Admin">
        {[...TABS].map(([name, content]) => (
          <a key={name} href={hashOf("admin", name)} aria-current={content === Shown ? "page" : undefined}>
            {capitalized(name)}
          </a>
        ))}
      </nav>
      <Shown />
      {dialog}
    </Page>
  );
}

function SignIn(): JSX.Element {
  return (
    <LonePage title="Admin">
      <p class="dim">
        For the operators of a server that was started with <code>--admin-token</code>.
      </p>
      <Form submit="Sign in" onSubmit={(field) => signIn(field("token"))}>
        <label>
          Admin token
          <input type="password" name="token" autocomplete="current-password" required />
        </label>
      </Form>
    </LonePage>
  );
}
