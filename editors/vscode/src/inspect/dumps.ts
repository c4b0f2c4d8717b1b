// Shows a function beside its previous dump, and steps between dumps.

import * as vscode from "vscode";
import type { DiffView } from "../diffView";
import type { Language } from "../languages";
import { cursor } from "../place";
import type { Server } from "../server";
const NOTICE_MS = 4000;

interface Version {
  readonly title: string;
  readonly text: string;
}

interface FunctionDiff {
  readonly name: string;
  readonly before: Version;
  readonly after: Version;
}

export async function diffWithPreviousDump(
  server: Server,
  diffs: DiffView,
  language: Language,
  place: object,
): Promise<void> {
  const diff = await server.execute<FunctionDiff | null>("dumpDiff", place);
  if (!diff) {
    void vscode.window.showInformationMessage("The cursor is not in a function that an earlier dump holds.");
    return;
  }
  const { name, before, after } = diff;
  await diffs.show(`${name}: ${before.title} ↔ ${after.title}`, language, { before: before.text, after: after.text });
}

/** The server moves the cursor. */
export async function stepDump(
  server: Server,
  editor: vscode.TextEditor,
  direction: "next" | "previous",
): Promise<void> {
  if (!(await server.execute("stepDump", { ...cursor(editor), direction }))) {
    vscode.window.setStatusBarMessage(`No ${direction} dump`, NOTICE_MS);
  }
}
