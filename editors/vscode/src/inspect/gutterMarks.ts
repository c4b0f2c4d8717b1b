// Turns a live range into runs of lines, each with one picture for the gutter.

import type { Range } from "vscode-languageclient/node";

export interface LiveRange {
  readonly definition: Range;
  readonly covered: readonly Range[];
  readonly uses: readonly Range[];
}

export interface Mark {
  readonly dot: "definition" | "use" | "none";
  /** Whether the bar joins the line above, and the line below. */
  readonly up: boolean;
  readonly down: boolean;
}

export interface Run {
  readonly mark: Mark;
  readonly first: number;
  last: number;
}

export function gutterRuns({ definition, covered, uses }: LiveRange): Run[] {
  const lines = new Set<number>();
  for (const { start, end } of [definition, ...covered]) {
    for (let line = start.line; line <= end.line; line++) lines.add(line);
  }
  const used = new Set(uses.map(({ start }) => start.line));
  const runs: Run[] = [];
  for (const line of [...lines].sort((a, b) => a - b)) {
    const dot = line === definition.start.line ? "definition" : used.has(line) ? "use" : "none";
    const mark: Mark = { dot, up: lines.has(line - 1), down: lines.has(line + 1) };
    const previous = runs.at(-1);
    if (previous?.last === line - 1 && markName(previous.mark) === markName(mark)) previous.last = line;
    else runs.push({ mark, first: line, last: line });
  }
  return runs;
}

export function markName({ dot, up, down }: Mark): string {
  return `${dot} ${up} ${down}`;
}

/** A filled dot for the definition, a ring for a use, and a bar between them. */
export function markImage({ dot, up, down }: Mark, colour: string): string {
  const clearance = dot === "use" ? 3 : 0;
  const stub = dot === "none" ? 6 : clearance;
  const bar = `M10 ${up ? 0 : 10 - stub}V${10 - clearance}M10 ${10 + clearance}V${down ? 20 : 10 + stub}`;
  const circle = dot === "none" ? "" : `<circle cx="10" cy="10" r="3.2" fill="${dot === "use" ? "none" : colour}"/>`;
  const attributes = `viewBox="0 0 20 20" preserveAspectRatio="none" stroke="${colour}" stroke-width="2"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${attributes}><path d="${bar}"/>${circle}</svg>`;
}
