// The languages that the server reads, and what the extension must know of each.

export interface Language {
  readonly id: string;
  /** Of its text files, the usual one first. */
  readonly extensions: readonly [string, ...string[]];
  /** Matches each string, and each comment as its first group. */
  readonly stringOrComment: RegExp;
  readonly binary: { readonly name: string; readonly extension: string };
  readonly tool: { readonly name: string; readonly setting: string };
  readonly pipeline: { readonly prompt: string; readonly example: string };
}

export const MLIR: Language = {
  id: "mlir",
  extensions: [".mlir", ".ttir", ".ttgir", ".fir"],
  stringOrComment: /"(?:\\.|[^"\\\r\n])*"|(\/\/.*)/g,
  binary: { name: "Bytecode", extension: ".mlirbc" },
  tool: { name: "*-opt", setting: "ir-analyzer.opt.path" },
  pipeline: {
    prompt: "Flags, such as --canonicalize --cse, or a pipeline, such as builtin.module(cse)",
    example: "--canonicalize",
  },
};

export const LLVM: Language = {
  id: "llvm",
  extensions: [".ll", ".llir"],
  stringOrComment: /"[^"\r\n]*"|(;.*)/g,
  binary: { name: "Bitcode", extension: ".bc" },
  tool: { name: "opt", setting: "ir-analyzer.llvmOpt.path" },
  pipeline: { prompt: "Flags, such as -O2, or a pipeline, such as sroa,instcombine", example: "instcombine" },
};

export const LANGUAGES = [MLIR, LLVM];

export function isServed({ languageId }: { readonly languageId: string }): boolean {
  return LANGUAGES.some(({ id }) => id === languageId);
}

/** MLIR for a document in any other language. */
export function languageOf({ languageId }: { readonly languageId: string }): Language {
  return LANGUAGES.find(({ id }) => id === languageId) ?? MLIR;
}

export function languageOfTextFile(path: string): Language | undefined {
  return LANGUAGES.find(({ extensions }) => extensions.some((extension) => path.endsWith(extension)));
}

export function languageOfBinaryFile(path: string): Language {
  return LANGUAGES.find(({ binary }) => path.endsWith(binary.extension)) ?? MLIR;
}
