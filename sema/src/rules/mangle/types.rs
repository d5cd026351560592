//! Types, dependent ones included.

use hir::{FloatKind, IntKind, Quals, Ty, TypeKind};

use super::{Component, Entity, Mangler};
use crate::model::{Arg, Dependent, Parent, Term};

impl Mangler<'_, '_> {
    pub(super) fn params(&mut self, params: &[Ty], variadic: bool) {
        params.iter().for_each(|&param| self.ty(param));
        if variadic {
            self.push("z");
        } else if params.is_empty() {
            self.push("v");
        }
    }

    pub(super) fn qualifiers(&mut self, quals: Quals) {
        for (qualifier, code) in [(Quals::RESTRICT, "r"), (Quals::VOLATILE, "V"), (Quals::CONST, "K")] {
            if quals.contains(qualifier) {
                self.push(code);
            }
        }
    }

    pub(super) fn ty(&mut self, ty: Ty) {
        let types = &self.model.program.types;
        let kind = types.kind(ty);
        // An array's qualifiers are written on its element.
        if ty != ty.bare() && !matches!(kind, TypeKind::Array { .. }) {
            if let Some(Dependent::Array { element, length }) = self.model.dependent(ty) {
                let mut element = *element;
                element.quals |= ty.quals;
                return self.substitutable(Component::Type(ty), |mangler| mangler.sized("A", length, element));
            }
            return self.substitutable(Component::Type(ty), |mangler| {
                if ty.address_space != 0 {
                    mangler.push("U");
                    mangler.source_name(&format!("AS{}", ty.address_space));
                }
                mangler.qualifiers(ty.quals);
                mangler.ty(ty.bare());
            });
        }
        match kind {
            TypeKind::Void => self.push("v"),
            TypeKind::Bool => self.push("b"),
            TypeKind::Int(kind) => self.push(int_code(kind)),
            TypeKind::Float(kind) => self.push(float_code(kind)),
            TypeKind::NullPtr => self.push("Dn"),
            TypeKind::Handle(handle) => self.push(&format!("u{}{}", handle.name().len(), handle.name())),
            TypeKind::Opaque => self.placeholder("$opaque"),
            TypeKind::Record(id) => self.class_type(Entity::Record(id)),
            TypeKind::Enum(id) => self.class_type(Entity::Enum(id)),
            TypeKind::Pointer(to) => self.derived(ty, "P", to),
            TypeKind::Reference { to, rvalue } => self.derived(ty, if rvalue { "O" } else { "R" }, to),
            TypeKind::Array { element, length: None } => self.derived(ty, "A_", element),
            TypeKind::Array { element, length: Some(length) } => self.derived(ty, &format!("A{length}_"), element),
            TypeKind::Vector { element, lanes, .. } => self.derived(ty, &format!("Dv{lanes}_"), element),
            TypeKind::Function(id) => self.substitutable(Component::Type(ty), |mangler| {
                let signature = types.signature(id);
                mangler.push("F");
                mangler.ty(signature.result);
                mangler.params(&signature.params, signature.variadic);
                mangler.push("E");
            }),
            TypeKind::Dependent(_) => self.dependent(ty, false),
        }
    }

    fn derived(&mut self, ty: Ty, code: &str, from: Ty) {
        self.substitutable(Component::Type(ty), |mangler| {
            mangler.push(code);
            mangler.ty(from);
        });
    }

    pub(super) fn expansion(&mut self, pattern: Ty) {
        self.substitutable(Component::Expansion(pattern), |mangler| {
            mangler.push("Dp");
            mangler.ty(pattern);
        });
    }

    pub(super) fn template_param(&mut self, index: u32) {
        self.push("T");
        self.push_ordinal(index);
    }

    fn sized(&mut self, code: &str, length: &Arg, element: Ty) {
        self.push(code);
        match length {
            Arg::Value(_, hir::Constant::Int(length)) => self.push_number(length),
            _ => self.expression(length),
        }
        self.push("_");
        self.ty(element);
    }

    /// As a prefix, a nested name goes without its `N` and `E`.
    fn dependent(&mut self, ty: Ty, as_prefix: bool) {
        let component = Component::Type(ty);
        let Some(dependent) = self.model.dependent(ty) else {
            return match self.model.program.types.record(ty) {
                Some(record) => self.prefix(Parent::Record(record)),
                None => self.ty(ty),
            };
        };
        match dependent {
            Dependent::Auto => self.push("Da"),
            Dependent::DecltypeAuto => self.push("Dc"),
            Dependent::Expansion(pattern) => self.expansion(*pattern),
            Dependent::Param(index) => self.substitutable(component, |mangler| mangler.template_param(*index)),
            Dependent::Array { element, length } => {
                self.substitutable(component, |mangler| mangler.sized("A", length, *element))
            }
            Dependent::Vector { element, lanes, .. } => {
                self.substitutable(component, |mangler| mangler.sized("Dv", lanes, *element))
            }
            Dependent::Instance { template, args } => self.substitutable(component, |mangler| {
                let components = |mangler: &mut Self| {
                    match template {
                        Arg::Template(id) => mangler.template_prefix(*id, Entity::Template(*id)),
                        _ => mangler.template_template_param(template),
                    }
                    mangler.template_args(args, &[]);
                };
                match template {
                    Arg::Template(id) if !as_prefix => mangler.scoped(Entity::Template(*id), components),
                    _ => components(mangler),
                }
            }),
            Dependent::Member { base, name, args } => self.substitutable(component, |mangler| {
                let qualified_name = |mangler: &mut Self| {
                    mangler.dependent(base.bare(), true);
                    mangler.identifier(*name);
                };
                mangler.push(if as_prefix { "" } else { "N" });
                match args {
                    Some(args) => {
                        mangler.substitutable(Component::MemberTemplate(*base, *name), qualified_name);
                        mangler.template_args(args, &[]);
                    }
                    None => qualified_name(mangler),
                }
                mangler.push(if as_prefix { "" } else { "E" });
            }),
            Dependent::Decltype(operand) => self.substitutable(component, |mangler| {
                let is_name =
                    |term: &Term| matches!(term, Term::Param(_) | Term::Member { .. } | Term::Variable { .. });
                mangler.push(if matches!(operand, Arg::Term(term) if is_name(term)) { "Dt" } else { "DT" });
                mangler.expression(operand);
                mangler.push("E");
            }),
            Dependent::Underlying(of) => self.substitutable(component, |mangler| {
                mangler.push("u17__underlying_typeI");
                mangler.ty(*of);
                mangler.push("E");
            }),
        }
    }

    pub(super) fn template_template_param(&mut self, template: &Arg) {
        match template {
            Arg::Term(term) if let Term::Param(index) = **term => {
                self.substitutable(Component::TemplateParam(index), |mangler| mangler.template_param(index));
            }
            _ => {
                self.exact = false;
                self.expression(template);
            }
        }
    }
}

#[rustfmt::skip]
fn int_code(kind: IntKind) -> &'static str {
    use IntKind::*;
    match kind {
        Char => "c", SignedChar => "a", UnsignedChar => "h", Short => "s", UnsignedShort => "t", Int => "i",
        UnsignedInt => "j", Long => "l", UnsignedLong => "m", LongLong => "x", UnsignedLongLong => "y", Int128 => "n",
        UnsignedInt128 => "o", WideChar => "w", Char8 => "Du", Char16 => "Ds", Char32 => "Di",
    }
}

fn float_code(kind: FloatKind) -> &'static str {
    match kind {
        FloatKind::BFloat16 => "DF16b",
        FloatKind::Float16 => "DF16_",
        FloatKind::Fp16 => "Dh",
        FloatKind::Float => "f",
        FloatKind::Double => "d",
        FloatKind::LongDouble => "e",
    }
}
