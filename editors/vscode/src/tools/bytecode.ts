// Opens `.mlirbc` files as text. Saving that text converts it back.

import { posix } from "node:path";
import * as vscode from "vscode";
import { command } from "../command";
import type { Server } from "../server";
import { execute } from "./execute";
import { BYTECODE, ELIDED } from "./schemes";

export function registerBytecode(server: Server): vscode.Disposable[] {
  return [
    vscode.workspace.registerFileSystemProvider(BYTECODE, bytecodeAsText(server), { isCaseSensitive: true }),
    // VS Code has no other way to take over the opening of a binary file. This editor only makes way for the text.
    vscode.window.registerCustomEditorProvider("ir-analyzer.bytecode", {
      openCustomDocument: (uri: vscode.Uri) => ({ uri, dispose: () => undefined }),
      resolveCustomEditor: async ({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel) => {
        const document = await vscode.workspace.openTextDocument(uri.with({ scheme: BYTECODE }));
        const options = { viewColumn: panel.viewColumn, preview: false };
        setTimeout(() => void vscode.window.showTextDocument(document, options).then(() => void panel.dispose()));
      },
    }),
    command("saveAsBytecode", () => saveAsBytecode(server)),
  ];
}

function bytecodeAsText(server: Server): vscode.FileSystemProvider {
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  return {
    stat: (uri) => vscode.workspace.fs.stat(uri.with({ scheme: "file" })),
    readFile: async (uri) =>
      Buffer.from(await execute<string>(server, "Reading bytecode", "readBytecode", { uri: uri.toString() })),
    writeFile: (uri, content) => write(server, uri, Buffer.from(content).toString()),
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => vscode.Disposable.from(),
    readDirectory: () => [],
    createDirectory: refuse,
    delete: refuse,
    rename: refuse,
  };
}

async function saveAsBytecode(server: Server): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) return;
  if (document.uri.scheme === ELIDED) throw new Error("this view lacks the file's constants, so it is not converted.");
  const { dir, name } = posix.parse(document.uri.path);
  const beside = document.uri.with({ scheme: "file", path: posix.join(dir, `${name}.mlirbc`) });
  const target = await vscode.window.showSaveDialog({
    title: "Save as Bytecode",
    defaultUri: document.isUntitled ? undefined : beside,
    filters: { "MLIR bytecode": ["mlirbc"] },
  });
  if (target) await write(server, target, document.getText());
}

async function write(server: Server, uri: vscode.Uri, text: string): Promise<void> {
  await execute(server, "Writing bytecode", "writeBytecode", { uri: uri.toString(), text });
}
