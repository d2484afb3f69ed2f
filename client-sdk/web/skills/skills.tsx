import "./skills.css";
import { useStore } from "@nanostores/preact";
import { Pause, Play } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Skill } from "../../sdk/index.js";
import { prefersStillness } from "../hud/device.js";
import { kindOf } from "../kinds.js";
import { SKILL_CARDS } from "../stage/lix/skill-cards.js";
import { useKeyCaps } from "../stage/screen-keys.js";
import { Page } from "../ui/page.js";
import { capitalized } from "../words.js";
import { DemoPicture } from "./demo-picture.js";
import { DEMOS } from "./demos.js";

/** Every skill, shown at work by the rules that a match runs. */
export function Skills(): JSX.Element {
  const [isMoving, setMoving] = useState(!useStore(prefersStillness));
  const cap = useKeyCaps(kindOf({ kind: "lix" }));
  return (
    <Page title="Skills">
      <div class="row heading">
        <h1>Skills</h1>
        <p class="dim grow">A lix walks on until something stops it. Give it a skill to get it to the exit.</p>
        <button type="button" class="button small" onClick={() => setMoving(!isMoving)}>
          {isMoving ? <Pause /> : <Play />} {isMoving ? "Pause" : "Play"}
        </button>
      </div>
      <ul class="skill-cards">
        {(Object.keys(DEMOS) as Skill[]).map((skill) => {
          const key = cap(skill === "imploder" || skill === "exploder" ? "ploder" : skill);
          return (
            <li key={skill} class="panel">
              <Picture skill={skill} isMoving={isMoving} />
              <h2>
                {capitalized(skill)} {key && <kbd>{key}</kbd>}
              </h2>
              <p class="dim">{SKILL_CARDS[skill].help}</p>
            </li>
          );
        })}
      </ul>
    </Page>
  );
}

/** Moves only while it is in sight. */
function Picture({ skill, isMoving }: { skill: Skill; isMoving: boolean }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const picture = useRef<DemoPicture>(null);
  useLayoutEffect(() => {
    picture.current = new DemoPicture(canvas.current as HTMLCanvasElement, skill);
    picture.current.draw();
  }, [skill]);
  useEffect(() => {
    if (!isMoving) return;
    let request = 0;
    const advance = (now: number): void => {
      picture.current?.advance(now);
      request = requestAnimationFrame(advance);
    };
    const sight = new IntersectionObserver((changes) => {
      cancelAnimationFrame(request);
      if (changes.at(-1)?.isIntersecting) request = requestAnimationFrame(advance);
    });
    sight.observe(canvas.current as HTMLCanvasElement);
    return () => {
      sight.disconnect();
      cancelAnimationFrame(request);
    };
  }, [isMoving]);
  return <canvas ref={canvas} role="img" aria-label={`The ${skill} at work`} />;
}
