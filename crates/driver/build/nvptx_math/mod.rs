//! Builds the math library for NVIDIA GPUs: the parts of libclc that stand in for libdevice, under its names.

use std::path::PathBuf;
use std::{env, fs};

use crate::tools::{run, tool};

const LIBCLC: &str = "RHIPCC_LIBCLC";

/// Functions that differ only in name, by the result and parameters that they have. `T` is the real type.
const FORWARDED: [(&str, &[&str], &str); 8] = [
    (
        "T",
        &["T"],
        "acos acosh asin asinh atan atanh cbrt cos cosh cospi erf erfc exp exp10 exp2 expm1 lgamma log log10 log1p \
         log2 logb rsqrt sin sinh sinpi tan tanh tgamma",
    ),
    ("T", &["T", "T"], "atan2 fdim fmod hypot nextafter pow remainder"),
    ("T", &["T", "i32"], "powi=pown"),
    ("i32", &["T"], "ilogb"),
    ("T", &["T", "T*"], "modf"),
    ("T", &["T", "i32*"], "frexp"),
    ("T", &["T", "T", "i32*"], "remquo"),
    ("T", &["T"], "ceil fabs floor rint round sqrt trunc nearbyint=rint"),
];

/// Those that lose the sign of a zero in double precision.
const ODD: [&str; 5] = ["asin", "atan", "erf", "sin", "tan"];

/// Functions that are made of others, written for any real type.
const COMPOSED: &str = include_str!("composed.ll");

/// Functions that replace libclc's.
const REPLACED: &str = concat!(include_str!("fast.ll"), include_str!("mended.ll"));

pub fn build() -> Result<(), String> {
    println!("cargo::rerun-if-env-changed={LIBCLC}");
    let libclc = env::var_os(LIBCLC).map_or_else(|| "/usr/lib/clc/nvptx64--.bc".into(), PathBuf::from);
    if !libclc.is_file() {
        return Err(format!("libclc is not at {} ({LIBCLC} may name its nvptx64--.bc)", libclc.display()));
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let [names, linked, library] = ["names.ll", "linked.ll", "nvptx-math.bc"].map(|name| out.join(name));
    let text = definitions("float", "f", "f") + &definitions("double", "", "d");
    fs::write(&names, format!("target triple = \"nvptx64-unknown-unknown\"\n{REPLACED}{text}"))
        .map_err(|error| error.to_string())?;
    run(
        tool("llvm-link").args(["-S", "--only-needed", "--internalize", "--suppress-warnings"]).args([&names, &libclc]),
        &linked,
    )?;
    // Constant memory serves one address of a warp at a time, and each lane looks up its own row of a table.
    fs::read_to_string(&linked)
        .and_then(|text| fs::write(&linked, text.replace("addrspace(4)", "addrspace(1)")))
        .map_err(|error| error.to_string())?;
    run(tool("opt").args(["-passes=always-inline,globaldce", "--strip-named-metadata"]).arg(&linked), &library)
}

/// `suffix` ends libdevice's names for the type, and `code` is the type in a mangled name.
fn definitions(real: &str, suffix: &str, code: &str) -> String {
    let (mut text, mut declarations) = (COMPOSED.to_owned(), std::collections::BTreeSet::new());
    for (result, params, functions) in FORWARDED {
        let mangled: String =
            params.concat().replace("T*", "PT").replace("i32*", "Pi").replace("i32", "i").replace('T', code);
        let params = params
            .iter()
            .enumerate()
            .map(|(index, &ty)| format!("{} %p{index}", if ty.ends_with('*') { "ptr" } else { ty }));
        let (result, params) =
            (result.replace('T', "REAL"), params.collect::<Vec<_>>().join(", ").replace('T', "REAL"));
        for function in functions.split(' ') {
            let (name, original) = function.split_once('=').unwrap_or((function, function));
            let callee = format!("{result} @_Z{}{original}{mangled}({params})", original.len());
            declarations.insert(format!("declare {callee}\n"));
            if REPLACED.contains(&format!("define {real} @__nv_{name}{suffix}(")) {
                continue;
            }
            let ending = match real == "double" && ODD.contains(&name) {
                true => {
                    "%zero = fcmp oeq REAL %p0, 0.0\n%odd = select i1 %zero, REAL %p0, REAL %r\nret REAL %odd".into()
                }
                false => format!("ret {result} %r"),
            };
            text += &format!(
                "define {result} @__nv_{name}SUFFIX({params}) alwaysinline {{\n%r = call {callee}\n{ending}\n}}\n"
            );
        }
    }
    text.extend(declarations);
    text.replace("REAL", real).replace("SUFFIX", suffix)
}
