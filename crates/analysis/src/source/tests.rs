use std::io;

use frontend::token::TokenKind;

use super::*;

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

fn options(gpu: &str) -> SourceOptions {
    SourceOptions {
        language: Language::Hip,
        precise_sqrt: true,
        flush_denormals: false,
        target: Target::parse(gpu).unwrap(),
        standard: 17,
        gnu_mode: true,
        opt_level: 3,
        fast_math: false,
        finite_math: false,
        unsafe_fp_atomics: false,
        approx_transcendentals: false,
        relocatable: false,
        prelude: true,
        macros: Vec::new(),
        quote_dirs: Vec::new(),
        include_dirs: Vec::new(),
        system_dirs: Vec::new(),
        forced_includes: Vec::new(),
        host_headers: Vec::new(),
        trailer: String::new(),
    }
}

fn expand(text: &str, options: &SourceOptions) -> String {
    let (names, sources) = (Names::default(), Sources::default());
    let result = preprocess(Path::new("main.hip"), text.into(), options, &NoFiles, &names, &sources);
    assert_eq!(result.diagnostics, []);
    result.tokens.iter().map(|token| names.text(token.text)).collect::<Vec<_>>().join(" ")
}

#[test]
fn predefined_macros_describe_the_types() {
    let text = "__SIZE_TYPE__ __UINT16_MAX__ __INT64_MAX__ __UINT32_C(1) __FLT_MIN_EXP__ __ATOMIC_SEQ_CST";
    assert_eq!(expand(text, &options("gfx942")), "long unsigned int 65535 9223372036854775807L 1U ( - 125 ) 5");
}

#[test]
fn predefined_macros_follow_the_options() {
    let text = "__cplusplus __cpp_constexpr __AMDGCN_WAVEFRONT_SIZE __FINITE_MATH_ONLY__ __OPTIMIZE__ linux";
    assert_eq!(expand(text, &options("gfx942")), "201703L 201603L 64 0 1 1");
    let other = SourceOptions { standard: 14, gnu_mode: false, opt_level: 0, fast_math: true, ..options("gfx1100") };
    assert_eq!(expand(text, &other), "201402L 201304L 32 1 __OPTIMIZE__ linux");
}

#[test]
fn macro_flags_apply_in_order() {
    let mut macros: Vec<_> =
        ["A", "B=", "C(x)=x==2", "D=1\n#error", "E"].map(|flag| MacroFlag::Define(flag.into())).into();
    macros.extend(["E", "__HIPCC__"].map(|name| MacroFlag::Undefine(name.into())));
    let options = SourceOptions { macros, trailer: "C(t)".into(), ..options("gfx942") };
    assert_eq!(expand("A B D E __HIPCC__", &options), "1 1 E __HIPCC__ t == 2");
}

#[test]
fn built_in_headers_are_found_without_the_prelude() {
    let options = SourceOptions { prelude: false, ..options("gfx942") };
    assert_eq!(expand("CHAR_BIT\n#include <limits.h>\nCHAR_BIT", &options), "CHAR_BIT 8");
}

#[test]
fn every_built_in_declaration_expands() {
    let name = |extent: frontend::library::Extent| &INDEX.names[extent.0 as usize..extent.1 as usize];
    let headers = INDEX.headers.iter().map(|header| name(header.name)).filter(|&header| header != "<built-in>");
    let text: String = headers.map(|header| format!("#include <{header}>\n")).collect();
    for gpu in ["gfx942", "gfx1100"] {
        let (options, names, sources) = (options(gpu), Names::default(), Sources::default());
        let mut result = preprocess(Path::new("main.hip"), text.clone().into(), &options, &NoFiles, &names, &sources);
        assert_eq!(result.diagnostics, []);
        let chunks = INDEX.declarations.iter().flat_map(|row| result.library.take(names.intern(name(row.0))));
        let tokens: Vec<_> = chunks.flat_map(|chunk| chunk.tokens).collect();
        assert!(tokens.iter().any(|token| names.text(token.text) == "__syncthreads"));
        let invalid = tokens.iter().find(|token| token.kind == TokenKind::Invalid);
        assert_eq!(invalid.map(|token| names.text(token.text)), None);
    }
}
