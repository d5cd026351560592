//! Flags that are accepted and dropped, because they change nothing that device code can observe.

/// They concern the host, its linker, where clang finds ROCm, or how clang prints; or they ask for what always holds.
const EXACT: &str = "-fPIC -fpic -fPIE -fpie -fno-pic -fno-PIC -fno-pie -fno-PIE -pie -no-pie -shared -rdynamic \
    -pthread -pipe -m64 -v -W -pedantic -Qunused-arguments --hip-link -no-hip-rt -fhip-new-launch-api \
    -fexceptions -fno-exceptions -fcxx-exceptions -frtti -fno-rtti -fno-threadsafe-statics -fno-common \
    -fomit-frame-pointer -fno-omit-frame-pointer -ffunction-sections -fdata-sections -fno-stack-protector \
    -fvisibility-inlines-hidden -fmath-errno -fno-math-errno -fno-trapping-math -fno-rounding-math -fsigned-char \
    -fno-unsigned-char -finline-functions -ftree-vectorize -fcuda-allow-variadic-functions -fgpu-defer-diag \
    -fcolor-diagnostics -fno-color-diagnostics -fno-offload-compress --no-offload-compress -mprintf-kind=hostcall \
    -nostdinc -nostdinc++ -nostdlib -nostdsysteminc -fno-gpu-sanitize -disable-free -disable-llvm-verifier \
    --offload-new-driver --no-offload-new-driver --expt-relaxed-constexpr --expt-extended-lambda --extended-lambda \
    -expt-relaxed-constexpr -expt-extended-lambda -extended-lambda --no-cuda-version-check -restrict --restrict \
    -forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -allow-unsupported-compiler";

const PREFIXES: &str = "-Wl, -Wa, -l -L -march= -mtune= -mavx -msse -mfma -mf16c -fvisibility= -fdiagnostics- \
    -fmessage-length= -fstack-protector -fuse-ld= -stdlib= --rocm-path= --hip-path= --rocm-device-lib-path= \
    --hip-device-lib-path= --hip-version= --gcc-toolchain= --gcc-install-dir= -parallel-jobs= --offload-jobs= \
    -cuid= -fuse-cuid= -ftemplate-backtrace-limit= -fmacro-backtrace-limit= -Xcompiler= --compiler-options= \
    -ccbin= --compiler-bindir= -Xcudafe= --cudart= -cudart= --default-stream= --threads= -diag-suppress= --diag-suppress=";

/// Each is followed by a value.
const SEPARATE: &str = "-l -L -Xlinker -Xarch_host -aux-triple -aux-target-cpu -main-file-name -resource-dir \
    -Xcompiler --compiler-options -ccbin --compiler-bindir -Xcudafe --cudart -cudart --default-stream --threads \
    -diag-suppress --diag-suppress";

/// If `argument` is inert, how many of the arguments after it go with it.
pub fn followers(argument: &str) -> Option<usize> {
    let listed = |list: &str| list.split_ascii_whitespace().any(|flag| flag == argument);
    if listed(SEPARATE) {
        Some(1)
    } else {
        // nvcc's `-lineinfo` looks like a library.
        let is_inert = listed(EXACT) || PREFIXES.split_ascii_whitespace().any(|prefix| argument.starts_with(prefix));
        (is_inert && argument != "-lineinfo").then_some(0)
    }
}
