// Follows the tour of LLVM IR as a newcomer would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { scenario } from "./harness/scenario";
import { until } from "./harness/until";
import { placeOf } from "./harness/workbench";

const tour = readFileSync(new URL("../../examples/tour.ll", import.meta.url), "utf8");

scenario("LLVM tour", { files: { "tour.ll": tour } }, async (code, step) => {
  const { screen } = code;
  const hasNoProblem = (): Promise<void> => code.find('[id="status.problems"][aria-label="No Problems"]').waitFor();

  await step("dead code is faded", async () => {
    await code.open("tour.ll");
    await code.press("Control+b");
    await code.served();
    await until(async () => {
      assert.ok((await screen.line("%energy")).faded);
      assert.ok(!(await screen.line("%total")).faded);
      assert.ok((await screen.line("%rows")).colours >= 4, "the grammar did not load");
    });
    await hasNoProblem();
  });

  await step("hover on a constant, a live value and an attribute group", async () => {
    assert.match(await code.hover(placeOf(tour, "%size ="), /%size\s*:/), /always 42\b/);
    assert.match(await code.hover(placeOf(tour, "%total ="), /%total\s*:/), /Live/);
    assert.match(await code.hover(placeOf(tour, "#0 !dbg"), /nounwind/), /memory\(argmem: read\)/);
  });

  await step("backward slice", async () => {
    await code.goTo(placeOf(tour, "%empty ="));
    await code.press("Control+k", "[");
    await until(async () => {
      const members = (await screen.lines()).filter((line) => line.highlighted).map(({ text }) => text.split(" ")[0]);
      assert.deepEqual(members, ["%rows", "%size", "%empty"]);
      assert.ok((await screen.line("%total")).dimmed && !(await screen.line("; 3.")).dimmed);
    });
    await code.command("ir-analyzer: Clear Slice");
  });

  await step("debug info is dimmed, but not type-based aliasing", async () => {
    await code.command("ir-analyzer: Dim or Show Debug Info");
    await until(async () => {
      assert.ok((await screen.line("#dbg_value")).dimmed);
      assert.match((await screen.line("%x = load")).dimmedText, /^,? ?!dbg !5$/);
    });
    await code.command("ir-analyzer: Dim or Show Debug Info");
    await until(async () => assert.ok(!(await screen.line("#dbg_value")).dimmed));
  });

  await step("fold constant", async () => {
    await code.goTo(placeOf(tour, "%size ="));
    await code.choose(await code.quickFix("Fold constant"));
    await until(async () => assert.match((await screen.line("%done")).text, /^%done = icmp eq i64 %next, 42/));
    await code.press("Control+z");
    await until(async () => assert.match((await screen.line("%done")).text, /%next, %size/));
  });

  await step("renumber after a line is copied", async () => {
    const place = placeOf(tour, "%4 = xor");
    await code.goTo(place);
    await code.command("Copy Line Down");
    await code.find('[id="status.problems"][aria-label*="Errors: 1"]').waitFor();
    await code.goTo({ ...place, line: place.line + 1 });
    await code.choose(await code.quickFix("Renumber values and blocks"));
    await until(async () => {
      assert.match((await screen.line("%5")).text, /^%5 = xor/);
      assert.equal((await screen.line("%6")).text, "%6 = ashr i32 %3, 8");
      await screen.line("ret i32 %6");
    });
    await hasNoProblem();
  });

  await step("metadata folds away", async () => {
    await code.goTo(placeOf(tour, "attributes #0"));
    await until(() => screen.line("!2 = "));
    await code.command("ir-analyzer: Fold Metadata");
    await until(async () => {
      const nodes = (await screen.lines()).filter(({ text }) => text.startsWith("!"));
      assert.equal(nodes.length, 1);
    });
  });
});
