//! `--resource-usage`, held to the figures that LLVM writes in its assembly.

use serde_json::{Value, json};

use crate::sandbox::{KEYWORDS, Sandbox, assert_has};

#[test]
fn kernels_go_by_their_readable_names() {
    let sandbox = Sandbox::new();
    let source = "namespace n { template <int N> __global__ void __launch_bounds__(64) k(float *v) {
        __shared__ float tile[N]; tile[threadIdx.x] = *v; __syncthreads(); *v = tile[5];
    } }
    void launch() { n::k<8192><<<1, 64>>>(nullptr); }";
    sandbox.write("a.hip", format!("#include <hip/hip_runtime.h>\n{source}"));
    let report = sandbox.run("rhipcc -fsyntax-only --offload-arch=gfx942 --resource-usage a.hip");
    assert_has(&report, "a.hip:2:70: n::k<8192> on gfx942\n");
    assert_has(
        &report,
        "32768 B shared, 0 B scratch, 0 VGPR and 0 SGPR spills, occupancy 1/8 waves, limited by shared memory\n",
    );

    let report = sandbox.run("rhipcc -fcuda-is-device --offload-arch=gfx90a,gfx1100 --resource-usage=json a.hip");
    let kernels = &serde_json::from_str::<Value>(&report).unwrap()["kernels"];
    assert_eq!((&kernels[0]["target"], &kernels[1]["symbol"]), (&json!("gfx1100"), &json!("_ZN1n1kILi8192EEEvPf")));
    assert_has(&sandbox.log("rhipcc -fcuda-is-device -E --resource-usage a.hip", 2), "needs machine code");
}

#[test]
fn the_figures_are_the_back_ends_on_every_gpu() {
    let sandbox = Sandbox::new();
    let kernel = |(index, (threads, shared, vgpr, sgpr))| {
        format!(
            "__global__ __attribute__((amdgpu_flat_work_group_size(1, {threads}))) void k{index}(int at) {{
                __shared__ volatile char tile[{shared}]; tile[at] = 1;
                asm volatile(\"\" ::: \"v{vgpr}\", \"s{sgpr}\");
            }}\n"
        )
    };
    let shapes =
        [(1024, 4, 3, 8), (256, 4, 99, 8), (64, 4, 130, 8), (256, 4, 3, 93), (256, 20000, 3, 8), (96, 9000, 3, 8)];
    sandbox.write("a.hip", KEYWORDS.to_owned() + &String::from_iter(shapes.into_iter().enumerate().map(kernel)));
    let gpus = hir::gpu::GPUS.iter().map(|gpu| gpu.name).filter(|name| name.starts_with("gfx"));
    for flags in gpus.chain(["gfx1030 -mcumode", "gfx1100 -mwavefrontsize64"]) {
        let line = format!(
            "rhipcc -fcuda-is-device -nogpuinc -nogpulib -S --resource-usage=json a.hip --offload-arch={flags}"
        );
        let report: Value = serde_json::from_str(&sandbox.run(&line)).unwrap();
        let assembly = String::from_utf8(sandbox.read("a.s")).unwrap();
        for (key, label) in
            [("occupancy", "; Occupancy: "), ("sgprs", "; TotalNumSgprs: "), ("shared_bytes", "; LDSByteSize: ")]
        {
            let ours = report["kernels"].as_array().unwrap().iter().map(|kernel| kernel[key].to_string());
            let theirs = assembly.lines().filter_map(|line| line.strip_prefix(label)?.split(' ').next());
            assert_eq!(Vec::from_iter(ours), Vec::from_iter(theirs), "{key} on {flags}");
        }
    }
}
