import { Armchair, Eye, Weight } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import {
  HANDICAP_DELAYS,
  HANDICAP_FRACTIONS,
  type HandicapState,
  type Match,
  PLAYER_COLORS,
  TICKS_PER_SECOND,
} from "../../sdk/index.js";
import { kindOf } from "../kinds.js";
import { COLOR_LOOKS } from "../theme.js";
import { Dialog } from "../ui/dialog.js";
import { Select } from "../ui/fields.js";
import { Mark } from "../ui/mark.js";
import { Notice } from "../ui/notices.js";
import { capitalized } from "../words.js";

const SHARES = HANDICAP_FRACTIONS.map((share) => share.join("/")).map(
  (share) => [share, share === "1/1" ? "All" : share] as const,
);
const DELAYS = HANDICAP_DELAYS.map(
  (ticks) => [ticks, ticks === 0 ? "On time" : `${ticks / TICKS_PER_SECOND} s late`] as const,
);

/** The player's own choices: color, handicap, and whether to play at all. */
export function OwnSeat({ match }: { match: Match }): JSX.Element | null {
  const [isWeighing, setWeighing] = useState(false);
  const { me } = match;
  const { solo, reserved } = match.state;
  if (!me || solo) return null;
  if (reserved) {
    const role = me.spectator
      ? "The seats are reserved for others, and you are watching."
      : "A seat is reserved for you.";
    return <Notice>An organizer has set up this match. {role}</Notice>;
  }
  return (
    <section class="panel own-seat" aria-label="Your seat">
      <div class="row">
        {!me.spectator && <ColorChoice match={match} />}
        {!me.spectator && (
          <button type="button" class="button small" onClick={() => setWeighing(true)}>
            <Weight /> Handicap
          </button>
        )}
        <button type="button" class="button small" onClick={() => match.spectate(!me.spectator)}>
          {me.spectator ? <Armchair /> : <Eye />} {me.spectator ? "Take a seat" : "Watch"}
        </button>
      </div>
      <small class="dim">{me.spectator ? "You are watching." : "Players who pick the same color are a team."}</small>
      {isWeighing && <HandicapDialog match={match} present={me.handicap} onClose={() => setWeighing(false)} />}
    </section>
  );
}

function ColorChoice({ match }: { match: Match }): JSX.Element {
  return (
    <fieldset class="colors grow" aria-label="Your color">
      {PLAYER_COLORS.map((color) => (
        <button
          key={color}
          type="button"
          title={COLOR_LOOKS[color].label}
          aria-pressed={match.me?.color === color}
          onClick={() => match.setColor(color)}
        >
          <Mark color={color} />
        </button>
      ))}
    </fieldset>
  );
}

interface HandicapProps {
  readonly match: Match;
  readonly present: HandicapState;
  onClose(): void;
}

function HandicapDialog({ match, present: { lix, skills, delay, score }, onClose }: HandicapProps): JSX.Element {
  const [wish, setWish] = useState({ lix, skills, delay, score });
  const share = (part: "lix" | "skills" | "score", label: string): JSX.Element => (
    <>
      <span>{label}</span>
      <Select label={label} value={wish[part]} options={SHARES} onChange={(to) => setWish({ ...wish, [part]: to })} />
    </>
  );
  const apply = (): void => {
    match.setHandicap(wish);
    onClose();
  };
  return (
    <Dialog title="Your handicap" onClose={onClose}>
      <p class="dim">Give the others a chance. A team gets the mean of its players' handicaps.</p>
      <div class="handicap">
        {share("lix", capitalized(kindOf(match.state.map).runners))}
        {share("skills", "Skills")}
        <span>Start</span>
        <Select label="Start" value={wish.delay} options={DELAYS} onChange={(to) => setWish({ ...wish, delay: to })} />
        {share("score", "Score")}
      </div>
      <div class="row end">
        <button type="button" class="button primary" onClick={apply}>
          Set handicap
        </button>
      </div>
    </Dialog>
  );
}
