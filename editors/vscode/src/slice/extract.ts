// Opens the backward slice at the cursor as a new document.

import * as vscode from "vscode";
import { place } from "../place";
import type { Server } from "../server";

/** A code action gives its own place. The context menu gives the file's URI, which is no place. */
export async function extractSlice(server: Server, given: unknown): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const root = given instanceof Object && "position" in given ? given : place(editor.document, editor.selection.start);
  const content = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Extracting" },
    () => server.execute<string>("extractSlice", root),
  );
  const document = await vscode.workspace.openTextDocument({ language: editor.document.languageId, content });
  await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
}
