//! Whole kernels: the examples, pipelining, atomics and the order of accesses.

use half::f16;
use runner::Fault;

use super::{Compiled, GPUS, pointers, printed};

#[test]
fn the_softmax_example_gives_shares_of_one() {
    let (rows, columns) = (3, 700);
    let input: Vec<f32> = (0..rows * columns).map(|at| (at % 37) as f32 / 9.0).collect();
    for gpu in GPUS {
        let mut kernel = Compiled::new(include_str!("../../../examples/softmax.ttir"), gpu);
        let args = [kernel.input(&input), (columns as i32).into()];
        let output: Vec<f32> = kernel.run(rows as u32, input.len(), &args);
        for (row, shares) in input.chunks(columns).zip(output.chunks(columns)) {
            let total: f32 = row.iter().map(|x| x.exp()).sum();
            assert!(row.iter().zip(shares).all(|(x, share)| (share * total / x.exp() - 1.0).abs() < 1e-4));
        }
    }
}

#[test]
fn the_matmul_example_multiplies_with_and_without_matrix_instructions() {
    let (m, n, k) = (80, 48, 80);
    let [a, b] = [(m * k, 7), (k * n, 11)]
        .map(|(count, period)| Vec::from_iter((0..count).map(|at| (at % period) as f32 - 3.0)));
    let wanted =
        Vec::from_iter((0..m * n).map(|at| (0..k).map(|i| a[at / n * k + i] * b[i * n + at % n]).sum::<f32>()));
    for flags in ["gfx942 --num-stages 3", "gfx1100", "gfx1201 --num-warps 8", "gfx906", "sm_90 --num-stages 2"] {
        let mut kernel =
            Compiled::new(include_str!("../../../examples/matmul.ttir"), &format!("--offload-arch={flags}"));
        let halves =
            [&a, &b].map(|matrix| kernel.input(&Vec::from_iter(matrix.iter().map(|&x| f16::from_f32(x).to_bits()))));
        let args = [&halves[..], &[m, n, k].map(|size| (size as i32).into())].concat();
        assert_eq!(kernel.try_run::<f32>([2, 1], m * n, &args).unwrap(), wanted, "{flags}");
    }
}

/// In the spelling of 2022: sums rows of 64 numbers, from row `first` to row `end`, through a pointer that moves.
const SUM_ROWS: &str = "
func @sum_rows(%out: !tt.ptr<i32>, %in: !tt.ptr<i32>, %first: i32, %end: i32) {
  %columns = tt.make_range {end = 64 : i32, start = 0 : i32} : tensor<64xi32>
  %starts = tt.broadcast %in : (!tt.ptr<i32>) -> tensor<64x!tt.ptr<i32>>
  %top = tt.addptr %starts, %columns : tensor<64x!tt.ptr<i32>>
  %zeros = arith.constant dense<0> : tensor<64xi32>
  %width = arith.constant dense<64> : tensor<64xi32>
  %one = arith.constant 1 : i32
  %done:2 = scf.for %row = %first to %end step %one iter_args(%sum = %zeros, %at = %top) -> (tensor<64xi32>, tensor<64x!tt.ptr<i32>>) {
    %values = tt.load %at {cache = 1 : i32, evict = 1 : i32, isVolatile = false} : tensor<64xi32>
    %more = arith.addi %sum, %values : tensor<64xi32>
    %next = tt.addptr %at, %width : tensor<64x!tt.ptr<i32>>
    // BODY
    scf.yield %more, %next : tensor<64xi32>, tensor<64x!tt.ptr<i32>>
  }
  %ends = tt.broadcast %out : (!tt.ptr<i32>) -> tensor<64x!tt.ptr<i32>>
  %to = tt.getelementptr %ends, %columns : tensor<64x!tt.ptr<i32>>
  tt.store %to, %done#0, : tensor<64xi32>
  return
}";

#[test]
fn early_loads_stay_in_bounds_for_any_trip_count() {
    for (stages, gpu) in (1..=4).zip(GPUS.into_iter().cycle()) {
        let flags = format!("{gpu} --num-stages {stages}");
        assert_eq!(printed(SUM_ROWS, &flags).matches("tt.load").count(), stages);
        let mut kernel = Compiled::new(SUM_ROWS, &flags);
        // At the top of the range, a counter that runs ahead overflows.
        for (first, rows) in [(0, 0), (5, -2), (0, 1), (-1, 2), (3, 9), (i32::MAX - 1, 1)] {
            let input = Vec::from_iter(0..64 * rows.max(0));
            let args = [kernel.input(&input), first.into(), (first + rows).into()];
            let wanted = Vec::from_iter((0..64).map(|column| input.iter().skip(column).step_by(64).sum::<i32>()));
            assert_eq!(kernel.run::<i32>(1, 64, &args), wanted, "{flags}, {rows} rows");
        }
    }
}

#[test]
fn a_load_does_not_pass_the_store_that_feeds_it() {
    let source = SUM_ROWS.replace("// BODY", "tt.store %next, %more : tensor<64xi32>");
    let mut kernel = Compiled::new(&source, "--offload-arch=sm_90 --num-stages 3");
    let args = [kernel.input(&[1; 64 * 5]), 0.into(), 4.into()];
    assert_eq!(kernel.run::<i32>(1, 64, &args), [8; 64]);
}

#[test]
fn a_missing_mask_is_found_at_its_line() {
    let mut kernel = Compiled::new(SUM_ROWS, GPUS[0]);
    let args = [kernel.input(&[1; 100]), 0.into(), 2.into()];
    let error = kernel.try_run::<i32>([1, 1], 64, &args).unwrap_err().to_string();
    assert!(error.starts_with("test.ttir:10:15: error: ") && error.contains("'in'"), "{error}");
}

#[test]
fn rows_that_wrap_around_are_read_there_whatever_is_claimed() {
    let source = format!(
        "tt.func @k(%out_at: !tt.ptr<i32>, %in: !tt.ptr<i32>, %count: i32) {{
           {}
           %rows = tt.make_range {{end = 8 : i32, start = 0 : i32}} : tensor<8xi32>
           %counts = tt.splat %count : i32 -> tensor<8xi32>
           %wrapped = arith.remsi %rows, %counts {{tt.contiguity = dense<8> : tensor<1xi32>}} : tensor<8xi32>
           %width = arith.constant dense<128> : tensor<8xi32>
           %starts = arith.muli %wrapped, %width : tensor<8xi32>
           %column = tt.expand_dims %starts {{axis = 1 : i32}} : tensor<8xi32> -> tensor<8x1xi32>
           %down = tt.broadcast %column : tensor<8x1xi32> -> tensor<8x128xi32>
           %flat = tt.reshape %down : tensor<8x128xi32> -> tensor<1024xi32>
           %last = arith.constant dense<127> : tensor<1024xi32>
           %across = arith.andi %out_range, %last : tensor<1024xi32>
           %offsets = arith.addi %flat, %across : tensor<1024xi32>
           %base = tt.splat %in : !tt.ptr<i32> -> tensor<1024x!tt.ptr<i32>>
           %from = tt.addptr %base, %offsets : tensor<1024x!tt.ptr<i32>>, tensor<1024xi32>
           %values = tt.load %from : tensor<1024x!tt.ptr<i32>>
           tt.store %out, %values : tensor<1024x!tt.ptr<i32>>
           tt.return
         }}",
        pointers("out", 1024, "i32")
    );
    let mut kernel = Compiled::new(&source, GPUS[1]);
    let args = [kernel.input(&Vec::from_iter(0..384)), 3.into()];
    assert_eq!(kernel.run::<i32>(1, 1024, &args), Vec::from_iter((0..1024).map(|at| at % 384)));
}

#[test]
fn a_lock_orders_whole_programs() {
    let source = format!(
        "tt.func @k(%out_at: !tt.ptr<i32>, %lock: !tt.ptr<i32>, %tickets: !tt.ptr<i32>) {{
           {}
           %free = arith.constant 0 : i32
           %held = arith.constant 1 : i32
           scf.while : () -> () {{
             %was = tt.atomic_cas acq_rel, gpu, %lock, %free, %held : (!tt.ptr<i32>, i32, i32) -> i32
             %waits = arith.cmpi ne, %was, %free : i32
             scf.condition(%waits)
           }} do {{
             scf.yield
           }}
           %ticket = tt.atomic_rmw add, relaxed, gpu, %tickets, %held : (!tt.ptr<i32>, i32) -> i32
           %term = tt.splat %ticket : i32 -> tensor<64xi32>
           %old = tt.load %out : tensor<64x!tt.ptr<i32>>
           %new = arith.addi %old, %term : tensor<64xi32>
           tt.store %out, %new : tensor<64x!tt.ptr<i32>>
           tt.atomic_store release, gpu, %lock, %free : !tt.ptr<i32>
           tt.return
         }}",
        pointers("out", 64, "i32")
    );
    for gpu in GPUS {
        let mut kernel = Compiled::new(&source, gpu);
        let args = [kernel.input(&[0]), kernel.input(&[0])];
        assert_eq!(kernel.run::<i32>(10, 64, &args), [45; 64]);
    }
}

#[test]
fn a_histogram_skips_masked_and_stray_keys() {
    let source = format!(
        "tt.func @k(%out_at: !tt.ptr<i32>, %keys_at: !tt.ptr<i32>) {{
           {}{}
           %values = tt.load %keys : tensor<128x!tt.ptr<i32>>
           %limit = arith.constant dense<100> : tensor<128xi32>
           %mask = arith.cmpi slt, %keys_range, %limit : tensor<128xi32>
           %counts = tt.histogram %values, %mask : tensor<128xi32> -> tensor<8xi32>
           %old = tt.atomic_rmw add, acq_rel, gpu, %out, %counts : (tensor<8x!tt.ptr<i32>>, tensor<8xi32>) -> tensor<8xi32>
           tt.return
         }}",
        pointers("out", 8, "i32"),
        pointers("keys", 128, "i32")
    );
    let mut kernel = Compiled::new(&source, GPUS[0]);
    let args = [kernel.input(&Vec::from_iter((0..128).map(|at| at % 10 - 1)))];
    assert_eq!(kernel.run::<i32>(3, 8, &args), [30; 8]);
}

#[test]
fn a_tensor_larger_than_shared_memory_is_transposed_in_parts() {
    let source = format!(
        "tt.func @k(%out_at: !tt.ptr<i64>, %in_at: !tt.ptr<i64>) {{
           {}{}
           %flat = tt.load %in : tensor<16384x!tt.ptr<i64>>
           %rows = tt.reshape %flat : tensor<16384xi64> -> tensor<128x128xi64>
           %columns = tt.trans %rows {{order = array<i32: 1, 0>}} : tensor<128x128xi64> -> tensor<128x128xi64>
           %result = tt.reshape %columns : tensor<128x128xi64> -> tensor<16384xi64>
           tt.store %out, %result : tensor<16384x!tt.ptr<i64>>
           tt.return
         }}",
        pointers("out", 16384, "i64"),
        pointers("in", 16384, "i64")
    );
    let mut kernel = Compiled::new(&source, "--offload-arch=gfx942 --num-warps 16");
    let args = [kernel.input(&Vec::from_iter(0..16384_i64))];
    assert_eq!(kernel.run::<i64>(1, 16384, &args), Vec::from_iter((0..16384).map(|at| at % 128 * 128 + at / 128)));
}

#[test]
fn calls_branches_printing_and_assertions_work_together() {
    let source = r#"
        tt.func private @steps(%start: i32) -> i32 {
          %zero = arith.constant 0 : i32
          %one = arith.constant 1 : i32
          cf.br ^test(%start, %zero : i32, i32)
        ^halve:
          %half = arith.shrui %value, %one : i32
          %more = arith.addi %count, %one : i32
          cf.br ^test(%half, %more : i32, i32)
        ^test(%value: i32, %count: i32):
          %is_done = arith.cmpi eq, %value, %zero : i32
          cf.cond_br %is_done, ^done, ^halve
        ^done:
          tt.return %count : i32
        }
        tt.func @k(%out: !tt.ptr<i32>, %limit: i32) {
          %range = tt.make_range {end = 5 : i32, start = 3 : i32} : tensor<2xi32>
          %each = "tt.map_elementwise"(%range) <{pack = 1 : i32}> ({
          ^bb0(%element: i32):
            %length = tt.call @steps(%element) : (i32) -> i32
            tt.map_elementwise.return %length : i32
          }) : (tensor<2xi32>) -> tensor<2xi32>
          tt.print " 100%: " {hex = false, isSigned = array<i32: 1>} : %each : tensor<2xi32>
          %length = tt.call @steps(%limit) : (i32) -> i32
          %is_short = arith.cmpi slt, %length, %limit : i32
          tt.assert %is_short, "too long" : i1
          tt.store %out, %length : !tt.ptr<i32>
          tt.return
        }"#;
    for gpu in GPUS {
        let mut kernel = Compiled::new(&printed(source, ""), gpu);
        assert_eq!(kernel.run::<i32>(1, 1, &[1000.into()]), [10]);
        assert_eq!(kernel.0.take_output(), b"pid (0, 0, 0) idx (0) 100%: 2\npid (0, 0, 0) idx (1) 100%: 3\n");
        assert_eq!(kernel.try_run::<i32>([1, 1], 1, &[1.into()]).unwrap_err().fault(), Some(Fault::Trap));
    }
}
