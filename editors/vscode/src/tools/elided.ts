// "Open with Constants Elided": a read-only view of a file that is too large for VS Code to share with extensions.

import * as vscode from "vscode";
import { command } from "../command";
import { languageOf, languageOfTextFile } from "../languages";
import type { Server } from "../server";
import { execute } from "./execute";
import { ELIDED } from "./schemes";

/** Past this, VS Code gives extensions no document. */
const MAX_SHARED_BYTES = 50 * 1024 * 1024;
const TITLE = "Open with Constants Elided";

export function registerElided(server: Server): vscode.Disposable[] {
  const offered = new Set<string>();
  const changes = new vscode.EventEmitter<vscode.Uri>();
  const offerIfHuge = async (): Promise<void> => {
    const uri = activeFile();
    if (uri?.scheme !== "file" || !languageOfTextFile(uri.path) || offered.has(uri.path)) return;
    const size = await vscode.workspace.fs.stat(uri).then(
      (file) => file.size,
      () => 0,
    );
    if (size <= MAX_SHARED_BYTES || offered.has(uri.path)) return;
    offered.add(uri.path);
    if (await vscode.window.showInformationMessage("VS Code gives extensions no file over 50 MB.", TITLE)) {
      await vscode.commands.executeCommand("ir-analyzer.openElided", uri);
    }
  };
  void offerIfHuge();
  return [
    vscode.Disposable.from(changes),
    vscode.window.tabGroups.onDidChangeTabs(offerIfHuge),
    vscode.workspace.registerTextDocumentContentProvider(ELIDED, {
      onDidChange: changes.event,
      provideTextDocumentContent: (uri) => read(server, uri),
    }),
    command("openElided", async (given) => {
      const active = activeFile();
      const uri =
        given instanceof vscode.Uri
          ? given
          : active && languageOfTextFile(active.path)
            ? active
            : (await vscode.window.showOpenDialog())?.[0];
      if (!uri) return;
      const view = uri.with({ scheme: ELIDED });
      // VS Code keeps a view for a while after it is closed, and the file may have changed since.
      changes.fire(view);
      const document = await vscode.workspace.openTextDocument(view);
      const { id } = languageOfTextFile(uri.path) ?? languageOf(document);
      await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, id));
    }),
  ];
}

async function read(server: Server, uri: vscode.Uri): Promise<string> {
  const text = await execute<string>(server, "Eliding constants", "elidedText", { uri: uri.toString() });
  if (text.length > MAX_SHARED_BYTES) {
    throw new Error('The file is over 50 MB even without its constants. "ir-analyzer check" can still read it.');
  }
  return text;
}

/** A huge file has a tab, but no editor that we can see. */
function activeFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputText ? input.uri : undefined;
}
