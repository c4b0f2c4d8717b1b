// Notices a log by its content, under any name, and offers the Pass Explorer.
//
// This runs in every window, so it reads only the start of a file, and starts the server only if that mentions a dump.

import { open } from "node:fs/promises";
import * as vscode from "vscode";
import { isServed, languageOfTextFile } from "../languages";
import { documentOf, isSame, type Logs, nameOf } from "./logs";

/** A build prints a lot before the compiler's first dump. */
const HEAD_BYTES = 1 << 20;
/** Only a first look, for which nothing has to be started. The server knows the real headers. */
const MENTIONS_DUMP = /IR Dump /i;
/** A file in any other language, such as a compiler's source, only quotes a header. */
const PLAIN_LANGUAGES = ["plaintext", "log"];
/** A shorter change is typing, and no pasted log. */
const MIN_PASTE_LENGTH = 40;
const OPEN = "Open in Pass Explorer";

export interface LogListener {
  /** Tells whether the log is news, and worth a notification. */
  onFound(log: vscode.Uri): boolean;
  /** The last tab of a text has been closed. */
  onClosed(log: vscode.Uri): void;
}

export class LogRecognizer implements vscode.Disposable {
  /** The `fsPath` of each log, by its URI. A log is noticed once for its tab, so a language that the user sets stays. */
  private readonly known = new Map<string, string>();
  /** The language that a log is to get once its document has loaded. */
  private readonly dueLanguages = new Map<string, string>();
  private readonly resources = vscode.Disposable.from(
    // A huge file has a tab, but no document that we can see.
    vscode.window.tabGroups.onDidChangeTabs(({ opened, closed }) => {
      urisOf(closed).forEach((uri) => this.forget(uri));
      urisOf(opened).forEach((uri) => this.lookAt(uri));
    }),
    vscode.workspace.onDidOpenTextDocument((document) => this.giveLanguage(document)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const isPasted = contentChanges.some(({ text }) => text.length >= MIN_PASTE_LENGTH && MENTIONS_DUMP.test(text));
      if (isPasted) this.lookAt(document.uri);
    }),
  );

  constructor(
    private readonly logs: Logs,
    private readonly listener: LogListener,
    private readonly output: vscode.LogOutputChannel,
  ) {
    const shown = vscode.window.tabGroups.all.flatMap(({ activeTab }) => activeTab ?? []);
    urisOf(shown).forEach((uri) => this.lookAt(uri));
  }

  /** If `uri` is a log, this gives its document the language of its dumps, so that the server has its text. */
  async recognize(uri: vscode.Uri): Promise<void> {
    const language = await this.languageOfLog(uri);
    if (language !== null) await this.accept(uri, language);
  }

  knows(uri: vscode.Uri): boolean {
    return this.known.has(uri.toString());
  }

  async languageOfText(text: string): Promise<string | null> {
    const head = text.slice(0, HEAD_BYTES);
    // The cut may have split a character, and half of one is no valid JSON to the server.
    return MENTIONS_DUMP.test(head) ? this.logs.languageOf(head.replace(/[\ud800-\udbff]$/, "")) : null;
  }

  dispose(): void {
    this.resources.dispose();
  }

  private lookAt(uri: vscode.Uri): void {
    const isOn = vscode.workspace.getConfiguration("ir-analyzer", uri).get<boolean>("passes.recognizeLogs", true);
    const isOwn = uri.scheme === "file" || uri.scheme === "untitled";
    if (isOn && isOwn) this.offer(uri).catch((error: unknown) => this.output.warn("A file was not looked at.", error));
  }

  private async offer(uri: vscode.Uri): Promise<void> {
    const mayBeNewLog = (): boolean => {
      const document = documentOf(uri);
      return !this.knows(uri) && (!document || isServed(document) || isPlain(document));
    };
    const language = mayBeNewLog() ? await this.languageOfLog(uri) : null;
    // The document may have loaded meanwhile, and have told its language.
    if (language === null || !mayBeNewLog()) return;
    await this.accept(uri, language);
    if (!this.listener.onFound(uri)) return;
    // An open file of IR has its lenses and its outline already, and a button in its title.
    if (languageOfTextFile(uri.path) && documentOf(uri)) return;
    if (await vscode.window.showInformationMessage(`${nameOf(uri)} is a log of compiler passes.`, OPEN)) {
      await vscode.commands.executeCommand("ir-analyzer.openPassExplorer", uri);
    }
  }

  private async languageOfLog(uri: vscode.Uri): Promise<string | null> {
    const document = documentOf(uri);
    const head = document?.getText(new vscode.Range(new vscode.Position(0, 0), document.positionAt(HEAD_BYTES)));
    return this.languageOfText(head ?? (uri.scheme === "file" ? await readHead(uri.fsPath) : ""));
  }

  private async accept(uri: vscode.Uri, language: string): Promise<void> {
    this.known.set(uri.toString(), uri.fsPath);
    this.dueLanguages.set(uri.toString(), language);
    this.publish();
    const document = documentOf(uri);
    if (document) await this.giveLanguage(document);
  }

  private async giveLanguage(document: vscode.TextDocument): Promise<void> {
    const language = this.dueLanguages.get(document.uri.toString());
    this.dueLanguages.delete(document.uri.toString());
    if (language !== undefined && isPlain(document)) await vscode.languages.setTextDocumentLanguage(document, language);
  }

  private forget(uri: vscode.Uri): void {
    const hasTab = urisOf(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs)).some((other) => isSame(other, uri));
    if (hasTab) return;
    this.dueLanguages.delete(uri.toString());
    if (this.known.delete(uri.toString())) this.publish();
    this.listener.onClosed(uri);
  }

  private publish(): void {
    void vscode.commands.executeCommand("setContext", "ir-analyzer.logPaths", [...this.known.values()]);
  }
}

/** VS Code guesses the language of an untitled document, and knows none of ours. */
function isPlain(document: vscode.TextDocument): boolean {
  return PLAIN_LANGUAGES.includes(document.languageId) || (document.isUntitled && !isServed(document));
}

function urisOf(tabs: readonly vscode.Tab[]): vscode.Uri[] {
  return tabs.flatMap(({ input }) => (input instanceof vscode.TabInputText ? [input.uri] : []));
}

/** Empty for what is no plain file, or cannot be read. */
async function readHead(path: string): Promise<string> {
  try {
    const { type } = await vscode.workspace.fs.stat(vscode.Uri.file(path));
    if (!(type & vscode.FileType.File)) return "";
    const file = await open(path);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(HEAD_BYTES) }).finally(() => file.close());
    return buffer.toString("utf8", 0, bytesRead);
  } catch {
    return "";
  }
}
