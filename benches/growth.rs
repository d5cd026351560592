//! Times each command on a generated input and on one that is ten times as large.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Parser;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use wait4::Wait4;

const DEVICE: &str = "-fcuda-is-device --offload-arch=gfx942 k.hip";
const INCLUDE: &str = "#include <hip/hip_runtime.h>\n";
const RUN_LINE: &str =
    "// RUN: %rhipcc -fcuda-is-device --offload-arch=gfx942 -O0 -S -emit-llvm %s -o - | FileCheck %s\n";

/// Times each of rhipcc's commands on two sizes of input.
#[derive(Parser)]
#[command(bin_name = "./x bench-growth")]
struct Arguments {
    /// Run only the cases whose names hold this
    #[arg(default_value = "")]
    filter: String,
    /// Multiplies both sizes
    #[arg(long, default_value = "1")]
    scale: usize,
    /// The rhipcc to run
    #[arg(long, default_value = env!("CARGO_BIN_EXE_rhipcc"), hide_default_value = true)]
    rhipcc: PathBuf,
    /// Cargo adds this
    #[arg(long, hide = true)]
    bench: bool,
}

/// The arguments, the text of `k.hip`, and what the language server is asked.
struct Job(String, String, Option<(&'static str, Value)>);

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn kernels(count: usize) -> String {
    let kernel = |n| {
        format!(
            "template <class T> __device__ T step{n}(T x) {{ return shared_step(x) * {n} + 1; }}\n\
             __global__ void k{n}(float *p) {{ for (int i = 0; i < 4; i++) p[threadIdx.x * 4 + i] = step{n}(p[threadIdx.x * 4]); }}"
        )
    };
    "__device__ float shared_step(float x) { return x * x; }\n".to_owned() + &lines(count, kernel)
}

fn statements(count: usize) -> String {
    let statement = |n| format!("float v{} = v{n} * p[threadIdx.x] + {n};", n + 1);
    format!("__global__ void k0(float *p) {{ float v0 = 1;\n{}p[threadIdx.x] = v{count}; }}", lines(count, statement))
}

fn compile(flags: &str, source: String) -> Job {
    Job(format!("{DEVICE} {flags} -o out"), source, None)
}

fn run(blocks: usize, source: String) -> Job {
    Job(format!("run k.hip --kernel k0 --grid {blocks} --block 64 --arg out:p.npy:{}", blocks * 256), source, None)
}

/// Lines count from zero, which is [`INCLUDE`].
fn ask(method: &'static str, source: String, (line, character): (usize, usize)) -> Job {
    let params = json!({ "position": { "line": line, "character": character }, "newName": "renamed", "context": { "includeDeclaration": true, "triggerKind": 1 } });
    Job("lsp".to_owned(), source, Some((method, params)))
}

/// A name, the smaller size, and the job for a size.
type Case = (&'static str, usize, fn(usize) -> Job);

const CASES: &[Case] = &[
    ("compile: kernels", 50, |n| compile("", kernels(n))),
    ("compile: kernels to PTX", 50, |n| Job("--offload-arch=sm_90 -fcuda-is-device -S k.hip".into(), kernels(n), None)),
    ("compile: kernels, --resource-usage", 50, |n| compile("--resource-usage", kernels(n))),
    ("check: kernels", 1000, |n| compile("-fsyntax-only -Wall", kernels(n))),
    ("check: statements", 2000, |n| compile("-fsyntax-only -Wall", statements(n))),
    ("check: warnings", 500, |n| {
        compile("-fsyntax-only", lines(n, |n| format!("__global__ void k{n}(int *p) {{ *p = {n} / 0; }}")))
    }),
    ("preprocess: kernels", 2000, |n| compile("-E", kernels(n))),
    ("run: blocks", 4000, |n| run(n, "__global__ void k0(float *p) { p[blockIdx.x * 64 + threadIdx.x] = 1; }".into())),
    ("run: blocks with a barrier", 1000, |n| {
        let body =
            "__shared__ float s[64]; s[threadIdx.x] = 1; __syncthreads(); p[blockIdx.x * 64 + threadIdx.x] = s[0];";
        run(n, format!("__global__ void k0(float *p) {{ {body} }}"))
    }),
    ("run: one kernel of many", 200, |n| run(1, kernels(n))),
    ("run: statements", 200, |n| run(1, statements(n))),
    ("lsp: references", 500, |n| ask("textDocument/references", kernels(n), (1, 18))),
    ("lsp: rename", 500, |n| ask("textDocument/rename", kernels(n), (1, 18))),
    ("lsp: symbols", 500, |n| ask("textDocument/documentSymbol", kernels(n), (1, 18))),
    ("lsp: highlighting", 500, |n| ask("textDocument/semanticTokens/full", kernels(n), (1, 18))),
    ("lsp: completion", 1000, |n| ask("textDocument/completion", statements(n), (n + 2, 19))),
    ("update-checks: kernels", 100, |n| Job("update-checks k.hip".into(), RUN_LINE.to_owned() + &kernels(n), None)),
    ("update-checks: statements", 200, |n| {
        Job("update-checks k.hip".into(), RUN_LINE.to_owned() + &statements(n), None)
    }),
    ("test: checks", 100, |n| {
        let checks = lines(n, |n| format!("// CHECK: define {{{{.*}}}}k{n}Pf("));
        Job("test k.hip".into(), format!("{RUN_LINE}{checks}{}", kernels(n)), None)
    }),
    ("test: RUN lines", 20, |n| Job("test k.hip".into(), lines(n, |n| format!("// RUN: echo {n} | count 1")), None)),
];

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    println!("{:36}{:>8}{:>10}{:>14}{:>8}", "", "size", "CPU ms", "at 10x size", "growth");
    for &(name, size, job) in CASES.iter().filter(|case| case.0.contains(&arguments.filter)) {
        let (size, rhipcc) = (size * arguments.scale, path::absolute(&arguments.rhipcc)?);
        let [small, large] = [time(&rhipcc, job(size))?, time(&rhipcc, job(size * 10))?];
        println!("{name:36}{size:8}{small:10.0}{large:14.0}{:7.1}x", large / small);
    }
    Ok(())
}

fn time(rhipcc: &Path, Job(arguments, source, request): Job) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let file = |name| folder.path().join(name);
    let source = INCLUDE.to_owned() + &source;
    fs::write(file("k.hip"), &source)?;
    let mut input = File::create(file("input"))?;
    if let Some((method, params)) = request {
        session(&file("k.hip"), source, method, params)
            .into_iter()
            .try_for_each(|message| message.write(&mut input))?;
    }
    let mut command = Command::new(rhipcc);
    command.args(arguments.split_whitespace()).current_dir(&folder).stdin(File::open(file("input"))?);
    let ended = command.stdout(File::create(file("output"))?).stderr(File::create(file("log"))?).spawn()?.wait4()?;
    ensure!(ended.status.success(), "rhipcc {arguments} failed:\n{}", fs::read_to_string(file("log"))?);
    let output = fs::read_to_string(file("output"))?;
    ensure!(arguments != "lsp" || output.contains(r#""id":2,"result":"#), "the request has no answer: {output}");
    Ok((ended.rusage.utime + ended.rusage.stime).as_secs_f64() * 1e3)
}

/// Opens the file, asks one question and leaves.
fn session(path: &Path, text: String, method: &str, mut params: Value) -> [Message; 6] {
    let uri = format!("file://{}", path.display());
    params["textDocument"] = json!({ "uri": uri });
    let tell = |method: &str, params| Notification::new(method.to_owned(), params).into();
    let ask = |id: i32, method: &str, params| Request::new(id.into(), method.to_owned(), params).into();
    [
        ask(1, "initialize", json!({ "capabilities": {} })),
        tell("initialized", json!({})),
        tell(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "languageId": "hip", "version": 1, "text": text } }),
        ),
        ask(2, method, params),
        ask(3, "shutdown", Value::Null),
        tell("exit", Value::Null),
    ]
}
