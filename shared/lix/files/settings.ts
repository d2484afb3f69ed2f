import type { LevelSettings } from "../level.js";
import { INFINITE, SKILLS, type Skill } from "../skills.js";
import type { Space } from "./geometry.js";
import { SKILL_BY_FILE_NAME } from "./keys.js";
import { enforce, LIMITS } from "./limits.js";
import { cutToBytes, plainText } from "./lines.js";
import type { Report } from "./report.js";

const TEXT_BYTES_MAX = 200;

export interface TextSetting {
  readonly type: "text";
  readonly line: number;
  readonly key: string;
  readonly text: string;
}

export interface NumberSetting {
  readonly type: "number";
  readonly line: number;
  readonly key: string;
  readonly value: number;
}

/** Defaults and clamps (LF10, LF11). */
const RANGES = {
  "#SIZE_X": { unset: 640, min: 160, max: 3200 },
  "#SIZE_Y": { unset: 400, min: 160, max: 2000 },
  "#INITIAL": { unset: 20, min: 1, max: 999 },
  "#REQUIRED": { unset: 20, min: 1, max: 999 },
  "#SPAWN_INTERVAL": { unset: 32, min: 1, max: 96 },
  "#INTENDED_NUMBER_OF_PLAYERS": { unset: 1, min: 1, max: 8 },
  "#BACKGROUND_RED": { unset: 0, min: 0, max: 255 },
  "#BACKGROUND_GREEN": { unset: 0, min: 0, max: 255 },
  "#BACKGROUND_BLUE": { unset: 0, min: 0, max: 255 },
} as const;

/** A level's settings, gathered line by line. A later value replaces an earlier one (LF9). */
export class SettingsReader {
  private readonly texts = new Map<string, string>();
  private readonly numbers = new Map<string, NumberSetting>();
  private readonly skills = new Map<Skill, NumberSetting>();
  private ploder: LevelSettings["ploder"] = "exploder";

  take(setting: TextSetting | NumberSetting): void {
    if (setting.type === "text") {
      this.texts.set(setting.key, setting.text);
      return;
    }
    const skill = SKILL_BY_FILE_NAME.get(setting.key.slice(1));
    if (skill === "imploder" || skill === "exploder") this.ploder = skill;
    if (skill) this.skills.set(skill, setting);
    else if (setting.key !== "#RATE") this.numbers.set(setting.key, setting);
    // The old release rate stands for a spawn interval (LF12).
    else this.numbers.set("#SPAWN_INTERVAL", { ...setting, value: 4 + Math.trunc((99 - setting.value) / 2) });
  }

  /** As far as the lines up to now say (LF24). */
  space(report?: Report): Space {
    return {
      width: this.clamped("#SIZE_X", report),
      height: this.clamped("#SIZE_Y", report),
      torusX: (this.numbers.get("#TORUS_X")?.value ?? 0) > 0,
      torusY: (this.numbers.get("#TORUS_Y")?.value ?? 0) > 0,
    };
  }

  finish(report: Report): LevelSettings {
    const initial = this.clamped("#INITIAL", report);
    return {
      title: this.text("$ENGLISH") || this.text("$GERMAN"),
      author: this.text("$AUTHOR"),
      intendedPlayers: this.clamped("#INTENDED_NUMBER_OF_PLAYERS", report),
      background: [
        this.clamped("#BACKGROUND_RED", report),
        this.clamped("#BACKGROUND_GREEN", report),
        this.clamped("#BACKGROUND_BLUE", report),
      ],
      ...this.space(report),
      initial,
      required: this.clamped("#REQUIRED", report, initial),
      spawnInterval: this.clamped("#SPAWN_INTERVAL", report),
      overtimeSeconds: this.overtimeSeconds(report),
      skills: Object.fromEntries(SKILLS.map((skill) => [skill, this.uses(skill, report)])) as Record<Skill, number>,
      ploder: this.ploder,
    };
  }

  private text(key: string): string {
    return plainText(cutToBytes(this.texts.get(key)?.normalize("NFC") ?? "", TEXT_BYTES_MAX));
  }

  private clamped(key: keyof typeof RANGES, report?: Report, max: number = RANGES[key].max): number {
    const { unset, min } = RANGES[key];
    const setting = this.numbers.get(key);
    const value = Math.min(Math.max(setting?.value ?? unset, min), max);
    if (setting && setting.value !== value) {
      report?.warn(
        "clamped",
        setting.line,
        `${key} is ${setting.value}, outside ${min} to ${max}, and counts as ${value}`,
      );
    }
    return value;
  }

  private overtimeSeconds(report: Report): number {
    const { value = 0, line } = this.numbers.get("#SECONDS") ?? {};
    if (value < 0) report.error("negative-overtime", line, `#SECONDS is ${value}; overtime must be 0 or more`);
    report.attempt(() => enforce(LIMITS.overtimeSeconds, value, line));
    return value;
  }

  private uses(skill: Skill, report: Report): number {
    const setting = this.skills.get(skill);
    if (!setting || setting.value === 0) return 0;
    const { key, value, line } = setting;
    if ((skill === "imploder" || skill === "exploder") && skill !== this.ploder) {
      report.warn("two-ploders", line, `${key} is ignored: a level offers only the ploder that it names last`);
      return 0;
    }
    if (value < INFINITE) report.warn("negative-skill", line, `${key} is ${value} and allows no use; -1 is unlimited`);
    report.attempt(() => enforce(LIMITS.skillCount, Math.abs(value), line));
    return value;
  }
}
