//! What the library does, and does not do, to the program around it.

use std::{fs, thread};

use object::read::elf::ElfFile64;
use object::{Object, ObjectSymbol};

use crate::client::{self, Library, link};
use crate::sandbox::{Sandbox, assert_has};
use crate::{GFX942, KERNEL, LIBRARY, build, cuda, exports, hip};

#[test]
fn it_exports_what_its_headers_declare_and_nothing_else() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/rtc/include");
    let headers = ["hip/hiprtc.h", "nvrtc.h", "amd_comgr/amd_comgr.h"];
    let text = headers.map(|name| fs::read_to_string(format!("{folder}/{name}")).unwrap()).concat();
    let mut declared: Vec<_> = text.split('(').filter_map(|before| before.rsplit([' ', '*']).next()).collect();
    declared.retain(|name| ["hiprtc", "nvrtc", "amd_comgr"].iter().any(|prefix| name.starts_with(prefix)));
    declared.sort();
    assert_eq!(exports(&fs::read(client::our_path()).unwrap()), declared);
}

#[test]
fn it_takes_no_memory_from_the_programs_allocator() {
    let allocating = "malloc calloc realloc free posix_memalign aligned_alloc _Znwm strdup strndup getline getdelim \
        asprintf vasprintf scandir scandir64 open_memstream canonicalize_file_name get_current_dir_name";
    let bytes = fs::read(client::our_path()).unwrap();
    let file = ElfFile64::<object::Endianness>::parse(&*bytes).unwrap();
    let imports: Vec<_> = file.dynamic_symbols().map(|symbol| symbol.name().unwrap()).collect();
    assert!(imports.contains(&"mmap"));
    assert_eq!(allocating.split(' ').find(|name| imports.contains(name)), None);
}

#[test]
fn a_c_program_builds_against_the_layout() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "main.c",
        r#"#include <amd_comgr/amd_comgr.h>
        #include <hip/hiprtc.h>
        #include <nvrtc.h>
        #include <stdio.h>
        int main(void) {
          hiprtcProgram program;
          const char *flag = "--offload-arch=gfx942", *name;
          size_t major, minor;
          hiprtcCreateProgram(&program, "template <int N> __global__ void k() {}", NULL, 0, NULL, NULL);
          hiprtcAddNameExpression(program, "k<3>");
          puts(hiprtcGetErrorString(hiprtcCompileProgram(program, 1, &flag)));
          hiprtcGetLoweredName(program, "k<3>", &name);
          amd_comgr_get_version(&major, &minor);
          printf("%s %s %zu\n", name, nvrtcGetErrorString(NVRTC_ERROR_INVALID_OPTION), major);
          return hiprtcDestroyProgram(&program);
        }"#,
    );
    let lay_out = || sandbox.command("rhipcc rtc-layout sdk --library").arg(client::our_path()).output().unwrap();
    assert!(lay_out().status.success() && lay_out().status.success());
    sandbox.run("cc -std=c99 -Wall -Wextra -pedantic -Werror main.c -Isdk/include -Lsdk/lib -lhiprtc -Wl,-rpath,$ORIGIN/sdk/lib");
    assert_eq!(sandbox.run("env ./a.out"), "HIPRTC_SUCCESS\n_Z1kILi3EEvv NVRTC_ERROR_INVALID_OPTION 2\n");

    sandbox.run("rm sdk/lib/libnvrtc.so");
    sandbox.write("sdk/lib/libnvrtc.so", "a vendor's");
    assert_has(&String::from_utf8_lossy(&lay_out().stderr), "'sdk/lib/libnvrtc.so' is not rhipcc's");
    assert_eq!(sandbox.read("sdk/lib/libnvrtc.so"), b"a vendor's");
}

#[test]
fn programs_linked_with_the_vendors_libraries_get_our_nvrtc_and_their_comgr() {
    let sandbox = Sandbox::new();
    for (library, version, function) in [
        ("libnvrtc.so.12", "libnvrtc.so.12", "nvrtcVersion"),
        ("libamd_comgr.so.2", "amd_comgr_1.8", "amd_comgr_release_data"),
    ] {
        sandbox.write("vendor.c", format!("int {function}(void) {{ return 77; }}"));
        sandbox.write("vendor.map", format!("{version} {{ global: {function}; }};"));
        sandbox
            .run(&format!("cc -shared -fPIC vendor.c -Wl,--version-script=vendor.map,-soname={library} -o {library}"));
    }
    sandbox.write(
        "main.c",
        r#"int printf(const char *, ...), nvrtcVersion(int *, int *), amd_comgr_release_data(long);
        int main(void) { int major = 0, minor; nvrtcVersion(&major, &minor); printf("%d %d", major, amd_comgr_release_data(0)); }"#,
    );
    sandbox.run("cc main.c libnvrtc.so.12 libamd_comgr.so.2");
    assert!(sandbox.command("rhipcc rtc-layout sdk --library").arg(client::our_path()).status().unwrap().success());
    let output = sandbox.command("env LD_LIBRARY_PATH=sdk/lib:. ./a.out").output().unwrap();
    assert_eq!([output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap()), ["12 77", ""]);
}

#[test]
fn hiprtc_compiles_for_the_current_device_by_default() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "hip.c",
        r#"#include <string.h>
        int hipGetDevice(int *device) { *device = 1; return 0; }
        int hipGetDevicePropertiesR0600(char *properties, int device) {
          memset(properties, 0, 1472);
          strcpy(properties + 1160, device == 1 ? "gfx90a:sramecc+:xnack-" : "gfx1100");
          return 0;
        }"#,
    );
    sandbox.run("cc -shared -fPIC hip.c -Wl,-soname=libamdhip64.so.6 -o libamdhip64.so.6");
    let _runtime = Library::open(&sandbox.path("libamdhip64.so.6")).unwrap();
    let named = build(&hip(KERNEL), &["--offload-arch=gfx90a:sramecc+:xnack-"], "Code");
    assert!(build(&hip(KERNEL), &[], "Code") == named);
}

#[test]
fn threads_with_small_stacks_compile_at_once() {
    let deep = format!("{KERNEL} __global__ void deep(int *x) {{ *x = {}*x{}; }}", "(-".repeat(100), ")".repeat(100));
    let compile = || [build(&hip(&deep), &[GFX942], "Code"), build(&cuda(&deep), &["-arch=compute_90"], "PTX")];
    let alone = compile();
    thread::scope(|scope| {
        for _ in 0..4 {
            let work = || (0..3).for_each(|_| assert!(compile() == alone));
            thread::Builder::new().stack_size(128 << 10).spawn_scoped(scope, work).unwrap();
        }
    });
}

#[test]
fn the_process_outlives_a_fatal_error_in_llvm() {
    let before = build(&hip(KERNEL), &[GFX942], "Code");
    let ir = "define amdgpu_kernel void @k(ptr %p, double %x) {
        %y = call double @llvm.sin.f64(double %x)\n store double %y, ptr %p\n ret void\n}";
    for _ in 0..2 {
        let (status, log) = link(&LIBRARY, &[(100, ir.as_bytes())], &[GFX942]).unwrap_err();
        assert_eq!(status, 100);
        assert_has(&log, "Cannot select");
    }
    assert!(build(&hip(KERNEL), &[GFX942], "Code") == before);
}

#[test]
fn damaged_bitcode_is_refused_or_linked() {
    let (bitcode, mut random) = (build(&hip(KERNEL), &[GFX942, "-fgpu-rdc"], "Bitcode"), fastrand::Rng::with_seed(1));
    let mut damage = || {
        let mut bytes = bitcode.clone();
        let at = random.usize(..bytes.len());
        bytes[at] ^= 1 << random.u8(..8);
        bytes
    };
    let refusals = (0..40).filter_map(|_| link(&LIBRARY, &[(100, &damage())], &[GFX942]).err());
    assert!(refusals.inspect(|(_, log)| assert_has(log, "error")).count() > 5);
}
