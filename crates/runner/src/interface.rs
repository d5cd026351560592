//! What a module offers: its kernels, their parameters and its variables.

use cpp_demangle::{DemangleOptions, Symbol};
use llvm::ir::{Builder, Slot, Type, Value};

use crate::Buffer;

/// A string attribute on a kernel's parameter with its mangled type, where the kernel's symbol lacks it.
const SOURCE_TYPE: &str = "rhipcc-type";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Int,
    Float,
    BFloat,
    Pointer,
}

/// A number or pointer within a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub kind: Kind,
    pub offset: usize,
    pub size: usize,
}

#[derive(Clone, Debug)]
pub struct Param {
    /// Empty if the IR has no names.
    pub name: String,
    /// As in the source, if the IR tells.
    pub source_type: Option<String>,
    /// Within the kernel's arguments.
    pub offset: usize,
    pub size: usize,
    /// One for a number or pointer; for a struct, all that it holds, in order.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Kernel {
    pub symbol: String,
    /// As in the source, with namespaces and template arguments.
    pub name: String,
    pub params: Vec<Param>,
    /// The most threads that a block may have.
    pub max_threads: u32,
    /// The bytes of its `__shared__` variables of fixed size.
    pub shared_size: u64,
    /// Whether it has an `extern __shared__` array.
    pub uses_dynamic_shared: bool,
}

/// A `__device__` or `__constant__` variable, or a constant that the compiler made.
#[derive(Clone, Debug)]
pub struct Variable {
    pub symbol: String,
    pub name: String,
    pub buffer: Buffer,
    /// Whether kernels may not write to it.
    pub read_only: bool,
    /// The kinds of its numbers and pointers: of one element, if it is an array.
    pub element: Vec<Field>,
    pub element_size: usize,
}

impl Kernel {
    pub fn signature(&self) -> String {
        let params: Vec<_> = self.params.iter().map(Param::declaration).collect();
        format!("{}({})", self.name, params.join(", "))
    }

    /// Whether `name` is its symbol, its name, or its name with parameter types. Spaces do not matter.
    pub fn is_called(&self, name: &str) -> bool {
        let types: Option<Vec<_>> = self.params.iter().map(|param| param.source_type.as_deref()).collect();
        let with_types = types.map(|types| format!("{}({})", self.name, types.join(",")));
        let mut spellings = [&self.symbol, &self.name].into_iter().chain(&with_types);
        spellings.any(|spelling| canonical(spelling) == canonical(name))
    }
}

/// Drops what a user would not write: spaces, unnamed namespaces and the types of numbers.
fn canonical(name: &str) -> String {
    let name = name.replace("(anonymous namespace)::", "").replace("unsigned int", "unsigned");
    let words = name.split_inclusive(['<', ',', '>']).map(|word| {
        let (word, mark) = word.split_at(word.trim_end_matches(['<', ',', '>']).len());
        let number = word.rsplit(')').next().unwrap_or(word).trim().trim_end_matches(['u', 'l', 'U', 'L']);
        [if number.parse::<i128>().is_ok() { number } else { word }, mark].concat()
    });
    words.collect::<String>().replace(' ', "")
}

impl Param {
    pub fn declaration(&self) -> String {
        let ty = self.source_type.clone().unwrap_or_else(|| match self.fields[..] {
            [field] => field.describe(),
            _ => format!("struct of {} bytes", self.size),
        });
        format!("{ty} {}", self.name).trim_end().to_owned()
    }
}

impl Field {
    pub fn describe(&self) -> String {
        match self.kind {
            Kind::Bool => "bool".to_owned(),
            Kind::Int => format!("int{}", self.size * 8),
            Kind::Float => format!("float{}", self.size * 8),
            Kind::BFloat => "bfloat16".to_owned(),
            Kind::Pointer => "pointer".to_owned(),
        }
    }
}

fn demangle(symbol: &str, options: DemangleOptions) -> Option<String> {
    // A suffix tells static names in different files apart.
    let symbol = symbol.split('.').next().filter(|symbol| symbol.starts_with("_Z"))?;
    Symbol::new(symbol).ok()?.demangle_with_options(&options.no_return_type()).ok()
}

pub(crate) fn source_name(symbol: &str) -> String {
    demangle(symbol, DemangleOptions::new().no_params()).unwrap_or_else(|| symbol.to_owned())
}

/// Without the function around a local variable, or the suffix that a compiler gave to a copy.
pub(crate) fn short_name(symbol: &str) -> String {
    let name = source_name(symbol);
    let name = if symbol.starts_with("_ZZ") { name.rsplit("::").next().unwrap_or(&name) } else { &name };
    name.split('.').next().unwrap_or(name).to_owned()
}

fn mangled_param_types(symbol: &str) -> Option<Vec<String>> {
    let whole = demangle(symbol, DemangleOptions::new())?;
    let list = whole.strip_prefix(&source_name(symbol))?.strip_prefix('(')?.strip_suffix(')')?;
    let mut depth = 0;
    let types = list.split(|letter| {
        depth += i32::from("(<[{".contains(letter)) - i32::from(")>]}".contains(letter));
        letter == ',' && depth == 0
    });
    Some(types.map(|ty| ty.trim().to_owned()).collect())
}

/// What a kernel is given for a parameter that it sees through a pointer.
pub(crate) fn indirect_type<'c>(function: Value<'c>, index: u32) -> Option<Type<'c>> {
    ["byref", "byval"].into_iter().find_map(|name| function.type_attribute(Slot::Param(index), name))
}

pub(crate) fn params<'c>(ir: &Builder<'c>, kernel: Value<'c>) -> Vec<Param> {
    let values = kernel.params();
    let types = mangled_param_types(&kernel.name()).filter(|types| types.len() == values.len());
    let mut end = 0u64;
    let describe = |(index, value): (u32, Value<'c>)| {
        let indirect = indirect_type(kernel, index);
        let ty = indirect.unwrap_or(value.ty());
        let align = indirect.and_then(|_| kernel.int_attribute(Slot::Param(index), "align"));
        let offset = end.next_multiple_of(align.unwrap_or(ir.align_of(ty)));
        end = offset + ir.size_of(ty);
        let mangled = types.as_ref().map(|types| types[index as usize].clone());
        let attached =
            || mangled_param_types(&format!("_Z1k{}", kernel.text_attribute(Slot::Param(index), SOURCE_TYPE)?));
        let source_type = mangled.or_else(|| attached()?.pop());
        let (offset, size) = (offset as usize, ir.size_of(ty) as usize);
        Param { name: short_name(&value.name()), source_type, offset, size, fields: fields(ir, ty) }
    };
    (0..).zip(values).map(describe).collect()
}

/// Stops after a megabyte's worth of words, which no one sets field by field.
pub(crate) fn fields<'c>(ir: &Builder<'c>, ty: Type<'c>) -> Vec<Field> {
    let (mut fields, mut pending) = (Vec::new(), vec![(ty, 0)]);
    const LIMIT: usize = 1 << 18;
    while let Some((ty, offset)) = pending.pop().filter(|_| fields.len() < LIMIT) {
        if let Some((element, count)) = ty.as_sequence() {
            let indices = (0..count.min(LIMIT as u64)).rev();
            pending.extend(indices.map(|index| (element, offset + index * ir.size_of(element))));
        } else if ty.is_struct() {
            let members: Vec<_> = (0..).zip(ty.fields()).collect();
            pending.extend(members.iter().rev().map(|&(index, member)| (member, offset + ir.offset_of(ty, index))));
        } else {
            let kind = match ty.int_bits() {
                Some(1) => Kind::Bool,
                Some(_) => Kind::Int,
                None if ty.address_space().is_some() => Kind::Pointer,
                None if ty == ir.bfloat_type() => Kind::BFloat,
                None => Kind::Float,
            };
            fields.push(Field { kind, offset: offset as usize, size: ir.stored_size_of(ty) as usize });
        }
    }
    fields
}
