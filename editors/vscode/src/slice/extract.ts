// Opens the backward slice at the cursor as a new document.

import * as vscode from "vscode";
import { place } from "../place";
import type { Server } from "../server";

export async function extractSlice(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const content = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Extracting" },
    () => server.execute<string>("extractSlice", place(editor.document, editor.selection.start)),
  );
  const document = await vscode.workspace.openTextDocument({ language: "mlir", content });
  await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
}
