//! Prints the table of AMDGPU builtins, by compiling one call of each with clang 22:
//!
//! ```text
//! cargo run -p rhipcc-hir --example amdgpu_builtins > amdgpu.tsv && mv amdgpu.tsv crates/hir/src/builtin/
//! ```
//!
//! It needs `clang-22`, `llvm-config-22` and clang's development headers. `src/builtin/amdgpu.rs` describes the rows.

mod ir;
mod prototype;
mod requirements;

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};

use hir::builtin::amdgpu::Special;
use prototype::Type;
use rhipcc_hir as hir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Entry<'a> {
    name: &'a str,
    /// `None` for a builtin that we do not support.
    types: Option<Vec<Type>>,
    features: &'a str,
}

fn main() -> Result<()> {
    let include = run("llvm-config-22", &["--includedir"], "")?;
    let list = run(
        "clang-22",
        &["-E", "-P", "-I", include.trim(), "-"],
        "#define BUILTIN(name, types, attributes) name types \"\"\n\
         #define TARGET_BUILTIN(name, types, attributes, features) name types features\n\
         #include <clang/Basic/BuiltinsAMDGPU.def>\n",
    )?;
    let mut entries: Vec<_> = list.lines().filter_map(entry).collect();
    entries.sort_by_key(|entry| entry.name);
    let probes: String = entries.iter().filter_map(probe).collect();
    let flags = "-cc1 -triple amdgcn-amd-amdhsa -fnative-half-type -fnative-half-arguments-and-returns \
                 -flax-vector-conversions=all -disable-llvm-verifier -disable-llvm-passes -w -emit-llvm -o - -";
    let module = run("clang-22", &flags.split_whitespace().collect::<Vec<_>>(), &probes)?;
    for entry in entries {
        println!("{}", row(entry, &module)?);
    }
    Ok(())
}

fn run(program: &str, args: &[&str], input: &str) -> Result<String> {
    let mut child = Command::new(program).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("no pipe")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(format!("{program} failed").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn entry(line: &str) -> Option<Entry<'_>> {
    let [name, types, _, features, _] = line.split('"').collect::<Vec<_>>()[..] else { return None };
    let name = name.trim();
    let supported = !["bvh", "cooperative_atomic"].iter().any(|family| name.contains(family));
    let types = prototype::parse(types).filter(|_| supported);
    name.starts_with("__builtin_amdgcn_").then_some(Entry { name, types, features })
}

/// A function that calls the builtin with a variable for each argument, or 1 where it must be a constant.
fn probe(&Entry { name, ref types, features }: &Entry<'_>) -> Option<String> {
    let params = &types.as_ref().filter(|_| Special::named(name).is_none())?[1..];
    let mut source = String::new();
    let mut arguments = Vec::new();
    for (index, param) in params.iter().enumerate() {
        source += &format!("extern {} arg{index}{name};\n", param.source);
        arguments.push(if param.constant { "1".into() } else { format!("arg{index}{name}") });
    }
    if !features.is_empty() {
        source += &format!("__attribute__((target(\"{features}\"))) ");
    }
    Some(format!("{source}void probe{name}(void) {{ {name}({}); }}\n", arguments.join(", ")))
}

fn row(Entry { name, types, features }: Entry<'_>, module: &str) -> Result<String> {
    let Some(mut types) = types else { return Ok(name.into()) };
    let mut lowering = String::new();
    if Special::named(name).is_none() {
        let call = ir::only_call(module, &format!("probe{name}")).ok_or(format!("{name} is not one call"))?;
        if call.operands.len() < types.len() - 1 {
            return Err(format!("{name} drops an argument").into());
        }
        lowering = format!("\t{}\t{}", call.intrinsic, call.result);
        for (index, operand) in call.operands.iter().enumerate() {
            lowering += &format!(" {}", operand.ty);
            match (types.get_mut(index + 1), operand.origin) {
                (None, "0" | "false") => {}
                (Some(param), "1" | "true") if param.constant => {}
                // clang lets some variables through to operands that LLVM needs constant.
                (Some(param), origin) if origin == format!("@arg{index}{name}") => param.constant = operand.immediate,
                _ => return Err(format!("{name} does not pass argument {index} on").into()),
            }
        }
    }
    let types: Vec<_> =
        types.iter().map(|ty| format!("{}{}", if ty.constant { "#" } else { "" }, ty.notation)).collect();
    Ok(format!("{name}\t{}\t{}{lowering}", requirements::of(name, features), types.join(" ")))
}
