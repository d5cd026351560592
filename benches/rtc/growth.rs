//! Each kind of call, on an input and on one ten times as large.

use crate::client::comgr::{self, BITCODE, EXECUTABLE, RELOCATABLE, SOURCE};
use crate::client::{self, Library, Program};
use crate::{Interface, timed};

const GPU: &str = "--offload-arch=gfx942";

/// What it grows in, the smaller count, and the milliseconds for a count.
type Case = (&'static str, usize, fn(&Library, usize) -> f64);

const CASES: &[Case] = &[
    ("hipRTC: kernels", 20, |library, count| kernels(Interface::HipRtc, library, count)),
    ("NVRTC: kernels", 20, |library, count| kernels(Interface::Nvrtc, library, count)),
    ("comgr: kernels", 20, |library, count| kernels(Interface::Comgr, library, count)),
    ("name expressions", 200, name_expressions),
    ("headers", 500, headers),
    ("flags", 500, flags),
    ("warnings in the log", 100, log),
    ("live programs", 5000, programs),
    ("hipRTC: bitcode files linked", 30, linked_bitcode),
    ("comgr: object files linked", 100, linked_objects),
    ("comgr: lines of assembly", 5000, assembly),
];

pub fn measure(library: &Library) {
    println!("{:>7} {:>9} {:>12} {:>7}", "count", "CPU ms", "ms for 10x", "ratio");
    for &(name, count, time) in CASES {
        let [small, large] = [count, 10 * count].map(|count| time(library, count).min(time(library, count)));
        println!("{count:7} {small:9.1} {large:12.1} {:6.1}x  {name}", large / small);
    }
}

fn repeat(count: usize, text: impl Fn(usize) -> String) -> Vec<String> {
    (0..count).map(text).collect()
}

fn kernels(interface: Interface, library: &Library, count: usize) -> f64 {
    let source = repeat(count, |n| interface.kernel(&format!("k{n}"), &format!("out[i] = {n} * in[i];"))).concat();
    timed(|| interface.build(library, interface.usual_gpu(), &[], source.as_bytes()).unwrap()).0
}

fn name_expressions(library: &Library, count: usize) -> f64 {
    let names = repeat(count, |n| format!("k<{n}>"));
    let work = || {
        let program = Program::new(library, "nvrtc", "template <int N> __global__ void k() {}", &[]);
        names.iter().for_each(|name| assert_eq!(program.add_name(name), 0));
        assert_eq!(program.compile(&["-arch=compute_80"]), 0);
        assert!(names.iter().all(|name| program.lowered_name(name).is_ok()));
    };
    timed(work).0
}

fn headers(library: &Library, count: usize) -> f64 {
    let (names, texts) =
        (repeat(count, |n| format!("h{n}.h")), repeat(count, |n| format!("#pragma once\nstruct S{n};")));
    let headers: Vec<_> = names.iter().zip(&texts).map(|(name, text)| (&**name, &**text)).collect();
    let source = repeat(count, |n| format!("#include <h{n}.h>\n")).concat();
    timed(|| assert_eq!(Program::new(library, "hiprtc", source, &headers).compile(&[GPU]), 0)).0
}

fn flags(library: &Library, count: usize) -> f64 {
    let flags = repeat(count, |n| format!("-DM{n}={n}"));
    timed(|| assert_eq!(Program::new(library, "nvrtc", "", &[]).compile(&flags), 0)).0
}

fn log(library: &Library, count: usize) -> f64 {
    let program = Program::new(library, "hiprtc", repeat(count, |n| format!("#warning {n}\n")).concat(), &[]);
    timed(|| assert!(program.compile(&[GPU]) == 0 && program.log().lines().count() >= count)).0
}

fn programs(library: &Library, count: usize) -> f64 {
    timed(|| drop((0..count).map(|_| Program::new(library, "hiprtc", "int x;", &[])).collect::<Vec<_>>())).0
}

fn bitcode(library: &Library, count: usize) -> impl Iterator<Item = Vec<u8>> {
    (0..count).map(move |n| {
        let program =
            Program::new(library, "hiprtc", Interface::HipRtc.kernel(&format!("k{n}"), "out[i] = in[i];"), &[]);
        assert_eq!(program.compile(&[GPU, "-fgpu-rdc"]), 0);
        program.get("Bitcode").unwrap()
    })
}

fn linked_bitcode(library: &Library, count: usize) -> f64 {
    let files: Vec<_> = bitcode(library, count).collect();
    let inputs: Vec<_> = files.iter().map(|file| (100, &**file)).collect();
    timed(|| client::link(library, &inputs, &[]).unwrap()).0
}

fn linked_objects(library: &Library, count: usize) -> f64 {
    let generate =
        |file: Vec<u8>| comgr::act(library, 6, "gfx942", &[], &[(BITCODE, "k", &file)], RELOCATABLE).unwrap();
    let files: Vec<_> = bitcode(library, count).map(generate).collect();
    let inputs: Vec<_> = files.iter().map(|file| (RELOCATABLE, "k", &**file)).collect();
    timed(|| comgr::act(library, 9, "gfx942", &[], &inputs, EXECUTABLE).unwrap()).0
}

fn assembly(library: &Library, count: usize) -> f64 {
    let text = repeat(count, |n| format!("v_add_u32 v0, {n}, v1\n")).concat();
    timed(|| comgr::act(library, 10, "gfx942", &[], &[(SOURCE, "k.s", text.as_bytes())], RELOCATABLE).unwrap()).0
}
