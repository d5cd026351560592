// Valid Triton IR that cannot become a kernel is refused by name.
// RUN: %rhipcc -fsyntax-only -verify-diagnostics %s
// RUN: sed 's/private @recursive/@recursive/' %s | not %rhipcc -x ttir - -o %t 2>&1 | FileCheck %s --check-prefix=RECURSIVE
// RUN: sed 's/private @external/@external/' %s | not %rhipcc -x ttir - -o %t 2>&1 | FileCheck %s --check-prefix=EXTERNAL
// RUN: sed 's/private @tensor/@tensor/' %s | not %rhipcc -x ttir - -o %t 2>&1 | FileCheck %s --check-prefix=TENSOR
// RUN: sed 's/^  tt.return$/  scf.index_switch %0 case 1 { }/' %s | not %rhipcc -x ttir - -o %t 2>&1 | FileCheck %s --check-prefix=SYNTAX

tt.func private @recursive() {
  // RECURSIVE: :[[@LINE+1]]:3: error: `tt.call` of `@recursive` is recursive
  tt.call @recursive() : () -> ()
  // SYNTAX: :[[@LINE+1]]:3: error: the operation `scf.index_switch` is not supported
  tt.return
}

tt.func private @external(%p: !tt.ptr<f32>) {
  // EXTERNAL: :[[@LINE+1]]:8: error: `tt.extern_elementwise` of `__nv_mine` is not supported
  %0 = tt.extern_elementwise {symbol = "__nv_mine"} : () -> f32
  tt.store %p, %0 : !tt.ptr<f32>
  tt.return
}

// TENSOR: :[[@LINE+1]]:17: error: a kernel takes numbers and pointers, and `%t` is a `tensor<4xf32>`
tt.func private @tensor(%t: tensor<4xf32>) {
  tt.return
}
