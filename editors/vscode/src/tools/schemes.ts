// A view of a file has the file's path under one of these schemes, by which the server finds its project.

import { homedir } from "node:os";
import { posix } from "node:path";
import * as vscode from "vscode";

export const ELIDED = "ir-analyzer-elided";
export const BYTECODE = "ir-analyzer-bytecode";
/** One dump of a log, which lies as if beside the log. */
export const DUMP = "ir-analyzer-dump";
/** One side of a dump's diff. It need not be valid IR, so the server is not given it. */
export const DUMP_DIFF = "ir-analyzer-dump-diff";

/** The server gets the documents of its languages that have one of these. */
export const SERVED_SCHEMES = ["file", "untitled", BYTECODE, ELIDED, DUMP];

/** The real file that has the name of `document`, or of the file that it is a view of, with another `ending`. */
export function besideFile({ uri, isUntitled }: vscode.TextDocument, ending: string): vscode.Uri {
  const { dir, name } = posix.parse(uri.path);
  const home = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  return vscode.Uri.joinPath(isUntitled ? home : uri.with({ scheme: "file", path: dir }), name + ending);
}
