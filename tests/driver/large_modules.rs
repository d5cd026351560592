//! A large module's machine code is generated in parts, which must not show in the result.

use std::collections::BTreeMap;

use object::{File, Object, ObjectSection, ObjectSymbol, SymbolKind};

use crate::sandbox::{Sandbox, assert_has};

const RHIPCC: &str = "rhipcc -fcuda-is-device --offload-arch=gfx942 k.hip";

/// An `-mllvm` option, even one that changes nothing, keeps the module whole.
const WHOLE: &str = "-mllvm -verify-machineinstrs=false";

/// Four long kernels with `first` at the start of each, among functions and variables that must stay together.
fn sandbox(first: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let source = format!(
        "#include <hip/hip_runtime.h>
        __device__ int counter = 7;
        static const int primes[] = {{2, 3, 5, 7, 11, 13, 17, 19}};
        __shared__ int common[8];
        __device__ __noinline__ int next(int i) {{ return common[i] + primes[i] + counter; }}
        __global__ void caller(int *p) {{ common[*p] = 1; __syncthreads(); *p = next(p[1]); }}
        template <int N> __global__ void chain(unsigned *p) {{
          {first}
          unsigned x = p[threadIdx.x];
          #pragma unroll
          for (int i = 0; i < 300; i++) x = (x ^ x >> (i % 13 + 1)) * (2 * i + 3) + N;
          p[threadIdx.x] = x;
        }}
        void launch() {{ chain<1><<<1, 1>>>(0); chain<2><<<1, 1>>>(0); chain<3><<<1, 1>>>(0); chain<4><<<1, 1>>>(0); }}"
    );
    sandbox.write("k.hip", source);
    sandbox
}

/// Each exported name, with the bytes of a kernel of `chain` and the size of anything else.
fn exports(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let file = File::parse(bytes).unwrap();
    let describe = |symbol: object::Symbol| {
        let (name, section) = (symbol.name().unwrap(), file.section_by_index(symbol.section_index()?).unwrap());
        let data = section.data_range(symbol.address(), symbol.size()).unwrap().unwrap_or_default();
        let is_chain = name.contains("chain") && symbol.kind() == SymbolKind::Text;
        Some((name.to_owned(), if is_chain { data.to_vec() } else { data.len().to_le_bytes().to_vec() }))
    };
    file.dynamic_symbols().filter_map(describe).collect()
}

#[test]
fn parts_have_the_code_and_resources_of_the_whole() {
    let sandbox = sandbox("common[threadIdx.x % 8] = N; __syncthreads(); p += common[3];");
    let [parts, whole] = [("parts", ""), ("whole", WHOLE)].map(|(name, flags)| {
        (sandbox.run(&format!("{RHIPCC} {flags} --resource-usage=json -o {name}")), exports(&sandbox.read(name)))
    });
    assert_eq!(parts, whole);
    assert_ne!(sandbox.read("parts"), sandbox.read("whole"), "the module is too small to be cut");
}

#[test]
fn parts_share_one_copy_of_each_variable_on_any_number_of_cores() {
    let sandbox = sandbox("p += primes[p[0]] + \"one copy\"[p[1]] + counter++;");
    sandbox.run(&format!("{RHIPCC} -o many"));
    let mut on_one_core = sandbox.command("taskset -c 0");
    on_one_core.arg(env!("CARGO_BIN_EXE_rhipcc")).args(RHIPCC.split(' ').skip(1)).args(["-o", "one"]);
    assert!(on_one_core.status().unwrap().success());
    let bytes = sandbox.read("many");
    assert_eq!(bytes, sandbox.read("one"));
    let primes = [13i32, 17, 19].map(i32::to_le_bytes).concat();
    for value in [&primes[..], b"one copy"] {
        assert_eq!(bytes.windows(value.len()).filter(|window| *window == value).count(), 1);
    }
}

#[test]
fn an_error_in_a_later_part_is_at_its_kernel() {
    let sandbox = sandbox("volatile char big[N == 4 ? 1 << 20 : 1]; big[p[0]] = 1;");
    assert_has(&sandbox.log(&format!("{RHIPCC} -o out"), 1), "k.hip:");
}

#[test]
fn the_time_report_names_each_phase() {
    let log = sandbox("").log(&format!("{RHIPCC} -ftime-report -o out"), 0);
    for phase in ["compiling for gfx942 took", "front end", "making IR", "optimiser", "code generator", "linking"] {
        assert_has(&log, phase);
    }
}
