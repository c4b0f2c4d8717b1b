// The server's state, in the language status beside the language's name in the status bar.

import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { LANGUAGES } from "./languages";

export class ServerStatus {
  private readonly item = vscode.languages.createLanguageStatusItem(
    "ir-analyzer.server",
    LANGUAGES.map(({ id }) => id),
  );

  constructor() {
    this.item.name = this.item.text = "ir-analyzer";
  }

  follow(client: LanguageClient): void {
    client.onDidChangeState(({ newState }) => this.show(newState));
  }

  dispose(): void {
    this.item.dispose();
  }

  private show(state: State): void {
    const isDown = state !== State.Starting && state !== State.Running;
    const running = vscode.workspace.isTrusted ? "Running" : "Running, without the workspace's own programs";
    this.item.busy = state === State.Starting;
    this.item.detail = isDown ? "Not running" : this.item.busy ? "Starting" : running;
    this.item.severity = isDown ? vscode.LanguageStatusSeverity.Error : vscode.LanguageStatusSeverity.Information;
    this.item.command = isDown
      ? { title: "Restart", command: "ir-analyzer.restartServer" }
      : { title: "Show Log", command: "ir-analyzer.showLog" };
  }
}
