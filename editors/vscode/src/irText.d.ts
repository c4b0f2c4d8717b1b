/** The bundler puts the file's text in place of the import. */
declare module "*.mlir" {
  const text: string;
  export default text;
}

declare module "*.ll" {
  const text: string;
  export default text;
}
