use std::io;

use frontend::token::{Library, TokenKind};

use super::*;
use crate::options::{self, Request};

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

fn read<T>(main: &str, text: &str, flags: &[&str], then: impl FnOnce(Preprocessed, &Origin) -> T) -> (T, Origin) {
    let arguments = ["-fcuda-is-device", main].into_iter().chain(flags.iter().copied()).map(Into::into);
    let Ok(Request::Compile(options)) = options::parse(arguments, &NoFiles) else { panic!("{flags:?} are refused") };
    preprocess(Path::new(main), text.into(), &options, &options.targets[0], &NoFiles, None, then)
}

fn spell(result: Preprocessed, origin: &Origin) -> String {
    assert_eq!(result.diagnostics, []);
    result.tokens.iter().map(|token| origin.names.text(token.text)).collect::<Vec<_>>().join(" ")
}

fn expand(text: &str, flags: &[&str]) -> String {
    read("main.hip", text, flags, spell).0
}

#[test]
fn predefined_macros_describe_the_types() {
    let text = "__SIZE_TYPE__ __UINT16_MAX__ __INT64_MAX__ __UINT32_C(1) __FLT_MIN_EXP__ __ATOMIC_SEQ_CST";
    assert_eq!(expand(text, &[]), "long unsigned int 65535 9223372036854775807L 1U ( - 125 ) 5");
}

#[test]
fn predefined_macros_follow_the_options() {
    let text = "__cplusplus __cpp_constexpr __AMDGCN_WAVEFRONT_SIZE __FINITE_MATH_ONLY__ __OPTIMIZE__ linux";
    assert_eq!(expand(text, &[]), "201703L 201603L 64 0 1 1");
    let other = ["-std=c++14", "-O0", "-ffast-math", "--offload-arch=gfx1100"];
    assert_eq!(expand(text, &other), "201402L 201304L 32 1 __OPTIMIZE__ linux");
}

#[test]
fn macro_flags_apply_in_order() {
    let flags = ["-DA", "-DB=", "-DC(x)=x==2", "-DD=1\n#error", "-DE", "-UE", "-U__HIPCC__"];
    assert_eq!(expand("A B D E __HIPCC__ C(t)", &flags), "1 1 E __HIPCC__ t == 2");
}

#[test]
fn built_in_headers_are_found_without_the_prelude() {
    assert_eq!(expand("CHAR_BIT\n#include <limits.h>\nCHAR_BIT", &["-nogpuinc"]), "CHAR_BIT 8");
}

#[test]
fn only_the_reading_in_the_right_language_is_kept() {
    for (text, tokens) in
        [("#include <hip/hip_runtime.h>\n__HIP__ __CUDA__", "1 __CUDA__"), ("__HIP__ __CUDA__", "__HIP__ 1")]
    {
        for gpu in ["--offload-arch=gfx942", "--offload-arch=sm_80"] {
            let (found, origin) = read("main.cu", text, &[gpu], spell);
            assert_eq!(found, tokens);
            assert_eq!(origin.sources.files().filter(|file| file.name == "main.cu").count(), 1);
        }
    }
}

#[test]
fn every_built_in_declaration_expands() {
    let name = |extent: frontend::library::Extent| &INDEX.names[extent.0 as usize..extent.1 as usize];
    let headers = INDEX.headers.iter().map(|header| name(header.name)).filter(|&header| header != "<built-in>");
    let text: String = headers.map(|header| format!("#include <{header}>\n")).collect();
    for gpu in ["--offload-arch=gfx942", "--offload-arch=gfx1100"] {
        read("main.hip", &text, &[gpu], |mut result, Origin { names, .. }| {
            assert_eq!(result.diagnostics, []);
            let chunks = INDEX.declarations.iter().flat_map(|row| result.library.take(names.intern(name(row.0))));
            let tokens: Vec<_> = chunks.flat_map(|chunk| chunk.tokens).collect();
            assert!(tokens.iter().any(|token| names.text(token.text) == "__syncthreads"));
            let invalid = tokens.iter().find(|token| token.kind == TokenKind::Invalid);
            assert_eq!(invalid.map(|token| names.text(token.text)), None);
        });
    }
}
