//! Our own transformations of LLVM IR, and pipelines that mix them with LLVM's.

mod pressure;
mod remat;
mod true16;
mod uniformity;

use inkwell::module::Module;
use inkwell::targets::TargetMachine;

pub use remat::Remat;
pub use true16::avoid_scalar_byte_vectors;

/// `pipeline` is spelt as for `opt -passes`. Our passes may stand at its top level, or inside `function(...)`.
pub fn run_pipeline(module: &Module<'_>, pipeline: &str, machine: Option<&TargetMachine>) -> Result<(), String> {
    run_within(module, pipeline, "module", machine)
}

fn run_within(module: &Module<'_>, pipeline: &str, scope: &str, machine: Option<&TargetMachine>) -> Result<(), String> {
    let mentions_ours = |text: &str| text.split([',', '(', ')', '<']).any(|name| name == Remat::NAME);
    if !mentions_ours(pipeline) {
        return llvm::run_passes(module, pipeline, machine);
    }
    for pass in top_level(pipeline) {
        let (name, rest) = pass.split_at(pass.find(['<', '(']).unwrap_or(pass.len()));
        let inside = |open, close| rest.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        match (name, inside('(', ')')) {
            (Remat::NAME, None) => Remat::parse(inside('<', '>').unwrap_or(rest))?.run(module),
            _ if !mentions_ours(pass) => llvm::run_passes(module, &format!("{scope}({pass})"), machine)?,
            ("module" | "function", Some(inner)) if scope == "module" => run_within(module, inner, name, machine)?,
            _ => return Err(format!("'{}' cannot run inside '{name}'", Remat::NAME)),
        }
    }
    Ok(())
}

fn top_level(pipeline: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    pipeline.split(move |character| {
        depth += i32::from(matches!(character, '(' | '<')) - i32::from(matches!(character, ')' | '>'));
        character == ',' && depth == 0
    })
}
