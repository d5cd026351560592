// RUN: %rhipcc -fsyntax-only -verify-diagnostics %s
// An expectation that is not met is a failure.
// RUN: sed 's/tt.cat %r, %r :/tt.join %r, %r :/' %s | not %rhipcc -fsyntax-only -verify-diagnostics -x ttir -

tt.func @names(%n: i32, %x: f32) {
  // expected-error @below {{`%m` is not defined here}}
  // What uses a faulty value is not reported.
  %0 = arith.addi %n, %m : i32
  %1 = arith.addi %0, %x : i32
  %2 = arith.cmpi slt, %x, %n : i32 // expected-error {{`%x` has type `f32`, not `i32`}}
  %3 = arith.cmpi less, %n, %n : i32
  // expected-error @above {{`predicate` must be one of eq, ne}}
  // expected-error @+1 {{the operation `tt.dot_scaled` is not supported}}
  %4 = tt.dot_scaled %x, %x, %x lhs = e2m1 rhs = e2m1 : f32 * f32 -> f32
  %5 = tt.get_program_id : i32 // expected-error {{`tt.get_program_id` needs its `axis`}}
  %6:2 = arith.negf %x : f32 // expected-error {{has 1 results, but 2 are named}}
  %7 = arith.negf %x {saturate} : f32 // expected-error {{`saturate` is not supported on `arith.negf`}}
  %8 = arith.constant 256 : i8 // expected-error {{`256` is not a value of type `i8`}}
  %9 = ub.poison : tensor<3xf32> // expected-error {{must be powers of two, and 3 is not}}
  %10 = ub.poison : tensor<4xf32, #blocked> // expected-error {{layouts belong to TritonGPU IR}}
  %11 = ub.poison : !tt.ptr<tensor<4xf32>> // expected-error {{block pointers are not supported}}
  %12 = arith.negf %x#1 : f32 // expected-error {{`%x` has no result number 1}}
  tt.return
}

tt.func @shapes(%r: tensor<4xi32>, %m: tensor<4x8xf16>, %p: tensor<4x!tt.ptr<f32>>, %wide: tensor<8xi1>) {
  %0 = tt.make_range {end = 5 : i32, start = 0 : i32} : tensor<4xi32> // expected-error {{`end - start` values}}
  %1 = arith.addf %r, %r : tensor<4xi32> // expected-error {{needs floating-point operands}}
  %2 = tt.broadcast %r : tensor<4xi32> -> tensor<8xi32> // expected-error {{only stretches dimensions of size 1}}
  %3 = tt.trans %m {order = array<i32: 1, 1>} : tensor<4x8xf16> -> tensor<8x8xf16> // expected-error {{permutes}}
  %4 = tt.dot %m, %m, %m : tensor<4x8xf16> * tensor<4x8xf16> -> tensor<4x8xf16> // expected-error {{MxK by KxN}}
  %5 = tt.load %p, %wide : tensor<4x!tt.ptr<f32>> // expected-error {{all of one shape}}
  %6 = arith.extsi %r : tensor<4xi32> to tensor<4xi8> // expected-error {{convert between these types}}
  %7 = tt.cat %r, %r : tensor<4xi32> -> tensor<4xi32> // expected-error {{along their first dimension}}
  tt.store %p, %r : tensor<4x!tt.ptr<f32>> // expected-error {{values of what they point to}}
  tt.return
}

tt.func @regions(%n: i32, %c: i1, %r: tensor<4xi32>) -> i32 {
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %n) -> (i32) : i32 {
    scf.yield %c : i1 // expected-error {{`scf.yield` gives (i1), where (i32) is needed}}
  }
  %1 = scf.if %c -> (i32) { // expected-error {{a block must end in `scf.yield`}}
    tt.return %n : i32 // expected-error {{cannot end this region, which needs `scf.yield`}}
  }
  // expected-error @+1 {{has a region that takes (i32), where (i32, i32) is needed}}
  %2 = "tt.reduce"(%r) <{axis = 0 : i32}> ({
  ^bb0(%a: i32):
    tt.reduce.return %a : i32
  }) : (tensor<4xi32>) -> i32
  %3 = tt.call @regions(%n) : (i32) -> i32 // expected-error {{passes (i32), where (i32, i1, tensor<4xi32>) is needed}}
  tt.call @absent() : () -> () // expected-error {{calls `@absent`, which is not defined}}
  cf.br ^end(%c : i1) // expected-error {{passes (i1), where () is needed}}
^end:
  tt.return // expected-error {{gives (), where (i32) is needed}}
}

tt.func @paths(%c: i1) -> i32 {
  cf.cond_br %c, ^some, ^end
^some:
  %0 = arith.constant 1 : i32
  cf.br ^end
^end:
  tt.return %0 : i32 // expected-error {{`%0` is not defined on every path}}
}
