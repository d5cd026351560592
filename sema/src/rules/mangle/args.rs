//! Template arguments, and the values and expressions in them.

use frontend::ast::UnaryOp;
use hir::{Address, Constant, IntKind, Ty, TypeKind};

use super::{Entity, Mangler};
use crate::model::{Arg, Dependent, Name, ParamKind, PatternParam, Spelling, TemplateId, Term};
use crate::rules::operators;

impl Mangler<'_, '_> {
    /// `params` are those of a function template, or none.
    pub(super) fn template_args(&mut self, args: &[Arg], params: &[PatternParam]) {
        self.push("I");
        for (index, arg) in args.iter().enumerate() {
            if let Some(param) = params.get(index) {
                self.param_declaration(param, arg);
            }
            self.template_arg(arg);
        }
        self.push("E");
    }

    /// Overloads may differ in a parameter alone, so it is written unless its argument implies it.
    fn param_declaration(&mut self, param: &PatternParam, arg: &Arg) {
        let is_empty_pack = matches!(arg, Arg::Pack(args) if args.is_empty());
        match param.kind {
            ParamKind::Value(ty) if is_empty_pack || self.is_dependent(ty) => {
                self.push(if param.is_pack { "TpTn" } else { "Tn" });
                self.ty(ty);
            }
            ParamKind::Template if is_empty_pack => self.exact = false,
            _ => {}
        }
    }

    fn is_dependent(&self, ty: Ty) -> bool {
        let types = &self.model.program.types;
        match types.kind(ty) {
            TypeKind::Dependent(_) => true,
            TypeKind::Pointer(inner)
            | TypeKind::Reference { to: inner, .. }
            | TypeKind::Array { element: inner, .. }
            | TypeKind::Vector { element: inner, .. } => self.is_dependent(inner),
            TypeKind::Function(id) => {
                let signature = types.signature(id);
                signature.params.iter().chain([&signature.result]).any(|&ty| self.is_dependent(ty))
            }
            _ => false,
        }
    }

    fn template_arg(&mut self, arg: &Arg) {
        let types = &self.model.program.types;
        match arg {
            Arg::Type(ty) => self.ty(*ty),
            Arg::Template(template) => self.template_name(*template),
            Arg::Pack(args) => {
                self.push("J");
                args.iter().for_each(|arg| self.template_arg(arg));
                self.push("E");
            }
            Arg::Expansion(pattern) if let Arg::Type(ty) = **pattern => self.expansion(ty),
            Arg::Value(ty, Constant::Zero | Constant::Int(_) | Constant::Float(_)) if types.record(*ty).is_none() => {
                self.expression(arg);
            }
            Arg::Value(ty, Constant::Address { base, offset })
                if types.is_reference(*ty) && self.is_whole(*ty, *base, *offset) =>
            {
                self.expression(arg);
            }
            Arg::Value(..) | Arg::Term(_) | Arg::Expansion(_) => {
                self.push("X");
                self.expression(arg);
                self.push("E");
            }
        }
    }

    pub(super) fn expression(&mut self, arg: &Arg) {
        match arg {
            Arg::Value(ty, value) => self.value(*ty, value),
            Arg::Term(term) => self.term(term),
            Arg::Expansion(pattern) => self.operation("sp", std::slice::from_ref(pattern)),
            Arg::Type(_) | Arg::Template(_) | Arg::Pack(_) => self.template_arg(arg),
        }
    }

    fn operation(&mut self, code: &str, operands: &[Arg]) {
        self.push(code);
        operands.iter().for_each(|operand| self.expression(operand));
    }

    fn term(&mut self, term: &Term) {
        match term {
            Term::Param(index) => self.template_param(*index),
            Term::Member { base, name, spelling } => {
                self.push("sr");
                if self.qualifier(base.bare(), spelling.as_ref(), true) {
                    self.push("E");
                }
                self.identifier(*name);
            }
            Term::Variable { template, qualifier, args } => {
                if !qualifier.is_empty() {
                    self.push("sr");
                    qualifier.iter().for_each(|&name| self.identifier(name));
                    self.push("E");
                }
                self.written_instance(*template, args);
            }
            Term::Unary(op, _) => {
                self.push(operators::code(operators::unary_spelling(*op), true).unwrap_or_default());
                let is_prefix_step = matches!(op, UnaryOp::PreIncrement | UnaryOp::PreDecrement);
                self.operation(if is_prefix_step { "_" } else { "" }, &self.operands(term));
            }
            Term::Binary(op, ..) => {
                let code = operators::code(operators::binary_spelling(*op), false).unwrap_or_default();
                self.operation(code, &self.operands(term));
            }
            Term::Conditional(..) => self.operation("qu", &self.operands(term)),
            Term::Size(size) => self.value(Ty::SIZE, &Constant::Int(*size)),
            Term::SizeofType(ty) => {
                self.push("st");
                self.ty(*ty);
            }
            Term::Global(global) => {
                self.push("L_Z");
                self.encoding(Entity::Global(*global));
                self.push("E");
            }
            Term::Folded(_) | Term::Other(_) => self.placeholder("$expr"),
        }
    }

    /// Writes the qualifier of an unresolved name. Returns whether an `E` must close it.
    fn qualifier(&mut self, base: Ty, spelling: Option<&Spelling>, is_last: bool) -> bool {
        match self.model.dependent(base) {
            Some(Dependent::Member { base, name, args }) => {
                self.qualifier(base.bare(), spelling, false);
                self.identifier(*name);
                if let Some(args) = args {
                    self.template_args(&flattened(args), &[]);
                }
                true
            }
            Some(Dependent::Instance { template: Arg::Template(template), args }) => {
                // An alias would be written under its own name, which the pattern no longer has.
                let name = &self.model.templates[*template].identity.name;
                let spelling = spelling.filter(|spelling| *name == Name::Plain(spelling.template));
                self.exact &= spelling.is_some();
                spelling.iter().flat_map(|spelling| &spelling.namespaces).for_each(|&name| self.identifier(name));
                let has_pack = matches!(args.last(), Some(Arg::Pack(pack)) if !pack.is_empty());
                let written =
                    spelling.filter(|_| !has_pack).map_or(args.len(), |spelling| spelling.args.min(args.len()));
                self.written_instance(*template, &args[..written]);
                true
            }
            _ => {
                self.push(if is_last { "" } else { "N" });
                self.ty(base);
                false
            }
        }
    }

    fn written_instance(&mut self, template: TemplateId, args: &[Arg]) {
        if let Name::Plain(name) = self.model.templates[template].identity.name {
            self.identifier(name);
        }
        self.template_args(&flattened(args), &[]);
    }

    fn value(&mut self, ty: Ty, value: &Constant) {
        let kind = self.model.program.types.kind(ty);
        let bits = match *value {
            Constant::Address { base, offset } => return self.address(ty, base, offset),
            _ if matches!(kind, TypeKind::Record(_) | TypeKind::Array { .. } | TypeKind::Vector { .. }) => {
                return self.braced(ty, value);
            }
            Constant::Int(value) => value,
            Constant::Float(bits) => bits.into(),
            _ => 0,
        };
        self.push("L");
        self.ty(ty.bare());
        match kind {
            TypeKind::Float(kind) => self.push(&format!("{bits:0digits$x}", digits = kind.bits() as usize / 4)),
            TypeKind::Int(IntKind::UnsignedInt128) => self.push_number(bits as u128),
            _ => self.push_number(bits),
        }
        self.push("E");
    }

    fn braced(&mut self, ty: Ty, value: &Constant) {
        let program = &self.model.program;
        let part_type = |index: usize| match program.types.kind(ty) {
            TypeKind::Record(record) => program.records[record].fields[index].ty,
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => element,
            _ => ty,
        };
        self.push("tl");
        self.ty(ty.bare());
        match (value, program.types.record(ty)) {
            (Constant::Aggregate(parts), _) => {
                let written = parts.iter().rposition(|part| !part.is_zero()).map_or(0, |last| last + 1);
                parts[..written].iter().enumerate().for_each(|(index, part)| self.value(part_type(index), part));
            }
            (Constant::Union { field, value: member }, Some(record)) if !value.is_zero() => {
                self.push("di");
                self.source_name(&program.records[record].fields[*field as usize].name);
                self.value(part_type(*field as usize), member);
            }
            _ => {}
        }
        self.push("E");
    }

    /// Whether a pointer or reference designates a whole variable or function.
    fn is_whole(&self, ty: Ty, base: Address, offset: i64) -> bool {
        let program = &self.model.program;
        let Address::Global(global) = base else { return true };
        offset == 0 && program.types.pointee(ty).map(Ty::bare) == Some(program.globals[global].ty.bare())
    }

    fn address(&mut self, ty: Ty, base: Address, offset: i64) {
        let program = &self.model.program;
        let pointee = program.types.pointee(ty).unwrap_or(ty);
        let entity = match base {
            Address::Function(function) => Entity::Function(function),
            Address::Global(global) if self.model.globals.contains_idx(global) => {
                // clang may add a cast here.
                self.exact &= pointee.quals == program.globals[global].ty.quals;
                Entity::Global(global)
            }
            Address::Global(literal) => return self.placeholder(&format!("$_s{}_{offset}", literal.into_raw())),
        };
        let is_whole = self.is_whole(ty, base, offset);
        self.push(if program.types.is_reference(ty) { "" } else { "ad" });
        if !is_whole {
            self.push("so");
            self.ty(pointee);
        }
        self.push("L_Z");
        self.encoding(entity);
        self.push("E");
        if !is_whole {
            if offset != 0 {
                self.push_number(offset);
            }
            self.push("E");
        }
    }
}

/// Arguments as the source lists them, with no mark around packs.
fn flattened(args: &[Arg]) -> Vec<Arg> {
    args.iter()
        .flat_map(|arg| if let Arg::Pack(pack) = arg { pack } else { std::slice::from_ref(arg) })
        .cloned()
        .collect()
}
