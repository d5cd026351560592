//! hipRTC's programs.

use std::ffi::{OsStr, c_char, c_int};

use jit::{Language, Output};

use crate::boundary::{Out, Text, call, flags, terminated};
use crate::device;
use crate::handles::Handle;
use crate::program::{self, Program, Status, result_name, with};

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetErrorString(result: c_int) -> *const c_char {
    result_name!("HIPRTC", result, 100 => "LINKING")
}

/// What ROCm's own reports.
#[unsafe(no_mangle)]
extern "C" fn hiprtcVersion(major: Out<c_int>, minor: Out<c_int>) -> c_int {
    call::<Status>(|| Ok(major.set(9).and(minor.set(0))?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcCreateProgram(
    program: Out<Handle>,
    source: Text,
    name: Text,
    header_count: c_int,
    headers: *const Text,
    header_names: *const Text,
) -> c_int {
    // SAFETY: the caller gives the length of both arrays.
    unsafe { program::create(Language::Hip, program, source, name, header_count, headers, header_names) }
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcDestroyProgram(program: Out<Handle>) -> c_int {
    program::destroy(program)
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcAddNameExpression(program: Handle, expression: Text) -> c_int {
    with(program, |program| program.add_name_expression(expression))
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetLoweredName(program: Handle, expression: Text, name: Out<*const c_char>) -> c_int {
    with(program, |program| program.lowered_name(expression, name))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcCompileProgram(program: Handle, count: c_int, options: *const Text) -> c_int {
    with(program, |program| {
        // SAFETY: the caller gives the array's length.
        let given = unsafe { flags(options, count) }?;
        let gpu = (!jit::names_gpu(&given)).then(device::current).flatten().map(|id| format!("--offload-arch={id}"));
        program.compile(&Vec::from_iter(gpu.iter().map(OsStr::new).chain(given)), Status::Compilation)
    })
}

/// Callers test for a size of zero.
fn log(program: &Program) -> Vec<u8> {
    if program.log.is_empty() { Vec::new() } else { terminated(program.log.as_str()) }
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetProgramLogSize(program: Handle, size: Out<usize>) -> c_int {
    with(program, |program| Ok(size.set(log(program).len())?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcGetProgramLog(program: Handle, text: Out<u8>) -> c_int {
    // SAFETY: the caller has asked for the size.
    with(program, |program| Ok(unsafe { text.fill(&log(program)) }?))
}

/// A compile gives bitcode or code, never both. The runtime takes PTX as a C string.
fn result(program: &Program, is_bitcode: bool) -> Result<[&[u8]; 2], Status> {
    let compiled =
        program.compiled.as_ref().filter(|compiled| (compiled.output == Some(Output::Bitcode)) == is_bitcode);
    let compiled = compiled.ok_or(Status::InvalidProgram)?;
    Ok([&compiled.code, if compiled.output == Some(Output::Assembly) { b"\0" } else { b"" }])
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetCodeSize(program: Handle, size: Out<usize>) -> c_int {
    with(program, |program| Ok(size.set(result(program, false)?.map(<[u8]>::len).iter().sum())?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcGetCode(program: Handle, code: Out<u8>) -> c_int {
    // SAFETY: the caller has asked for the size.
    with(program, |program| Ok(unsafe { code.fill(&result(program, false)?.concat()) }?))
}

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetBitcodeSize(program: Handle, size: Out<usize>) -> c_int {
    with(program, |program| Ok(size.set(result(program, true)?[0].len())?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hiprtcGetBitcode(program: Handle, bitcode: Out<u8>) -> c_int {
    // SAFETY: the caller has asked for the size.
    with(program, |program| Ok(unsafe { bitcode.fill(result(program, true)?[0]) }?))
}
