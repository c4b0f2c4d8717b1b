// Where the cursor is in a log, whether the editor shows the log itself, one of its dumps or a diff.

import * as vscode from "vscode";
import { addressOf } from "./address";
import type { LogPlace } from "./protocol";

export interface Cursor {
  readonly log: vscode.Uri;
  readonly place: LogPlace;
}

/** That of the active tab's text, or of the later side of its diff. A huge file has a tab, but no editor that we can see. */
export function activeUri(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (input instanceof vscode.TabInputTextDiff) return input.modified;
  return input instanceof vscode.TabInputText ? input.uri : undefined;
}

/** Any document that is no dump or diff is taken for a log. */
export function cursorInLog({ document, selection }: vscode.TextEditor): Cursor {
  const position = { line: selection.active.line, character: selection.active.character };
  const { log, ...within } = addressOf(document.uri) ?? { log: document.uri };
  return { log, place: { ...within, position } };
}
