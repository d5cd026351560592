//! Types and names as C++ spells them, for messages.

use base::Symbol;
use hir::{Address, Constant, FloatKind, FunctionId, IntKind, Quals, Ty, TypeKind};

use super::naming::Naming;
use super::{float, operators};
use crate::model::{Arg, Dependent, Identity, Name, Parent, Term};

/// Argument lists nested deeper are left out: types that share their parts would grow exponentially.
const MOST_NESTED_LISTS: u32 = 6;

impl Naming<'_, '_> {
    pub fn show_type(&self, ty: Ty) -> String {
        Printer { naming: *self, depth: 0 }.ty(ty)
    }

    pub fn show_declaration(&self, ty: Ty, name: &str) -> String {
        Printer { naming: *self, depth: 0 }.declaration(ty, name.to_owned())
    }

    pub fn show_value(&self, ty: Ty, value: &Constant) -> String {
        Printer { naming: *self, depth: 0 }.value(ty, value)
    }

    /// The qualified name with its template arguments, and no parameters.
    pub fn show_function(&self, function: FunctionId) -> String {
        Printer { naming: *self, depth: 0 }.function(function)
    }

    pub fn show_identity(&self, identity: &Identity) -> String {
        Printer { naming: *self, depth: 0 }.identity(identity)
    }
}

#[derive(Clone, Copy)]
struct Printer<'x, 'a> {
    naming: Naming<'x, 'a>,
    depth: u32,
}

impl<'x> Printer<'x, '_> {
    fn text(self, name: Symbol) -> &'x str {
        self.naming.names.text(name)
    }

    fn function(self, function: FunctionId) -> String {
        let callable = &self.naming.model.functions[function];
        match callable.identity.name {
            Name::Conversion => {
                format!("{}operator {}", self.scope(callable.identity.parent), self.ty(callable.prototype.result))
            }
            _ => self.identity(&callable.identity),
        }
    }

    fn identity(self, identity: &Identity) -> String {
        let args = identity.instance.as_ref().map(|(_, args)| self.args(args)).unwrap_or_default();
        format!("{}{}{args}", self.scope(identity.parent), self.name(identity))
    }

    fn name(self, identity: &Identity) -> String {
        let class = || match identity.parent {
            Parent::Record(record) => self.name(&self.naming.model.records[record]),
            _ => String::new(),
        };
        match identity.name {
            Name::Plain(name) => self.text(name).into(),
            Name::Unnamed => "(unnamed)".into(),
            Name::Closure(_) => "(lambda)".into(),
            Name::Constructor => class(),
            Name::Destructor => format!("~{}", class()),
            Name::Conversion => "(conversion function)".into(),
            Name::VirtualTable => "(virtual table)".into(),
        }
    }

    /// Ends in `::` unless it is empty. Functions, and inline and anonymous namespaces, are left out.
    fn scope(self, parent: Parent) -> String {
        match parent {
            Parent::Namespace(id) => match self.naming.unit.namespace(id) {
                Some((outer, name, inline)) if inline || name == Symbol::EMPTY => self.scope(Parent::Namespace(outer)),
                Some((outer, name, _)) => format!("{}{}::", self.scope(Parent::Namespace(outer)), self.text(name)),
                None => String::new(),
            },
            Parent::Record(record) => self.identity(&self.naming.model.records[record]) + "::",
            Parent::Function(_) => String::new(),
        }
    }

    fn args(self, args: &[Arg]) -> String {
        if self.depth == MOST_NESTED_LISTS {
            return "<...>".into();
        }
        format!("<{}>", Printer { depth: self.depth + 1, ..self }.list(args))
    }

    fn list(self, args: &[Arg]) -> String {
        args.iter().map(|arg| self.arg(arg)).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(", ")
    }

    fn arg(self, arg: &Arg) -> String {
        match arg {
            Arg::Type(ty) => self.ty(*ty),
            Arg::Value(ty, value) => self.value(*ty, value),
            Arg::Template(template) => self.identity(&self.naming.model.templates[*template].identity),
            Arg::Pack(args) => self.list(args),
            Arg::Term(term) => self.term(term),
            Arg::Expansion(pattern) => self.arg(pattern) + "...",
        }
    }

    fn value(self, ty: Ty, value: &Constant) -> String {
        let types = &self.naming.model.program.types;
        match (value, types.kind(ty)) {
            (_, TypeKind::Bool) => (!value.is_zero()).to_string(),
            (Constant::Int(value), TypeKind::Enum(_)) => format!("({}){value}", self.ty(ty)),
            (Constant::Int(value), TypeKind::Int(IntKind::UnsignedInt128)) => (*value as u128).to_string(),
            (Constant::Int(value), _) => value.to_string(),
            (Constant::Float(bits), TypeKind::Float(kind)) => format!("{:?}", float::to_f64(*bits, kind)),
            (Constant::Zero, TypeKind::Pointer(_) | TypeKind::NullPtr) => "nullptr".into(),
            (Constant::Address { base, .. }, _) => {
                let name = match *base {
                    Address::Global(global) => self.naming.model.program.globals[global].name.clone(),
                    Address::Function(function) => self.function(function),
                };
                if types.is_reference(ty) { name } else { format!("&{name}") }
            }
            _ => format!("{}{{{}}}", self.ty(ty), if value.is_zero() { "" } else { "..." }),
        }
    }

    fn term(self, term: &Term) -> String {
        match term {
            Term::Param(index) => format!("N{index}"),
            Term::Member { base, name, .. } => format!("{}::{}", self.ty(*base), self.text(*name)),
            Term::Variable { template, args, .. } => self.arg(&Arg::Template(*template)) + &self.args(args),
            Term::Unary(op, operand) => format!("{}{}", operators::unary_spelling(*op), self.arg(operand)),
            Term::Binary(op, left, right) => {
                format!("({} {} {})", self.arg(left), operators::binary_spelling(*op), self.arg(right))
            }
            Term::Conditional(condition, then, otherwise) => {
                format!("({} ? {} : {})", self.arg(condition), self.arg(then), self.arg(otherwise))
            }
            Term::SizeofType(ty) => format!("sizeof({})", self.ty(*ty)),
            Term::Global(global) => self.identity(&self.naming.model.globals[*global]),
            Term::Size(size) => size.to_string(),
            Term::Folded(value) => self.arg(value),
            Term::Other(_) => "...".into(),
        }
    }

    fn ty(self, ty: Ty) -> String {
        self.declaration(ty, String::new())
    }

    /// C declarators read inside out: `declarator` is what has been built around the name so far.
    fn declaration(self, ty: Ty, declarator: String) -> String {
        let model = self.naming.model;
        let types = &model.program.types;
        let indirect = |to: Ty, sigil: &str| {
            let inner = format!("{sigil}{}{declarator}", qualifiers(ty));
            self.declaration(to, inner.trim_end().into())
        };
        let suffixed = |inner: Ty, suffix: String| match declarator.starts_with(['*', '&']) {
            true => self.declaration(inner, format!("({declarator}){suffix}")),
            false => self.declaration(inner, format!("{declarator}{suffix}")),
        };
        let base = match types.kind(ty) {
            TypeKind::Pointer(to) => return indirect(to, "*"),
            TypeKind::Reference { to, rvalue } => return indirect(to, if rvalue { "&&" } else { "&" }),
            TypeKind::Array { element, length } => {
                return suffixed(element, format!("[{}]", length.map(|length| length.to_string()).unwrap_or_default()));
            }
            TypeKind::Function(id) => {
                let signature = types.signature(id);
                let params = signature.params.iter().map(|&param| self.ty(param));
                let params: Vec<_> = params.chain(signature.variadic.then(|| "...".into())).collect();
                return suffixed(signature.result, format!("({})", params.join(", ")));
            }
            TypeKind::Void => "void".into(),
            TypeKind::Bool => "bool".into(),
            TypeKind::Int(kind) => int_name(kind).into(),
            TypeKind::Float(kind) => float_name(kind).into(),
            TypeKind::NullPtr => "std::nullptr_t".into(),
            TypeKind::Handle(handle) => handle.name().into(),
            TypeKind::Vector { element, lanes, ext: true } => {
                self.vector(element, "ext_vector_type", &lanes.to_string())
            }
            TypeKind::Vector { element, lanes, ext: false } => {
                self.vector(element, "vector_size", &format!("{lanes} * sizeof({})", self.ty(element)))
            }
            TypeKind::Record(record) => self.identity(&model.records[record]),
            TypeKind::Enum(id) => self.identity(&model.enums[id]),
            TypeKind::Opaque => "(unknown host type)".into(),
            TypeKind::Dependent(_) => {
                model.dependent(ty).map(|dependent| self.dependent(dependent)).unwrap_or_default()
            }
        };
        let space = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        format!("{}{base}{space}{declarator}", qualifiers(ty))
    }

    fn vector(self, element: Ty, attribute: &str, size: &str) -> String {
        format!("{} __attribute__(({attribute}({size})))", self.ty(element))
    }

    fn dependent(self, dependent: &Dependent) -> String {
        match dependent {
            Dependent::Param(index) => format!("T{index}"),
            Dependent::Instance { template, args } => self.arg(template) + &self.args(args),
            Dependent::Member { base, name, args } => {
                format!(
                    "{}::{}{}",
                    self.ty(*base),
                    self.text(*name),
                    args.as_ref().map(|args| self.args(args)).unwrap_or_default()
                )
            }
            Dependent::Array { element, length } => self.declaration(*element, format!("[{}]", self.arg(length))),
            Dependent::Vector { element, lanes, ext } => {
                self.vector(*element, if *ext { "ext_vector_type" } else { "vector_size" }, &self.arg(lanes))
            }
            Dependent::Decltype(operand) => format!("decltype({})", self.arg(operand)),
            Dependent::Underlying(of) => format!("__underlying_type({})", self.ty(*of)),
            Dependent::Expansion(pattern) => self.ty(*pattern) + "...",
            Dependent::Auto => "auto".into(),
            Dependent::DecltypeAuto => "decltype(auto)".into(),
        }
    }
}

/// Each is followed by a space.
fn qualifiers(ty: Ty) -> String {
    let words = [(Quals::CONST, "const "), (Quals::VOLATILE, "volatile "), (Quals::RESTRICT, "__restrict ")];
    let text: String = words.iter().filter(|(qualifier, _)| ty.quals.contains(*qualifier)).map(|row| row.1).collect();
    if ty.address_space == 0 { text } else { format!("{text}__attribute__((address_space({}))) ", ty.address_space) }
}

#[rustfmt::skip]
fn int_name(kind: IntKind) -> &'static str {
    use IntKind::*;
    match kind {
        Char => "char", SignedChar => "signed char", UnsignedChar => "unsigned char", Short => "short",
        UnsignedShort => "unsigned short", Int => "int", UnsignedInt => "unsigned int", Long => "long",
        UnsignedLong => "unsigned long", LongLong => "long long", UnsignedLongLong => "unsigned long long",
        Int128 => "__int128", UnsignedInt128 => "unsigned __int128", WideChar => "wchar_t", Char8 => "char8_t",
        Char16 => "char16_t", Char32 => "char32_t",
    }
}

fn float_name(kind: FloatKind) -> &'static str {
    match kind {
        FloatKind::BFloat16 => "__bf16",
        FloatKind::Float16 => "_Float16",
        FloatKind::Fp16 => "__fp16",
        FloatKind::Float => "float",
        FloatKind::Double => "double",
        FloatKind::LongDouble => "long double",
    }
}
