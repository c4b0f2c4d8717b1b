// Questions about a log that may take a while: an operation's history, the first dump with a text or an error, and a test.

import * as vscode from "vscode";
import { asRange } from "../place";
import { withCancelButton } from "../tools/execute";
import type { Cursor } from "./cursor";
import type { DumpDocuments } from "./documents";
import type { Logs } from "./logs";
import { withoutLinks } from "../plainText";
import type { Found, History, Located, Test } from "./protocol";

/** The dumps to search: those of one function, or all. */
export interface Scope {
  readonly log: vscode.Uri;
  readonly function?: string;
}

export class Questions {
  constructor(
    private readonly logs: Logs,
    private readonly documents: DumpDocuments,
  ) {}

  history({ log, place }: Cursor): Promise<History> {
    return this.ask<History>("Following the operation", "logHistory", log, place);
  }

  async findText(scope: Scope): Promise<Found | undefined> {
    const editor = vscode.window.activeTextEditor;
    const text = await vscode.window.showInputBox({
      title: "First Dump with Text",
      prompt: `The exact text to look for in ${where(scope)}`,
      value: editor?.selection.isSingleLine ? editor.document.getText(editor.selection) : "",
    });
    if (!text) return undefined;
    return this.find("Searching the dumps", "logFirstWithText", scope, { text }, "that text");
  }

  async findError(scope: Scope): Promise<Found | undefined> {
    return this.find("Checking the dumps", "logFirstWithError", scope, {}, "an error");
  }

  async testAtCursor({ log, place }: Cursor): Promise<void> {
    const here = await this.logs.ask<Located | null>("logPlace", log, place);
    if (!here) throw new Error("The cursor is not in a dump.");
    await this.test({ log, function: here.function ?? undefined }, here.dump);
  }

  async test({ log, function: key }: Scope, dump: number): Promise<void> {
    const { language, text } = await this.ask<Test>("Making a test", "logTest", log, { dump, function: key });
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language, content: text }));
  }

  private async find(
    title: string,
    name: string,
    scope: Scope,
    more: object,
    what: string,
  ): Promise<Found | undefined> {
    const found = await this.ask<Found | null>(title, name, scope.log, { ...more, function: scope.function });
    if (!found) {
      void vscode.window.showInformationMessage(`There is no dump with ${what} in ${where(scope)}.`);
      return undefined;
    }
    await this.documents.showDump(scope.log, found, asRange(found.range));
    if (found.message) void vscode.window.showWarningMessage(withoutLinks(`${found.title}: ${found.message}`));
    return found;
  }

  private ask<T>(title: string, name: string, log: vscode.Uri, argument: object): Promise<T> {
    return withCancelButton(title, (token) => this.logs.ask<T>(name, log, argument, token));
  }
}

function where(scope: Scope): string {
  return scope.function === undefined ? "the log" : "the picked function";
}
