// The project's own tool runs passes and converts bytecode, and a file opens without its constants.

import assert from "node:assert/strict";
import { scenario } from "./harness/scenario";

const folded = `func.func @f() -> i32 {
  %six = arith.constant 6 : i32
  %square = arith.muli %six, %six : i32
  return %square : i32
}
`;
const weights = `func.func @g() {
  %unread = arith.constant dense<"0x${"7F".repeat(50_000)}"> : tensor<50000xi8>
  return
}
`;
const square = `define i32 @f() {
  %square = mul i32 6, 6
  ret i32 %square
}
`;
const setUp = {
  files: { "folded.mlir": folded, "weights.mlir": weights, "square.ll": square },
  settings: { "ir-analyzer.opt.path": "mlir-opt-22", "ir-analyzer.llvmOpt.path": "opt-22" },
};

scenario("tools", setUp, async (code, step) => {
  const accept = async (text: string): Promise<void> => {
    await code.find(".quick-input-title", text).waitFor();
    await code.press("Enter");
  };

  await step("bytecode is saved, and opens as text", async () => {
    await code.open("folded.mlir");
    await code.served();
    await code.command("ir-analyzer: Save as Bytecode");
    await accept("Save");
    await code.find(".explorer-folders-view .monaco-list-row", "folded.mlirbc").click();
    await code.find(`.monaco-editor[data-uri$="folded.mlirbc"] .view-line`, /arith\.muli\s%c6_i32/).waitFor();
    await code
      .find(".monaco-editor.focused .view-line", /loc\("folded\.mlir":/)
      .first()
      .waitFor();
  });

  await step("a pipeline shows its result as a diff", async () => {
    await code.open("folded.mlir");
    await code.command("ir-analyzer: Run Pipeline");
    await accept("Run Pipeline");
    await code.find(".tab.active", "before and after canonicalize").waitFor();
    await code
      .find(".monaco-diff-editor .view-line", /arith\.constant\s36/)
      .first()
      .waitFor();
  });

  await step("bitcode is saved, and opens as LLVM IR", async () => {
    await code.open("square.ll");
    await code.command("ir-analyzer: Save as Bitcode");
    await accept("Save");
    await code.find(".explorer-folders-view .monaco-list-row", "square.bc").click();
    await code.find(`.monaco-editor[data-uri$="square.bc"] .view-line`, /always\s36/).waitFor();
  });

  await step("a pipeline of LLVM shows its result as a diff", async () => {
    await code.open("square.ll");
    await code.command("ir-analyzer: Run Pipeline");
    await accept("Run Pipeline");
    await code.find(".tab.active", "before and after instcombine").waitFor();
    await code
      .find(".monaco-diff-editor .view-line", /ret\si32\s36/)
      .first()
      .waitFor();
  });

  await step("an elided view has hovers", async () => {
    await code.open("weights.mlir");
    await code.command("ir-analyzer: Open with Constants Elided");
    await code.find(".monaco-editor.focused .view-line", "__elided_").waitFor();
    await code.find(".tab.active", "weights.mlir (constants elided)").waitFor();
    await code.find(".monaco-editor.focused .squiggly-inline-unnecessary").first().waitFor();
    await code.hover({ line: 2, column: 4 }, /Dead/);
  });
});

const withoutTool = {
  files: { "folded.mlir": folded, "model.mlirbc": "ML\u00efR", "huge.mlir": weights.repeat(540) },
};

scenario("no tool", withoutTool, async (code, step) => {
  await step("a huge file is offered without its constants", async () => {
    await code.find(".explorer-folders-view .monaco-list-row", "huge.mlir").click();
    await code.screen.notification("over 50 MB").waitFor();
    await code.command("Notifications: Clear All Notifications");
  });

  await step("a pipeline is not asked for", async () => {
    await code.open("folded.mlir");
    await code.served();
    await code.command("ir-analyzer: Run Pipeline");
    await code.find(".notification-list-item-message", /^no \*-opt program is set[^`]*$/).waitFor();
    await code.screen.notification("no *-opt program").getByRole("button", { name: "Open Settings" }).waitFor();
    assert.equal(await code.find(".quick-input-title:visible", "Run Pipeline").count(), 0);
    await code.command("Notifications: Clear All Notifications");
  });

  await step("bytecode that cannot be read says why", async () => {
    await code.find(".explorer-folders-view .monaco-list-row", "model.mlirbc").dblclick();
    await code
      .webview()
      .getByRole("alert")
      .filter({ hasText: /^no \*-opt program is set/ })
      .waitFor();
  });

  await step("its button leads to the setting", async () => {
    await code.clickInWebview(code.webview().getByRole("button", { name: "Open Settings" }));
    await code.find(".settings-editor .setting-item-label", "Path").first().waitFor();
  });
});
