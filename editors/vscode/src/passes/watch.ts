// Tells when a log may have changed: a file, a folder of dumps, or the text of an editor.

import * as vscode from "vscode";
import { isSame } from "./logs";

export function watchLog(log: vscode.Uri, onChange: () => void): vscode.Disposable {
  const edits = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => isSame(document.uri, log) && onChange()),
  );
  if (log.scheme !== "file") return edits;
  const isOfLog = ({ path }: vscode.Uri): boolean => path === log.path || path.startsWith(`${log.path}/`);
  const notice = (uri: vscode.Uri): unknown => isOfLog(uri) && onChange();
  // A watch on the folder around the log outlasts a log that is deleted and written anew.
  const patterns = [
    new vscode.RelativePattern(vscode.Uri.joinPath(log, ".."), "*"),
    new vscode.RelativePattern(log, "**"),
  ];
  const watchers = patterns.map((pattern) => vscode.workspace.createFileSystemWatcher(pattern));
  return vscode.Disposable.from(
    edits,
    ...watchers,
    ...watchers.flatMap((watcher) => [
      watcher.onDidChange(notice),
      watcher.onDidCreate(notice),
      watcher.onDidDelete(notice),
    ]),
  );
}
