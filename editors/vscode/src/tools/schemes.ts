// A view of a file has the file's path under one of these schemes, by which the server finds its project.

export const ELIDED = "ir-analyzer-elided";
export const BYTECODE = "ir-analyzer-bytecode";
