// The words and the icon of each row of an operation's history.

import { counted, shortened } from "../plainText";
import type { HistoryStep } from "./protocol";
import { brief, GUESS, type Icon } from "./rows";

const MAX_QUOTED_LENGTH = 200;
const MAX_QUOTED_COUNTERPARTS = 10;

const ICONS: Record<string, Icon> = {
  first: { id: "circle-large-outline" },
  made: { id: "diff-added", colour: "charts.green" },
  lowered: { id: "arrow-down", colour: "charts.purple" },
  merged: { id: "git-merge", colour: "charts.blue" },
  removed: { id: "diff-removed", colour: "charts.red" },
  replaced: { id: "diff-removed", colour: "charts.red" },
};

const GROUNDS: Record<string, string> = {
  location: "Matched by its location",
  name: "Matched by its name",
  structure: "Matched by its operands and users",
  guess: "A guess, from its place or its likeness",
};

/** The event comes first, since the name of a pass can fill a side bar. */
export function label({ event, cause }: HistoryStep): string {
  return event === "first" ? "first seen" : `${event} by ${brief(cause)}`;
}

export function description({ guess, event, title, details }: HistoryStep): string {
  // The label has said that word already.
  const rest = details.map((detail) => (detail.startsWith(`${event} `) ? detail.slice(event.length + 1) : detail));
  return [guess ? "guess" : "", event === "first" ? title : "", rest.join("; ")].filter(Boolean).join(" · ");
}

export function icon({ guess, event }: HistoryStep): Icon {
  return guess ? GUESS : (ICONS[event] ?? { id: "diff-modified", colour: "charts.blue" });
}

export function tooltip({ cause, summary, title, dump, evidence, guess, counterparts }: HistoryStep): string {
  const unquoted = counterparts.length - MAX_QUOTED_COUNTERPARTS;
  const lines = [
    `${cause}: ${summary}`,
    guess && evidence !== "guess" ? "This rests on a guess in another step" : GROUNDS[evidence ?? ""],
    `In the dump ${title}, on line ${dump + 1}`,
    ...counterparts.slice(0, MAX_QUOTED_COUNTERPARTS).map(({ text }) => text),
    unquoted > 0 && `and ${counted(unquoted, "other")}`,
  ];
  return lines.flatMap((line) => (line ? [shortened(line, MAX_QUOTED_LENGTH)] : [])).join("\n");
}
