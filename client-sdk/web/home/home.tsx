import "./home.css";
import { useStore } from "@nanostores/preact";
import { Bot, Lock, Timer, Zap } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Color } from "../../sdk/index.js";
import { LixOffer } from "../maps/lix-offer.js";
import { MapPicker } from "../maps/map-picker.js";
import { NameField } from "../players/name-field.js";
import { botLevel } from "../preferences.js";
import { isEntering, openRoom, quickMatch, raceBots, startTimeTrial } from "../room/current-room.js";
import { BotLevelField } from "../ui/fields.js";
import { tint } from "../ui/mark.js";
import { Page, Wordmark } from "../ui/page.js";
import { OpenRooms } from "./open-rooms.js";
import { Parade } from "./parade.js";

export function Home(): JSX.Element {
  const [isPicking, setPicking] = useState(false);
  const isBusy = useStore(isEntering);
  const banner = (
    <div class="hero">
      <Parade />
      <h1>
        <Wordmark />
      </h1>
      <p>Dig, build and climb. Get your lix home first.</p>
    </div>
  );
  return (
    <Page title="" banner={banner}>
      <div class="home">
        <section class="stack" aria-label="Play" aria-busy={isBusy}>
          <NameField />
          <div class="modes">
            <Mode color="yellow" icon={<Zap />} name="Quick match" note="Race whoever is around" onPlay={quickMatch} />
            <Mode
              color="green"
              icon={<Bot />}
              name="Race bots"
              note="New? Start here"
              onPlay={() => raceBots(botLevel.get())}
            >
              <BotLevelField />
            </Mode>
            <Mode
              color="purple"
              icon={<Lock />}
              name="Private room"
              note="Get a link for your friends"
              onPlay={() => openRoom("private")}
            />
            <Mode
              color="blue"
              icon={<Timer />}
              name="Time trial"
              note="You, the clock and a ghost"
              onPlay={() => setPicking(true)}
            />
          </div>
        </section>
        <OpenRooms />
      </div>
      <LixOffer />
      {isPicking && <MapPicker title="Time trial" onPick={startTimeTrial} onClose={() => setPicking(false)} />}
    </Page>
  );
}

interface ModeProps {
  readonly color: Color;
  readonly icon: JSX.Element;
  readonly name: string;
  readonly note: string;
  readonly children?: ComponentChildren;
  onPlay(): void;
}

function Mode({ color, icon, name, note, children, onPlay }: ModeProps): JSX.Element {
  return (
    <div class="mode" style={tint(color)}>
      <button type="button" onClick={onPlay}>
        {icon}
        <b>{name}</b>
        <span>{note}</span>
      </button>
      {children && <div data-overlay>{children}</div>}
    </div>
  );
}
