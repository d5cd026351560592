//! Code objects against `ld.lld`'s, and bundles against clang's.

use std::collections::{BTreeMap, BTreeSet};

use object::{File, Object, ObjectSection, ObjectSymbol, RelocationTarget, SymbolKind};

use crate::sandbox::{KEYWORDS, Sandbox, assert_has};

const COMMON: &str = "
template <class T> __global__ void fill(T *p) { *p = 1; }
template __global__ void fill(int *);
";

const FIRST: &str = r#"
__device__ int counter = 7, zeros[100];
__device__ int *pointers[] = {&counter, &zeros[3]};
__constant__ float weights[4] = {1, 2, 3, 4};
__device__ __attribute__((noinline)) int twice(int x) { return 2 * x + counter; }
__global__ void first(float *p, int i) { p[0] = weights[i] + twice(i) + *pointers[i] + "text"[i]; }
"#;

const SECOND: &str = r#"
extern __device__ int counter;
__device__ int twice(int);
static __device__ int thrice(int x) { return 3 * x; }
__device__ int (*steps[])(int) = {twice, thrice};
__global__ void second(int *p) { p[0] = steps[p[1]](counter) + twice(p[2]); }
"#;

/// Leaves `first.o` and `second.o`.
fn objects(flags: &str) -> Option<Sandbox> {
    let sandbox = Sandbox::with_clang()?;
    for (name, source) in [("first", FIRST), ("second", SECOND)] {
        sandbox.write("k.hip", format!("{KEYWORDS}{COMMON}{source}"));
        let clang = "clang-22 -cc1 -triple amdgcn-amd-amdhsa -target-cpu gfx942 -fcuda-is-device -fgpu-rdc -O2 -fvisibility=hidden";
        sandbox.run(&format!(
            "{clang} -mrelocation-model pic -pic-level 2 -cuid={name} {flags} -emit-obj k.hip -o {name}.o"
        ));
    }
    Some(sandbox)
}

/// A linked file with every address replaced by what it points at, so that two layouts can be compared.
struct Linked<'a> {
    file: File<'a>,
    /// What the loader stores at each address.
    pointers: BTreeMap<u64, u64>,
}

impl<'a> Linked<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let file = File::parse(bytes).unwrap();
        let base = |target| match target {
            RelocationTarget::Symbol(index) => file.dynamic_symbols().find(|s| s.index() == index).unwrap().address(),
            _ => 0,
        };
        let relocations = file.dynamic_relocations().into_iter().flatten();
        let pointers = relocations.map(|(at, r)| (at, base(r.target()).wrapping_add_signed(r.addend()))).collect();
        Linked { file, pointers }
    }

    fn bytes(&self, address: u64, size: u64) -> Vec<u8> {
        let stored = self.file.sections().filter(|section| section.address() != 0);
        stored.filter_map(|section| section.data_range(address, size).unwrap()).next().unwrap_or_default().to_vec()
    }

    fn describe(&self, address: u64) -> String {
        let mut symbols = self.file.symbols().filter(|symbol| symbol.section_index().is_some());
        match (symbols.find(|s| (s.address()..s.address() + s.size()).contains(&address)), self.pointers.get(&address))
        {
            (Some(symbol), _) => format!("{}+{}", symbol.name().unwrap(), address - symbol.address()),
            (None, Some(&target)) => format!("slot of {}", self.describe(target)),
            (None, None) => format!("{:?}", self.bytes(address, 4)),
        }
    }

    /// The contents of each function and variable.
    fn definitions(&self) -> BTreeMap<String, Vec<String>> {
        let symbols = self.file.symbols().filter(|symbol| symbol.size() > 0);
        symbols
            .map(|s| (s.name().unwrap().to_owned(), self.words(s.name().unwrap(), s.kind(), s.address(), s.size())))
            .collect()
    }

    fn words(&self, name: &str, kind: SymbolKind, start: u64, size: u64) -> Vec<String> {
        let bytes = self.bytes(start, size);
        let words: Vec<_> = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
        let mut shown: Vec<_> = words.iter().map(|word| format!("{word:08x}")).collect();
        let mut offset = |low: usize, high: usize, base: u64| {
            shown[low] = self.describe(base.wrapping_add(u64::from(words[high]) << 32 | u64::from(words[low])));
            shown[high].clear();
        };
        if name.ends_with(".kd") {
            // A kernel descriptor holds the distance to its code.
            offset(4, 5, start);
        }
        // `s_getpc_b64`, then two additions, each with a literal.
        for at in (0..words.len()).filter(|&at| kind == SymbolKind::Text && words[at] & 0xff80_ffff == 0xbe80_1c00) {
            offset(at + 2, at + 4, start + 4 * at as u64 + 4);
        }
        for (address, &target) in self.pointers.range(start..start + size) {
            shown[(address - start) as usize / 4] = self.describe(target);
        }
        shown
    }

    fn exports(&self) -> BTreeSet<String> {
        let show = |s: object::Symbol| format!("{} {:?} {} {:?}", s.name().unwrap(), s.kind(), s.size(), s.flags());
        self.file.dynamic_symbols().map(show).collect()
    }
}

#[test]
fn the_contents_are_llds() {
    for flags in ["-O0", "-fapply-global-visibility-to-externs", "-debug-info-kind=line-tables-only"] {
        let Some(sandbox) = objects(flags) else { return };
        sandbox.run("ld.lld-22 -shared --no-undefined first.o second.o -o theirs");
        sandbox.run("rhipcc first.o second.o -o ours");
        let (our_bytes, their_bytes) = (sandbox.read("ours"), sandbox.read("theirs"));
        let (ours, theirs) = (Linked::new(&our_bytes), Linked::new(&their_bytes));
        assert_eq!((&our_bytes[..24], ours.file.flags()), (&their_bytes[..24], theirs.file.flags()));
        assert_eq!(ours.exports(), theirs.exports());
        assert_eq!(ours.definitions(), theirs.definitions());
        assert!(ours.definitions()["steps"].contains(&"_Z5twicei+0".to_owned()));

        let kernels = |file| {
            let notes = sandbox.run(&format!("llvm-readelf-22 --notes {file}"));
            let documents: Vec<_> = notes.split("amdhsa.kernels:").skip(1).collect();
            let lists = documents.iter().map(|document| document.split("\namdhsa.").next().unwrap());
            (
                documents.len(),
                lists.flat_map(|list| list.split("\n  - ").skip(1)).map(str::to_owned).collect::<Vec<_>>(),
            )
        };
        let ((notes, our_kernels), (_, their_kernels)) = (kernels("ours"), kernels("theirs"));
        assert_eq!((notes, our_kernels.len()), (1, 3));
        assert_eq!(BTreeSet::from_iter(our_kernels), BTreeSet::from_iter(their_kernels));

        let line = |file: &str, linked: &Linked| {
            let address = linked.file.symbol_by_name("_Z6secondPi").unwrap().address();
            sandbox.run(&format!("llvm-symbolizer-22 --obj={file} {address}"))
        };
        assert_eq!(line("ours", &ours), line("theirs", &theirs));
    }
}

#[test]
fn link_errors_name_the_symbol() {
    let Some(sandbox) = objects("-O2") else { return };
    let log = sandbox.log("rhipcc second.o -o out", 1);
    assert_has(&log, "undefined device symbol 'counter'");
    assert_has(&log, "undefined device symbol '_Z5twicei'");
    assert_has(&sandbox.log("rhipcc first.o first.o -o out", 1), "is defined twice");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn damaged_objects_never_panic() {
    let Some(sandbox) = objects("-O2") else { return };
    let (first, second) = (sandbox.read("first.o"), sandbox.read("second.o"));
    let refused = (0..first.len()).step_by(3).filter(|&at| {
        let mut damaged = first.clone();
        damaged[at] ^= 0x85;
        driver::code_object::link(&[&damaged, &second]).is_err()
    });
    assert!(refused.count() > 0);
}

#[test]
fn clang_takes_bundles_apart() {
    let Some(sandbox) = Sandbox::with_clang() else { return };
    sandbox.write("k.ll", "define amdgpu_kernel void @k() { ret void }");
    sandbox.run("rhipcc --offload-arch=gfx90a:xnack+ --offload-arch=gfx1100 k.ll -o bundle");
    for id in ["gfx90a:xnack+", "gfx1100"] {
        sandbox.run(&format!("rhipcc --offload-arch={id} k.ll -o alone"));
        let target = format!("--targets=hipv4-amdgcn-amd-amdhsa--{id}");
        sandbox.run(&format!("clang-offload-bundler-22 --unbundle --type=o {target} --input=bundle --output=entry"));
        assert!(sandbox.read("entry") == sandbox.read("alone"), "{id}");
    }
}
