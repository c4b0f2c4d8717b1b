// What people who debug passes use: diffs and steps between dumps, source lines, debug info, and live ranges.

import * as vscode from "vscode";
import { command } from "../command";
import type { DiffView } from "../diffView";
import { languageOf } from "../languages";
import type { Passes } from "../passes";
import { cursor } from "../place";
import type { Server } from "../server";
import { DebugInfoDimmer } from "./debugInfo";
import { diffWithPreviousDump, stepDump } from "./dumps";
import { LiveRangeGutter } from "./gutter";
import { foldMetadata } from "./metadata";
import { SourceLineHighlight } from "./sourceLine";

export function registerInspection(
  server: Server,
  diffs: DiffView,
  passes: Passes,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  const sourceLine = new SourceLineHighlight(server);
  const debugInfo = new DebugInfoDimmer(server, log);
  const commands: Record<string, (editor: vscode.TextEditor, place?: object) => unknown> = {
    // A lens gives its own place.
    diffWithPreviousDump: async (editor, place) =>
      (await passes.diff(editor, place)) ||
      diffWithPreviousDump(server, diffs, languageOf(editor.document), { ...cursor(editor), ...place }),
    goToNextDump: async (editor) => (await passes.step(editor, "next")) || stepDump(server, editor, "next"),
    goToPreviousDump: async (editor) => (await passes.step(editor, "previous")) || stepDump(server, editor, "previous"),
    highlightSourceLine: (editor) => sourceLine.show(editor),
    clearSourceLine: () => sourceLine.clear(),
    toggleDebugInfo: () => debugInfo.toggle(),
    foldMetadata: (editor) => foldMetadata(editor),
  };
  return vscode.Disposable.from(
    sourceLine,
    debugInfo,
    new LiveRangeGutter(server, log),
    ...Object.entries(commands).map(([name, run]) =>
      command(name, (place) => {
        const editor = vscode.window.activeTextEditor;
        return editor && run(editor, place as object | undefined);
      }),
    ),
  );
}
