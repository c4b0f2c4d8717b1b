// Converts places between VS Code and the server's commands.

import * as vscode from "vscode";
import type { Range, TextDocumentPositionParams } from "vscode-languageclient/node";

export function place(document: vscode.TextDocument, { line, character }: vscode.Position): TextDocumentPositionParams {
  return { textDocument: { uri: document.uri.toString() }, position: { line, character } };
}

export function cursor({ document, selection }: vscode.TextEditor): TextDocumentPositionParams {
  return place(document, selection.active);
}

export function asRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
