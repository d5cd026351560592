//! Flags that change nothing that device code can observe. Only the host's compiler gets them, if there is one.

/// They concern the host, its linker, where clang finds ROCm, or how clang prints; or they ask for what always holds.
const EXACT: &str = "-fPIC -fpic -fPIE -fpie -fno-pic -fno-PIC -fno-pie -fno-PIE -pie -no-pie -shared -rdynamic \
    -pthread -pipe -m64 -pedantic -Qunused-arguments --hip-link -no-hip-rt -fhip-new-launch-api \
    -fexceptions -fno-exceptions -fcxx-exceptions -frtti -fno-rtti -fno-threadsafe-statics -fno-common \
    -fomit-frame-pointer -fno-omit-frame-pointer -ffunction-sections -fdata-sections -fno-stack-protector \
    -fvisibility-inlines-hidden -fmath-errno -fno-math-errno -fno-trapping-math -fno-rounding-math -fsigned-char \
    -fno-unsigned-char -finline-functions -ftree-vectorize -fcuda-allow-variadic-functions -fgpu-defer-diag \
    -fcolor-diagnostics -fno-color-diagnostics -fno-offload-compress --no-offload-compress -mprintf-kind=hostcall \
    -nostdinc -nostdinc++ -nostdlib -nostdsysteminc -fno-gpu-sanitize -disable-free -disable-llvm-verifier \
    --offload-new-driver --no-offload-new-driver --expt-relaxed-constexpr --expt-extended-lambda --extended-lambda \
    -expt-relaxed-constexpr -expt-extended-lambda -extended-lambda --no-cuda-version-check -restrict --restrict \
    -fopenmp -fno-openmp -fopenmp-simd -static -static-libstdc++ -static-libgcc -static-pie -s -r -nodefaultlibs \
    -nostartfiles -nostdlib++ -frtlib-add-rpath -fno-rtlib-add-rpath -fno-plt -fstack-clash-protection -fno-lto -flto \
    -fasynchronous-unwind-tables -funwind-tables -fno-semantic-interposition -fminimize-whitespace -dumpversion -dumpmachine \
    -forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -allow-unsupported-compiler";

const PREFIXES: &str = "-Wl, -Wa, -l -L -march= -mtune= -mavx -msse -mfma -mf16c -fvisibility= -fdiagnostics- \
    -fmessage-length= -fstack-protector -fuse-ld= -stdlib= --hip-path= --rocm-device-lib-path= \
    --hip-device-lib-path= --hip-version= --gcc-toolchain= --gcc-install-dir= -parallel-jobs= --offload-jobs= \
    -cuid= -fuse-cuid= -ftemplate-backtrace-limit= -fmacro-backtrace-limit= -Xcompiler= --compiler-options= \
    -fopenmp= -flto= -fcf-protection -fgpu-default-stream= -fdebug-compilation-dir= -ffile-compilation-dir= --sysroot= \
    --rtlib= -rtlib= --unwindlib= -unwindlib= --ld-path= --driver-mode= -print- --print- -mno-omit-leaf- -B \
    -ftemplate-depth -fconstexpr-depth= -fconstexpr-steps= -fbracket-depth= -gz -fverbose-asm \
    -ccbin= --compiler-bindir= -Xcudafe= --cudart= -cudart= --default-stream= --threads= -diag-suppress= --diag-suppress=";

/// Each is followed by a value.
const SEPARATE: &str = "-l -L -Xlinker -Xarch_host -z -B -rpath --sysroot -aux-triple -aux-target-cpu -main-file-name -resource-dir \
    -Xcompiler --compiler-options -ccbin --compiler-bindir -Xcudafe --cudart -cudart --default-stream --threads \
    -diag-suppress --diag-suppress";

/// If `argument` is inert, how many of the arguments after it go with it.
pub fn followers(argument: &str) -> Option<usize> {
    let listed = |list: &str| list.split_ascii_whitespace().any(|flag| flag == argument);
    if listed(SEPARATE) {
        Some(1)
    } else {
        let is_inert = listed(EXACT) || PREFIXES.split_ascii_whitespace().any(|prefix| argument.starts_with(prefix));
        is_inert.then_some(0)
    }
}
