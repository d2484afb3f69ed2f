/** A tone that slides from one pitch to another and dies away. Noise is filtered at that pitch. */
type Tone = readonly [
  wave: OscillatorType | "noise",
  fromHertz: number,
  toHertz: number,
  startSeconds: number,
  seconds: number,
  volume: number,
];

const tune = (wave: OscillatorType, pitches: number[], beat: number, seconds: number, volume: number): Tone[] =>
  pitches.map((hertz, index) => [wave, hertz, hertz, index * beat, seconds, volume]);

const SOUNDS = {
  count: tune("triangle", [523], 0, 0.18, 0.5),
  start: tune("triangle", [523, 659, 784, 1047], 0.07, 0.35, 0.45),
  select: [["sine", 900, 1100, 0, 0.04, 0.2]],
  assign: [["triangle", 520, 1040, 0, 0.09, 0.5]],
  refuse: [["square", 150, 110, 0, 0.1, 0.12]],
  lastBricks: tune("sine", [1568, 2093], 0.02, 0.12, 0.3),
  death: [
    ["triangle", 620, 140, 0, 0.3, 0.35],
    ["noise", 900, 200, 0, 0.12, 0.3],
  ],
  splash: [["noise", 600, 3200, 0, 0.3, 0.35]],
  explosion: [
    ["noise", 1600, 80, 0, 0.55, 0.8],
    ["sine", 130, 40, 0, 0.4, 0.7],
  ],
  implosion: [["sine", 160, 900, 0, 0.16, 0.5]],
  steel: tune("square", [1320, 1870], 0, 0.12, 0.08),
  hit: [["noise", 2400, 300, 0, 0.09, 0.6]],
  spring: [["sine", 180, 720, 0, 0.22, 0.4]],
  score: tune("sine", [988, 1319], 0.07, 0.28, 0.4),
  rivalScore: tune("sine", [494, 440], 0.07, 0.16, 0.14),
  overtime: tune("square", [880, 660, 880, 660], 0.17, 0.2, 0.14),
  timeUp: tune("sawtooth", [392, 311, 196], 0.2, 0.45, 0.16),
} satisfies Record<string, readonly Tone[]>;

export type SoundName = keyof typeof SOUNDS;

const MASTER_VOLUME = 0.4;
/** A hundred lix that die together sound like a few. */
const REPEAT_SECONDS_MIN = 0.09;

/** Makes every sound from oscillators and noise. */
export class Speaker {
  private audio: { context: AudioContext; output: AudioNode; noise: AudioBuffer } | undefined;
  private readonly lastPlayed = new Map<SoundName, number>();

  /** A browser lets a page make sound only once the player has pressed something. */
  constructor(signal: AbortSignal) {
    if (navigator.userActivation?.hasBeenActive) this.wake();
    for (const type of ["pointerup", "keydown"]) document.addEventListener(type, () => this.wake(), { signal });
    signal.addEventListener("abort", () => this.audio?.context.close());
  }

  play(name: SoundName): void {
    if (this.audio?.context.state !== "running") return;
    const { context, output, noise } = this.audio;
    if (context.currentTime - (this.lastPlayed.get(name) ?? -1) < REPEAT_SECONDS_MIN) return;
    this.lastPlayed.set(name, context.currentTime);
    for (const [wave, fromHertz, toHertz, startSeconds, seconds, volume] of SOUNDS[name]) {
      const start = context.currentTime + startSeconds;
      const pitched = wave === "noise" ? new BiquadFilterNode(context) : new OscillatorNode(context, { type: wave });
      const source =
        pitched instanceof OscillatorNode ? pitched : new AudioBufferSourceNode(context, { buffer: noise });
      const envelope = new GainNode(context, { gain: 0 });
      pitched.frequency.setValueAtTime(fromHertz, start).exponentialRampToValueAtTime(toHertz, start + seconds);
      envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(volume * MASTER_VOLUME, start + 0.005);
      envelope.gain.exponentialRampToValueAtTime(0.001, start + seconds);
      if (source !== pitched) source.connect(pitched);
      pitched.connect(envelope).connect(output);
      source.start(start);
      source.stop(start + seconds);
    }
  }

  private wake(): void {
    if (!this.audio) {
      const context = new AudioContext();
      const output = new DynamicsCompressorNode(context);
      output.connect(context.destination);
      const noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
      noise.getChannelData(0).set(Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1));
      this.audio = { context, output, noise };
    }
    if (this.audio.context.state === "suspended") this.audio.context.resume().catch(() => {});
  }
}
