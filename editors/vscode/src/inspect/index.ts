// What people who debug passes use: diffs and steps between dumps, source lines, and live ranges.

import * as vscode from "vscode";
import type { Server } from "../server";
import { DumpDiffs, stepDump } from "./dumps";
import { LiveRangeGutter } from "./gutter";
import { SourceLineHighlight } from "./sourceLine";

export function registerInspection(server: Server, log: vscode.LogOutputChannel): vscode.Disposable {
  const diffs = new DumpDiffs(server);
  const sourceLine = new SourceLineHighlight(server);
  const commands: Record<string, (editor: vscode.TextEditor, place?: object) => unknown> = {
    diffWithPreviousDump: (editor, place) => diffs.show(editor, place),
    goToNextDump: (editor) => stepDump(server, editor, "next"),
    goToPreviousDump: (editor) => stepDump(server, editor, "previous"),
    highlightSourceLine: (editor) => sourceLine.show(editor),
    clearSourceLine: () => sourceLine.clear(),
  };
  return vscode.Disposable.from(
    diffs,
    sourceLine,
    new LiveRangeGutter(server, log),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`ir-analyzer.${name}`, (place?: object) => {
        const editor = vscode.window.activeTextEditor;
        return editor && run(editor, place);
      }),
    ),
  );
}
