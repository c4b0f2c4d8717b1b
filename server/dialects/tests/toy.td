include "mlir/IR/OpBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Toy_Dialect : Dialect {
  let name = "toy";
  let cppNamespace = "::toy";
}

def Toy_Box : TypeDef<Toy_Dialect, "Box"> {
  let mnemonic = "box";
  let parameters = (ins "::mlir::Type":$content);
}

def Toy_Mode : I32EnumAttr<"Mode", "", [I32EnumAttrCase<"Up", 0, "up">, I32EnumAttrCase<"Down", 4, "down">]>;

def Toy_PickOp : Op<Toy_Dialect, "pick", [Pure,
    TypesMatchWith<"", "from", "picked", "::llvm::cast<::mlir::ShapedType>($_self).getElementType()">]> {
  let summary = "Picks an element";
  let arguments = (ins VectorOfRankAndType<[1], [F32, I8]>:$from, Optional<Index>:$at, Toy_Mode:$mode);
  let results = (outs AnyType:$picked);
  let assemblyFormat = "$mode $from (`at` $at^)? attr-dict `:` type($from)";
}

def Toy_FillOp : Op<Toy_Dialect, "fill"> {
  let arguments = (ins Arg<Toy_Box, "", [MemWrite]>:$box, Type<CPred<"isShiny($_self)">>:$filling);
  let hasCustomAssemblyFormat = 1;
}

def Toy_ScopeOp : Op<Toy_Dialect, "scope", [RecursiveMemoryEffects, SingleBlockImplicitTerminator<"EndOp">]> {
  let regions = (region SizedRegion<1>:$body);
}

def Toy_EndOp : Op<Toy_Dialect, "end", [Terminator, ReturnLike, HasParent<"ScopeOp">]>;
