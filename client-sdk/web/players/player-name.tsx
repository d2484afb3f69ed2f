import type { JSX } from "preact";
import { hashOf } from "../route.js";

export interface Named {
  /** Empty once the player has deleted their identity. */
  readonly name: string;
  readonly tag?: string;
}

export function nameOf({ name }: Named): string {
  return name || "A former player";
}

/** The name alone, or with its tag if one of the others has the same. */
export function distinctName(person: Named, others: readonly Named[]): string {
  const hasNamesake = others.some(({ name, tag }) => tag !== person.tag && looksAlike(name, person.name));
  return hasNamesake && person.tag ? `${nameOf(person)} #${person.tag}` : nameOf(person);
}

const looksAlike = (a: string, b: string): boolean => a.localeCompare(b, "en", { sensitivity: "base" }) === 0;

/** A name with its tag. With the player's id, it leads to their page. */
export function PlayerName({ name, tag, id }: Named & { readonly id?: string }): JSX.Element {
  const words = (
    <>
      <bdi>{nameOf({ name })}</bdi>
      {tag && <small class="name-tag"> #{tag}</small>}
    </>
  );
  return <span class="player-name">{id ? <a href={hashOf("player", id)}>{words}</a> : words}</span>;
}
