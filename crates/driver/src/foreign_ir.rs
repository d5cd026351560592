//! Reads LLVM IR that is given as an input, and refuses any that is for another target.

use codegen::backend::Backend;
use hir::gpu::{Target, Vendor};
use inkwell::attributes::AttributeLoc;
use inkwell::module::{FlagBehavior, Module};
use inkwell::values::FunctionValue;
use llvm::Session;

const CODE_OBJECT_VERSION: &str = "amdhsa_code_object_version";

pub fn read<'s>(
    session: &'s Session,
    backend: &Backend,
    target: &Target,
    name: &str,
    bytes: &[u8],
) -> Result<Module<'s>, String> {
    let module = session.parse(name, bytes).map_err(|error| error.replacen("error: ", "", 1))?;
    let fail = |why: String| format!("'{name}' {why}");
    let triple = module.get_triple().as_str().to_string_lossy().into_owned();
    let wanted = target.gpu.vendor.triple();
    if !triple.is_empty() && !triple.starts_with(wanted) {
        return Err(fail(format!("is for {triple}, not {wanted}")));
    }
    backend.adopt(&module);
    module.verify().map_err(|fault| fail(format!("is not valid IR: {}", fault.to_string().trim_end())))?;

    let (gpu, wave_size) = (target.gpu.name, target.wave_size);
    let other_wave = format!("+wavefrontsize{}", if wave_size == 64 { 32 } else { 64 });
    for function in module.get_functions() {
        if let Some(other) = attribute(function, "target-cpu").filter(|other| other != gpu) {
            return Err(fail(format!("is for {other}, not {gpu}; pass --offload-arch={other}")));
        }
        if attribute(function, "target-features").is_some_and(|features| features.contains(&other_wave)) {
            return Err(fail(format!("is not for waves of {wave_size} lanes; match its -mwavefrontsize64 setting")));
        }
    }
    if target.gpu.vendor == Vendor::Amd && module.get_flag(CODE_OBJECT_VERSION).is_none() {
        let version = session.context().i32_type().const_int((target.code_object_version * 100).into(), false);
        module.add_basic_value_flag(CODE_OBJECT_VERSION, FlagBehavior::Error, version);
    }
    Ok(module)
}

pub fn attribute(function: FunctionValue<'_>, key: &str) -> Option<String> {
    let attribute = function.get_string_attribute(AttributeLoc::Function, key)?;
    Some(attribute.get_string_value().to_string_lossy().into_owned())
}
