// Finds the pass at fault in a log that is too large for VS Code to share, and in a small one of LLVM IR.

import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { scenario } from "./harness/scenario";
import { until } from "./harness/until";
import { placeOf, type Workbench } from "./harness/workbench";

const MAX_SHARED_BYTES = 50 * 1024 * 1024;
/** A debug build reads the large log slowly. */
const READING_MS = 180_000;
const OTHER_FUNCTIONS = 300;

function dump(pass: string, code: string): string {
  return `// -----// IR Dump After ${pass} //----- //\n${code}\n`;
}

function norm(body: string): string {
  return `func.func @norm(%arg0: f32, %arg1: f32) -> f32 {\n${body}}\n`;
}

const written = norm(`  %0 = arith.mulf %arg0, %arg0 : f32
  %1 = arith.mulf %arg0, %arg0 : f32
  %2 = arith.mulf %arg1, %arg1 : f32
  %3 = arith.addf %1, %2 : f32
  %4 = math.sqrt %3 : f32
  %5 = arith.divf %0, %4 : f32
  return %5 : f32
`);
const merged = norm(`  %0 = arith.mulf %arg0, %arg0 : f32
  %1 = arith.mulf %arg1, %arg1 : f32
  %2 = arith.addf %0, %1 : f32
  %3 = math.sqrt %2 : f32
  %4 = arith.divf %0, %3 : f32
  return %4 : f32
`);
const lowered = merged.replace("math.sqrt %2 : f32", "llvm.intr.sqrt(%2) : (f32) -> f32");
const broken = lowered.replace("return %4", "return %9");

function idle(count: number, code: string): [string, string][] {
  return Array.from({ length: count }, () => ["Canonicalizer (canonicalize{top-down=true})", code]);
}

function otherFunction(number: number): string {
  const steps = Array.from({ length: 120 }, (_, step) => `  %${step + 1} = arith.addi %${step}, %arg0 : i32\n`);
  return `func.func @other${number}(%arg0: i32) -> i32 {
  %0 = arith.constant ${number} : i32\n${steps.join("")}  return %120 : i32\n}\n`;
}

const others = Array.from({ length: OTHER_FUNCTIONS }, (_, number) => otherFunction(number));
const pipeline: [string, string][] = [
  ["SROA (sroa)", written],
  ...idle(14, written),
  ["CSE (cse)", merged],
  ...idle(14, merged),
  ["ConvertMathToLLVMPass (convert-math-to-llvm)", lowered],
  ...idle(14, lowered),
];
const largeLog = pipeline.flatMap(([pass, code]) => [...others, code].map((it) => dump(pass, it))).join("");

function llvmDump(pass: string, body: string): string {
  return `; *** IR Dump After ${pass} on _Z5twicei ***\ndefine i32 @_Z5twicei(i32 %x) {\n${body}}\n`;
}

const product = "  %product = mul i32 %x, 2\n  %unused = add i32 %x, 1\n  ret i32 %product\n";
const llvmLog = [
  "; *** IR Dump After SROAPass on main ***\ndefine i32 @main() {\n  ret i32 0\n}\n",
  llvmDump("SROAPass", product),
  llvmDump("SimplifyCFGPass", product),
  llvmDump("ADCEPass", "  %product = mul i32 %x, 2\n  ret i32 %product\n"),
  llvmDump("InstCombinePass", "  %product = shl i32 %x, 1\n  ret i32 %product\n"),
].join("");

function rowsOf(code: Workbench, view: "Passes" | "History"): Locator {
  return code
    .find(".part.sidebar .pane:visible")
    .nth(view === "Passes" ? 0 : 1)
    .locator(".monaco-list-row");
}

async function expectRows(code: Workbench, expected: RegExp[]): Promise<void> {
  await until(async () => {
    const rows = (await rowsOf(code, "Passes").allTextContents()).join("\n");
    assert.match(rows, new RegExp(`^${expected.map(({ source }) => source).join("\n")}$`));
  });
}

async function expectDiff(code: Workbench, title: string, removed: number, added: number): Promise<void> {
  await code.find(".tab.active", title).waitFor();
  await until(async () => {
    assert.equal(await code.find(".monaco-diff-editor .editor.original .line-delete").count(), removed);
    assert.equal(await code.find(".monaco-diff-editor .editor.modified .line-insert").count(), added);
  });
}

async function expectHighlighted(code: Workbench, expected: string[]): Promise<void> {
  await until(async () => {
    const lines = await code.screen.lines("historyBackground");
    assert.deepEqual(
      lines.filter(({ highlighted }) => highlighted).map(({ text }) => text),
      expected,
    );
  });
}

async function pick(code: Workbench, typed: string): Promise<void> {
  await rowsOf(code, "Passes").filter({ hasText: "dumps" }).click();
  await code.find(".quick-input-box input").fill(typed);
  await code.find(".quick-input-list .monaco-list-row.focused", typed).waitFor();
  await code.press("Enter");
}

scenario("pass explorer", { files: { "out.log": largeLog } }, async (code, step, folder) => {
  const row = (text: string): Locator => rowsOf(code, "Passes").filter({ hasText: text });
  const changes = [/@norm.*/, /SROA.*first dump/, /CSE.*−1/, /ConvertMathToLLVM.*\+1 −1/];

  await step("a log over 50 MB is offered", async () => {
    assert.ok(largeLog.length > MAX_SHARED_BYTES);
    await code.find(".explorer-folders-view").getByText("out.log", { exact: true }).dblclick();
    await code.screen.notification("out.log is a log").getByText("Open in Pass Explorer").click();
    await row("All functions").waitFor({ timeout: READING_MS });
  });

  await step("the passes that changed a function", async () => {
    await pick(code, "@norm");
    await expectRows(code, changes);
  });

  for (const theme of ["dark", "light"]) {
    await step(`a diff without renumbering, ${theme}`, async () => {
      if (theme === "light") await code.toggleTheme();
      await row("CSE").click();
      await expectDiff(code, "CSE on @norm", 2, 1);
    });

    await step(`a step in the diff, ${theme}`, async () => {
      await code.find(".monaco-diff-editor .editor.modified .view-line").first().click();
      await code.press("Control+k", "PageDown");
      await expectDiff(code, "ConvertMathToLLVMPass on @norm", 1, 1);
      await row("ConvertMathToLLVM").and(code.find(".selected")).waitFor();
    });

    await step(`a hover in a dump, ${theme}`, async () => {
      await code.command("ir-analyzer: Open Dump");
      await code.served();
      await code.press("Control+k", "PageUp");
      await code.find(".tab.active", "After CSE (line").waitFor();
      await code.served();
      assert.match(await code.hover(placeOf(dump("", merged), "%3 ="), /%3/), /f32/);
    });

    await step(`the history of an operation, ${theme}`, async () => {
      await code.press("Control+k", "h");
      await rowsOf(code, "History").filter({ hasText: "lowered by ConvertMathToLLVM" }).click();
      await code.find(".tab.active", "ConvertMathToLLVMPass (line").waitFor();
      await expectHighlighted(code, ["%3 = llvm.intr.sqrt(%2) : (f32) -> f32"]);
      await code.page.mouse.move(0, 0);
    });
  }

  await step("a slice in a dump", async () => {
    await code.command("ir-analyzer: Clear History of Operation");
    await code.command("View: Focus Active Editor Group");
    await code.served();
    await code.goTo(placeOf(dump("", lowered), "%2 ="));
    await code.press("Control+k", "[");
    await code.screen.statusItem("3 operations").waitFor();
    await code.press("Escape");
    await expectRows(code, changes);
  });

  await step("all passes", async () => {
    await code.command("ir-analyzer: Show All Passes");
    await row("unchanged").first().waitFor();
    await pick(code, "All functions");
    await row("501 to 1,000").click();
    await row("@other199").waitFor();
    await code.command("ir-analyzer: Show Only Passes That Changed Something");
    await pick(code, "@norm");
    await expectRows(code, changes);
  });

  await step("the log grows by a failed pass", async () => {
    appendFileSync(join(folder, "out.log"), dump("Breaker Failed (break)", broken));
    await expectRows(code, [...changes, /Breaker.*failed.*/]);
  });

  await step("the first dump with an error", async () => {
    await code.command("ir-analyzer: Find First Dump with an Error");
    await code.find(".tab.active", "Breaker (line").waitFor();
    await code.screen.statusItem("Ln 8,").waitFor();
  });

  await step("the first dump with a text", async () => {
    await code.command("ir-analyzer: Find First Dump with Text...");
    await code.find(".quick-input-title", "First Dump with Text").waitFor();
    await code.find(".quick-input-box input").fill("intr.sqrt");
    await code.press("Enter");
    await code.find(".tab.active", "ConvertMathToLLVMPass (line").waitFor();
    await code.screen.statusItem("(9 selected)").waitFor();
  });

  await step("a test from a dump", async () => {
    await code.command("ir-analyzer: Make a Test from Dumped Function");
    await code.find(".tab.active.dirty").waitFor();
    await until(async () => assert.match((await code.screen.line("// RUN:")).text, /mlir-opt/));
  });
});

scenario("pass explorer for LLVM IR", { files: { "opt.txt": llvmLog, stderr: llvmLog } }, async (code, step) => {
  const changes = [/twice.*/, /SROA.*first dump/, /ADCE.*−1/, /InstCombine.*\+1 −1/];

  await step("a log under any name gets its language", async () => {
    await code.open("opt.txt");
    await code.screen.statusItem("LLVM IR").waitFor();
    await code.screen.notification("opt.txt is a log").getByText("Open in Pass Explorer").click();
    await pick(code, "twice");
    await expectRows(code, changes);
  });

  await step("the history of an instruction in the open log", async () => {
    await code.command("View: Focus Active Editor Group");
    await code.goTo(placeOf(llvmLog, "%unused ="));
    await code.contextMenu("Show History of Operation");
    await rowsOf(code, "History").filter({ hasText: "removed by ADCE" }).waitFor();
    await rowsOf(code, "History").first().click();
    await expectHighlighted(code, ["%unused = add i32 %x, 1"]);
  });

  await step("a hover in a dump of LLVM IR", async () => {
    await code.command("View: Focus Active Editor Group");
    await code.served();
    await code.hover(placeOf(llvmDump("", product), "%unused ="), /Dead/);
  });

  await step("a diff of LLVM IR and a step", async () => {
    await rowsOf(code, "Passes").filter({ hasText: "ADCE" }).click();
    await expectDiff(code, "ADCEPass on twice", 1, 0);
    await code.press("Control+k", "PageDown");
    await expectDiff(code, "InstCombinePass on twice", 1, 1);
  });

  await step("the history of an instruction in a diff", async () => {
    await code.find(".monaco-diff-editor .editor.modified .view-line", "shl").click();
    await code.press("Control+k", "h");
    await code.find(".part.sidebar .message", "shl").waitFor();
  });

  await step("a pasted log", async () => {
    await code.find(".tab", "opt.txt").click();
    await code.find('.monaco-editor.focused[data-uri$="opt.txt"]').waitFor();
    await code.press("Control+a", "Control+c", "Control+Alt+n");
    await code.find('.monaco-editor.focused[data-uri^="untitled"]').waitFor();
    await code.press("Control+v");
    await code.screen.notification("Untitled-1 is a log").getByText("Open in Pass Explorer").click();
    await code.find(".part.sidebar .pane-header", "Untitled-1").waitFor();
    await expectRows(code, [/All functions.*/, /SROA.*@main/, /ADCE.*−1 · twice/, /InstCombine.*twice/]);
  });

  await step("a log that is opened again gets its language again", async () => {
    await code.command("View: Revert and Close Editor");
    await code.find(".part.sidebar .pane-header", "Untitled-1").waitFor({ state: "hidden" });
    await code.command("View: Close All Editors");
    await code.command("File: Focus on Files Explorer");
    await code.open("opt.txt");
    await code.screen.statusItem("LLVM IR").waitFor();
  });

  await step("a file with no extension opens from the Explorer's menu", async () => {
    await code.find(".explorer-folders-view").getByText("stderr", { exact: true }).click({ button: "right" });
    await code.find(".monaco-menu .action-item", "Open in Pass Explorer").hover();
    await code.press("Enter");
    await code.find(".part.sidebar .pane-header, .part.sidebar .title-label", "stderr").first().waitFor();
    await rowsOf(code, "Passes").filter({ hasText: "InstCombine" }).waitFor();
  });
});
