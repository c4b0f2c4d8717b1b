// Fits the user's text to where it is shown, and keeps it from being read as markup.

/** A notification would make a live link of `[x](command:y)`. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** A picker or the status bar would draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}
