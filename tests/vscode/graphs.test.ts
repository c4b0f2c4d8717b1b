// Completion, rename, the graphs and the slice's list in a dark and a light theme, with names that look like markup.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { FrameLocator, Locator } from "playwright-core";
import { eventually } from "./harness/eventually";
import { scenario } from "./harness/scenario";
import { placeOf, type Workbench } from "./harness/workbench";

const IMAGE = '@"<img src=x onerror=alert(1)>"';
const LINK = '@"[x](command:y)"';

const sample = `func.func @sum(%n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %debug = arith.constant false
  %cell = memref.alloca() : memref<f32>
  cf.cond_br %debug, ^trace, ^work
^trace:
  vector.print %x : f32
  cf.br ^work
^work:
  scf.for %i = %c0 to %n step %c1 {
    %old = memref.load %cell[] : memref<f32>
    %new = arith.addf %old, %x : f32
    memref.store %new, %cell[] : memref<f32>
  }
  %total = memref.load %cell[] : memref<f32>
  return %total : f32
}

func.func private ${LINK}()

func.func ${IMAGE}() {
  call ${LINK}() : () -> ()
  return
}
`;

function chain(name: string, blocks: number): string {
  const steps = Array.from({ length: blocks - 1 }, (_, n) => `  cf.cond_br %c, ^b${n}, ^b0\n^b${n}:\n`);
  return `func.func @${name}(%c: i1) {\n${steps.join("")}  return\n}\n`;
}
const large = chain("large", 1000) + chain("huge", 1501);

function view(code: Workbench): FrameLocator {
  return code.page.frameLocator("iframe.webview:visible").frameLocator("#active-frame");
}

function node(code: Workbench, hasText: string): Locator {
  return view(code).locator(".node", { hasText });
}

/** A click on the text that starts with `clicked` moves the cursor, and a move to `visited` marks its node. */
async function expectClicksBothWays(code: Workbench, clicked: string, visited: string): Promise<void> {
  await view(code).locator(".node text", { hasText: clicked }).click();
  const { line, column } = placeOf(sample, clicked);
  await code.screen.statusItem(`Ln ${line}, Col ${column - 1}`).waitFor();
  await code.find(".monaco-editor.focused").waitFor();
  await code.goTo(placeOf(sample, visited));
  await view(code).locator(".node.selected", { hasText: visited }).waitFor();
}

async function expectLine(code: Workbench, start: string): Promise<void> {
  await eventually(() => code.screen.line(start));
}

async function closeGraph(code: Workbench): Promise<void> {
  await code.command("View: Close Editors in Other Groups");
  await code.find("iframe.webview").waitFor({ state: "detached" });
}

async function exported(code: Workbench, button: string): Promise<string> {
  await view(code).getByRole("button", { name: button }).click();
  const input = code.find(".quick-input-box input");
  const path = await eventually(async () => {
    assert.ok((await input.inputValue()).endsWith(`.mlir.${button.toLowerCase()}`));
    return input.inputValue();
  });
  await input.press("Enter");
  return eventually(async () => {
    const text = await Promise.resolve(readFileSync(path, "utf8"));
    assert.notEqual(text, "");
    return text;
  });
}

scenario("graphs", { files: { "sample.mlir": sample, "large.mlir": large } }, async (code, step) => {
  await code.page.setViewportSize({ width: 1500, height: 760 });
  await code.open("sample.mlir");
  code.page.setDefaultTimeout(30_000);

  for (const theme of ["Dark", "Light"]) {
    await step(`${theme}: completion`, async () => {
      await code.goTo(placeOf(sample, "%x : f32\n    memref.store"));
      await eventually(async () => {
        await code.press("Escape", "Control+Space");
        await code.find(".suggest-widget.visible .monaco-list-row", "%old").waitFor({ timeout: 3000 });
        // Until the server has started, VS Code offers every word of the file.
        assert.equal(await code.find(".suggest-widget .monaco-list-row", "%total").count(), 0);
      });
    });

    await step(`${theme}: a completion is accepted`, async () => {
      await code.page.keyboard.type("ol");
      await code.find(".suggest-widget.visible .monaco-list-row.focused", "%old").waitFor();
      await code.press("Tab");
      await expectLine(code, "%new = arith.addf %old, %old");
      await code.command("File: Revert File");
      await expectLine(code, "%new = arith.addf %old, %x");
    });

    await step(`${theme}: rename`, async () => {
      await code.goTo(placeOf(sample, "%total ="));
      await code.press("F2");
      await code.find(".rename-box input:focus").fill("answer");
      await code.press("Enter");
      await expectLine(code, "%answer = memref.load");
      await expectLine(code, "return %answer");
    });

    await step(`${theme}: names stay text in a hover`, async () => {
      await code.command("File: Revert File");
      await expectLine(code, "return %total");
      for (const [name, start] of [
        [IMAGE, /<img/],
        [LINK, /\[x\]/],
      ] as const) {
        assert.ok((await code.hover(placeOf(sample, name), start)).replaceAll("\u00a0", " ").includes(name));
        assert.equal(await code.find('.monaco-hover img, .monaco-hover a[data-href^="command:y"]').count(), 0);
      }
    });

    await step(`${theme}: a click in the control-flow graph`, async () => {
      await code.goTo(placeOf(sample, "%c0 ="));
      await code.command("ir-analyzer: Show Control-Flow Graph");
      await expectClicksBothWays(code, "%new = arith.addf", "scf.for %i");
      assert.match(String(await view(code).locator(".node.faded").textContent()), /^\^trace:/);
      const fill = await node(code, "^work:")
        .locator("rect")
        .evaluate((rect) => getComputedStyle(rect).fill);
      assert.equal(Number(/\d+/.exec(fill)?.[0]) > 128, theme === "Light");
    });

    await step(`${theme}: names stay text in a graph`, async () => {
      await code.goTo(placeOf(sample, "call @"));
      await view(code).locator("h1", { hasText: IMAGE }).waitFor();
      await node(code, LINK).waitFor();
      assert.equal(await view(code).locator("img, a").count(), 0);
    });

    await step(`${theme}: a click in the slice graph`, async () => {
      await closeGraph(code);
      await code.goTo(placeOf(sample, "%total ="));
      await code.command("ir-analyzer: Show Slice as Graph");
      await expectClicksBothWays(code, "%old = memref.load", "%new = arith.addf");
      assert.equal(await node(code, "vector.print").count(), 0);
    });

    await step(`${theme}: a click in the slice's list`, async () => {
      const header = code.find(".pane-header", "MLIR Slice");
      if ((await header.getAttribute("aria-expanded")) === "false") await header.click();
      await code.find(".customview-tree .monaco-list-row", "%cell = memref.alloca").click();
      await code.screen.statusItem(`Ln ${placeOf(sample, "%cell =").line}, Col 3`).waitFor();
    });

    await step(`${theme}: the graph follows the theme`, async () => {
      await code.find(".tab", "sample.mlir").click();
      const before = await view(code).locator("body").getAttribute("data-vscode-theme-kind");
      await code.command("Preferences: Toggle between Light/Dark Themes");
      await view(code)
        .locator(`body:not([data-vscode-theme-kind="${String(before)}"]) .node.root`)
        .waitFor();
      await code.command("ir-analyzer: Clear Slice");
      await view(code).getByText("No slice is on show").waitFor();
      await closeGraph(code);
    });
  }

  await step("the graph follows an edit", async () => {
    await code.goTo(placeOf(sample, "false"));
    await code.command("ir-analyzer: Show Control-Flow Graph");
    await view(code).locator(".node.faded").waitFor();
    await code.press("End", "Control+Shift+ArrowLeft");
    await code.insert("true");
    await node(code, "arith.constant true").waitFor();
    assert.equal(await view(code).locator(".node.faded").count(), 0);
  });

  await step("pan and zoom", async () => {
    const before = await node(code, "^work:").boundingBox();
    assert.ok(before);
    await code.page.mouse.move(before.x + 5, before.y + 5);
    await code.page.mouse.down();
    await code.page.mouse.move(before.x + 65, before.y + 5, { steps: 4 });
    await code.page.mouse.up();
    assert.ok(Number((await node(code, "^work:").boundingBox())?.x) > before.x + 40);
    await view(code).locator("main").dispatchEvent("wheel", { deltaY: 200, ctrlKey: true });
    assert.ok(Number((await node(code, "^work:").boundingBox())?.width) < before.width * 0.8);
  });

  await step("a thousand nodes", async () => {
    await code.find(".tab", "sample.mlir").click();
    await code.open("large.mlir");
    await code.command("ir-analyzer: Show Control-Flow Graph");
    await view(code).locator(".node").nth(999).waitFor({ state: "attached" });
    await code.goTo(placeOf(large, "^b900:"));
    await view(code).locator(".node.selected", { hasText: "^b900:" }).click();
  });

  await step("past the limit", async () => {
    await code.goTo(placeOf(large, "@huge"));
    await view(code).getByText("This graph has 1501 nodes, and the limit is 1500.").waitFor();
  });

  // Last, because new files make the Explorer redraw and lose a click.
  await step("export", async () => {
    await code.find(".tab", "sample.mlir").click();
    await code.goTo(placeOf(sample, "call @"));
    await code.command("ir-analyzer: Show Control-Flow Graph");
    await node(code, LINK).waitFor();
    assert.match(await exported(code, "SVG"), /^<svg xmlns=.*fill="rgb.*>call @"\[x\]\(command:y\)"/);
    assert.match(await exported(code, "DOT"), /^digraph \{\n {2}label="Control flow of @\\"<img/);
  });
});
