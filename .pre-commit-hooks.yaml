# Both need `ir-analyzer` on PATH: pre-commit cannot install a program from a Cargo workspace.
- id: ir-analyzer-check
  name: ir-analyzer check
  description: Report errors in files of MLIR and LLVM IR
  entry: ir-analyzer check
  language: system
  files: \.(mlir|ttir|ttgir|fir|ll|llir)$
  require_serial: true
- id: ir-analyzer-fmt
  name: ir-analyzer fmt
  description: Indent files of MLIR and LLVM IR as their compilers print them
  entry: ir-analyzer fmt
  language: system
  files: \.(mlir|ttir|ttgir|fir|ll|llir)$
  require_serial: true
