import { atom } from "nanostores";
import { LixraceError, type OwnProfile } from "../../sdk/index.js";
import { typedName } from "../preferences.js";
import { client } from "../server.js";
import { toastError } from "../ui/toasts.js";

const RETRY_MS = 3000;

/** Who plays in this browser. The first visit makes that player. */
export const ownProfile = atom<OwnProfile | undefined>(undefined);
/** Why the server lets this browser be nobody, as a site with a login of its own may. */
export const signInRefusal = atom<LixraceError | undefined>(undefined);

let latestFetch = 0;

/** Keeps `ownProfile` true, also when another tab signs in as someone else. */
export function followOwnProfile(): () => void {
  void fetchOwnProfile().then(saveTypedName);
  return client.account.watch(() => void fetchOwnProfile());
}

export async function fetchOwnProfile(): Promise<void> {
  const number = ++latestFetch;
  try {
    const profile = await client.account.profile();
    if (number !== latestFetch) return;
    ownProfile.set(profile);
    signInRefusal.set(undefined);
  } catch (error) {
    if (error instanceof LixraceError && !error.retry) signInRefusal.set(error);
    else setTimeout(fetchOwnProfile, RETRY_MS);
  }
}

/** A name that is refused stays in its field. */
export async function saveTypedName(): Promise<void> {
  const typed = typedName.get();
  try {
    if (typed.trim() !== "" && !ownProfile.get()?.nameFixed) {
      const renamed = await client.account.rename(typed);
      latestFetch++;
      ownProfile.set(renamed);
    }
    if (typedName.get() === typed) typedName.set("");
  } catch (error) {
    toastError(error);
  }
}
