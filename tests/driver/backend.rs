//! Given clang's unoptimised IR, the libraries, the optimiser and the code generator must give clang's machine code.

use object::{Object, ObjectSection};

use crate::sandbox::{CLANG, KEYWORDS, Sandbox};

const KERNELS: &str = r#"
extern "C" __device__ float __ocml_sin_f32(float), __ocml_pow_f32(float, float), __ocml_sqrt_f32(float);
extern "C" __device__ double __ocml_exp_f64(double);
extern "C" __device__ unsigned long __ockl_get_global_id(unsigned);
extern "C" __device__ int __ockl_wfred_add_i32(int);

__device__ float wave(float x, int terms) {
  float sum = 0;
  for (int k = 1; k <= terms; ++k) sum += __ocml_sin_f32(x * k) / k;
  return sum;
}
__global__ void math(float *x, double *y, int *n) {
  unsigned long i = __ockl_get_global_id(0);
  x[i] = wave(x[i], *n) + __ocml_pow_f32(x[i], 1.5f) + __ocml_sqrt_f32(x[i + 1]);
  y[i] = __ocml_exp_f64(y[i]);
  n[i] = __ockl_wfred_add_i32(n[i]);
}
__global__ void tiles(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, int n) {
  __shared__ float tile[16][16];
  int x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workitem_id_y();
  float sums[4] = {};
  for (int k = 0; k < n; k += 16) {
    tile[y][x] = a[y * n + k + x];
    __builtin_amdgcn_s_barrier();
    for (int j = 0; j < 16; ++j)
      for (int r = 0; r < 4; ++r) sums[r] += tile[y][j] * b[(k + j) * n + 4 * x + r];
  }
  for (int r = 0; r < 4; ++r) c[y * n + 4 * x + r] = sums[r];
}
"#;

fn text(object: &[u8]) -> &[u8] {
    object::File::parse(object).unwrap().section_by_name(".text").unwrap().data().unwrap()
}

#[test]
fn machine_code_is_clangs() {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    sandbox.write("k.hip", format!("{KEYWORDS}{KERNELS}"));
    for flags in [
        "--offload-arch=gfx942 -O3",
        "--offload-arch=gfx942 -O3 -ffast-math -fgpu-flush-denormals-to-zero",
        "--offload-arch=gfx90a:xnack- -O2 -fno-hip-fp32-correctly-rounded-divide-sqrt",
        "--offload-arch=gfx803 -O3",
        "--offload-arch=gfx1030 -O1",
        "--offload-arch=gfx1100 -O3 -mwavefrontsize64 -mcumode",
        "--offload-arch=gfx1201 -O3",
    ] {
        sandbox.run(&format!("{CLANG} {flags} --rocm-device-lib-path=$LIBS -c k.hip -o theirs"));
        sandbox.run(&format!("{CLANG} {flags} -nogpulib -c -emit-llvm -Xclang -disable-llvm-passes k.hip -o k.bc"));
        sandbox.run(&format!("rhipcc {flags} k.bc -o ours"));
        assert!(text(&sandbox.read("ours")) == text(&sandbox.read("theirs")), "the code differs with {flags}");
    }
}
