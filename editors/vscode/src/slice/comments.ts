import type { Language } from "../languages";

/** Where the comments of some whole lines lie. */
export function comments(text: string, language: Language): { start: number; end: number }[] {
  const found = Array.from(text.matchAll(language.stringOrComment)).filter(([, comment]) => comment);
  return found.map(({ index, 0: match }) => ({ start: index, end: index + match.length }));
}
