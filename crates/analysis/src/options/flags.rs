//! Every flag, as a row. Rows are applied in the order of the command line, so the last word wins, as with clang.

use std::path::PathBuf;

use hir::Contract;
use hir::gpu::Vendor;

use super::draft::{Draft, Stage};
use super::{Dependencies, DiagnosticFormat, Format, UsageFormat, nvcc, program, triton};
use crate::source::{Language, MacroFlag};

pub struct Flag {
    /// As clang spells it, then any other spellings.
    pub names: &'static [&'static str],
    pub help: &'static str,
    pub effect: Effect,
}

#[derive(Clone, Copy)]
pub enum Effect {
    Switch(fn(&mut Draft)),
    /// Also has a negative spelling, `-fno-x` for `-fx`.
    Toggle(fn(&mut Draft, bool)),
    Text(&'static str, fn(&mut Draft, &str) -> Result<(), String>),
    /// Text that cannot be wrong.
    Word(&'static str, fn(&mut Draft, String)),
    Path(&'static str, fn(&mut Draft, PathBuf)),
}

use Effect::{Path, Switch, Text, Toggle, Word};

pub(super) const fn flag(names: &'static [&'static str], effect: Effect, help: &'static str) -> Flag {
    Flag { names, help, effect }
}

pub const GROUPS: &[(&str, &[Flag])] = &[
    ("Output", OUTPUT),
    ("GPU", GPU),
    ("Source", SOURCE),
    ("Whole programs", program::FLAGS),
    ("Code", CODE),
    ("Floating point", FLOATING_POINT),
    ("NVIDIA GPUs, and nvcc's spellings", nvcc::FLAGS),
    ("Triton IR", triton::FLAGS),
    ("Diagnostics", DIAGNOSTICS),
    ("clang's -cc1 interface", CC1),
];

#[rustfmt::skip]
const OUTPUT: &[Flag] = &[
    flag(&["-fcuda-is-device"], Switch(|d| d.device_only = true), "Compile device code alone, to a plain code object"),
    flag(&["--cuda-device-only", "--offload-device-only", "--genco"],
        Switch(|d| (d.device_only, d.bundles_by_default) = (true, true)),
        "Compile device code alone, to an offload bundle"),
    flag(&["--gpu-bundle-output"], Toggle(|d, on| d.bundle = Some(on)), "Wrap the output in an offload bundle"),
    flag(&["-o", "--output-file"], Path("FILE", |d, path| d.output = Some(path)), "Write to FILE; - is standard output"),
    flag(&["-c"], Switch(|d| d.stop_at(Stage::Object)), "Write an object file; for device code alone, a code object, or bitcode with -fgpu-rdc"),
    flag(&["-S"], Switch(|d| d.stop_at(Stage::Assembly)), "Write assembly"),
    flag(&["-emit-llvm"], Switch(|d| d.emit_llvm = true), "Write LLVM IR: text, or bitcode with -c"),
    flag(&["-fsyntax-only"], Switch(|d| d.stop_at(Stage::Check)), "Check the input and write nothing"),
    flag(&["-E"], Switch(|d| d.stop_at(Stage::Preprocess)), "Write the preprocessed source"),
    flag(&["-P"], Switch(|d| d.options.line_markers = false), "With -E, leave out line markers"),
    flag(&["-dM"], Switch(|d| d.options.macros_only = true), "With -E, write the macro definitions instead"),
    flag(&["-fgpu-rdc", "-fcuda-rdc"], Toggle(|d, on| d.options.relocatable = on),
        "Share device functions and variables between files, and link the inputs"),
    flag(&["-MD"], Switch(|d| d.list_dependencies(true)), "Also write a make rule that lists the files read"),
    flag(&["-MMD"], Switch(|d| d.list_dependencies(false)), "The same, without the host's system headers"),
    flag(&["-M"], Switch(|d| d.only_list_dependencies(true)), "Write only the rule of -MD"),
    flag(&["-MM"], Switch(|d| d.only_list_dependencies(false)), "Write only the rule of -MMD"),
    flag(&["-MF"], Path("FILE", |d, path| d.dependencies.file = Some(path)), "Write that rule to FILE"),
    flag(&["-MT"], Word("NAME", |d, name| d.dependencies.targets.push(name)), "Make NAME the target of that rule"),
    flag(&["-MQ"], Word("NAME", |d, name| d.dependencies.targets.push(Dependencies::quote(&name))), "The same, and escape NAME for make"),
    flag(&["-MP"], Switch(|d| d.dependencies.phony_headers = true), "Add an empty rule for each header"),
    flag(&["--licenses"], Switch(|d| d.licenses = true), "Print the licences of the software that rhipcc contains"),
];

#[rustfmt::skip]
const GPU: &[Flag] = &[
    flag(&["--offload-arch", "--cuda-gpu-arch", "--amdgpu-target", "-target-cpu", "-mcpu"],
        Word("GPU", |d, ids| d.target_ids.extend(ids.split(',').map(str::to_owned))),
        "Compile for GPU, such as gfx942, gfx90a:xnack+, sm_90 or native; repeat it for a bundle [default: gfx906; sm_75 with -x cuda]"),
    flag(&["-mwavefrontsize64"], Toggle(|d, on| d.wave64 = on), "Use waves of 64 lanes where the default is 32"),
    flag(&["-mcumode"], Toggle(|d, on| d.cu_mode = Some(on)), "Keep each block to one compute unit"),
    flag(&["-mcode-object-version"], Text("N", code_object_version), "4, 5 or 6 [default: 5; 6 for generic targets]"),
    flag(&["--gpu-max-threads-per-block"], Text("N", max_threads),
        "The largest block of a kernel without __launch_bounds__ [default: 1024]"),
];

#[rustfmt::skip]
const SOURCE: &[Flag] = &[
    flag(&["-x"], Text("LANGUAGE", language), "Read the inputs that follow as hip, cuda, ir, ttir, or the host's c or c++; none goes by their names"),
    flag(&["-std"], Text("STANDARD", standard), "c++11 to c++23, or gnu++11 to gnu++23 [default: gnu++17]"),
    flag(&["-D", "--define-macro"], Word("NAME[=VALUE]", |d, text| d.options.source.macros.push(MacroFlag::Define(text))), "Define a macro"),
    flag(&["-U"], Word("NAME", |d, name| d.options.source.macros.push(MacroFlag::Undefine(name))), "Undefine a macro"),
    flag(&["-I", "--include-path"], Path("DIR", |d, path| d.options.source.include_dirs.push(path)), "Search DIR for headers"),
    flag(&["-iquote"], Path("DIR", |d, path| d.options.source.quote_dirs.push(path)), "Search DIR first, for \"quoted\" headers"),
    flag(&["-isystem"], Path("DIR", |d, path| d.options.source.system_dirs.push(path)), "Search DIR after the -I folders"),
    flag(&["-include", "--pre-include"], Path("FILE", |d, path| d.options.source.forced_includes.push(path)), "Include FILE before the input"),
    flag(&["--host-header"], Word("NAME", |d, name| d.options.source.host_headers.push(name)),
        "Treat the header NAME as empty: only host code needs it"),
    flag(&["--instantiate"], Word("NAME<ARGS>", |d, name| d.options.source.instantiations.push(name)),
        "Compile this instance of a kernel template"),
    flag(&["-nogpuinc", "--no-offload-inc"], Switch(|d| d.options.source.prelude = false), "Leave out the built-in prelude"),
    flag(&["-nogpulib", "--no-offloadlib"], Switch(|d| d.options.device_libraries = false),
        "Do not link the math and runtime libraries"),
];

#[rustfmt::skip]
const CODE: &[Flag] = &[
    flag(&["-O"], Text("LEVEL", optimization), "0 to 3, s, z, g or fast [default: 3; 0 with -cc1]"),
    flag(&["-g", "-g1", "-g2", "-g3", "-ggdb", "-ggdb3", "-gdwarf-4", "-gdwarf-5", "-gline-tables-only"], Switch(|d| d.options.line_tables = true),
        "Record source lines (but not variables or types)"),
    flag(&["-g0"], Switch(|d| d.options.line_tables = false), "Record no source lines"),
    flag(&["-fdebug-prefix-map"], Text("OLD=NEW", |d, pair| d.options.debug_prefixes.add(pair)), "In line tables, write paths that start with OLD with NEW"),
    flag(&["-fmacro-prefix-map"], Text("OLD=NEW", |d, pair| d.options.source.macro_prefixes.add(pair)), "The same in __FILE__"),
    flag(&["-ffile-prefix-map"], Text("OLD=NEW", |d, pair| d.options.debug_prefixes.add(pair).and(d.options.source.macro_prefixes.add(pair))),
        "The same in both"),
    flag(&["-funroll-loops"], Toggle(|d, on| d.options.unroll_loops = Some(on)), "Unroll loops that have no pragma"),
    flag(&["-fvectorize"], Toggle(|d, on| d.options.vectorize_loops = Some(on)), "Vectorise loops"),
    flag(&["-fslp-vectorize"], Toggle(|d, on| d.options.vectorize_slp = Some(on)), "Vectorise straight-line code"),
    flag(&["-fremat"], Toggle(|d, on| d.options.rematerialize = on),
        "Where registers are short, recompute addresses and conditions at their uses"),
    flag(&["-fstrict-aliasing"], Toggle(|d, on| d.options.strict_aliasing = on), "Assume that unlike types do not alias"),
    flag(&["-fwrapv"], Toggle(|d, on| d.options.wrapping_overflow = on), "Make signed overflow wrap"),
    flag(&["-fatomic-remote-memory"], Toggle(|d, on| d.options.atomic_remote_memory = on),
        "Atomics may reach another device's memory"),
    flag(&["-fatomic-fine-grained-memory"], Toggle(|d, on| d.options.atomic_fine_grained_memory = on),
        "Atomics may reach fine-grained memory"),
    flag(&["-fatomic-ignore-denormal-mode", "-munsafe-fp-atomics"],
        Toggle(|d, on| d.options.atomic_ignore_denormal_mode = on),
        "Use floating-point atomic instructions that may flush denormals"),
    flag(&["-fverify-intermediate-code"], Toggle(|d, on| d.options.verify = on), "Run LLVM's verifier on the IR"),
    flag(&["-mllvm"], Word("OPTION", |d, option| d.options.llvm_options.push(option)), "Pass OPTION to LLVM"),
];

#[rustfmt::skip]
const FLOATING_POINT: &[Flag] = &[
    flag(&["-ffast-math"], Toggle(fast_math),
        "-funsafe-math-optimizations, -ffinite-math-only and -fgpu-approx-transcendentals"),
    flag(&["-funsafe-math-optimizations"], Toggle(unsafe_math), "The next four, which take effect only together"),
    flag(&["-fassociative-math"], Toggle(|d, on| d.options.math.reassociate = on), "Reassociate"),
    flag(&["-freciprocal-math"], Toggle(|d, on| d.options.math.reciprocals = on), "Divide by multiplying"),
    flag(&["-fsigned-zeros"], Toggle(|d, on| d.options.math.ignore_signed_zeros = !on), "Keep the sign of zero"),
    flag(&["-fapprox-func"], Toggle(|d, on| d.options.math.approximate_functions = on), "Approximate functions"),
    flag(&["-ffinite-math-only"], Toggle(finite_math), "The negatives of the next two, which take effect only together"),
    flag(&["-fhonor-nans"], Toggle(|d, on| d.options.math.no_nans = !on), "Values may be NaN"),
    flag(&["-fhonor-infinities"], Toggle(|d, on| d.options.math.no_infinities = !on), "Values may be infinite"),
    flag(&["-ffp-contract"], Text("MODE", contract), "Fuse multiply and add: off, on, fast or fast-honor-pragmas (the default)"),
    flag(&["-fgpu-approx-transcendentals", "-fcuda-approx-transcendentals"],
        Toggle(|d, on| d.approximate_transcendentals = Some(on)), "Use the hardware's sine, logarithm and the like"),
    flag(&["-fgpu-flush-denormals-to-zero", "-fcuda-flush-denormals-to-zero"],
        Toggle(|d, on| d.options.math.flush_denormals = Some(on)), "Flush single-precision denormals"),
    flag(&["-fhip-fp32-correctly-rounded-divide-sqrt"], Toggle(|d, on| d.options.math.correctly_rounded_divide_sqrt = on),
        "Round single-precision division and square root correctly (the default)"),
];

#[rustfmt::skip]
const DIAGNOSTICS: &[Flag] = &[
    flag(&["-W"], Text("WARNING", warning), "-WNAME, -Wno-NAME, -Werror, -Werror=NAME or -Wno-error=NAME; `rhipcc explain` lists the names"),
    flag(&["-w", "--disable-warnings"], Switch(|d| d.options.warnings.silenced = true), "Show no warnings"),
    flag(&["-ferror-limit"], Text("N", error_limit), "Show at most N errors; 0 shows all [default: 20]"),
    flag(&["-fdiagnostics-format"], Text("FORMAT", diagnostic_format), "text, short (a line each), json or sarif [default: text]"),
    flag(&["-fcaret-diagnostics"],
        Toggle(|d, on| d.options.diagnostic_format = if on { DiagnosticFormat::Text } else { DiagnosticFormat::Short }),
        "Show source lines: the text format, where the negative is the short one"),
    flag(&["--resource-usage"], Text("FORMAT", resource_usage),
        "Print each kernel's registers, memory and occupancy; the format, after =, is text (the default) or json"),
    flag(&["-ftime-report"], Switch(|d| d.options.time_report = true), "Print the time that each phase took"),
    flag(&["-Rpass"], Word("REGEX", |d, passes| d.remark("", &passes)), "Report what the matching LLVM passes did"),
    flag(&["-Rpass-missed"], Word("REGEX", |d, passes| d.remark("-missed", &passes)), "Report what they could not do"),
    flag(&["-Rpass-analysis"], Word("REGEX", |d, passes| d.remark("-analysis", &passes)),
        "Report what they found; kernel-resource-usage gives register counts"),
];

#[rustfmt::skip]
const CC1: &[Flag] = &[
    flag(&["-cc1"], Switch(|d| d.cc1 = true), "Use the defaults of clang -cc1: -O0, no prelude, no libraries, no linking"),
    flag(&["-triple", "--target"], Text("TRIPLE", triple), "amdgcn-amd-amdhsa or nvptx64-nvidia-cuda"),
    flag(&["-target-feature", "--cuda-feature"], Word("+NAME", |d, feature| d.features.push(feature)),
        "Turn on (+) or off (-) xnack, sramecc, cumode, wavefrontsize32 or wavefrontsize64; +ptx80 picks PTX 8.0"),
    flag(&["-emit-obj"], Switch(|d| d.stop_at(Stage::Object)), "As -c"),
    flag(&["-emit-llvm-bc"], Switch(|d| { d.emit_llvm = true; d.stop_at(Stage::Object) }), "As -emit-llvm -c"),
    flag(&["-verify"], Word("PREFIXES", |d, list| d.expectations.prefixes.extend(list.split(',').map(str::to_owned))),
        "Compare the diagnostics with PREFIX-error comments and the like; -verify alone means -verify=expected"),
    flag(&["-verify-ignore-unexpected"], Text("KINDS", ignore_unexpected),
        "With -verify, let these kinds of diagnostic through; all, if no =KINDS follows"),
    flag(&["-disable-llvm-passes"], Switch(|d| d.options.run_passes = false), "Do not optimise the IR"),
];

pub(super) fn number<T: std::str::FromStr + PartialOrd>(text: &str, range: impl std::ops::RangeBounds<T>) -> Option<T> {
    text.parse().ok().filter(|number| range.contains(number))
}

fn code_object_version(draft: &mut Draft, text: &str) -> Result<(), String> {
    draft.code_object_version = Some(number(text, 4..=6).ok_or("expected 4, 5 or 6")?);
    Ok(())
}

fn max_threads(draft: &mut Draft, text: &str) -> Result<(), String> {
    draft.options.max_threads_per_block = number(text, 1..=1024).ok_or("expected a number from 1 to 1024")?;
    Ok(())
}

fn error_limit(draft: &mut Draft, text: &str) -> Result<(), String> {
    draft.options.error_limit = number(text, 0..).ok_or("expected a number")?;
    Ok(())
}

fn ignore_unexpected(draft: &mut Draft, kinds: &str) -> Result<(), String> {
    draft.expectations.ignored.extend(kinds.split(',').map(str::to_owned));
    let known = kinds.split(',').all(|kind| matches!(kind, "error" | "warning" | "note" | "remark"));
    known.then_some(()).ok_or_else(|| "expected error, warning, note or remark".to_owned())
}

fn diagnostic_format(draft: &mut Draft, name: &str) -> Result<(), String> {
    draft.options.diagnostic_format = match name {
        "text" | "clang" => DiagnosticFormat::Text,
        "short" => DiagnosticFormat::Short,
        "json" => DiagnosticFormat::Json,
        "sarif" => DiagnosticFormat::Sarif,
        _ => return Err("expected text, short, json or sarif".to_owned()),
    };
    Ok(())
}

fn resource_usage(draft: &mut Draft, name: &str) -> Result<(), String> {
    draft.options.resource_usage = Some(match name {
        "text" => UsageFormat::Text,
        "json" => UsageFormat::Json,
        _ => return Err("expected text or json".to_owned()),
    });
    Ok(())
}

fn language(draft: &mut Draft, name: &str) -> Result<(), String> {
    draft.is_preprocessed |= name == "hip-cpp-output";
    let name = if name == "hip-cpp-output" { "hip" } else { name };
    let for_host = program::HOST_LANGUAGES.iter().map(|&(known, _)| known).chain(["hip"]).find(|&known| known == name);
    draft.host.language = for_host;
    let language = if name == "hip" { Language::Hip } else { Language::Cuda };
    draft.format = match name {
        "hip" | "cuda" | "cu" if *draft.options.source.language.get_or_insert(language) == language => {
            Some(Format::Source)
        }
        "hip" | "cuda" | "cu" => return Err("one command cannot have both -x hip and -x cuda".to_owned()),
        "ir" => Some(Format::LlvmIr),
        "ttir" | "mlir" => Some(Format::TritonIr),
        "none" => None,
        _ if for_host.is_some() => Some(Format::Source),
        _ => return Err("expected hip, cuda, ir, ttir, c, c++ or none".to_owned()),
    };
    Ok(())
}

fn standard(draft: &mut Draft, name: &str) -> Result<(), String> {
    draft.options.source.gnu_mode = name.starts_with("gnu");
    draft.options.source.standard = match name.strip_prefix("c++").or(name.strip_prefix("gnu++")) {
        Some("11" | "0x") => 11,
        Some("14" | "1y") => 14,
        Some("17" | "1z") => 17,
        Some("20" | "2a") => 20,
        Some("23" | "2b") => 23,
        _ => return Err("expected c++11, c++14, c++17, c++20 or c++23, or one of them with gnu++".to_owned()),
    };
    Ok(())
}

fn optimization(draft: &mut Draft, level: &str) -> Result<(), String> {
    let (speed, size) = match level {
        "g" => (1, 0),
        "s" => (2, 1),
        "z" => (2, 2),
        "fast" => {
            unsafe_math(draft, true);
            finite_math(draft, true);
            (3, 0)
        }
        _ => (number(level, 0..).ok_or("expected 0, 1, 2, 3, s, z, g or fast")?.min(3), 0),
    };
    (draft.opt_level, draft.options.size_level) = (Some(speed), size);
    Ok(())
}

pub(super) fn contract(draft: &mut Draft, mode: &str) -> Result<(), String> {
    draft.contract_given = true;
    draft.options.math.fuse_everywhere = mode == "fast";
    draft.options.math.contract = match mode {
        "off" => Contract::Off,
        "on" => Contract::On,
        "fast" | "fast-honor-pragmas" => Contract::Fast,
        _ => return Err("expected off, on, fast or fast-honor-pragmas".to_owned()),
    };
    Ok(())
}

fn fast_math(draft: &mut Draft, on: bool) {
    unsafe_math(draft, on);
    finite_math(draft, on);
    draft.options.math.approximate_transcendentals = on;
}

fn unsafe_math(draft: &mut Draft, on: bool) {
    let math = &mut draft.options.math;
    (math.reassociate, math.reciprocals, math.ignore_signed_zeros, math.approximate_functions) = (on, on, on, on);
    math.fuse_everywhere = on;
    if on {
        math.contract = Contract::Fast;
    }
}

fn finite_math(draft: &mut Draft, on: bool) {
    (draft.options.math.no_nans, draft.options.math.no_infinities) = (on, on);
}

fn warning(draft: &mut Draft, flag: &str) -> Result<(), String> {
    if flag.starts_with("p,") {
        return Err("-Wp, is not supported; give the preprocessor's flags directly".to_owned());
    }
    draft.options.warnings.set(flag);
    Ok(())
}

fn triple(draft: &mut Draft, triple: &str) -> Result<(), String> {
    let vendor = [Vendor::Amd, Vendor::Nvidia].into_iter().find(|vendor| vendor.triple() == triple);
    draft.vendor = vendor.or(draft.vendor);
    // A build system may name the host with `--target`; its types are the ones that device code has anyway.
    let known = vendor.is_some() || (triple.starts_with("x86_64-") && triple.contains("-linux"));
    known
        .then_some(())
        .ok_or_else(|| "expected amdgcn-amd-amdhsa, nvptx64-nvidia-cuda or an x86-64 Linux host".to_owned())
}
