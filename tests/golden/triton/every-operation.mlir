// The rarer syntax prints as it is written, and compiles for each family of GPUs.
// RUN: triton-opt %s -o %t.mlir
// RUN: triton-opt %t.mlir | diff - %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: %rhipcc %t.mlir --offload-arch=gfx803,gfx942,gfx1100 -o %t.hsaco
// RUN: %rhipcc %t.mlir --offload-arch=sm_75 -o %t.ptx

#file = loc("kernel (copy).py":1:1)
module attributes {"note" = [1, {nested}]} {
  tt.func public @k(%p: !tt.ptr<f32> {tt.divisibility = 16 : i32} loc("p"(#file)), %q: !tt.ptr<i32, 1>, %n: i32, %h: bf16) attributes {noinline = false} {
    // CHECK: arith.constant dense<{{\[\[}}1, -2], [3, 4]]> : tensor<2x2xi32>
    %table = arith.constant dense<[[1, -2], [3, 4]]> : tensor<2x2xi32>
    // CHECK: arith.constant 0x7FC00000 : f32
    %nan = arith.constant 0x7FC00000 : f32
    %unit = arith.constant 1 : i64
    %zero = arith.constant 0 : i32
    // CHECK: tt.get_num_programs y : i32
    %count = "tt.get_num_programs"() {axis = 1 : i32} : () -> i32
    // CHECK: arith.cmpi sgt
    %some = "arith.cmpi"(%count, %zero) <{predicate = 4 : i64}> : (i32, i32) -> i1
    llvm.intr.assume %some : i1
    %row = tt.reshape %table allow_reorder : tensor<2x2xi32> -> tensor<4xi32>
    %rows = tt.cat %row, %row : tensor<4xi32> -> tensor<8xi32>
    %wide = arith.extsi %n : i32 to i64
    %stride = arith.addi %wide, %unit overflow<nsw> : i64

    // CHECK: tt.make_tensor_descriptor %p, [%n, %n], [%{{.*}}, %{{.*}}] {padding = 2 : i32}
    %d = tt.make_tensor_descriptor %p, [%n, %n], [%stride, %unit] {padding = 2 : i32} : !tt.ptr<f32>, !tt.tensordesc<tensor<1x16xf32>>
    %picked = tt.descriptor_gather %d[%rows, %zero] : (!tt.tensordesc<1x16xf32>, tensor<8xi32>, i32) -> tensor<8x16xf32>
    tt.descriptor_scatter %d[%rows, %n], %picked : !tt.tensordesc<1x16xf32>, tensor<8xi32>, i32, tensor<8x16xf32>
    %line = tt.descriptor_load %d[%n, %zero] : !tt.tensordesc<1x16xf32> -> tensor<16xf32>
    // CHECK: tt.descriptor_reduce add, %
    tt.descriptor_reduce add, %d[%zero, %zero], %line : !tt.tensordesc<1x16xf32>, tensor<16xf32>
    ttg.barrier local|global_read

    %seen = tt.atomic_poll acquire, sys, %q, %n : !tt.ptr<i32>, i32 -> i1
    %word = tt.atomic_load relaxed, cta, %q, %seen : (!tt.ptr<i32>, i1) -> i32
    %address = tt.ptr_to_int %p : !tt.ptr<f32> -> i64
    %brain = tt.int_to_ptr %address : i64 -> !tt.ptr<bf16>
    %square = arith.mulf %h, %h fastmath<nnan,contract> : bf16
    %old = tt.atomic_rmw fadd, release, gpu, %brain, %square : (!tt.ptr<bf16>, bf16) -> bf16
    %one = tt.splat %word : i32 -> tensor<1xi32>
    %back = tt.unsplat %one : tensor<1xi32>
    // CHECK: } {tt.flatten, tt.loop_unroll_factor = 2 : i32}
    scf.for %i = %zero to %back step %count : i32 {
      %real = tt.load %p, %some, %nan {isVolatile = true} : !tt.ptr<f32>
      %last:2 = scf.while (%x = %real) : (f32) -> (f32, i32) {
        %less = arith.cmpf ult, %x, %nan : f32
        scf.condition(%less) %x, %i : f32, i32
      } do {
      ^bb0(%y: f32, %j: i32):
        %z = tt.extern_elementwise %y, %j {libname = "", libpath = "", pure = true, symbol = "__ocml_ldexp_f32"} : (f32, i32) -> f32
        scf.yield %z : f32
      }
      tt.store %p, %last#0 {cachePolicy = #tt.cache_policy<cache_modifier = cs, eviction_policy = evict_normal>} : !tt.ptr<f32>
    } {tt.flatten, tt.loop_unroll_factor = 2 : i32}
    // CHECK: tt.print "\22\0A" {hex = true, isSigned = array<i32: 0, 0>} : %p, %{{.*}} : !tt.ptr<f32>, bf16
    tt.print "\"\n" {hex = true, isSigned = array<i32: 0, 0>} : %p, %old : !tt.ptr<f32>, bf16
    tt.return loc(#file)
  } loc(callsite(#file at unknown))
}
