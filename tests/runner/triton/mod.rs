//! Triton IR, run with all checks on.

mod arithmetic;
mod command_line;
mod generated;
mod generator;
mod kernels;

use runner::{Arg, Checks, Error, Launch, Program};

use crate::support;

const GPUS: [&str; 2] = ["--offload-arch=gfx942", "--offload-arch=sm_90"];

/// A module with one kernel.
struct Compiled(Program);

impl Compiled {
    #[track_caller]
    fn new(source: &str, flags: &str) -> Self {
        let options = driver::for_runner(support::options(&format!("{flags} test.ttir")));
        Compiled(support::load(&support::compile(&options, source.as_bytes()), Checks::All))
    }

    fn input<T: bytemuck::Pod>(&mut self, values: &[T]) -> Arg {
        self.0.upload(values).unwrap().into()
    }

    /// The first argument points to `count` zeros. Gives what they became.
    fn try_run<T: bytemuck::Pod>(&mut self, grid: [u32; 2], count: usize, args: &[Arg]) -> Result<Vec<T>, Error> {
        let (output, kernel) = (self.0.allocate(count * size_of::<T>())?, self.0.kernels()[0].clone());
        let launch = Launch::new([grid[0], grid[1], 1], [kernel.max_threads, 1, 1]);
        self.0.launch(&kernel.symbol, &launch, &[&[output.into()], args].concat())?;
        Ok(self.0.view(output).to_vec())
    }

    #[track_caller]
    fn run<T: bytemuck::Pod>(&mut self, programs: u32, count: usize, args: &[Arg]) -> Vec<T> {
        self.try_run([programs, 1], count, args).unwrap_or_else(|error| panic!("{error}"))
    }
}

/// What `--emit=ttir` prints, which must print as itself.
#[track_caller]
fn printed(source: &str, flags: &str) -> String {
    let options = support::options(&format!("--emit=ttir {flags} test.ttir"));
    let print = |source: &str| String::from_utf8(support::compile(&options, source.as_bytes())).unwrap();
    let text = print(source);
    assert_eq!(print(&text), text);
    text
}

/// Lines that define `%NAME`: pointers to the first `count` elements at the parameter `%NAME_at`.
fn pointers(name: &str, count: usize, element: &str) -> String {
    let ty = format!("tensor<{count}x!tt.ptr<{element}>>");
    format!(
        "%{name}_range = tt.make_range {{end = {count} : i32, start = 0 : i32}} : tensor<{count}xi32>
         %{name}_base = tt.splat %{name}_at : !tt.ptr<{element}> -> {ty}
         %{name} = tt.addptr %{name}_base, %{name}_range : {ty}, tensor<{count}xi32>\n"
    )
}
