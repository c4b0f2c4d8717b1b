// Runs passes with the project's own tool, and shows what they did as a diff.

import { posix } from "node:path";
import * as vscode from "vscode";
import { command } from "../command";
import type { DiffView } from "../diffView";
import { languageOf, MLIR } from "../languages";
import type { Passes } from "../passes";
import type { Server } from "../server";
import { execute, requireTool } from "./execute";

type Request = { textDocument: { uri: string } } & ({ pipeline: string } | { runLine: number });

interface Result {
  before: string;
  after: string;
  log: string;
  passes: string;
}

export function registerPipelines(
  server: Server,
  diffs: DiffView,
  passes: Passes,
  memory: vscode.Memento,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  async function run(request: Request): Promise<void> {
    const source = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === request.textDocument.uri);
    const result = await execute<Result>(server, "Running passes", "pipelineResult", request);
    const name = posix.parse(vscode.Uri.parse(request.textDocument.uri).path).name;
    const hasDumps = await passes.explore(result.log);
    if (result.log && !hasDumps) {
      log.info(result.log);
      log.show(true);
    }
    const title = `${name}: ${result.before === result.after ? "unchanged by" : "before and after"} ${result.passes || "no passes"}`;
    await diffs.show(title, source ? languageOf(source) : MLIR, result);
  }

  // A lens on a `RUN:` line brings its own request.
  return command("runPipeline", async (given) => {
    const request = given instanceof Object && "runLine" in given ? (given as Request) : await ask(server, memory);
    if (request) await run(request);
  });
}

async function ask(server: Server, memory: vscode.Memento): Promise<Request | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) return undefined;
  await requireTool(server, document);
  const {
    id,
    pipeline: { prompt, example },
  } = languageOf(document);
  const key = `lastPipeline.${id}`;
  const pipeline = await vscode.window.showInputBox({
    title: "Run Pipeline",
    prompt,
    value: memory.get(key, example),
  });
  if (!pipeline) return undefined;
  await memory.update(key, pipeline);
  return { textDocument: { uri: document.uri.toString() }, pipeline };
}
