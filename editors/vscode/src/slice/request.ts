// Asks the server for a slice.

import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient, type Location } from "vscode-languageclient/node";
import { createSlice, type Direction, type Slice } from "./model";
import { normalize, type Span } from "./spans";

/** The slice at the offset `origin`. It has no members if nothing is there, and is stale if the text changed meanwhile. */
export async function requestSlice(
  client: LanguageClient,
  document: vscode.TextDocument,
  origin: number,
  direction: Direction,
  token: vscode.CancellationToken,
): Promise<Slice> {
  const position = document.positionAt(origin);
  const line = spanOf(document, document.lineAt(position).range);
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
  // Each setting has the name of the field that it fills.
  const options = vscode.workspace.getConfiguration("ir-analyzer", document).get<object>("slice");
  const argument = {
    ...options,
    textDocument,
    position: client.code2ProtocolConverter.asPosition(position),
    direction,
  };
  const params = { command: "ir-analyzer.slice", arguments: [argument] };
  const locations = (await client.sendRequest(ExecuteCommandRequest.type, params, token)) as Location[] | null;
  const members = (locations ?? []).map(({ range }) => spanOf(document, client.protocol2CodeConverter.asRange(range)));
  return createSlice(direction, origin, line, normalize(members));
}

function spanOf(document: vscode.TextDocument, range: vscode.Range): Span {
  return { start: document.offsetAt(range.start), end: document.offsetAt(range.end) };
}
