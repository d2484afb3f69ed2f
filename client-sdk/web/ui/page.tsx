import { useStore } from "@nanostores/preact";
import { User } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { currentStep, route } from "../navigation.js";
import { ownProfile } from "../players/own-profile.js";
import { RejoinBanner } from "../room/rejoin-banner.js";
import { hashOf, type Screen } from "../route.js";
import { GuideLink } from "./guide.js";
import { useTitle } from "./hooks.js";

const TABS: readonly (readonly [Screen, string])[] = [
  ["home", "Play"],
  ["maps", "Maps"],
  ["history", "History"],
  ["records", "Records"],
  ["ratings", "Ratings"],
];

export function Wordmark(): JSX.Element {
  return (
    <span class="wordmark">
      lix<span>race</span>
    </span>
  );
}

interface PageProps {
  readonly title: string;
  /** Spans the window, above the content. */
  readonly banner?: ComponentChildren;
  readonly children: ComponentChildren;
}

/** The frame of every screen outside a room. */
export function Page({ title, banner, children }: PageProps): JSX.Element {
  const { screen } = useStore(route);
  const profile = useStore(ownProfile);
  const step = currentStep();
  useLayoutEffect(() => scrollTo(0, step.scrollY), [step]);
  useTitle(title);
  return (
    <div class="page">
      <header class="top-bar">
        <a href={hashOf("home")} aria-label="lixrace, home">
          <Wordmark />
        </a>
        <nav aria-label="Main">
          {TABS.map(([tab, label]) => (
            <a key={tab} href={hashOf(tab)} aria-current={tab === screen ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <GuideLink doc="playing">How to play</GuideLink>
        <a
          class="button small own-page"
          href={profile ? hashOf("player", profile.id) : hashOf("account")}
          title="Your page"
        >
          <User /> <bdi>{profile?.name ?? "You"}</bdi>
        </a>
      </header>
      <main>
        {banner}
        <div class="page-content">
          {screen !== "room" && <RejoinBanner />}
          {children}
        </div>
      </main>
    </div>
  );
}

/** A page with one small panel in its middle. */
export function LonePage({ title, children }: Omit<PageProps, "banner">): JSX.Element {
  return (
    <Page title={title}>
      <section class="panel lone">
        <h1>{title}</h1>
        {children}
      </section>
    </Page>
  );
}
