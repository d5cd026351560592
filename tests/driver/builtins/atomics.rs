//! Atomic builtins: the same IR as clang's for AMD GPUs, and the orders and scopes that it loses for NVIDIA's.

use super::compare::{assert_none, differences};
use crate::sandbox::{Sandbox, assert_has};

const INTEGERS: &[&str] = &["signed char", "unsigned short", "int", "unsigned", "long", "unsigned long long"];
const FLOATS: &[&str] = &["_Float16", "float", "double"];
const POINTERS: &[&str] = &["double *"];

/// A function for each expression on each type. `p` points to the object, `e` to another, and `v` and `w` are values.
fn functions(types: &[&str], space: &str, expressions: &[String]) -> Vec<String> {
    let pairs = types.iter().flat_map(|ty| expressions.iter().map(move |expression| (ty, expression)));
    let function = |(ty, expression)| {
        format!("using T = {ty}; __device__ auto f({space} T *p, T *e, T v, T w) {{ return {expression}; }}")
    };
    pairs.map(function).collect()
}

fn compare(functions: &[String], flags: &str) {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    let source: String =
        functions.iter().enumerate().map(|(n, text)| format!("namespace n{n} {{ {text} }}\n")).collect();
    assert_none(&differences(&sandbox, &source, "gfx942", flags));
}

/// Every family's spelling of each of the `updates` of `operand`.
fn updates(updates: &[&str], operand: &str) -> Vec<String> {
    let spellings = |update| {
        let hip = (update != "nand").then(|| format!("__hip_atomic_fetch_{update}(p, {operand}, 0, 4)"));
        let forms = [format!("fetch_{update}"), format!("{update}_fetch")].into_iter().flat_map(|form| {
            [format!("__atomic_{form}(p, {operand}, 5)"), format!("__scoped_atomic_{form}(p, {operand}, 2, 2)")]
        });
        forms.chain(hip).collect::<Vec<_>>()
    };
    updates.iter().copied().flat_map(spellings).collect()
}

fn accesses() -> Vec<String> {
    [
        "__atomic_load_n(p, 2)",
        "__atomic_store_n(p, v, 3)",
        "__atomic_exchange_n(p, v, 4)",
        "__atomic_load(p, e, 5)",
        "__atomic_store(p, e, 0)",
        "__atomic_exchange(p, e, e + 1, 0)",
        "__atomic_compare_exchange(p, e, e + 1, true, 4, 2)",
        "__scoped_atomic_load_n(p, 0, 1)",
        "__scoped_atomic_store_n(p, v, 5, 3)",
        "__hip_atomic_load(p, 0, 5)",
        "__hip_atomic_store(p, v, 3, 3)",
        "__hip_atomic_exchange(p, v, 0, 4)",
        "__hip_atomic_compare_exchange_weak(p, e, v, 0, 0, 4)",
        "__hip_atomic_compare_exchange_strong(p, e, v, 5, 2, 3)",
    ]
    .map(String::from)
    .into()
}

#[test]
fn every_operation_and_type_gives_clangs_ir() {
    let sync = ["add", "sub", "and", "or", "xor", "nand"]
        .into_iter()
        .flat_map(|update| [format!("fetch_and_{update}(p, v)"), format!("{update}_and_fetch(p, v)")])
        .chain(["val_compare_and_swap(p, v, w)", "bool_compare_and_swap(p, v, w)"].map(String::from))
        .chain(["lock_test_and_set(p, v)", "swap(p, v)", "lock_release(p)", "synchronize()"].map(String::from));
    let others = ["__atomic_compare_exchange_n(p, e, v, 0, 5, 5)"];
    let others = sync.map(|call| format!("__sync_{call}")).chain(others.map(String::from));
    let all = [
        functions(&[INTEGERS, POINTERS].concat(), "", &accesses()),
        functions(FLOATS, "", &accesses().into_iter().filter(|call| !call.contains("_n(")).collect::<Vec<_>>()),
        functions(&[INTEGERS, FLOATS].concat(), "", &updates(&["add", "sub", "min", "max"], "v")),
        functions(INTEGERS, "", &updates(&["and", "or", "xor", "nand"], "v")),
        functions(POINTERS, "", &updates(&["add", "sub"], "8")),
        functions(INTEGERS, "", &others.collect::<Vec<_>>()),
        functions(&["char"], "", &["__atomic_test_and_set(p, 2)", "__atomic_clear(p, 3)"].map(String::from)),
        functions(&["unsigned"], "", &["uinc", "udec"].map(|op| format!("__scoped_atomic_fetch_{op}(p, v, 0, 1)"))),
    ];
    compare(&all.concat(), "");
}

#[test]
fn every_order_scope_and_address_space_gives_clangs_ir() {
    let pairs = (0..6).flat_map(|order| (0..6).map(move |scope| (order, scope)));
    let ordered = pairs.flat_map(|(order, scope)| {
        [
            format!("__hip_atomic_fetch_add(p, v, {order}, {})", scope + 1),
            format!("__scoped_atomic_fetch_add(p, v, {order}, {scope})"),
            format!("__scoped_atomic_thread_fence({order}, {scope})"),
            format!("__atomic_thread_fence({order}), __atomic_signal_fence({order})"),
        ]
    });
    let mut all = functions(&["int"], "", &ordered.collect::<Vec<_>>());
    for space in ["volatile", "__attribute__((address_space(1)))", "__attribute__((address_space(3)))"] {
        all.extend(functions(&["int", "float"], space, &updates(&["add", "max"], "v")));
    }
    compare(&all, "");
}

#[test]
fn flags_and_attributes_give_clangs_promises() {
    let settings =
        ["remote_memory", "no_remote_memory", "fine_grained_memory", "no_fine_grained_memory, ignore_denormal_mode"];
    let add = "__hip_atomic_fetch_add(p, v, 0, 4)";
    let within = settings.map(|setting| format!("({{ [[clang::atomic({setting})]] {{ v = {add}; }} v + {add}; }})"));
    for flags in
        ["-fatomic-remote-memory -fatomic-fine-grained-memory", "-fatomic-ignore-denormal-mode", "-munsafe-fp-atomics"]
    {
        compare(&functions(&["int", "float"], "", &within), flags);
    }
}

fn assembly(gpu: &str, body: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("k.hip", format!("__global__ void k(unsigned *p, float *f, int order) {{ {body}; }}"));
    sandbox.run(&format!("rhipcc -fcuda-is-device --offload-arch={gpu} -S k.hip -o -"))
}

#[test]
fn an_order_may_be_a_variable() {
    let text = assembly("gfx942", "p[1] = __opencl_atomic_load(p, order, __OPENCL_MEMORY_SCOPE_DEVICE)");
    assert_has(&text, "s_cbranch");
    assert_has(&text, "buffer_inv sc1");
}

#[test]
fn a_loop_is_reported_at_the_users_line() {
    let sandbox = Sandbox::new();
    let source = "#include <hip/hip_runtime.h>\n__global__ void k(float *p, int *n) {\n  atomicAdd(n + threadIdx.x, 1);\n  \
                  atomicAdd(p + threadIdx.x, 2.0f);\n}\n";
    sandbox.write("k.hip", source);
    let log = sandbox.log("rhipcc -fcuda-is-device --offload-arch=gfx1030 -Rpass=atomic-expand k.hip -o k.o", 0);
    assert_has(&log, "k.hip:4:3: remark: A compare and swap loop");
    assert_eq!(log.matches("remark").count(), 1, "{log}");
}

#[test]
fn ptx_keeps_the_order_and_scope_of_an_update() {
    let instructions = |body| {
        let text = assembly("sm_90", body);
        let all = text.lines().filter_map(|line| line.split([' ', '\t', ';']).find(|word| !word.is_empty()));
        all.filter(|name| name.starts_with("atom") || name.starts_with("fence")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(instructions("p[1] = __hip_atomic_fetch_add(p, 2, __ATOMIC_RELAXED, 4)"), "atom.global.add.u32");
    assert_eq!(
        instructions("p[1] = __atomic_fetch_or(p, 2, __ATOMIC_ACQ_REL)"),
        "fence.release.sys atom.sys.or.b32 fence.acquire.sys"
    );
    assert_eq!(instructions("p[1] = __nvvm_atom_cta_max_gen_ui(p, 2)"), "atom.global.max.u32");
    assert_has(&instructions("p[1] = __nvvm_atom_sys_max_gen_ui(p, 2)"), ".sys.global.cas.b32");
    assert_eq!(instructions("*p = 1; __atomic_signal_fence(__ATOMIC_SEQ_CST); *f = 1"), "fence.sc.cta");
}
