// What people who debug passes use: diffs and steps between dumps, source lines, and live ranges.

import * as vscode from "vscode";
import { command } from "../command";
import type { DiffView } from "../diffView";
import { cursor } from "../place";
import type { Server } from "../server";
import { diffWithPreviousDump, stepDump } from "./dumps";
import { LiveRangeGutter } from "./gutter";
import { SourceLineHighlight } from "./sourceLine";

export function registerInspection(server: Server, diffs: DiffView, log: vscode.LogOutputChannel): vscode.Disposable {
  const sourceLine = new SourceLineHighlight(server);
  const commands: Record<string, (editor: vscode.TextEditor, place?: object) => unknown> = {
    // A lens gives its own place.
    diffWithPreviousDump: (editor, place) => diffWithPreviousDump(server, diffs, { ...cursor(editor), ...place }),
    goToNextDump: (editor) => stepDump(server, editor, "next"),
    goToPreviousDump: (editor) => stepDump(server, editor, "previous"),
    highlightSourceLine: (editor) => sourceLine.show(editor),
    clearSourceLine: () => sourceLine.clear(),
  };
  return vscode.Disposable.from(
    sourceLine,
    new LiveRangeGutter(server, log),
    ...Object.entries(commands).map(([name, run]) =>
      command(name, (place) => {
        const editor = vscode.window.activeTextEditor;
        return editor && run(editor, place as object | undefined);
      }),
    ),
  );
}
