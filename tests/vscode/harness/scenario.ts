// A scenario is a series of steps in one freshly installed VS Code. Each step leaves a screenshot, pass or fail.

import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { type Settings, startCodeServer } from "./codeServer";
import { Workbench } from "./workbench";

export interface SetUp {
  /** The open folder's files, by name. */
  readonly files: Record<string, string>;
  readonly settings?: Settings;
}

export type Step = (name: string, act: () => Promise<void>) => Promise<void>;

/** `folder` is the path of the open folder. */
export type Play = (code: Workbench, step: Step, folder: string) => Promise<void>;

export function scenario(name: string, setUp: SetUp, play: Play): void {
  test(name, async (context) => {
    const output = join(variable("TEST_OUTPUT"), slug(name));
    rmSync(output, { recursive: true, force: true });
    const home = mkdtempSync(join(tmpdir(), "ir-analyzer-"));
    const folder = join(home, "project");
    mkdirSync(folder);
    for (const [file, text] of Object.entries(setUp.files)) writeFileSync(join(folder, file), text);

    const browser = await chromium.launch({
      executablePath: variable("CHROMIUM"),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    context.after(() => browser.close());
    const server = await startCodeServer(variable("CODE_SERVER"), variable("VSIX"), home, setUp.settings ?? {});
    context.after(async () => {
      await server.stop();
      cpSync(server.logs, join(output, "logs"), { recursive: true });
      rmSync(home, { recursive: true, maxRetries: 5 });
    });

    // The whole tour fits. With a lens half out of view, VS Code scrolls when it redraws lenses, and that closes a hover.
    const page = await browser.newPage({ viewport: { width: 1100, height: 960 } });
    page.setDefaultTimeout(30_000);
    await page.goto(`${server.url}/?folder=${folder}`);
    const runStep: Step = (step, act) =>
      context.test(step, async () => {
        const path = join(output, `${slug(step)}.png`);
        await act().finally(() => page.screenshot({ path, animations: "disabled" }));
      });
    await play(new Workbench(page), runStep, folder);
  });
}

function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Run these tests with \`cargo xtask test --editors\`.`);
  return value;
}

function slug(name: string): string {
  return name.toLowerCase().replaceAll(/\W+/g, "-");
}
