// Opens dumps and their diffs as read-only documents.

import * as vscode from "vscode";
import { DUMP, DUMP_DIFF } from "../tools/schemes";
import { type Address, addressOf, uriOf } from "./address";
import { documentOf, isSame, type Logs } from "./logs";
import { shortened } from "../plainText";
import type { Diff, DumpName, LogFunction, Pass } from "./protocol";
import { functionName } from "./rows";

const MAX_TITLE_NAME = 40;

export class DumpDocuments implements vscode.Disposable {
  private readonly changes = new Map(
    [DUMP, DUMP_DIFF].map((scheme) => [scheme, new vscode.EventEmitter<vscode.Uri>()]),
  );
  /** The diffs that the server is working on. Both sides ask at once, and share the answer. */
  private readonly diffs = new Map<string, Promise<Diff>>();
  private readonly resources = vscode.Disposable.from(
    ...this.changes.values(),
    ...[...this.changes].map(([scheme, { event }]) =>
      vscode.workspace.registerTextDocumentContentProvider(scheme, {
        onDidChange: event,
        provideTextDocumentContent: (uri) => this.read(uri),
      }),
    ),
  );

  constructor(private readonly logs: Logs) {}

  async showDump(log: vscode.Uri, name: DumpName, selection: vscode.Range, preserveFocus = false): Promise<vscode.Uri> {
    const uri = uriOf({ log, dump: name.dump }, name);
    this.readAgain(uri);
    // `showTextDocument` would fail on a dump over 50 MB, which VS Code can still show.
    await vscode.commands.executeCommand("vscode.open", uri, { selection, preserveFocus, preview: true });
    return uri;
  }

  async showDiff(log: vscode.Uri, pass: Pass, of: LogFunction | undefined, preserveFocus = false): Promise<void> {
    const sides = (["before", "after"] as const).map((side) =>
      uriOf({ log, dump: pass.dump, side, function: of?.key }, pass),
    );
    sides.forEach((uri) => this.readAgain(uri));
    const subject = of ? functionName(of) : pass.subject;
    const title = subject ? `${pass.pass} on ${shortened(subject, MAX_TITLE_NAME)}` : pass.pass;
    const caveat = pass.effect === "shared" ? ", perhaps with other passes" : "";
    await vscode.commands.executeCommand("vscode.diff", ...sides, title + caveat, { preserveFocus, preview: true });
  }

  /** Brings up to date the open dumps and diffs of `log`, from the dump on line `first` on. */
  refresh(log: vscode.Uri, first: number): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      const address = addressOf(uri);
      if (address && isSame(address.log, log) && address.dump >= first) this.readAgain(uri);
    }
  }

  dispose(): void {
    this.resources.dispose();
  }

  /** VS Code keeps a document for a while after it is closed, and the log may have changed since. */
  private readAgain(uri: vscode.Uri): void {
    if (documentOf(uri)) this.changes.get(uri.scheme)?.fire(uri);
  }

  private async read(uri: vscode.Uri): Promise<string | undefined> {
    const address = addressOf(uri);
    if (!address) return undefined;
    if (!address.side) return this.logs.ask<string>("logDump", address.log, { dump: address.dump });
    return (await this.diff(address))[address.side].text;
  }

  private diff({ log, dump, function: key }: Address): Promise<Diff> {
    const id = JSON.stringify([log.toString(), dump, key]);
    const asked =
      this.diffs.get(id) ??
      this.logs.ask<Diff>("logDiff", log, { dump, function: key }).finally(() => this.diffs.delete(id));
    this.diffs.set(id, asked);
    return asked;
  }
}
