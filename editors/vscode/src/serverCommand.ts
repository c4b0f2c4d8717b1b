import { homedir } from "node:os";
import { join } from "node:path";

/** The program to run, given the `ir-analyzer.server.path` setting. */
export function serverCommand(configured: string, extensionPath: string): string {
  const path = configured.trim();
  if (!path) return join(extensionPath, "server", process.platform === "win32" ? "ir-analyzer.exe" : "ir-analyzer");
  return /^~[/\\]/.test(path) ? join(homedir(), path.slice(2)) : path;
}
