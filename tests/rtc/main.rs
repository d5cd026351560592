//! The run-time library, through its C interfaces.

#![allow(unsafe_code)]

mod client;
mod comgr;
mod hiprtc;
mod host;
mod nvrtc;
#[path = "../driver/sandbox.rs"]
#[expect(dead_code, reason = "the other tests use the rest")]
mod sandbox;

use std::sync::LazyLock;

use object::read::elf::ElfFile64;
use object::{Object, ObjectSymbol};

use crate::client::{Library, Program};

static LIBRARY: LazyLock<Library> = LazyLock::new(|| Library::open(&client::our_path()).unwrap());

const GFX942: &str = "--offload-arch=gfx942";

/// It has a loop, shared memory and a call of the math library, so that every part of the compiler has work.
const KERNEL: &str = r#"
extern "C" __global__ void smooth(float *out, const float *in, int n) {
  __shared__ float tile[64];
  tile[threadIdx.x] = expf(in[blockIdx.x * 64 + threadIdx.x]);
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < n; i++) sum += tile[(threadIdx.x + i) % 64];
  out[threadIdx.x] = sum;
}
"#;

fn hip(source: &str) -> Program<'static> {
    Program::new(&LIBRARY, "hiprtc", source, &[])
}

fn cuda(source: &str) -> Program<'static> {
    Program::new(&LIBRARY, "nvrtc", source, &[])
}

/// The result called `what` of a compile that must succeed.
#[track_caller]
fn build(program: &Program, flags: &[&str], what: &str) -> Vec<u8> {
    assert_eq!(program.compile(flags), 0, "{}", program.log());
    program.get(what).unwrap()
}

/// What a loader can look up in an ELF file, sorted.
fn exports(file: &[u8]) -> Vec<String> {
    let file = ElfFile64::<object::Endianness>::parse(file).unwrap();
    let defined = file.dynamic_symbols().filter(|symbol| !symbol.is_undefined());
    let mut names: Vec<_> = defined.map(|symbol| symbol.name().unwrap().to_owned()).collect();
    names.sort();
    names
}
