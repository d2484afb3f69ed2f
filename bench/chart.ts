export interface Point {
  readonly players: number;
  readonly latenessMs: number;
}

export interface Curve {
  readonly name: string;
  readonly points: readonly Point[];
}

const SIZE = { width: 720, height: 400 };
const PLOT = { left: 60, right: 690, top: 48, bottom: 344 };
const LATENESS_MS_SHOWN = 100;
const COLORS = ["#c2410c", "#1d4ed8"];

/** An SVG of tick lateness against players. A point above the chart is drawn hollow on its edge, with its figure. */
export function drawChart(curves: readonly Curve[], tickMs: number): string {
  const most = Math.max(1, ...curves.flatMap(({ points }) => points.map(({ players }) => players)));
  const power = 10 ** Math.floor(Math.log10(most));
  const step = most / power < 3 ? power / 2 : power;
  const steps = Math.ceil(most / step);
  const x = (players: number): number => Math.round(PLOT.left + ((PLOT.right - PLOT.left) * players) / (steps * step));
  const y = (ms: number): number =>
    Math.round(PLOT.bottom - (PLOT.bottom - PLOT.top) * Math.min(1, ms / LATENESS_MS_SHOWN));
  const text = (at: [number, number], words: string | number, anchor: string, fill = "#333"): string =>
    `<text x="${at[0]}" y="${at[1]}" text-anchor="${anchor}" fill="${fill}">${words}</text>`;
  const level = (ms: number, style: string): string => `<path d="M${PLOT.left} ${y(ms)}H${PLOT.right}" ${style}/>`;

  const drawCurve = ({ name, points }: Curve, index: number): string[] => {
    const color = COLORS[index];
    const line = points.map(({ players, latenessMs }) => `${x(players)},${y(latenessMs)}`).join(" ");
    const dots = points.map(({ players, latenessMs }) => {
      const isAbove = latenessMs > LATENESS_MS_SHOWN;
      const dot = `<circle cx="${x(players)}" cy="${y(latenessMs)}" r="4" stroke="${color}" fill="${isAbove ? "#fff" : color}"/>`;
      return isAbove ? dot + text([x(players), PLOT.top - 8], Math.round(latenessMs), "middle", color) : dot;
    });
    const label = text([PLOT.left + 12, PLOT.top + 22 + 18 * index], `● ${name}`, "start", color);
    return [`<polyline points="${line}" fill="none" stroke="${color}" stroke-width="2"/>`, ...dots, label];
  };

  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${SIZE.width} ${SIZE.height}" font-family="sans-serif" font-size="13">`,
    "<title>Tick lateness against players</title>",
    `<rect width="${SIZE.width}" height="${SIZE.height}" fill="#fff"/>`,
    text([12, 22], "p99 tick lateness, in ms", "start"),
    ...[0, 20, 40, 60, 80, 100].map((ms) => level(ms, 'stroke="#ddd"') + text([PLOT.left - 8, y(ms) + 4], ms, "end")),
    ...Array.from({ length: steps + 1 }, (_, index) =>
      text([x(index * step), PLOT.bottom + 20], index * step, "middle"),
    ),
    text([(PLOT.left + PLOT.right) / 2, SIZE.height - 12], "players on one core", "middle"),
    level(tickMs, 'stroke="#333" stroke-dasharray="5 4"'),
    text([PLOT.left + 12, y(tickMs) - 6], "one tick", "start"),
    ...curves.flatMap(drawCurve),
    "</svg>",
  ].join("\n")}\n`;
}
