// Opens `.mlirbc` and `.bc` files as text. Saving that text converts it back.

import { posix } from "node:path";
import * as vscode from "vscode";
import { command } from "../command";
import { type Language, languageOf, languageOfBinaryFile } from "../languages";
import type { Server } from "../server";
import { execute, requireTool } from "./execute";
import { besideFile, BYTECODE, ELIDED } from "./schemes";

const OPEN_SETTINGS = "workbench.action.openSettings";

export function registerBytecode(server: Server): vscode.Disposable[] {
  const alreadyRead = new Map<string, string>();
  return [
    vscode.workspace.registerFileSystemProvider(BYTECODE, bytecodeAsText(server, alreadyRead), {
      isCaseSensitive: true,
    }),
    // VS Code has no other way to take over the opening of a binary file. This editor only makes way for the text.
    vscode.window.registerCustomEditorProvider("ir-analyzer.bytecode", {
      openCustomDocument: (uri: vscode.Uri) => ({ uri, dispose: () => undefined }),
      resolveCustomEditor: async ({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel) => {
        let document: vscode.TextDocument;
        try {
          // VS Code would bury the cause of a failure under its own words.
          alreadyRead.set(uri.path, await read(server, uri));
          document = await vscode.workspace.openTextDocument(uri.with({ scheme: BYTECODE }));
        } catch (error) {
          panel.webview.options = { enableCommandUris: [OPEN_SETTINGS] };
          panel.webview.html = failurePage((error as Error).message, languageOfBinaryFile(uri.path));
          return;
        } finally {
          alreadyRead.delete(uri.path);
        }
        const options = { viewColumn: panel.viewColumn, preview: false };
        setTimeout(() => void vscode.window.showTextDocument(document, options).then(() => void panel.dispose()));
      },
    }),
    command("saveAsBytecode", () => saveAsBytecode(server)),
    command("saveAsBitcode", () => saveAsBytecode(server)),
  ];
}

function bytecodeAsText(server: Server, alreadyRead: ReadonlyMap<string, string>): vscode.FileSystemProvider {
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  return {
    stat: (uri) => vscode.workspace.fs.stat(uri.with({ scheme: "file" })),
    readFile: async (uri) => Buffer.from(alreadyRead.get(uri.path) ?? (await read(server, uri))),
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
  if (document.uri.scheme === ELIDED) throw new Error("This view lacks the file's constants, so it is not converted.");
  await requireTool(server, document);
  const { name, extension } = languageOf(document).binary;
  const target = await vscode.window.showSaveDialog({
    title: `Save as ${name}`,
    defaultUri: besideFile(document, extension),
    filters: { [name]: [extension.slice(1)] },
  });
  if (target) await write(server, target, document.getText(), posix.basename(document.uri.path));
}

function read(server: Server, uri: vscode.Uri): Promise<string> {
  return execute<string>(server, `Reading ${formOf(uri)}`, "readBytecode", { uri: uri.toString() });
}

/** `source` is the name of the file that the text is from. */
async function write(server: Server, uri: vscode.Uri, text: string, source?: string): Promise<void> {
  await execute(server, `Writing ${formOf(uri)}`, "writeBytecode", { uri: uri.toString(), text, source });
}

function formOf({ path }: vscode.Uri): string {
  return languageOfBinaryFile(path).binary.name.toLowerCase();
}

/** The cause may quote the file, so it is escaped. No script runs. */
function failurePage(cause: string, { binary, tool }: Language): string {
  const form = binary.name.toLowerCase();
  const escaped = cause.replaceAll(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const link = `command:${OPEN_SETTINGS}?${encodeURIComponent(JSON.stringify([tool.setting]))}`;
  const nonce = crypto.randomUUID();
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'">
<style nonce="${nonce}">
  body { max-width: 46em; margin: 4em auto; }
  p { white-space: pre-wrap; overflow-wrap: anywhere; }
  a, a:hover { padding: 6px 14px; border-radius: 3px; text-decoration: none;
    background: var(--vscode-button-background); color: var(--vscode-button-foreground); }
</style>
</head>
<body>
<h2>This ${form} could not be read</h2>
<p role="alert">${escaped}</p>
<p>Your project's own ${tool.name} turns ${form} into text. Once it is set, open the file again.</p>
<a role="button" href="${link}">Open Settings</a>
</body>
</html>`;
}
