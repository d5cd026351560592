//! Whole programs, on a stand-in for ROCm whose runtime prints each launch.

use std::os::unix::fs::symlink;

use crate::sandbox::{Sandbox, assert_has};

/// Leaving out clang's own HIP headers saves most of a second each time.
const HOST: &str = "--host-compiler=clang++-22 -Xarch_host -nogpuinc -no-hip-rt -isystem rocm/include";

const MAIN: &str = "#include <hip/hip_runtime.h>
    static __device__ int total;
    template <class F> __global__ void apply(F f) { total = f(); }
    extern \"C\" int from_c(void);
    void other();
    int main() { apply<<<1, 1>>>([] __device__ { return VALUE; }); other(); return from_c(); }";
const OTHER: &str = "#include <hip/hip_runtime.h>
    #ifdef __HIP_DEVICE_COMPILE__
    #include \"device#only.h\"
    #else
    #include \"host only.h\"
    #define FACTOR 0
    #endif
    static __global__ void scale(int *p) { *p *= FACTOR + __FILE__[*p]; }
    void other() { scale<<<1, 1>>>(0); }";

fn project(tools: &[&str]) -> Option<Sandbox> {
    let sandbox = Sandbox::with_tools(&[&["clang++-22"], tools].concat())?;
    symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/driver/programs/rocm"), sandbox.path("rocm")).unwrap();
    sandbox.write("main.hip", MAIN);
    sandbox.write("other.cpp", OTHER);
    sandbox.write("device#only.h", "#define FACTOR 3");
    sandbox.write("host only.h", "");
    sandbox.write("plain.c", "int from_c(void) { int class = 0; return class; }");
    Some(sandbox)
}

fn assert_launches(sandbox: &Sandbox, program: &str) {
    let output = sandbox.command("env").arg(program).output().unwrap();
    let gpu = "in hipv4-amdgcn-amd-amdhsa--gfx1100";
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        format!("_Z5applyIZ4mainEUlvE_EvT_ {gpu}\n_ZL5scalePi {gpu}\n")
    );
    assert!(output.status.success());
}

#[test]
fn sources_objects_and_c_link_into_a_program() {
    let Some(sandbox) = project(&[]) else { return };
    sandbox
        .write("flags", format!("{HOST} --offload-arch=gfx942,gfx1100 '-DVALUE=1 + 2' -Werror -Wno-divergent-barrier"));
    sandbox.run("rhipcc @flags -c other.cpp -flto");
    sandbox.run("rhipcc @flags main.hip other.o plain.c -lm");
    assert_launches(&sandbox, "./a.out");
    sandbox.run("rhipcc @flags -c -O0 main.hip plain.c");
    let mut piped = sandbox.command("sh -c");
    piped.args(["cat other.cpp | \"$0\" @flags -I. -c /dev/stdin -o other.o", env!("CARGO_BIN_EXE_rhipcc")]);
    assert!(piped.status().unwrap().success());
    sandbox.run("rhipcc @flags main.o other.o plain.o -o app");
    assert_launches(&sandbox, "./app");

    let old = sandbox.read("app");
    assert_has(&sandbox.log("rhipcc @flags main.o -o app", 1), "undefined reference");
    assert_has(&sandbox.log("rhipcc @flags main.o -o main.o", 1), "also an input");
    assert_eq!(sandbox.read("app"), old);
}

#[test]
fn what_the_host_registers_must_be_on_the_device() {
    let Some(sandbox) = project(&[]) else { return };
    sandbox.write(
        "k.hip",
        "#include <hip/hip_runtime.h>
        #ifdef __HIP_DEVICE_COMPILE__
        typedef float Real;
        #else
        typedef double Real;
        #endif
        #ifndef __gfx942__
        __constant__ int table[4];
        #endif
        template <class T> __global__ void k(T) {}
        void launch() { k<<<1, 1>>>(Real()); }",
    );
    for flags in ["-O0", "-O3 -ffunction-sections -fdata-sections", "-fno-pic", "-Xarch_host -fsanitize=address"] {
        let log = sandbox.log(&format!("rhipcc {HOST} {flags} --offload-arch=gfx942,gfx1100 -c k.hip"), 1);
        assert_has(&log, "`k<double>` (_Z1kIdEvT_), which the device code for gfx1100, gfx942 lacks");
        assert_has(&log, "--instantiate 'k<double>'");
        assert_has(&log, "`table` (table), which the device code for gfx942 lacks");
        assert_eq!(log.matches("error:").count(), 2, "{log}");
    }
    assert!(!sandbox.path("k.o").exists());
    sandbox.run(&format!("rhipcc {HOST} --offload-arch=gfx1100 --instantiate k<double> -c k.hip"));
}

#[test]
fn either_side_may_fail_and_missing_tools_are_named() {
    let Some(sandbox) = project(&[]) else { return };
    sandbox.write("host.hip", "int f() { return wrong; }");
    sandbox.write("device.hip", "__global__ void k() { wrong; }");
    assert_has(&sandbox.log(&format!("rhipcc {HOST} -c host.hip"), 1), "host.hip:1:18: error");
    assert_eq!(sandbox.log(&format!("rhipcc {HOST} -c device.hip"), 1).matches("error:").count(), 1);
    sandbox.write("empty.hip", "");
    assert_has(&sandbox.log("rhipcc --rocm-path=absent -c empty.hip", 1), "install ROCm's HIP development package");
    let mut bare = sandbox.command("rhipcc empty.hip");
    let output = bare.env_clear().env("PATH", "absent").env("ROCM_PATH", "absent").output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "host code needs clang");
}

#[test]
fn the_rule_lists_the_headers_of_both_sides() {
    let Some(sandbox) = project(&[]) else { return };
    sandbox.run(&format!("rhipcc {HOST} -c other.cpp -MD -MF rule -MT custom"));
    let headers = "other.cpp \\\n  device\\#only.h \\\n  host\\ only.h";
    assert_eq!(
        sandbox.read("rule"),
        format!("custom: \\\n  {headers} \\\n  rocm/include/hip/hip_runtime.h\n").as_bytes()
    );
    assert_eq!(sandbox.run(&format!("rhipcc {HOST} -MM other.cpp")), format!("other.o: \\\n  {headers}\n"));
}

#[test]
fn the_object_is_the_same_from_any_folder_and_on_one_core() {
    let objects = ["taskset -c 0", "env"].map(|runner| {
        let sandbox = project(&["taskset"])?;
        let mut command = sandbox.command(runner);
        command.arg(env!("CARGO_BIN_EXE_rhipcc")).args(HOST.split(' ')).arg("--offload-arch=gfx90a,gfx942,gfx1100");
        command.arg(format!(
            "-ffile-prefix-map={}=.",
            sandbox.path("").parent()?.join(sandbox.path("").file_name()?).display()
        ));
        assert!(command.args(["-g", "-c"]).arg(sandbox.path("other.cpp")).status().unwrap().success());
        Some(sandbox.read("other.o"))
    });
    assert!(objects[0] == objects[1]);
}

#[test]
fn ccache_hits_until_a_header_of_the_device_side_changes() {
    let Some(sandbox) = project(&["ccache"]) else { return };
    let ccache = |words: &str| {
        let mut command = sandbox.command("ccache");
        command.env("CCACHE_DIR", sandbox.path("cache")).env("RHIPCC_HOST_COMPILER", "clang++-22");
        command.env("CCACHE_SLOPPINESS", "include_file_mtime,include_file_ctime").env_remove("CCACHE_DISABLE");
        let output = command
            .args(words.split(' ').map(|word| word.replace("RHIPCC", env!("CARGO_BIN_EXE_rhipcc"))))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let build = || {
        ccache("RHIPCC -nogpuinc -isystem rocm/include --offload-arch=gfx942 -x hip -c other.cpp -o other.o");
        sandbox.read("other.o")
    };
    let first = build();
    assert!(build() == first);
    assert_has(&ccache("--print-stats"), "direct_cache_hit\t1");
    sandbox.write("device#only.h", "#define FACTOR 5");
    assert!(build() != first);
}

#[test]
fn cmake_builds_with_it() {
    let Some(sandbox) = project(&["cmake", "ninja"]) else { return };
    sandbox.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.21)\nproject(app LANGUAGES HIP)\nadd_executable(app main.hip other.cpp c.hip)\n\
         set_source_files_properties(other.cpp PROPERTIES LANGUAGE HIP)\ntarget_compile_definitions(app PRIVATE VALUE=1)\n",
    );
    sandbox.write("c.hip", "extern \"C\" int from_c() { return 0; }");
    // CMake refuses a compiler with "hipcc" anywhere in its path.
    let bin = tempfile::tempdir().unwrap();
    symlink(env!("CARGO_BIN_EXE_rhipcc"), bin.path().join("rhip++")).unwrap();
    let rocm = bin.path().join("rocm");
    symlink(sandbox.path("rocm"), &rocm).unwrap();
    let flags = HOST.replace("rocm/include", &format!("{}/include", rocm.display()));
    let mut configure = sandbox.command("cmake -GNinja -S . -B build -DCMAKE_HIP_ARCHITECTURES=gfx1100");
    configure
        .arg(format!("-DCMAKE_HIP_COMPILER={}/rhip++", bin.path().display()))
        .arg(format!("-DCMAKE_HIP_FLAGS={flags}"));
    let output = configure.env("ROCM_PATH", &rocm).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    sandbox.run("cmake --build build");
    assert_launches(&sandbox, "build/app");
    assert_has(&sandbox.run("cmake --build build"), "no work to do");
}

#[test]
fn relocatable_device_code_is_linked_from_objects_and_libraries() {
    let Some(sandbox) = project(&["ar"]) else { return };
    sandbox.write(
        "other.cpp",
        format!("{OTHER}\n__device__ int value() {{ return 7; }}\nstatic __device__ int total;\nvoid *used = &total;"),
    );
    sandbox.write("main.hip", format!("__attribute__((device)) int value();\n{MAIN}"));
    let rhipcc = format!("rhipcc {HOST} -fgpu-rdc --offload-arch=gfx942,gfx1100 -DVALUE=value()");
    sandbox.run(&format!("{rhipcc} -c other.cpp"));
    sandbox.run("ar rc libother.a other.o");
    for inputs in ["other.cpp", "other.o", "libother.a libother.a", "-L. -l other"] {
        sandbox.run(&format!("{rhipcc} main.hip plain.c {inputs} -o app"));
        let launches = sandbox.run("env ./app");
        assert!(launches.matches(" in hipv4").count() == 2 && !launches.contains("not in"), "{launches}");
        assert_has(&launches, "_ZL5scalePi.intern.");
    }
    assert_has(&sandbox.log(&format!("{rhipcc} main.hip"), 1), "undefined device symbol '_Z5valuev'");
    assert_has(&sandbox.log(&format!("{rhipcc} --offload-arch=gfx90a other.o"), 1), "'other.o' has no code for gfx90a");
}
