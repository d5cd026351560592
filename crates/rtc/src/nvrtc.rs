//! NVRTC.

use std::ffi::{OsStr, c_char, c_int};

use hir::gpu::{GPUS, Vendor};
use jit::Language;

use crate::boundary::{Out, Text, call, flags, terminated};
use crate::handles::Handle;
use crate::program::{self, Cubin, Program, Status, result_name, with};

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetErrorString(result: c_int) -> *const c_char {
    result_name!("NVRTC", result, 13 => "NO_PCH_CREATE_ATTEMPTED")
}

/// The release that the built-in headers and the PTX follow.
#[unsafe(no_mangle)]
extern "C" fn nvrtcVersion(major: Out<c_int>, minor: Out<c_int>) -> c_int {
    call::<Status>(|| Ok(major.set(12).and(minor.set(9))?))
}

/// In rising order, as 90 for sm_90.
fn architectures() -> Vec<c_int> {
    let plain = GPUS.iter().filter(|gpu| gpu.vendor == Vendor::Nvidia && !gpu.name.ends_with('a'));
    plain.map(|gpu| gpu.isa_version as c_int / 10).collect()
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetNumSupportedArchs(count: Out<c_int>) -> c_int {
    call::<Status>(|| Ok(count.set(architectures().len() as c_int)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvrtcGetSupportedArchs(list: Out<c_int>) -> c_int {
    // SAFETY: the caller has asked for the count.
    call::<Status>(|| Ok(unsafe { list.fill(&architectures()) }?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvrtcCreateProgram(
    program: Out<Handle>,
    source: Text,
    name: Text,
    header_count: c_int,
    headers: *const Text,
    header_names: *const Text,
) -> c_int {
    // SAFETY: the caller gives the length of both arrays.
    unsafe { program::create(Language::Cuda, program, source, name, header_count, headers, header_names) }
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcDestroyProgram(program: Out<Handle>) -> c_int {
    program::destroy(program)
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcAddNameExpression(program: Handle, expression: Text) -> c_int {
    with(program, |program| program.add_name_expression(expression))
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetLoweredName(program: Handle, expression: Text, name: Out<*const c_char>) -> c_int {
    with(program, |program| program.lowered_name(expression, name))
}

/// `sm_90` asks for a cubin too, and `compute_90` for PTX alone.
fn names_real_gpu(flag: &OsStr) -> bool {
    let flag = flag.to_string_lossy();
    let value = ["--gpu-architecture", "-arch"].iter().find_map(|name| flag.trim().strip_prefix(name)).unwrap_or(&flag);
    value.trim_start_matches(['=', ' ']).starts_with("sm_")
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvrtcCompileProgram(program: Handle, count: c_int, options: *const Text) -> c_int {
    with(program, |program| {
        // SAFETY: the caller gives the array's length.
        let flags = unsafe { flags(options, count) }?;
        program.compile(&flags, Status::InvalidOption)?;
        if flags.into_iter().any(names_real_gpu) {
            program.cubin = Cubin::NotYetMade;
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetProgramLogSize(program: Handle, size: Out<usize>) -> c_int {
    with(program, |program| Ok(size.set(program.log.len() + 1)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvrtcGetProgramLog(program: Handle, text: Out<u8>) -> c_int {
    // SAFETY: the caller has asked for the size.
    with(program, |program| Ok(unsafe { text.fill(&terminated(program.log.as_str())) }?))
}

fn ptx(program: &Program) -> &[u8] {
    program.compiled.as_ref().map_or(&[], |compiled| &compiled.code)
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetPTXSize(program: Handle, size: Out<usize>) -> c_int {
    with(program, |program| Ok(size.set(ptx(program).len() + 1)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvrtcGetPTX(program: Handle, text: Out<u8>) -> c_int {
    // SAFETY: the caller has asked for the size.
    with(program, |program| Ok(unsafe { text.fill(&terminated(ptx(program))) }?))
}

fn cubin(program: &mut Program) -> Result<&[u8], Status> {
    if let (Cubin::NotYetMade, Some(ptx)) = (&program.cubin, &program.compiled) {
        program.cubin = Cubin::Made(program.logged(ptx.cubin(), Status::InvalidProgram)?.code);
    }
    Ok(if let Cubin::Made(cubin) = &program.cubin { cubin } else { &[] })
}

#[unsafe(no_mangle)]
extern "C" fn nvrtcGetCUBINSize(program: Handle, size: Out<usize>) -> c_int {
    with(program, |program| Ok(size.set(cubin(program)?.len())?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn nvrtcGetCUBIN(program: Handle, bytes: Out<u8>) -> c_int {
    // SAFETY: the caller has asked for the size.
    with(program, |program| Ok(unsafe { bytes.fill(cubin(program)?) }?))
}

/// The flags that ask for NVIDIA's own kinds of IR are refused, and without those NVRTC's are empty too.
macro_rules! empty_results {
    ($($size:ident $get:ident),*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $size(program: Handle, size: Out<usize>) -> c_int {
            with(program, |_| Ok(size.set(0)?))
        }

        #[unsafe(no_mangle)]
        extern "C" fn $get(program: Handle, _: Out<u8>) -> c_int {
            with(program, |_| Ok(()))
        }
    )*};
}
empty_results!(nvrtcGetLTOIRSize nvrtcGetLTOIR, nvrtcGetNVVMSize nvrtcGetNVVM, nvrtcGetOptiXIRSize nvrtcGetOptiXIR);

/// The built-in headers are indexed already, so `--pch` makes nothing.
#[unsafe(no_mangle)]
extern "C" fn nvrtcGetPCHCreateStatus(program: Handle) -> c_int {
    with(program, |_| Err(Status::NoPchCreateAttempted))
}
