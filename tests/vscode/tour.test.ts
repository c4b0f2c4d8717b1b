// Follows the tour as a newcomer would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually } from "./harness/eventually";
import { scenario } from "./harness/scenario";
import { placeOf, type Workbench } from "./harness/workbench";

const tour = readFileSync(new URL("../../examples/tour.mlir", import.meta.url), "utf8");

/** Lines are named by how they start. The status bar must count exactly the highlighted ones. */
async function expectSlice(code: Workbench, title: string, inside: string[], outside: string[]): Promise<void> {
  await eventually(async () => {
    for (const start of [...inside, ...outside]) {
      const { highlighted, dimmed } = await code.screen.line(start);
      const member = inside.includes(start);
      assert.deepEqual({ start, highlighted, dimmed }, { start, highlighted: member, dimmed: !member });
    }
    // The loop's header is the one operation that takes two lines.
    const members = (await code.screen.lines()).filter(
      (line) => line.highlighted && !line.text.startsWith("iter_args"),
    );
    assert.match(await code.screen.statusItem(title).innerText(), new RegExp(`\\b${members.length} operations?$`));
    assert.ok((await code.screen.markedShare()) > 0, "the scroll bar has no marks");
  });
}

async function expectNoSlice(code: Workbench): Promise<void> {
  await eventually(async () => {
    const decorated = (await code.screen.lines()).filter((line) => line.highlighted || line.dimmed);
    assert.deepEqual(decorated, []);
    assert.equal(await code.screen.statusItem("slice:").count(), 0);
    assert.equal(await code.screen.markedShare(), 0);
  });
}

scenario("tour", { files: { "tour.mlir": tour } }, async (code, step) => {
  const { screen } = code;

  await step("dead and unreachable code is faded", async () => {
    await code.open("tour.mlir");
    await code.press("Control+b");
    await eventually(async () => {
      assert.ok((await screen.line("%energy")).faded);
      assert.ok((await screen.line("memref.store")).faded);
      assert.ok(!(await screen.line("%total")).faded);
      assert.ok((await screen.line("%rows")).colours >= 4, "the grammar did not load");
    });
    await code.find('[id="status.problems"][aria-label="No Problems"]').waitFor();
  });

  await step("hover on a live value", async () => {
    const text = await code.hover(placeOf(tour, "%total ="), /%total/);
    assert.match(text, /%total\s*: f32\s+Live/);
    assert.match(text, /return/);
  });

  await step("the hover links to what keeps the value alive", async () => {
    const { line } = placeOf(tour, "return %sum");
    // The hover of the step before may have closed.
    await code.hover(placeOf(tour, "%total ="), /%total/);
    await code.find(".monaco-hover:visible a", `line ${line}`).click();
    await screen.statusItem(`Ln ${line},`).waitFor();
  });

  await step("hover on a dead value", async () => {
    assert.match(await code.hover(placeOf(tour, "%highest ="), /%highest\s*:/), /%highest\s*: f32\s+Dead/);
  });

  await step("hover on a constant", async () => {
    assert.match(await code.hover(placeOf(tour, "%size ="), /%size\s*:/), /Constant: always 42\b/);
  });

  await step("backward slice from the palette", async () => {
    await code.goTo(placeOf(tour, "%empty ="));
    await code.command("ir-analyzer: Show Backward Slice");
    await expectSlice(code, "Backward slice", ["%c0", "%rows", "%cols", "%size", "%empty"], ["%c1", "%x", "%energy"]);
  });

  await step("F4 steps through the slice", async () => {
    await code.press("F4");
    await screen.statusItem(`Ln ${placeOf(tour, "%c0 =").line}, Col 3`).waitFor();
    await code.press("F4");
    await screen.statusItem(`Ln ${placeOf(tour, "%rows =").line}, Col 3`).waitFor();
    await screen.statusItem("Backward slice: 2 of").waitFor();
    await code.press("Shift+F4");
    await screen.statusItem("Backward slice: 1 of").waitFor();
  });

  await step("Escape clears the slice", async () => {
    await code.press("Escape");
    await expectNoSlice(code);
  });

  await step("forward slice from the context menu", async () => {
    await code.goTo(placeOf(tour, "%x ="));
    await code.contextMenu("Show Forward Slice");
    const inside = ["%x", "%scaled", "%total", "%highest", "scf.yield", "%energy", "return %sum"];
    await expectSlice(code, "Forward slice", inside, ["%rows", "%size", "%empty"]);
  });

  await step("hover in a slice", async () => {
    assert.match(await code.hover(placeOf(tour, "%sum, %peak"), /%sum\s*:/), /Live/);
    assert.ok((await screen.line("%x")).highlighted);
  });

  await step("fold constant from the quick-fix menu", async () => {
    await code.goTo(placeOf(tour, "%size ="));
    await code.choose(await code.quickFix("Fold constant"));
    await eventually(async () => {
      assert.equal((await screen.line("%size")).text, "%size = arith.constant 42 : index");
      assert.ok((await screen.line("%rows")).faded);
    });
  });

  await step("a slice follows edits", async () => {
    await code.goTo(placeOf(tour, "%empty ="));
    await code.press("Control+k", "[");
    await expectSlice(code, "Backward slice", ["%c0", "%size", "%empty"], ["%rows", "%cols"]);
    await code.press("Control+z");
    await expectSlice(code, "Backward slice", ["%c0", "%rows", "%cols", "%size", "%empty"], ["%c1"]);
    await code.press("Control+Home", "Enter", "Enter");
    await screen.statusItem("Ln 3, Col 1").waitFor();
    await expectSlice(code, "Backward slice", ["%c0", "%rows", "%cols", "%size", "%empty"], ["%c1", "%zero"]);
    await code.press("Backspace", "Backspace");
  });

  await step("deleting its root ends a slice", async () => {
    await code.goTo(placeOf(tour, "%empty ="));
    await code.press("Control+Shift+k");
    await expectNoSlice(code);
    await code.find('[id="status.problems"][aria-label*="Errors: 1"]').waitFor();
    await code.press("Control+z");
  });

  await step("remove dead code after a restart", async () => {
    await code.command("ir-analyzer: Restart Server");
    await code.command("ir-analyzer: Show Log");
    await code.find(".panel .view-line", "Starting").nth(1).waitFor();
    await code.press("Control+j");
    await code.goTo(placeOf(tour, "%energy ="));
    await code.choose(await code.quickFix("Remove dead"));
    await eventually(() => assert.rejects(screen.line("%energy")));
  });
});
