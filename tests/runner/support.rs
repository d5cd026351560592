//! Compiles source text and loads it into the runner.

use std::io;
use std::path::{Path, PathBuf};

use analysis::options::{self, Options, Request};
use base::Files;
use driver::{Host, Loaded, Outcome};
use runner::{Checks, Config, Error, Launch, Program};

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

pub fn options(flags: &str) -> Options {
    let flags = format!("-fcuda-is-device -S -emit-llvm -o - -include hip/hip_runtime.h {flags}");
    match options::parse(flags.split_whitespace().map(Into::into), &NoFiles) {
        Ok(Request::Compile(options)) => *options,
        _ => panic!("bad flags: {flags}"),
    }
}

pub fn try_compile(options: &Options, text: &[u8]) -> Outcome {
    let input = Loaded { input: &options.jobs[0].inputs[0], bytes: text.to_vec() };
    let host = Host { files: &NoFiles, exits_next: false };
    driver::compile(options, &[input], host)
}

#[track_caller]
pub fn compile(options: &Options, text: &[u8]) -> Vec<u8> {
    let outcome = try_compile(options, text);
    let Some(output) = outcome.output else { panic!("{}", outcome.log) };
    output
}

/// The IR that `rhipcc run` would run. The source is called `test.hip`, and need not include HIP's header.
#[track_caller]
pub fn ir(source: &str, flags: &str) -> Vec<u8> {
    compile(&driver::for_runner(options(&format!("{flags} test.hip"))), source.as_bytes())
}

/// The IR after the optimisation that `flags` ask for. The libraries come afterwards, so that the runner still finds
/// the calls to `printf` and `malloc`.
#[track_caller]
pub fn optimized_ir(source: &str, flags: &str) -> Vec<u8> {
    let optimized = compile(&options(&format!("{flags} -nogpulib test.hip")), source.as_bytes());
    compile(&driver::for_runner(options(&format!("{flags} test.ll"))), &optimized)
}

#[track_caller]
pub fn load(ir: &[u8], checks: Checks) -> Program {
    let config = Config { checks, quick: checks != Checks::None, steps: Some(50_000_000), only: None };
    Program::load(ir, &config).unwrap_or_else(|error| panic!("{error}"))
}

/// Runs the kernel `k`, whose one parameter points to `count` zeros, and gives what they became.
pub fn try_run<T: bytemuck::Pod>(program: &mut Program, launch: Launch, count: usize) -> Result<Vec<T>, Error> {
    let values = program.allocate(count * size_of::<T>())?;
    program.launch("k", &launch, &[values.into()])?;
    Ok(program.view(values).to_vec())
}

/// As [`try_run`], at `-O0` with all checks and at `-O3` with none. Both must succeed, and agree.
#[track_caller]
pub fn run<T: bytemuck::Pod + std::fmt::Debug>(source: &str, flags: &str, launch: Launch, count: usize) -> Vec<T> {
    let plain = load(&ir(source, &format!("-O0 {flags}")), Checks::All);
    let optimized = load(&optimized_ir(source, &format!("-O3 {flags}")), Checks::None);
    let [plain, optimized] = [plain, optimized].map(|mut program| try_run::<T>(&mut program, launch, count));
    let [plain, optimized] = match [plain, optimized] {
        [Ok(plain), Ok(optimized)] => [plain, optimized],
        [Err(error), _] => panic!("at -O0: {error}"),
        [_, Err(error)] => panic!("at -O3: {error}"),
    };
    let bytes = |values| bytemuck::cast_slice::<T, u8>(values);
    assert!(bytes(&plain) == bytes(&optimized), "-O0 gives {plain:?}\n-O3 gives {optimized:?}");
    plain
}
