//! Writes a function that calls each of the vendors' builtins.

use std::collections::HashSet;

use hir::builtin::listed::{self, Row, split_vector};
use hir::builtin::{Builtin, amdgpu, nvptx};
use hir::gpu::{Target, Vendor};
use hir::{Constant, Program};

/// The values tried for a constant argument. The first that is accepted is its usual one.
const CANDIDATES: [i128; 22] =
    [1, 0, 2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 63, 64, 255, 256, 4095, 0x7fff, 0xffff, 0x10000, 0x7fff_ffff, -1];

/// The rows that a GPU has.
pub fn rows(target: &Target) -> impl Iterator<Item = Row> {
    vendor_rows(target).filter(|row| builtin(row).is_available(target))
}

/// The rows that a GPU has and that are not yet `seen`, which they are added to.
pub fn new_rows(target: &Target, seen: &mut HashSet<&'static str>) -> Vec<Row> {
    vendor_rows(target)
        .filter(|row| !seen.contains(row.name) && builtin(row).is_available(target) && seen.insert(row.name))
        .collect()
}

fn vendor_rows(target: &Target) -> impl Iterator<Item = Row> + use<> {
    listed::rows(if target.gpu.vendor == Vendor::Amd { amdgpu::TABLE } else { nvptx::TABLE })
}

fn builtin(row: &Row) -> Builtin {
    Builtin::named(row.name).unwrap()
}

fn spelling(notation: &str) -> String {
    if let Some((pointee, space)) = notation.split_once('*') {
        let (qualifier, pointee) = pointee.split_once(':').unwrap_or(("", pointee));
        let space = if space == "0" { String::new() } else { format!("__attribute__((address_space({space})))") };
        return format!("{qualifier} {} {space} *", spelling(pointee));
    }
    #[rustfmt::skip]
    let scalar = match notation {
        "void" | "bool" | "char" => notation,
        "i8" => "signed char", "u8" => "unsigned char", "i16" => "short", "u16" => "unsigned short", "i32" => "int",
        "u32" => "unsigned", "i64" => "long", "u64" => "unsigned long", "ll" => "long long",
        "ull" => "unsigned long long", "fp16" => "__fp16", "f16" => "_Float16", "bf16" => "__bf16", "f32" => "float",
        "f64" => "double", "buffer" => "__amdgpu_buffer_rsrc_t", "texture" => "__amdgpu_texture_t",
        _ => {
            let (lanes, element) = split_vector(notation);
            return format!("Vector<{}, {lanes}>", spelling(element));
        }
    };
    scalar.into()
}

pub const PRELUDE: &str = "template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));\n";

/// One call, with a value for each argument that is a constant number.
#[derive(Clone)]
pub struct Call {
    pub name: &'static str,
    result: &'static str,
    params: Vec<&'static str>,
    constants: Vec<Option<i128>>,
}

impl Call {
    /// With constants that `target` accepts, if it has the builtin.
    pub fn new(row: &Row, target: &Target) -> Call {
        let mut types = row.types.split(' ');
        let (result, params) = (types.next().unwrap(), types.collect::<Vec<_>>());
        let has_scope = params.last().is_some_and(|last| last.ends_with("const:char*0")) && !row.name.contains("ld");
        let is_constant = |index: usize| match params[index] {
            "const:char*0" | "#const:char*0" => false,
            param => {
                param.starts_with('#')
                    || (has_scope && index + 2 == params.len())
                    || (row.name.contains("div_scale") && index == 2)
            }
        };
        // clang refuses the order 1, `consume`, here.
        let first = if row.name.ends_with("_fence") { 2 } else { CANDIDATES[0] };
        let constants = (0..params.len()).map(|index| is_constant(index).then_some(first)).collect();
        let mut call = Call { name: row.name, result, params, constants };
        while let Some(index) = call.refused_argument(target) {
            let mut later = CANDIDATES.into_iter().skip_while(|&value| Some(value) != call.constants[index]);
            call.constants[index] = Some(later.nth(1).unwrap_or_else(|| panic!("{} accepts nothing", row.name)));
        }
        call
    }

    /// The number that the builtin objects to.
    fn refused_argument(&self, target: &Target) -> Option<usize> {
        let constants: Vec<_> = self.constants.iter().map(|value| value.map(Constant::Int)).collect();
        let args: Vec<_> = constants.iter().map(Option::as_ref).collect();
        let message = Builtin::named(self.name)?.validate(&Program::default(), target, &args).err()?;
        Some(message.split_once("as argument ")?.1.split_once(", not")?.0.parse::<usize>().ok()? - 1)
    }

    /// The calls that differ from this one in one constant, and that `target` accepts.
    pub fn variants(&self, target: &Target) -> impl Iterator<Item = Call> {
        let indices = (0..self.params.len()).filter(|&index| self.constants[index].is_some());
        let choices = indices.flat_map(|index| {
            let count = if self.params[index].ends_with("bool") { 2 } else { CANDIDATES.len() };
            CANDIDATES[..count].iter().map(move |&value| (index, value))
        });
        let calls = choices.map(|(index, value)| {
            let mut call = self.clone();
            call.constants[index] = Some(value);
            call
        });
        calls.filter(|call| call.constants != self.constants && call.refused_argument(target).is_none())
    }

    /// The call as a statement, which leaves any result in `out[slot]`.
    fn statement(&self, slot: usize) -> String {
        let args = self.constants.iter().enumerate().map(|(index, constant)| match constant {
            Some(value) => value.to_string(),
            None if self.is_scope(index) => "\"agent\"".into(),
            None => format!("a{index}"),
        });
        let call = format!("{}({});", self.name, args.collect::<Vec<_>>().join(", "));
        match self.result {
            "void" => call,
            _ => format!("{{ auto result = {call} ((decltype(result) *)out)[{slot}] = result; }}"),
        }
    }

    fn is_scope(&self, index: usize) -> bool {
        self.params[index].ends_with("const:char*0") && !self.name.contains("_ld")
    }
}

/// One line that defines `symbol` to make some calls of one builtin. The arguments differ by thread unless the function
/// is a kernel.
pub fn function(qualifier: &str, symbol: &str, calls: &[Call]) -> String {
    let first = &calls[0];
    let variables = (0..first.params.len()).filter(|&index| first.constants[index].is_none() && !first.is_scope(index));
    let declare = |index: usize| {
        let param = first.params[index];
        format!("{} a{index}", spelling(if param == "fp16" { "f16" } else { param }))
    };
    let params: Vec<_> = variables.map(declare).chain((first.result != "void").then(|| "void *out".into())).collect();
    let body: String = calls.iter().enumerate().map(|(slot, call)| call.statement(slot)).collect();
    format!("extern \"C\" {qualifier} void {symbol}({}) {{ {body} }}\n", params.join(", "))
}
