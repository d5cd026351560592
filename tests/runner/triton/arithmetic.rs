//! Operations on single elements, held to Rust's.

use bytemuck::Pod;
use half::{bf16, f16};

use super::{Compiled, GPUS, pointers};

/// Applies each of `ops` to `%a` and `%b`. An op defines `%r`, and in it `T` and `R` are the tensor types that go in and
/// come out, and `B` is that of masks. Gives the results of each.
fn apply<In: Pod, Out: Pod>(flags: &str, [from, to]: [&str; 2], ops: &[&str], pairs: &[(In, In)]) -> Vec<Vec<Out>> {
    let count = pairs.len().next_power_of_two();
    let mut text = format!("tt.func @k(%out_at: !tt.ptr<{to}>, %x_at: !tt.ptr<{from}>, %y_at: !tt.ptr<{from}>) {{\n");
    text += &[("out", to), ("x", from), ("y", from)].map(|(name, element)| pointers(name, count, element)).concat();
    text += &format!(
        "%a = tt.load %x : tensor<{count}x!tt.ptr<{from}>>\n%b = tt.load %y : tensor<{count}x!tt.ptr<{from}>>\n"
    );
    for (index, op) in ops.iter().enumerate() {
        let types = [("T", from), ("R", to), ("B", "i1")];
        let op = types.iter().fold(op.to_string(), |op, (letter, element)| {
            op.replace(&format!(" {letter}"), &format!(" tensor<{count}x{element}>"))
        });
        text += &format!(
            "scf.execute_region {{
               {op}
               %skip = arith.constant dense<{}> : tensor<{count}xi32>
               %to = tt.addptr %out, %skip : tensor<{count}x!tt.ptr<{to}>>, tensor<{count}xi32>
               tt.store %to, %r : tensor<{count}x!tt.ptr<{to}>>
               scf.yield
             }}\n",
            index * count
        );
    }
    let mut kernel = Compiled::new(&(text + "tt.return\n}"), flags);
    let (left, right): (Vec<_>, Vec<_>) = pairs.iter().copied().cycle().take(count).unzip();
    let args = [kernel.input(&left), kernel.input(&right)];
    kernel.run(1, count * ops.len(), &args).chunks(count).map(|results| results[..pairs.len()].to_vec()).collect()
}

type Case<'a, In, Out> = (&'a str, &'a dyn Fn(In, In) -> Out);

fn check<In: Pod + std::fmt::Debug, Out: Pod + std::fmt::Debug>(
    types: [&str; 2],
    values: &[In],
    cases: &[Case<'_, In, Out>],
    agrees: fn(Out, Out) -> bool,
) {
    let pairs: Vec<_> = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))).collect();
    for gpu in GPUS {
        let results = apply::<In, Out>(gpu, types, &cases.iter().map(|case| case.0).collect::<Vec<_>>(), &pairs);
        for ((op, expected), results) in cases.iter().zip(results) {
            for (&(a, b), found) in pairs.iter().zip(results) {
                assert!(
                    agrees(found, expected(a, b)),
                    "{gpu}: {op} on {a:?}, {b:?} gives {found:?}, not {:?}",
                    expected(a, b)
                );
            }
        }
    }
}

const REALS: [f32; 11] = [0.0, -0.75, 1.0, 2.5, -3.5, 1e-40, 1.003_906_3, 40.0, 65519.0, f32::INFINITY, f32::NAN];

fn is_close(found: f32, wanted: f32) -> bool {
    found == wanted || (found - wanted).abs() <= 4e-6 * wanted.abs().min(f32::MAX) || found.is_nan() && wanted.is_nan()
}

#[test]
fn integers_wrap_round_and_survive_a_zero_divisor() {
    let divisor = |b: i32| if b == 0 { 1 } else { b };
    let cases: &[Case<'_, i32, i32>] = &[
        ("%r = arith.muli %a, %b : T", &i32::wrapping_mul),
        ("%r = arith.divsi %a, %b : T", &|a, b| a / divisor(b)),
        ("%r = arith.remui %a, %b : T", &|a, b| (a as u32 % divisor(b) as u32) as i32),
        ("%r = arith.ceildivsi %a, %b : T", &|a, b| (f64::from(a) / f64::from(divisor(b))).ceil() as i32),
        ("%r = arith.floordivsi %a, %b : T", &|a, b| (f64::from(a) / f64::from(divisor(b))).floor() as i32),
        ("%r = arith.ceildivui %a, %b : T", &|a, b| (a as u32).div_ceil(divisor(b) as u32) as i32),
        ("%r = arith.minui %a, %b : T", &|a, b| (a as u32).min(b as u32) as i32),
        ("%r = math.absi %a : T", &|a, _| a.wrapping_abs()),
        ("%r = tt.mulhiui %a, %b : T", &|a, b| ((u64::from(a as u32) * u64::from(b as u32)) >> 32) as i32),
        ("%low, %r = arith.mulsi_extended %a, %b : T", &|a, b| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        ("%c = arith.trunci %a : T to B\n%r = arith.extsi %c : B to T", &|a, _| -(a & 1)),
        ("%c = arith.trunci %a : T to B\n%d = arith.addi %c, %c : B\n%r = arith.extui %d : B to T", &|_, _| 0),
        ("%r = tt.extern_elementwise %a {symbol = \"__nv_clz\"} : ( T) -> T", &|a, _| a.leading_zeros() as i32),
    ];
    check(["i32"; 2], &[0, 1, 2, -3, 7, -7, i32::MAX, i32::MIN], cases, |found, wanted| found == wanted);
}

#[test]
fn every_comparison_knows_about_nan() {
    let names = ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une"];
    // LLVM's numbering, from 1: a bit each for equal, greater, less and unordered.
    let ops = names.map(|name| format!("%c = arith.cmpf {name}, %a, %b : T\n%r = arith.extui %c : B to R"));
    let bit = |a: f32, b: f32| a.partial_cmp(&b).map_or(3, |order| [2, 0, 1][(order as i32 + 1) as usize]);
    let tests: Vec<_> = (1..).take(names.len()).map(|number: u8| move |a, b| number >> bit(a, b) & 1).collect();
    let cases: Vec<Case<'_, f32, u8>> = ops.iter().zip(&tests).map(|(op, test)| (op.as_str(), test as _)).collect();
    check(["f32", "i8"], &[1.0, 2.0, f32::NAN], &cases, |found, wanted| found == wanted);
}

#[test]
fn math_comes_from_either_vendors_names() {
    let cases: &[Case<'_, f32, f32>] = &[
        ("%r = arith.maxnumf %a, %b : T", &f32::max),
        ("%r = arith.minimumf %a, %b : T", &|a, b| if a.is_nan() || b.is_nan() { f32::NAN } else { a.min(b) }),
        ("%r = tt.clampf %a, %b, %b, propagateNan = none : T", &|a, b| a.max(b).min(b)),
        ("%r = arith.divf %a, %b : T", &|a, b| a / b),
        ("%r = math.exp %a : T", &|a, _| a.exp()),
        ("%r = math.rsqrt %a : T", &|a, _| a.sqrt().recip()),
        ("%r = math.roundeven %a : T", &|a, _| a.round_ties_even()),
        ("%r = tt.extern_elementwise %a {symbol = \"__nv_atanf\"} : ( T) -> T", &|a, _| a.atan()),
        ("%r = tt.extern_elementwise %a, %b {symbol = \"__ocml_fmax_f32\"} : ( T, T) -> T", &f32::max),
        ("%r = tt.extern_elementwise %a, %b {symbol = \"__nv_fsub_rn\"} : ( T, T) -> T", &|a, b| a - b),
        ("%r = tt.extern_elementwise %a {symbol = \"__nv_frcp_rn\"} : ( T) -> T", &|a, _| a.recip()),
    ];
    check(["f32"; 2], &REALS, cases, is_close);
    let to_int = "%r = tt.extern_elementwise %a {symbol = \"__nv_float2int_rn\"} : ( T) -> R";
    let values = [2.5, -3.5, 3e9, -3e9, f32::NAN];
    check(["f32", "i32"], &values, &[(to_int, &|a, _| a.round_ties_even() as i32)], |found, wanted| found == wanted);
}

#[test]
fn narrow_floats_round_to_nearest_or_toward_zero() {
    let cases: &[Case<'_, f32, u16>] = &[
        ("%r = arith.truncf %a : T to R", &|a, _| f16::from_f32(a).to_bits()),
        ("%r = tt.fp_to_fp %a, rounding = rtz : T -> R", &|a, _| {
            f16::from_f32(a).to_bits() - u16::from(f16::from_f32(a).to_f32().abs() > a.abs())
        }),
    ];
    check(["f32", "f16"], &[0.1, -0.3, 2049.5, 1e-7, 65520.0, 1e9], cases, |found, wanted| found == wanted);

    // The last would round twice on its way through `f32`.
    let doubles = [0.1, -3.0, 1e-40, 1.003_906_25, 1.003_906_25 + 1e-12];
    let results =
        apply::<f64, u16>(GPUS[0], ["f64", "bf16"], &["%r = arith.truncf %a : T to R"], &doubles.map(|a| (a, a)));
    assert_eq!(results[0], [0.1, -3.0, 1e-40, 1.0, 1.007_812_5].map(|a| bf16::from_f32(a).to_bits()));
}

#[test]
fn bytes_hold_every_eight_bit_float() {
    // The name, the bits of the mantissa, the bias and the largest number.
    for (name, mantissa, bias, largest) in
        [("f8E4M3FN", 3, 7, 0x7e), ("f8E5M2", 2, 15, 0x7b), ("f8E4M3FNUZ", 3, 8, 0x7f), ("f8E5M2FNUZ", 2, 16, 0x7f_u8)]
    {
        let value = |byte: u8| {
            let (exponent, fraction) =
                (i32::from(byte >> mantissa), f32::from(byte % (1 << mantissa)) / f32::from(1u8 << mantissa));
            (fraction + f32::from(exponent > 0)) * 2f32.powi(exponent.max(1) - bias)
        };
        let bytes = Vec::from_iter((1..=largest).flat_map(|byte| [(byte, 0), (byte | 0x80, 0)]).chain([(0, 0)]));
        let wanted = bytes.iter().map(|&(byte, _)| if byte < 0x80 { value(byte) } else { -value(byte & 0x7f) });
        assert_eq!(
            apply::<u8, f32>(GPUS[0], [name, "f32"], &["%r = tt.fp_to_fp %a : T -> R"], &bytes)[0],
            Vec::from_iter(wanted)
        );

        // Each number, the tie above it, and just over that tie; then one that is too large.
        let around = |byte: u8| {
            let tie = value(byte).midpoint(value(byte + 1));
            [(value(byte), byte, byte), (tie, byte + byte % 2, byte), (-tie.next_up(), (byte + 1) | 0x80, byte | 0x80)]
        };
        let mut cases = Vec::from_iter((0..largest).flat_map(around).chain([(1e9, largest, largest)]));
        cases[2].2 = if name.ends_with("UZ") { 0 } else { 0x80 };
        let ops = ["%r = tt.fp_to_fp %a, rounding = rtne : T -> R", "%r = tt.fp_to_fp %a, rounding = rtz : T -> R"];
        let results =
            apply::<f32, u8>(GPUS[0], ["f32", name], &ops, &Vec::from_iter(cases.iter().map(|case| (case.0, 0.0))));
        assert_eq!(results[0], Vec::from_iter(cases.iter().map(|case| case.1)), "{name}");
        assert_eq!(results[1], Vec::from_iter(cases.iter().map(|case| case.2)), "{name}");
    }
}
