# Both need `ir-analyzer` on PATH: pre-commit cannot install a program from a Cargo workspace.
- id: ir-analyzer-check
  name: ir-analyzer check
  description: Report errors in MLIR files
  entry: ir-analyzer check
  language: system
  files: \.(mlir|ttir|ttgir|fir)$
  require_serial: true
- id: ir-analyzer-fmt
  name: ir-analyzer fmt
  description: Indent MLIR files as MLIR prints them
  entry: ir-analyzer fmt
  language: system
  files: \.(mlir|ttir|ttgir|fir)$
  require_serial: true
