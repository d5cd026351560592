//! What the checks report, and what they must leave alone. `/*!*/` stands before each place that should be reported.

use std::io;
use std::path::Path;

use base::{Diagnostic, Files};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rhipcc_analysis::options::{self, Request};
use rhipcc_analysis::{Analysis, analyze, checks, present};

const MARK: &str = "/*!*/";
const PRELUDE: &str = "#include <hip/hip_runtime.h>\n#include <hip/hip_cooperative_groups.h>\n";

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// Spans are offsets into `source`; those in other files are empty.
fn diagnose(source: &str, flags: &str) -> Vec<Diagnostic> {
    let line = format!("-fsyntax-only a.hip {flags}");
    let Ok(Request::Compile(options)) = options::parse(line.split_whitespace().map(Into::into), &NoFiles) else {
        panic!("{line}")
    };
    let text = format!("{PRELUDE}{source}").into_bytes();
    let Analysis { origin, diagnostics, .. } =
        analyze(Path::new("a.hip"), text, &options, &options.targets[0], &NoFiles);
    let start = origin.sources.files().find(|file| file.name == "a.hip").unwrap().start + PRELUDE.len() as u32;
    let relocate = |span: &mut base::Span| match (start..=start + source.len() as u32).contains(&span.start) {
        true => (span.start, span.end) = (span.start - start, span.end - start),
        false => *span = base::Span::NONE,
    };
    let mut shown: Vec<_> = diagnostics.iter().map(|diagnostic| present(diagnostic, &origin)).collect();
    for diagnostic in &mut shown {
        assert!(diagnostic.name.is_none_or(|name| checks::find(name).is_some()), "{diagnostic:?} is not in the guide");
        relocate(&mut diagnostic.span);
        diagnostic.fixes.iter_mut().flat_map(|fix| &mut fix.edits).for_each(|edit| relocate(&mut edit.span));
    }
    shown
}

/// Each of `bodies` becomes a kernel, after `shared`.
#[track_caller]
fn check(name: &str, flags: &str, shared: &str, bodies: &[&str]) {
    let kernel = |(index, body)| format!("__global__ void k{index}(float *v, int *w, int n) {{ {body} }}\n");
    let source = format!("{shared}\n{}", String::from_iter(bodies.iter().enumerate().map(kernel)));
    let rest_of_line = |at: usize| format!("{at}: {}", source[at..].lines().next().unwrap_or_default());
    let wanted: Vec<_> =
        source.match_indices(MARK).map(|(at, _)| (Some(name), rest_of_line(at + MARK.len()))).collect();
    let found = diagnose(&source, flags);
    let places: Vec<_> = found.iter().map(|found| (found.name, rest_of_line(found.span.start as usize))).collect();
    let only = |these: &[_], those: &[_]| Vec::from_iter(these.iter().filter(|&place| !those.contains(place)).cloned());
    assert_eq!((only(&wanted, &places), only(&places, &wanted)), (vec![], vec![]), "missed, and unexpected");
}

#[test]
fn a_barrier_is_reported_under_a_condition_that_differs() {
    let shared = "#define SYNC __syncthreads()
        __device__ void wait() { __syncthreads(); }
        __device__ int rank() { return blockIdx.x * blockDim.x + threadIdx.x; }
        __device__ int first(int a, int) { return a; }
        __device__ void wait_below(int i) { if (i < 5) /*!*/__syncthreads(); }
        __device__ void wait_if(bool wanted) { if (wanted) __syncthreads(); }
        __device__ void never_called() { if (threadIdx.x) /*!*/__syncthreads(); }
        __device__ int again(int i) { if (i) again(i - 1); __syncthreads(); return i; }";
    let bodies = [
        "if (threadIdx.x < 4) /*!*/SYNC;",
        "if (threadIdx.y) *v = 1; else /*!*/wait();",
        "int i = rank(); if (i < n) { /*!*/__syncthreads(); __syncthreads(); }",
        "if (w[threadIdx.x]) /*!*/__syncthreads_or(1);",
        "for (int i = threadIdx.x; i < n; i += blockDim.x) /*!*/__syncthreads();",
        "int i = 0; while (i < n) { /*!*/__syncthreads(); i += threadIdx.x + 1; }",
        "for (int i = 0; i < n; i++) { /*!*/__syncthreads(); if (w[threadIdx.x] > i) break; }",
        "for (int i = 0; i < n; i++) { __syncthreads(); if (threadIdx.x) continue; /*!*/__syncthreads(); }",
        "int flag = 0; if (threadIdx.x == 0) flag = *w; if (!flag) /*!*/__syncthreads();",
        "switch (threadIdx.x % 2) { case 0: /*!*/__syncthreads(); }",
        "auto block = cooperative_groups::this_thread_block(); if (block.thread_rank() < 3) /*!*/block.sync();",
        "wait_below(threadIdx.x);",
        "if (n > 1 && blockIdx.x < *w) __syncthreads();",
        "if (rank() >= n) return; __syncthreads();",
        "int i; for (i = threadIdx.x; i < n; i += 64) v[i] = 0; for (i = 0; i < n; i++) __syncthreads();",
        "for (int s = blockDim.x / 2; s; s >>= 1) { if (threadIdx.x < s) v[threadIdx.x] += v[s]; __syncthreads(); }",
        "while (__syncthreads_or(w[threadIdx.x])) __syncthreads();",
        "if (rank() / blockDim.x < n || rank() - threadIdx.x) __syncthreads();",
        "if (first(n, threadIdx.x)) __syncthreads();",
        "for (int i = threadIdx.x, end = i + 4; i < end; i++) __syncthreads();",
        "if (threadIdx.x) wait_if(false);",
        "if (sizeof(int) == 2 && threadIdx.x) __syncthreads(); again(n);",
        "for (int i = 0; i < n; i++) { switch (threadIdx.x) { case 0: *v = 1; break; } __syncthreads(); }",
    ];
    check("divergent-barrier", "", shared, &bodies);
}

#[test]
fn a_lane_mask_is_reported_where_it_is_cut() {
    let bodies = [
        "unsigned m = /*!*/__ballot(n);",
        "*w = __popc(/*!*/__activemask());",
        "auto m = __ballot(n); *w = /*!*/~m;",
        "*w = (unsigned)__ballot(n); w[1] = __ballot(n) >> 32; w[2] = __ballot(n) & 0xffff;",
        "bool any = __ballot(n); *w = __popcll(__ballot(any));",
        "auto m = __ballot(n); m >>= 32; *w = m;",
    ];
    let small = "__global__ void __launch_bounds__(32) small(int *w) { *w = __ballot(*w); }";
    check("lane-mask-truncation", "--offload-arch=gfx942", small, &bodies);
    check("", "--offload-arch=gfx1100", "", &["unsigned m = __ballot(n);"]);
}

#[test]
fn a_constant_index_is_held_to_its_array() {
    let shared = "struct Open { int size, items[1]; }; __device__ int table[3]; constexpr int N = 2;
        template <int M> __device__ int last(int (&a)[M]) { if (M < 4) return 0; return a[3]; }";
    let bodies = [
        "int a[2][3] = {}; /*!*/a[1][3] = /*!*/a[-1][0];",
        "*w = /*!*/table[N + 1];",
        "Open o = {}; /*!*/o.items[1] = ((Open *)w)->items[5];",
        "int a[2][3], *end = &table[3], *rows = &a[2][0], *past = &/*!*/table[4];",
        "*w = last(table) + (N > 3 ? table[3] : 0) + (N > 3 && table[3]);",
        "switch (N) { case 5: *w = table[4]; } while (N > 3) *w = table[3];",
        "extern __shared__ int any[]; *w = any[100];",
    ];
    check("array-bounds", "", shared, &bodies);
}

#[test]
fn a_read_is_reported_if_nothing_can_have_written() {
    let shared = "struct Pair { int a, b; }; __device__ void set(int &x) { x = 1; }";
    let bodies = [
        "int x; *w = /*!*/x + x;",
        "int x = 1, y; if (n) y = /*!*/y + x;",
        "float sum; for (int i = 0; i < n; i++) if (w[i]) /*!*/sum += v[i];",
        "float acc[4]; for (int i = 0; i < 4; i++) /*!*/acc[i] += v[i];",
        "int last; while (n--) { *w = /*!*/last; last = n; }",
        "Pair p; *w = p./*!*/a;",
        "int x; if (n) x = 1; *w = x;",
        "int x, y; set(x); asm(\"\" : \"=v\"(y)); *w = x + y;",
        "int last; for (int i = 0; i < n; i++) { if (i) *w = last; last = i; }",
        "int last; for (int i = 0; i < n; i++) { if (!i) goto set; *w = last; set: last = i; }",
        "int x; auto fill = [&] { x = 1; }; fill(); *w = x;",
        "int x; switch (sizeof x) { case 4: x = 1; } *w = x;",
        "Pair p, q = p; int x; (void)x; __shared__ int s; *w = s;",
    ];
    check("uninitialized", "", shared, &bodies);
}

#[test]
fn advice_is_given_only_where_time_is_lost() {
    let doubles =
        ["*v = *v * /*!*/0.1;", "*v += /*!*/1e-3;", "*v = *v * 0.5; *v *= 2.0;", "*v = (double)*v * 0.1 + n * 0.1;"];
    check("double-promotion", "-Wdouble-promotion", "", &doubles);
    let tiles = "__shared__ float plain[32][32], padded[32][33]; __shared__ float4 wide[64];";
    let banks = [
        "*v = /*!*/plain[threadIdx.x][n];",
        "float *row = plain[0]; int i = threadIdx.x << 3; /*!*/row[i] = 1;",
        "*v = padded[threadIdx.x][n] + plain[threadIdx.y][threadIdx.x]; wide[threadIdx.x] = wide[0];",
    ];
    check("bank-conflict", "-Wbank-conflict", tiles, &banks);
    let strides = [
        "int row = blockIdx.x * blockDim.x + threadIdx.x; for (int i = 0; i < n; i++) /*!*/v[row * n + i] = 0;",
        "v += threadIdx.x * 16; /*!*/*v = 0;",
        "v[threadIdx.y * n + threadIdx.x] = v[2 * threadIdx.x] + v[w[threadIdx.x]];",
    ];
    check("strided-access", "-Wstrided-access", "", &strides);
}

#[test]
fn fixes_leave_a_file_with_nothing_to_report() {
    let source = |parts: [&str; 9]| {
        let [side, ty, count, zero, zeros, suffix, index, member, local] = parts;
        format!(
            "struct S {{ int weight; }}; {side}static int twice(int x) {{ return 2 * x; }}
            __global__ void a(float *v, S *s, int total) {{ v[{index}.x] = 1; *v = s->{member}; *v = {local}; *v = twice(1); }}
            __global__ void b(float *v) {{ const {ty} m = __ballot(1); *v = {count}(m); }}
            __global__ void c(float *v) {{ float x{zero}, y[2]{zeros}; *v = x * 0.1{suffix} + y[1]; }}"
        )
    };
    let mut text = source(["", "unsigned int", "__popc", "", "", "", "threadIDx", "wieght", "totl"]);
    while let Some(diagnostic) = diagnose(&text, "-Wperformance").first() {
        for edit in diagnostic.fixes.first().expect(&diagnostic.message).edits.iter().rev() {
            text.replace_range(edit.span.start as usize..edit.span.end as usize, &edit.text);
        }
    }
    let parts = [
        "__host__ __device__ ",
        "unsigned long long",
        "__popcll",
        " = 0",
        " = {}",
        "f",
        "threadIdx",
        "weight",
        "total",
    ];
    assert_eq!(text, source(parts));
}

#[test]
fn a_built_in_name_is_suggested_but_no_macro_body_is_edited() {
    let found = diagnose("#define WAIT __synchtreads()\n__global__ void k() { WAIT; }", "");
    assert!(found[0].message.ends_with("did you mean `__syncthreads`?"), "{found:?}");
    assert_eq!((found[0].notes[0].message.as_str(), found[0].fixes.len()), ("expanded from macro 'WAIT'", 0));
}

#[test]
fn each_overload_says_why_it_failed() {
    let source = "__device__ void f(int, int); __device__ void f(float *); template <class T> __device__ void f(T **);
        __global__ void k(int *p) { f(p); }";
    let notes: Vec<_> = diagnose(source, "").remove(0).notes.into_iter().map(|note| note.message).collect();
    assert_eq!(notes[0], "candidate `void f(float *)` wants `float *` as argument 1, not `int *`");
    assert!(notes[1].starts_with("this template is ignored: "), "{notes:?}");
    assert_eq!(notes[2], "candidate `void f(int, int)` takes 2 arguments, not 1");
}

#[test]
fn a_fault_in_a_built_in_header_is_shown_at_the_users_line() {
    let shared = "#include <algorithm>\n#include <tuple>\n#include <array>\nstruct S {};";
    for body in [
        "S a, b; std::min(a, b);",
        "S s; __match_any(s);",
        "std::tuple<int> t; std::get<3>(t);",
        "std::array<void, 2> a;",
        "cooperative_groups::tiled_partition<3>(cooperative_groups::this_thread_block());",
    ] {
        let found = diagnose(&format!("{shared}\n__global__ void k() {{ {body} }}"), "");
        assert!(
            !found.is_empty() && found.iter().all(|error| error.span.start as usize > shared.len()),
            "{body}: {found:?}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_barrier_is_reported_exactly_if_a_guard_around_it_differs(guards in prop::collection::vec((0..3usize, any::<bool>()), 0..5)) {
        let guard = |&(shape, differs): &(usize, bool)| {
            let value = if differs { "(threadIdx.x + n)" } else { "(blockIdx.x + n)" };
            ["if (@ % 3) ", "for (int i = 0; i < w[@]; i++) ", "if (int copy = @; copy < 9) {} else "][shape].replace('@', value)
        };
        let mark = if guards.iter().any(|&(_, differs)| differs) { MARK } else { "" };
        let guards = String::from_iter(guards.iter().map(guard));
        check("divergent-barrier", "", "", &[&format!("{guards}{mark}__syncthreads(); __syncthreads();")]);
    }
}
