//! The Rust side of `shim.cpp`: FileCheck, and the names that the AMDGPU back end knows.

use std::ffi::{c_int, c_uint};
use std::marker::PhantomData;

use inkwell::targets::Target;

#[repr(C)]
struct Slice<'a, T>(*const T, usize, PhantomData<&'a [T]>);

type Text<'a> = Slice<'a, u8>;

fn slice<T>(items: &[T]) -> Slice<'_, T> {
    Slice(items.as_ptr(), items.len(), PhantomData)
}

#[repr(C)]
struct Request<'a> {
    texts: [Text<'a>; 4],
    lists: [Slice<'a, Text<'a>>; 4],
    switches: [bool; 6],
}

unsafe extern "C" {
    fn rhipcc_file_check(request: &Request<'_>, line: &mut c_uint) -> c_int;
    fn rhipcc_amdgpu_knows(name: Text<'_>, is_feature: bool) -> bool;
}

/// The options of LLVM's FileCheck.
pub struct FileCheck {
    pub prefixes: Vec<String>,
    pub comment_prefixes: Vec<String>,
    /// Patterns that may occur only where a check matches them.
    pub forbidden: Vec<String>,
    /// Each is `NAME=VALUE`.
    pub definitions: Vec<String>,
    pub strict_whitespace: bool,
    pub full_lines: bool,
    pub ignore_case: bool,
    pub scoped_variables: bool,
    pub allow_unused_prefixes: bool,
    pub overlapping_dag: bool,
}

pub enum Verdict {
    Match,
    /// The line of the input, from 1, where the first check to fail began to look.
    Mismatch(usize),
    BadChecks,
}

impl FileCheck {
    /// Each argument is a name and a text. LLVM explains a failure on standard error.
    pub fn run(&self, checks: (&str, &[u8]), input: (&str, &[u8])) -> Verdict {
        let lists = [&self.prefixes, &self.comment_prefixes, &self.forbidden, &self.definitions]
            .map(|list| list.iter().map(|text| slice(text.as_bytes())).collect::<Vec<_>>());
        let request = Request {
            texts: [checks.0.as_bytes(), checks.1, input.0.as_bytes(), input.1].map(slice),
            lists: lists.each_ref().map(|list| slice(list)),
            switches: [
                self.strict_whitespace,
                self.full_lines,
                self.ignore_case,
                self.scoped_variables,
                self.allow_unused_prefixes,
                self.overlapping_dag,
            ],
        };
        let mut line = 0;
        // SAFETY: `Request` has the layout of the shim's, and the shim keeps nothing that it points at.
        match unsafe { rhipcc_file_check(&request, &mut line) } {
            0 => Verdict::Match,
            1 => Verdict::Mismatch(line as usize),
            _ => Verdict::BadChecks,
        }
    }
}

pub fn is_amdgpu_processor(name: &str) -> bool {
    amdgpu_knows(name, false)
}

pub fn is_amdgpu_feature(name: &str) -> bool {
    amdgpu_knows(name, true)
}

fn amdgpu_knows(name: &str, is_feature: bool) -> bool {
    assert!(Target::from_name("amdgcn").is_some(), "the AMDGPU back end is not initialised");
    // SAFETY: the back end is registered, and the text outlives the call.
    unsafe { rhipcc_amdgpu_knows(slice(name.as_bytes()), is_feature) }
}
