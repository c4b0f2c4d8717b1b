// Shows a function beside its previous dump, and steps between dumps.

import * as vscode from "vscode";
import type { Server } from "../server";
import { askAtCursor } from "./ask";

const SCHEME = "ir-analyzer-dump";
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

export class DumpDiffs implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private opened = 0;
  private readonly resources: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.resources = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        provideTextDocumentContent: (uri) => this.texts.get(uri.path),
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.path)),
    );
  }

  dispose(): void {
    this.resources.dispose();
  }

  /** A lens gives its own place. Otherwise it is the cursor's. */
  async show(editor: vscode.TextEditor, place?: object): Promise<void> {
    const diff = await askAtCursor<FunctionDiff>(this.server, "dumpDiff", editor, place);
    if (!diff) {
      void vscode.window.showInformationMessage("The cursor is not in a function that an earlier dump holds.");
      return;
    }
    const folder = `/${++this.opened}`;
    const sides = (["before", "after"] as const).map((side) => {
      const path = `${folder}/${side}.mlir`;
      this.texts.set(path, diff[side].text);
      return vscode.Uri.from({ scheme: SCHEME, path });
    });
    const title = `${diff.name}: ${diff.before.title} ↔ ${diff.after.title}`;
    await vscode.commands.executeCommand("vscode.diff", ...sides, title);
  }
}

/** The server moves the cursor. */
export async function stepDump(
  server: Server,
  editor: vscode.TextEditor,
  direction: "next" | "previous",
): Promise<void> {
  if (!(await askAtCursor(server, "stepDump", editor, { direction }))) {
    vscode.window.setStatusBarMessage(`No ${direction} dump`, NOTICE_MS);
  }
}
