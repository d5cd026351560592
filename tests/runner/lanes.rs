//! AMD's moves between lanes, checked by the algorithms that they were designed for.

use runner::Launch;

use crate::support::run;

/// What each lane is left with in `v`, which starts as its number plus one.
fn lanes(gpu: &str, size: u32, body: &str) -> Vec<u32> {
    let source = format!(
        "#define DPP(old, value, control, rows, banks) __builtin_amdgcn_update_dpp(old, value, control, rows, banks, false)
        __global__ void k(int *out) {{ int v = threadIdx.x + 1; {body} out[threadIdx.x] = v; }}"
    );
    run(&source, &format!("--offload-arch={gpu}"), Launch::linear(1, size), size as usize)
}

#[test]
fn row_shifts_and_broadcasts_make_a_prefix_sum() {
    let steps = "v += DPP(0, v, 0x111, 15, 15); v += DPP(0, v, 0x112, 15, 15); v += DPP(0, v, 0x114, 15, 15);
                 v += DPP(0, v, 0x118, 15, 15); v += DPP(0, v, 0x142, 0xa, 15); v += DPP(0, v, 0x143, 0xc, 15);";
    assert_eq!(lanes("gfx942", 64, steps), Vec::from_iter((1..=64).map(|n| n * (n + 1) / 2)));
}

#[test]
fn butterflies_give_every_lane_the_total() {
    let across_rows = "v += __builtin_amdgcn_permlanex16(0, v, 0, 0, false, false);";
    for controls in [[0x161, 0x162, 0x164, 0x168], [0xb1, 0x4e, 0x141, 0x140], [0x121, 0x122, 0x124, 0x128]] {
        let steps = controls.map(|control| format!("v += DPP(0, v, {control}, 15, 15);")).concat();
        assert_eq!(lanes("gfx1100", 32, &(steps + across_rows)), [32 * 33 / 2; 32], "{controls:x?}");
    }
}

#[test]
fn each_move_takes_from_the_lane_that_its_name_says() {
    type Source = fn(u32) -> Option<u32>;
    let moves: [(&str, Source); 9] = [
        ("0x103, 15, 15", |lane| (lane % 16 < 13).then_some(lane + 3)),
        ("0x123, 15, 15", |lane| Some(if lane % 16 < 3 { lane + 13 } else { lane - 3 })),
        ("0x130, 15, 15", |lane| (lane < 63).then_some(lane + 1)),
        ("0x134, 15, 15", |lane| Some((lane + 1) % 64)),
        ("0x138, 15, 15", |lane| lane.checked_sub(1)),
        ("0x13c, 15, 15", |lane| Some((lane + 63) % 64)),
        ("0x155, 15, 15", |lane| Some(lane / 16 * 16 + 5)),
        ("0x1b, 2, 15", |lane| (16..32).contains(&lane).then_some(lane ^ 3)),
        ("0xff, 15, 4", |lane| (8..12).contains(&(lane % 16)).then_some(lane | 3)),
    ];
    let moved = moves.iter().enumerate().map(|(at, (how, _))| format!("out[{at} * 64 + v - 1] = DPP(99, v, {how});"));
    let source = format!(
        "#define DPP(old, value, ...) __builtin_amdgcn_update_dpp(old, value, __VA_ARGS__, false)
        __global__ void k(int *out) {{ int v = threadIdx.x + 1; {} }}",
        moved.collect::<String>()
    );
    let values: Vec<u32> = run(&source, "--offload-arch=gfx942", Launch::linear(1, 64), moves.len() * 64);
    for ((how, source), values) in moves.iter().zip(values.chunks(64)) {
        assert_eq!(values, Vec::from_iter((0..64).map(|lane| source(lane).map_or(99, |from| from + 1))), "{how}");
    }
}

#[test]
fn a_lane_without_a_source_gets_zero_only_if_it_asks() {
    let shift = |zero_fills| {
        let body = format!("if (v != 5) v = __builtin_amdgcn_update_dpp(99, v, 0x111, 15, 15, {zero_fills});");
        lanes("gfx942", 8, &body)
    };
    assert_eq!(shift(false), [99, 1, 2, 3, 5, 99, 6, 7]);
    assert_eq!(shift(true), [0, 1, 2, 3, 5, 0, 6, 7]);
}
