//! Measures the run-time library through its C interfaces.

#![allow(unsafe_code)]

#[path = "../../tests/rtc/client.rs"]
#[expect(unused_imports, reason = "the tests use the macro")]
mod client;
mod growth;
mod memory;
mod peers;
#[path = "../record/mod.rs"]
mod record;
#[path = "../sources/mod.rs"]
#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod sources;
#[path = "../statistics/mod.rs"]
mod statistics;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};
use cpu_time::ProcessTime;

use crate::client::{Library, Program};

/// Times warm compiles by the run-time library, beside those of hipRTC, NVRTC and comgr.
#[derive(Parser)]
#[command(bin_name = "./x bench-rtc")]
struct Arguments {
    #[command(subcommand)]
    other: Option<Other>,
    #[command(flatten)]
    peers: peers::Comparison,
    /// Another build of librhipcc_rtc.so
    #[arg(long, global = true)]
    library: Option<PathBuf>,
    /// Cargo adds this
    #[arg(long, hide = true, global = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Other {
    /// Time each kind of call on an input and on one ten times as large
    Growth,
    /// Watch resident memory over many compiles, no two of them alike
    Memory {
        #[arg(default_value = "10000")]
        compiles: usize,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Interface {
    HipRtc,
    Nvrtc,
    Comgr,
}

impl Interface {
    const ALL: [Interface; 3] = [Interface::HipRtc, Interface::Nvrtc, Interface::Comgr];

    /// Every call that a client makes for one result. comgr gets tinygrad's flags, not `flags`.
    fn build(self, library: &Library, gpu: &str, flags: &[String], source: &[u8]) -> Option<Vec<u8>> {
        let (prefix, result) = match self {
            Interface::HipRtc => ("hiprtc", "Code"),
            Interface::Nvrtc => ("nvrtc", "PTX"),
            Interface::Comgr => return client::comgr::build(library, gpu, source).ok(),
        };
        let (program, gpu) = (Program::new(library, prefix, source, &[]), format!("--gpu-architecture={gpu}"));
        (program.compile(&[&[gpu], flags].concat()) == 0).then(|| program.get(result).ok())?
    }

    fn name(self) -> &'static str {
        ["hipRTC", "NVRTC", "comgr"][self as usize]
    }

    fn usual_gpu(self) -> &'static str {
        if self == Interface::Nvrtc { "compute_80" } else { "gfx942" }
    }

    /// A kernel in which `body` sees `out`, `in` and the thread's number `i`.
    fn kernel(self, name: &str, body: &str) -> String {
        let (kernel, thread) = match self {
            Interface::Comgr => ("__attribute__((global))", "__builtin_amdgcn_workitem_id_x()"),
            _ => ("__global__", "threadIdx.x"),
        };
        format!("extern \"C\" {kernel} void {name}(float *out, const float *in) {{ int i = {thread}; {body} }}\n")
    }
}

/// The milliseconds of CPU time that `work` takes.
fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = ProcessTime::now();
    let result = work();
    (start.elapsed().as_secs_f64() * 1e3, result)
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let ours = Library::open(&arguments.library.unwrap_or_else(client::our_path))?;
    match arguments.other {
        None => return peers::compare(&ours, &arguments.peers),
        Some(Other::Growth) => growth::measure(&ours),
        Some(Other::Memory { compiles }) => memory::measure(&ours, compiles)?,
    }
    Ok(())
}
