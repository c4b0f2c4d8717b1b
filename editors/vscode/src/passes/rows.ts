// The words and the icon of each row of the list of passes, and how a long list is folded.

import { shortened } from "../plainText";
import type { LogFunction, Pass } from "./protocol";

/** A longer list is folded into pages, and only those that are unfolded are asked for. */
export const PAGE_SIZE = 500;
const MAX_TOOLTIP_LINE = 600;

export interface Page {
  readonly start: number;
  readonly end: number;
}

export interface Icon {
  readonly id: string;
  readonly colour?: string;
}

export const FAILED: Icon = { id: "error", colour: "list.errorForeground" };
export const GUESS: Icon = { id: "question", colour: "list.warningForeground" };

export function pages(total: number): Page[] {
  if (total <= PAGE_SIZE) return [];
  return Array.from({ length: Math.ceil(total / PAGE_SIZE) }, (_, number) => pageOf(number * PAGE_SIZE, total));
}

export function pageOf(index: number, total: number): Page {
  const start = index - (index % PAGE_SIZE);
  return { start, end: Math.min(start + PAGE_SIZE, total) };
}

export function functionName({ name, demangled }: LogFunction): string {
  return demangled ?? name;
}

export function label({ pass, title, repeated }: Pass): string {
  return brief(repeated ? title : pass);
}

/** Without C++ namespaces and the ending `Pass`, which would push the counts out of a side bar. */
export function brief(names: string): string {
  return names.replaceAll(/\b(?:\w+::)+|(?<=\w)Pass\b/g, "");
}

/** The subject tells apart the rows of a whole log. In the list of one function it would only repeat. */
export function description({ summary, language, subject }: Pass, showsSubject: boolean): string {
  const change = summary === "first" ? "first dump" : summary.replace(/\+0 | -0$/, "").replace("-", "−");
  return [change, language === null ? "machine IR" : "", showsSubject ? subject : ""].filter(Boolean).join(" · ");
}

export function tooltip(pass: Pass): string {
  const { title, dump, failed, flag, options, subject, within, added, removed, doubt } = pass;
  const lines = [
    `${title}${failed ? ", which failed" : ""}, on line ${dump + 1}`,
    flag && `Flag: ${flag}`,
    options && `Options: ${options}`,
    subject && `Ran on: ${subject}`,
    within && `Run by: ${within}`,
    added + removed > 0 && `Operations: ${added} added, ${removed} removed`,
    doubt && `Note: ${doubt}`,
  ];
  return lines.flatMap((line) => (line ? [shortened(line, MAX_TOOLTIP_LINE)] : [])).join("\n");
}

export function icon({ failed, effect, added, removed }: Pass): Icon {
  if (failed) return FAILED;
  if (effect === "unknown") return { id: "circle-large-outline" };
  if (effect === "shared") return GUESS;
  if (effect === "nothing") return { id: "dash", colour: "disabledForeground" };
  if (effect === "locations") return { id: "location", colour: "disabledForeground" };
  if (added > 0 && removed === 0) return { id: "diff-added", colour: "charts.green" };
  if (removed > 0 && added === 0) return { id: "diff-removed", colour: "charts.red" };
  return { id: "diff-modified", colour: "charts.blue" };
}
