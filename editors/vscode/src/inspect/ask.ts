import * as vscode from "vscode";
import { ExecuteCommandRequest, type Range } from "vscode-languageclient/node";
import type { Server } from "../server";

/** Runs one of the server's commands on the place of the editor's cursor. */
export async function askAtCursor<T>(
  server: Server,
  command: string,
  { document, selection }: vscode.TextEditor,
  options: object = {},
): Promise<T | null> {
  const client = await server.client();
  const place = client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active);
  const params = { command: `ir-analyzer.${command}`, arguments: [{ ...place, ...options }] };
  return (await client.sendRequest(ExecuteCommandRequest.type, params)) as T | null;
}

export function asRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
