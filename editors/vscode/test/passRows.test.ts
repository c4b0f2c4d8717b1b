import assert from "node:assert/strict";
import { test } from "node:test";
import * as history from "../src/passes/historyRows";
import type { HistoryStep, Pass } from "../src/passes/protocol";
import { description, icon, label, PAGE_SIZE, pageOf, pages, tooltip } from "../src/passes/rows";
import { withoutIcons, withoutLinks } from "../src/plainText";

const pass: Pass = {
  index: 1,
  dump: 41,
  title: "After Canonicalizer",
  pass: "Canonicalizer",
  language: "mlir",
  flag: "canonicalize",
  options: "top-down=true",
  subject: "@f",
  failed: false,
  repeated: false,
  effect: "code",
  added: 2,
  removed: 3,
  summary: "+2 -3",
  within: null,
  doubt: null,
  file: null,
};

test("a row says what the pass did, without a count of none", () => {
  assert.equal(description(pass, false), "+2 −3");
  assert.equal(description({ ...pass, summary: "+0 -30" }, true), "−30 · @f");
  assert.equal(description({ ...pass, summary: "created +10 -0" }, false), "created +10");
  assert.equal(description({ ...pass, summary: "changed", language: null }, false), "changed · machine IR");
});

test("a row leaves the namespace and the ending of a pass to its tooltip", () => {
  const labels = ["mlir::detail::InlinerPass", "PassManager", "Pass"].map((name) => label({ ...pass, pass: name }));
  assert.deepEqual(labels, ["Inliner", "PassManager", "Pass"]);
});

test("a failed pass is marked, whatever it changed", () => {
  const failed: Pass = { ...pass, failed: true, effect: "nothing" };
  assert.equal(icon(failed).id, "error");
  assert.match(tooltip(failed), /which failed/);
});

test("options are in the tooltip only", () => {
  assert.match(tooltip(pass), /^After Canonicalizer, on line 42\nFlag: canonicalize\nOptions: top-down=true\n/);
  assert.doesNotMatch(description(pass, true), /top-down/);
});

test("a long list is folded into pages that hold each pass once", () => {
  assert.deepEqual(pages(PAGE_SIZE), []);
  const all = pages(70_001);
  assert.equal(all.length, 141);
  assert.ok(all.every(({ start }, number) => start === (all[number - 1]?.end ?? 0)));
  assert.deepEqual(pageOf(70_000, 70_001), all.at(-1));
});

test("a name from a log makes no link and no icon", () => {
  assert.equal(withoutLinks("[x](command:y)"), "[x] (command:y)");
  assert.equal(withoutIcons("@$(bug)"), "@\\$(bug)");
});

test("a step of a history says what happened first, and that it is a guess", () => {
  const step: HistoryStep = {
    ...pass,
    function: "@f",
    cause: "CSE",
    causeDump: 41,
    notable: true,
    event: "merged",
    summary: "merged into %0",
    details: ["merged into %0"],
    evidence: "structure",
    guess: false,
    counterparts: [],
    replacement: null,
  };
  assert.deepEqual([history.label(step), history.description(step)], ["merged by CSE", "into %0"]);
  const guessed = { ...step, guess: true };
  assert.deepEqual([history.description(guessed), history.icon(guessed).id], ["guess · into %0", "question"]);
  assert.match(history.tooltip(guessed), /rests on a guess/);
});
