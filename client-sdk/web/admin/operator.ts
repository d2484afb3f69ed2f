import { atom } from "nanostores";
import type { JSX } from "preact";
import { AdminClient, LixraceError, StoredValue } from "../../sdk/index.js";
import { api } from "../server.js";
import { toast } from "../ui/toasts.js";

/** Kept for this tab alone, so that closing it signs out. */
const token = new StoredValue<string>("lixrace admin token", (stored) => typeof stored === "string", "sessionStorage");

export const isSignedIn = atom(token.get() !== undefined);
/** Rises with each action, and the lists load again. */
export const revision = atom(0);
/** Apart from the lists, as whoever it is about may leave them while it is open. */
export const openDialog = atom<JSX.Element | undefined>(undefined);

export async function signIn(given: string): Promise<void> {
  await new AdminClient(api.baseUrl, given).checkToken();
  token.set(given);
  isSignedIn.set(true);
}

export function signOut(): void {
  token.set(undefined);
  openDialog.set(undefined);
  isSignedIn.set(false);
}

/** A token that has been changed signs out, or each refresh of a list would count as a guess. */
export async function ask<T>(call: (admin: AdminClient) => Promise<T>): Promise<T> {
  try {
    return await call(new AdminClient(api.baseUrl, token.get() ?? ""));
  } catch (error) {
    if (error instanceof LixraceError && error.code === "admin/invalid") signOut();
    throw error;
  }
}

export async function act(call: (admin: AdminClient) => Promise<unknown>, done: string): Promise<void> {
  await ask(call);
  toast(done);
  revision.set(revision.get() + 1);
}
