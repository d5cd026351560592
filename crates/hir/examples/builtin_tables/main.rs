//! Prints the table of one vendor's builtins, `amdgpu` or `nvptx`, by compiling one call of each with clang 22:
//!
//! ```text
//! cargo run -p rhipcc-hir --example builtin_tables nvptx > nvptx.tsv && mv nvptx.tsv crates/hir/src/builtin/
//! ```
//!
//! It needs `clang-22`, `llvm-config-22` and clang's development headers. `src/builtin/listed.rs` describes the rows.

#![allow(clippy::disallowed_methods, reason = "this tool runs clang")]

mod ir;
mod prototype;
mod requirements;

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};

use hir::builtin::{amdgpu, nvptx};
use prototype::Type;
use rhipcc_hir as hir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// clang declares these but cannot compile them.
const UNIMPLEMENTED: [&str; 4] = ["__builtin_ptx_", "__nvvm_compiler_", "__nvvm_memcpy", "__nvvm_memset"];

struct Entry {
    name: String,
    types: Vec<Type>,
    /// For a `target` attribute on the probe, if it needs one.
    probe_features: String,
    requirements: String,
    is_special: bool,
}

fn main() -> Result<()> {
    let include = run("llvm-config-22", &["--includedir"], "")?;
    let (mut entries, target) = match std::env::args().nth(1).as_deref() {
        Some("amdgpu") => (amdgpu_entries(include.trim())?, "amdgcn-amd-amdhsa"),
        Some("nvptx") => (
            nvptx_entries(include.trim())?,
            "nvptx64-nvidia-cuda -aux-triple x86_64-linux-gnu -target-cpu sm_100a -target-feature +ptx88",
        ),
        _ => return Err("the argument must be `amdgpu` or `nvptx`".into()),
    };
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    let probes: String = entries.iter().filter(|entry| !entry.is_special).map(probe).collect();
    let flags = format!(
        "-cc1 -triple {target} -fnative-half-type -fnative-half-arguments-and-returns -flax-vector-conversions=all \
         -disable-llvm-verifier -disable-llvm-passes -w -Wno-incompatible-pointer-types -emit-llvm -o - -"
    );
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

fn amdgpu_entries(include: &str) -> Result<Vec<Entry>> {
    let list = run(
        "clang-22",
        &["-E", "-P", "-I", include, "-"],
        "#define BUILTIN(name, types, attributes) name types \"\"\n\
         #define TARGET_BUILTIN(name, types, attributes, features) name types features\n\
         #include <clang/Basic/BuiltinsAMDGPU.def>\n",
    )?;
    let mut entries = Vec::new();
    for line in list.lines().map(str::trim).filter(|line| line.starts_with(amdgpu::PREFIX)) {
        let [name, types, _, features, _] = line.split('"').collect::<Vec<_>>()[..] else { continue };
        let name = name.trim();
        let mut types = prototype::parse(types).ok_or(format!("{name} has an unknown type"))?;
        mark_constants(name, &mut types);
        entries.push(Entry {
            name: name.into(),
            types,
            probe_features: features.into(),
            requirements: requirements::of_amdgpu(name, features),
            is_special: amdgpu::Special::named(name).is_some(),
        });
    }
    Ok(entries)
}

/// The arguments that clang needs constant although its list does not say so.
fn mark_constants(name: &str, types: &mut [Type]) {
    let count = types.len();
    let is_image = types.iter().any(|ty| ty.notation == "texture");
    let channel_mask = if name.contains("store") { 2 } else { 1 };
    for (index, ty) in types.iter_mut().enumerate() {
        ty.constant |= is_image && (index == channel_mask || index + 2 >= count || ty.notation == "bool");
        ty.constant |= name.contains("cooperative_atomic") && index + 1 == count;
    }
}

/// The fields of each builtin are in the comments of one line.
fn nvptx_entries(include: &str) -> Result<Vec<Entry>> {
    let list = std::fs::read_to_string(format!("{include}/clang/Basic/BuiltinsNVPTX.inc"))?;
    let mut entries = Vec::new();
    for line in list.lines().filter(|line| line.contains("Builtin::Info{")) {
        let comments = line.split("/*").filter_map(|rest| Some(rest.split_once("*/")?.0.trim()));
        let [name, types, _, features] = comments.collect::<Vec<_>>()[..] else { continue };
        if !UNIMPLEMENTED.iter().any(|prefix| name.starts_with(prefix)) {
            entries.push(Entry {
                name: name.into(),
                types: prototype::parse(types).ok_or(format!("{name} has an unknown type"))?,
                probe_features: String::new(),
                requirements: requirements::of_nvptx(name, features),
                is_special: nvptx::Special::named(name).is_some(),
            });
        }
    }
    Ok(entries)
}

/// A function that calls the builtin with a variable for each argument, or a literal where it must be a constant.
fn probe(Entry { name, types, probe_features, .. }: &Entry) -> String {
    let mut source = String::new();
    let mut arguments = Vec::new();
    for (index, param) in types[1..].iter().enumerate() {
        source += &format!("extern {} arg{index}{name};\n", param.source);
        arguments.push(match param.constant {
            true if param.notation.contains('*') => "\"\"".into(),
            true => constant(name).into(),
            false => format!("arg{index}{name}"),
        });
    }
    if !probe_features.is_empty() {
        source += &format!("__attribute__((target(\"{probe_features}\"))) ");
    }
    format!("{source}void probe{name}(void) {{ {name}({}); }}\n", arguments.join(", "))
}

/// One is valid for all constants but a memory order.
fn constant(name: &str) -> &'static str {
    if name.contains("cooperative_atomic") { "5" } else { "1" }
}

fn row(Entry { name, mut types, requirements, is_special, .. }: Entry, module: &str) -> Result<String> {
    let mut lowering = String::new();
    if !is_special {
        let call = ir::only_call(module, &format!("probe{name}")).ok_or(format!("{name} is not one call"))?;
        if call.operands.len() + call.result.matches(',').count() < types.len() - 1 {
            return Err(format!("{name} drops an argument").into());
        }
        lowering = format!("\t{}\t{}", call.intrinsic, call.result);
        for (index, operand) in call.operands.iter().enumerate() {
            lowering += &format!(" {}", operand.ty);
            match (types.get_mut(index + 1), operand.origin) {
                (None, "false") => lowering += "=0",
                (None, number) if number.parse::<u32>().is_ok() => lowering += &format!("={number}"),
                (Some(param), origin)
                    if param.constant && (origin == constant(&name) || origin == "true" || operand.ty == "md") => {}
                // clang lets some variables through to operands that LLVM needs constant.
                (Some(param), origin) if origin == format!("@arg{index}{name}") => param.constant = operand.immediate,
                _ => return Err(format!("{name} does not pass argument {index} on").into()),
            }
        }
    }
    let types: Vec<_> =
        types.iter().map(|ty| format!("{}{}", if ty.constant { "#" } else { "" }, ty.notation)).collect();
    Ok(format!("{name}\t{requirements}\t{}{lowering}", types.join(" ")))
}
