// What the C interface lacks for reading part of a module. lazy.rs declares the same functions.

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

using namespace llvm;

extern "C" void rhipcc_drop_body(LLVMValueRef function) {
  unwrap<Function>(function)->deleteBody();
  unwrap<Function>(function)->setComdat(nullptr);
}

extern "C" bool rhipcc_read_bodies(LLVMModuleRef module) { return !errorToBool(unwrap(module)->materializeAll()); }
