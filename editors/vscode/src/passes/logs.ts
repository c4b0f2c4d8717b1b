// Asks the server about a log.

import { posix } from "node:path";
import * as vscode from "vscode";
import { isServed } from "../languages";
import type { Server } from "../server";
import { withoutLinks } from "../plainText";

export class Logs {
  constructor(private readonly server: Server) {}

  ask<T>(name: string, log: vscode.Uri, argument: object, token?: vscode.CancellationToken): Promise<T> {
    const document = documentOf(log);
    const unsaved = document !== undefined && document.isDirty && isServed(document);
    return this.server.execute<T>(name, { ...argument, uri: log.toString(), unsaved }, token);
  }

  /** The id of the language of the dumps in `head`, which is the start of a text. `null` if it has none. */
  languageOf(head: string): Promise<string | null> {
    return this.server.execute("recognizeLog", { text: head });
  }
}

export function documentOf(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => isSame(document.uri, uri));
}

export function isSame(one: vscode.Uri | undefined, other: vscode.Uri | undefined): boolean {
  return one?.toString() === other?.toString();
}

export function nameOf(log: vscode.Uri): string {
  return withoutLinks(posix.basename(log.path));
}
