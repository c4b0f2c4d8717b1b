// The project's own tool runs passes and converts bytecode, and a file opens without its constants.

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
const setUp = {
  files: { "folded.mlir": folded, "weights.mlir": weights },
  settings: { "ir-analyzer.opt.path": "mlir-opt-22" },
};

scenario("tools", setUp, async (code, step) => {
  const accept = async (text: string): Promise<void> => {
    await code.find(".quick-input-title", text).waitFor();
    await code.press("Enter");
  };

  await step("bytecode is saved, and opens as text", async () => {
    await code.open("folded.mlir");
    await code.hover({ line: 3, column: 4 }, /36/);
    await code.command("ir-analyzer: Save as Bytecode");
    await accept("Save");
    await code.find(".explorer-folders-view .monaco-list-row", "folded.mlirbc").click();
    await code.find(`.monaco-editor[data-uri$="folded.mlirbc"] .view-line`, /arith\.muli\s%c6_i32/).waitFor();
  });

  await step("a pipeline shows its result as a diff", async () => {
    await code.command("ir-analyzer: Run Pipeline");
    await accept("Run Pipeline");
    await code
      .find(".monaco-diff-editor .view-line", /arith\.constant\s36/)
      .first()
      .waitFor();
  });

  await step("an elided view has hovers", async () => {
    await code.open("weights.mlir");
    await code.command("ir-analyzer: Open with Constants Elided");
    await code.find(".monaco-editor.focused .view-line", "__elided_").waitFor();
    await code.hover({ line: 2, column: 4 }, /Dead/);
  });
});
