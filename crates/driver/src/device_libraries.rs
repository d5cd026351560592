//! AMD's math library (ocml) and runtime library (ockl), embedded as bitcode and linked by the function.

use std::ffi::CStr;

use codegen::LowerOptions;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::{Linkage, Module};
use inkwell::types::AnyTypeEnum;
use inkwell::values::{FunctionValue, GlobalValue};
use llvm::{Session, globals};
use rustc_hash::FxHashSet;

/// The notice that copies of the compiler must carry.
pub const LICENSE: &str = include_str!(concat!(env!("RHIPCC_DEVICE_LIBS"), "/LICENSE.TXT"));

/// The prefix of each library's functions, and its bitcode. Neither library calls the other.
static LIBRARIES: [(&CStr, &[u8]); 2] = [
    (c"__ocml_", include_bytes!(concat!(env!("RHIPCC_DEVICE_LIBS"), "/ocml.bc"))),
    (c"__ockl_", include_bytes!(concat!(env!("RHIPCC_DEVICE_LIBS"), "/ockl.bc"))),
];

/// The functions of one library whose names start and end so. It opens in a fraction of the whole's time.
struct Part {
    start: &'static str,
    end: &'static str,
    bitcode: &'static [u8],
}

static PARTS: &[Part] = include!(concat!(env!("OUT_DIR"), "/parts.rs"));

/// Defines the library functions that `module` uses, as internal functions. A failure leaves a message in `session`.
pub fn link<'s>(session: &'s Session, module: &Module<'s>, options: &LowerOptions) {
    let missing: Vec<_> = missing(module).collect();
    let smallest = |(prefix, whole): (&'static CStr, &'static [u8])| {
        let names: Vec<_> = missing.iter().filter(|name| name.as_bytes().starts_with(prefix.to_bytes())).collect();
        let part =
            PARTS.iter().find(|part| names.iter().all(|name| name.starts_with(part.start) && name.ends_with(part.end)));
        (!names.is_empty()).then(|| (prefix, part.map_or(whole, |part| part.bitcode)))
    };
    let wanted: Vec<_> = LIBRARIES.into_iter().filter_map(smallest).collect();
    if !wanted.is_empty() {
        import(session, module, &wanted, options);
    }
    define_controls(module, options);
}

/// The functions that `module` uses and does not define.
pub fn missing(module: &Module<'_>) -> impl Iterator<Item = String> {
    let functions = module.get_functions().map(|function| function.as_global_value());
    functions
        .filter(|function| function.is_declaration() && globals::has_uses(*function))
        .map(|function| function.get_name().to_string_lossy().into_owned())
}

/// Takes what `module` lacks from named libraries of bitcode.
pub fn import<'s>(
    session: &'s Session,
    module: &Module<'s>,
    libraries: &[(&CStr, &'static [u8])],
    options: &LowerOptions,
) {
    let definitions = || globals::all(module).filter(|global| !global.is_declaration());
    let own: FxHashSet<_> = definitions().collect();
    for library in libraries.iter().filter_map(|(name, bitcode)| session.load_lazily(name, bitcode)) {
        library.set_triple(&module.get_triple());
        library.set_data_layout(&module.get_data_layout());
        // The C interface cannot link only what is needed, but that is how `linkonce` definitions are linked.
        for function in library.get_functions().filter(|function| !function.as_global_value().is_declaration()) {
            if matches!(function.get_linkage(), Linkage::WeakAny | Linkage::External) {
                function.set_linkage(Linkage::LinkOnceODR);
            }
        }
        session.link(module, library);
    }
    let is_new = |global: &GlobalValue| !global.is_declaration() && !own.contains(global);
    let attributes = Attributes::new(module, options);
    module.get_functions().filter(|f| is_new(&f.as_global_value())).for_each(|function| attributes.give(function));
    definitions()
        .filter(|global| is_new(global) && !matches!(global.get_linkage(), Linkage::Private | Linkage::Appending))
        .for_each(globals::make_internal);
}

/// The constants that the libraries branch on.
fn define_controls(module: &Module<'_>, options: &LowerOptions) {
    let target = &options.target;
    let controls = [
        ("__oclc_unsafe_math_opt", u32::from(options.unsafe_math)),
        ("__oclc_finite_only_opt", u32::from(options.finite_math)),
        ("__oclc_correctly_rounded_sqrt32", u32::from(options.correctly_rounded_divide_sqrt)),
        ("__oclc_wavefrontsize64", u32::from(target.wave_size == 64)),
        ("__oclc_wavefrontsize_log2", target.wave_size.ilog2()),
        ("__oclc_ISA_version", target.gpu.isa_version),
        ("__oclc_ABI_version", target.code_object_version * 100),
    ];
    for (name, value) in controls {
        if let Some(control) = module.get_global(name).filter(|control| control.is_declaration())
            && let AnyTypeEnum::IntType(integer) = control.get_value_type()
        {
            control.set_initializer(&integer.const_int(value.into(), false));
            control.set_constant(true);
            globals::make_internal(control);
        }
    }
}

/// What a library function takes from the compilation. Without these it would not be inlined into the user's code.
struct Attributes<'a, 'ctx> {
    module: &'a Module<'ctx>,
    common: Vec<Attribute>,
    features: String,
}

impl<'a, 'ctx> Attributes<'a, 'ctx> {
    fn new(module: &'a Module<'ctx>, options: &LowerOptions) -> Self {
        let context = module.get_context();
        let settings = [
            ("target-cpu", options.target.gpu.name, true),
            ("no-trapping-math", "true", true),
            ("stack-protector-buffer-size", "8", true),
            ("denormal-fp-math-f32", "preserve-sign,preserve-sign", options.flush_denormals),
            ("no-infs-fp-math", "true", options.finite_math),
            ("no-nans-fp-math", "true", options.finite_math),
            ("no-signed-zeros-fp-math", "true", options.unsafe_math),
        ];
        let settings = settings.iter().filter(|&&(.., applies)| applies);
        let flags = ["convergent", "nounwind"].map(Attribute::get_named_enum_kind_id);
        let common = settings
            .map(|(key, value, _)| context.create_string_attribute(key, value))
            .chain(flags.map(|kind| context.create_enum_attribute(kind, 0)))
            .collect();
        Attributes { module, common, features: options.target.feature_string() }
    }

    fn give(&self, function: FunctionValue<'ctx>) {
        // The libraries are built for a "dynamic" denormal mode, which stands for the caller's.
        function.remove_string_attribute(AttributeLoc::Function, "denormal-fp-math");
        // A function may need features that this GPU lacks. It keeps them, and is dropped with the branch that calls it.
        let own = function.get_string_attribute(AttributeLoc::Function, "target-features");
        let own = own.as_ref().map(|own| own.get_string_value().to_string_lossy()).unwrap_or_default();
        let mut features: Vec<_> = own.split_terminator(',').chain(self.features.split(',')).collect();
        features.sort_unstable();
        features.dedup();
        let features = self.module.get_context().create_string_attribute("target-features", &features.join(","));
        for &attribute in self.common.iter().chain([&features]) {
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}
