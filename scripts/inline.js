// A transform for the AssemblyScript compiler. Node 20 does not inline WebAssembly functions, and the compiler's own
// limits leave the small ones of the hot path as calls.
import binaryen from "assemblyscript/binaryen";

export default class Inline {
  afterCompile(module) {
    binaryen.setOptimizeLevel(3);
    binaryen.setShrinkLevel(0);
    binaryen.setFlexibleInlineMaxSize(400);
    binaryen.setOneCallerInlineMaxSize(2000);
    binaryen.setAllowInliningFunctionsWithLoops(true);
    module.optimize();
  }
}
