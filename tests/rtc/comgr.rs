use object::Object;
use object::read::elf::ElfFile64;

use crate::client::call;
use crate::client::comgr::{BITCODE, EXECUTABLE, RELOCATABLE, SOURCE, act, build};
use crate::sandbox::{Sandbox, assert_has};
use crate::{KERNEL, LIBRARY, exports};

const BARE: &str = r#"
extern "C" __attribute__((device, const)) unsigned long __ockl_get_local_id(unsigned);
extern "C" __attribute__((device, pure)) float __ocml_exp2_f32(float);
extern "C" __attribute__((global)) void row(float *out, float *in) {
  int lane = __ockl_get_local_id(0);
  float sum = 0;
  for (int i = 0; i < 48; i++) sum += __ocml_exp2_f32(in[lane * 48 + i]);
  out[lane] = sum;
}
"#;

#[test]
fn three_actions_give_the_command_lines_code_object() {
    let sandbox = Sandbox::new();
    sandbox.write("row.hip", BARE);
    for gpu in ["gfx942", "gfx1100"] {
        sandbox.run(&format!("rhipcc -fcuda-is-device --offload-arch={gpu} -mcumode -nogpuinc row.hip"));
        assert!(build(&LIBRARY, gpu, BARE.as_bytes()).unwrap() == sandbox.read("row.hsaco"), "{gpu}");
    }
    assert_has(&build(&LIBRARY, "gfx942", b"\n__attribute__((global)) void k() { x; }").unwrap_err(), "<null>:2:");
}

/// tinygrad's loader takes every relocation section to be an object file's.
#[test]
fn code_without_relocations_has_no_section_for_them() {
    let code = build(&LIBRARY, "gfx1100", BARE.as_bytes()).unwrap();
    assert!(ElfFile64::<object::Endianness>::parse(&*code).unwrap().section_by_name(".rela.dyn").is_none());
}

#[test]
fn assembly_becomes_a_code_object() {
    let bitcode = act(&LIBRARY, 15, "gfx1100", &[], &[(SOURCE, "k.hip", KERNEL.as_bytes())], BITCODE).unwrap();
    let text = act(&LIBRARY, 7, "gfx1100", &[], &[(BITCODE, "k.bc", &bitcode)], SOURCE).unwrap();
    let object = act(&LIBRARY, 10, "gfx1100", &[], &[(SOURCE, "k.s", &text)], RELOCATABLE).unwrap();
    let linked = act(&LIBRARY, 9, "gfx1100", &[], &[(RELOCATABLE, "k.o", &object)], EXECUTABLE).unwrap();
    assert_eq!(exports(&linked), ["smooth", "smooth.kd"]);

    let log = act(&LIBRARY, 10, "gfx1100", &[], &[(SOURCE, "k.s", b".text\nv_frob v0\ns_branch nowhere")], RELOCATABLE);
    assert_has(&log.unwrap_err(), "k.s:2:1: error: invalid instruction");
}

#[test]
fn separate_files_link_as_bitcode_or_as_objects() {
    let sources =
        ["#include \"f.h\"\nextern \"C\" __global__ void k(int *x) { *x = f(); }", "__device__ int f() { return 7; }"];
    let inputs = |source: &'static str| [(SOURCE, "part.hip", source.as_bytes()), (2, "f.h", b"__device__ int f();")];
    let [a, b] = sources.map(|source| act(&LIBRARY, 2, "gfx942", &["-fgpu-rdc"], &inputs(source), BITCODE).unwrap());
    let both = act(&LIBRARY, 4, "gfx942", &[], &[(BITCODE, "a", &a), (BITCODE, "b", &b)], BITCODE).unwrap();
    let [a, b, both] =
        [a, b, both].map(|it| act(&LIBRARY, 6, "gfx942", &[], &[(BITCODE, "it", &it)], RELOCATABLE).unwrap());
    for objects in [&[(RELOCATABLE, "a", &*a), (RELOCATABLE, "b", &*b)][..], &[(RELOCATABLE, "both", &*both)]] {
        assert_eq!(exports(&act(&LIBRARY, 9, "gfx942", &[], objects, EXECUTABLE).unwrap()), ["k", "k.kd"]);
    }
}

#[test]
fn what_is_not_supported_is_an_error() {
    assert_has(&act(&LIBRARY, 12, "gfx942", &[], &[], SOURCE).unwrap_err(), "action 12 is not supported");
    let mut info = 0usize;
    assert_eq!(call!(LIBRARY, "amd_comgr_create_action_info", &raw mut info), 0);
    assert_eq!(call!(LIBRARY, "amd_comgr_action_info_set_isa_name", info, c"amdgcn-amd-amdhsa--gfx1".as_ptr()), 2);
    assert_eq!(call!(LIBRARY, "amd_comgr_do_action", 15, info, info, 0), 2);
    assert_eq!(call!(LIBRARY, "amd_comgr_destroy_action_info", info), 0);
    assert_eq!(call!(LIBRARY, "amd_comgr_destroy_action_info", info), 2);
}
