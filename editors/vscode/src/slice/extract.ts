// Opens the backward slice at the cursor as a new document.

import * as vscode from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";
import type { Server } from "../server";

export async function extractSlice(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  try {
    const client = await server.client();
    const place = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.start);
    const params = { command: "ir-analyzer.extractSlice", arguments: [place] };
    const content = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Extracting" },
      () => client.sendRequest(ExecuteCommandRequest.type, params) as Promise<string>,
    );
    const document = await vscode.workspace.openTextDocument({ language: "mlir", content });
    await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
  } catch (error) {
    void vscode.window.showErrorMessage(`ir-analyzer: ${(error as Error).message}`);
  }
}
