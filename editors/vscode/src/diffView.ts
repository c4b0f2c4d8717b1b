// Shows two texts that are no files side by side.

import * as vscode from "vscode";
import type { Language } from "./languages";

const SCHEME = "ir-analyzer-diff";

export class DiffView implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private opened = 0;
  private readonly resources = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.path),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.path)),
  );

  async show(title: string, language: Language, texts: { before: string; after: string }): Promise<void> {
    const folder = `/${++this.opened}`;
    const sides = (["before", "after"] as const).map((side) => {
      const path = `${folder}/${side}${language.extensions[0]}`;
      this.texts.set(path, texts[side]);
      return vscode.Uri.from({ scheme: SCHEME, path });
    });
    await vscode.commands.executeCommand("vscode.diff", ...sides, title);
  }

  dispose(): void {
    this.resources.dispose();
  }
}
