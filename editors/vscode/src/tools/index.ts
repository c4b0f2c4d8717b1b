// The features that show a text which the server makes: pipelines, bytecode, and files with their constants elided.

import * as vscode from "vscode";
import type { DiffView } from "../diffView";
import type { Passes } from "../passes";
import type { Server } from "../server";
import { registerBytecode } from "./bytecode";
import { registerElided } from "./elided";
import { registerPipelines } from "./pipeline";

export function registerTools(
  context: vscode.ExtensionContext,
  server: Server,
  diffs: DiffView,
  passes: Passes,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  return vscode.Disposable.from(
    registerPipelines(server, diffs, passes, context.workspaceState, log),
    ...registerBytecode(server),
    ...registerElided(server),
  );
}
