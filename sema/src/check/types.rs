//! From types as written to interned types.

use base::Span;
use frontend::ast::{self, Attribute, BuiltinType, Expr, ExprKind, Path};
use hir::{FloatKind, IntKind, Layout, Quals, Signature, Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, bail};
use super::lookup::Wanted;
use super::scope::Entity;
use super::value::Category;
use crate::model::{Arg, Dependent};

const MAX_LANES: u64 = 1024;

pub fn quals(written: ast::Quals) -> Quals {
    Quals::from_bits_truncate(written.bits())
}

impl<'a> Checker<'a> {
    pub(super) fn resolve_type(&mut self, written: &'a ast::Type<'a>) -> Checked<Ty> {
        let ty = self.resolve_unqualified(written)?;
        Ok(self.types_mut().qualified(ty, quals(written.quals)))
    }

    fn resolve_unqualified(&mut self, written: &'a ast::Type<'a>) -> Checked<Ty> {
        use ast::TypeKind::*;
        let span = written.span;
        Ok(match written.kind {
            Builtin(builtin) => builtin_type(self.types_mut(), builtin, span)?,
            Auto => self.model.dependent_type(Dependent::Auto),
            DecltypeAuto => self.model.dependent_type(Dependent::DecltypeAuto),
            Named(path) | Elaborated(_, path) => self.named_type(path)?,
            Defined(decl) => match self.entity_of(decl, self.frame.scope) {
                Entity::Type(ty, _) => ty,
                Entity::Failed(fail) => return Err(fail),
                _ => bail!(span, "a template cannot be defined here"),
            },
            Decltype(expr) => self.decltype(expr)?,
            Typeof(expr) => self.operand_type(expr)?,
            Underlying(inner) => {
                let inner = self.resolve_type(inner)?;
                match self.kind(inner) {
                    TypeKind::Enum(id) => self.program().enums[id].underlying,
                    TypeKind::Dependent(_) => self.model.dependent_type(Dependent::Underlying(inner)),
                    _ => bail!(span, "`{}` is not an enum", self.show(inner)),
                }
            }
            Pointer(to) => match self.resolve_type(to)? {
                to if self.types().is_reference(to) => bail!(span, "a pointer cannot point to a reference"),
                to => self.types_mut().pointer(to),
            },
            Reference { to, rvalue } => match self.resolve_type(to)? {
                to if to.bare() == Ty::VOID => bail!(span, "a reference cannot refer to `void`"),
                to => self.types_mut().reference(to, rvalue),
            },
            MemberPointer { .. } => bail!(span, "pointers to members are not supported"),
            Array { element, length } => self.array_type(element, length)?,
            Function(function) => {
                let (prototype, _) = self.resolve_prototype(function, None, |_| false)?;
                let (result, variadic) = (prototype.result, prototype.variadic);
                self.types_mut().function(Signature { result, params: prototype.params[..].into(), variadic })
            }
            Attributed(inner, attribute) => {
                let inner = self.resolve_type(inner)?;
                self.attributed_type(inner, attribute)?
            }
            Expansion(_) => bail!(span, "a pack cannot be expanded here"),
        })
    }

    fn named_type(&mut self, path: &'a Path<'a>) -> Checked<Ty> {
        match self.resolve_path(path, Wanted::Type)? {
            Entity::Type(ty, _) => Ok(ty),
            Entity::Template(_) => bail!(path.span, "the template `{}` needs arguments", self.text(path.last().name)),
            _ => bail!(path.span, "`{}` is not a type", self.text(path.last().name)),
        }
    }

    /// The alignment that a typedef in `written` asks for.
    pub(super) fn alias_alignment(&mut self, written: &'a ast::Type<'a>) -> Option<u64> {
        match written.kind {
            ast::TypeKind::Array { element, .. } => self.alias_alignment(element),
            ast::TypeKind::Named(path) => match self.resolve_path(path, Wanted::Type) {
                Ok(Entity::Type(_, align)) => align,
                _ => None,
            },
            _ => None,
        }
    }

    fn array_type(&mut self, element: &'a ast::Type<'a>, length: Option<&'a Expr<'a>>) -> Checked<Ty> {
        let (span, written, element) = (element.span, element, self.resolve_type(element)?);
        if let (Some(layout), ast::TypeKind::Named(_)) = (self.program().layout(element), written.kind)
            && let Some(align) = self.alias_alignment(written).filter(|align| layout.size % align != 0)
        {
            bail!(span, "an array cannot keep elements of {} bytes aligned to {align}", layout.size);
        }
        if let TypeKind::Void | TypeKind::Reference { .. } | TypeKind::Function(_) = self.kind(element) {
            bail!(span, "an array cannot hold `{}`", self.show(element));
        }
        let length =
            match length {
                Some(length) if self.is_dependent_expr(length) => {
                    let length = self.term(length)?;
                    return Ok(self.model.dependent_type(Dependent::Array { element, length }));
                }
                Some(length) => Some(self.constant_count(length).map_err(|fail| {
                    fail.note(length.span, || "an array's length must be a constant on a GPU".into())
                })?),
                None => None,
            };
        Ok(self.types_mut().array(element, length))
    }

    fn attributed_type(&mut self, inner: Ty, attribute: &'a Attribute<'a>) -> Checked<Ty> {
        let (name, span) = (self.text(attribute.name), attribute.span);
        let [arg] = attribute.args else { bail!(span, "`{name}` takes one argument") };
        if name == "address_space" {
            return match self.constant_count(arg)? {
                space @ 0..=6 => Ok(self.types_mut().requalified(inner, inner.quals, space as u16)),
                space => bail!(span, "address space {space} is not supported"),
            };
        }
        let (element, ext) = (inner.bare(), name == "ext_vector_type");
        let vector = if self.is_dependent(element) || self.is_dependent_expr(arg) {
            let lanes = self.term(arg)?;
            self.model.dependent_type(Dependent::Vector { element, lanes, ext })
        } else {
            if !matches!(self.kind(element), TypeKind::Int(_) | TypeKind::Float(_)) {
                bail!(span, "a vector cannot hold `{}`", self.show(element));
            }
            let (count, unit) = (self.constant_count(arg)?, if ext { 1 } else { self.layout_of(element, span)?.size });
            if count % unit != 0 || !(1..=MAX_LANES).contains(&(count / unit)) {
                bail!(span, "a vector must hold a whole number of elements, from 1 to {MAX_LANES}");
            }
            self.types_mut().intern(TypeKind::Vector { element, lanes: (count / unit) as u32, ext })
        };
        Ok(self.types_mut().requalified(vector, inner.quals, inner.address_space))
    }

    fn decltype(&mut self, expr: &'a Expr<'a>) -> Checked<Ty> {
        if self.is_dependent_expr(expr) {
            let term = self.term(expr)?;
            return Ok(self.model.dependent_type(Dependent::Decltype(term)));
        }
        self.aside(expr.span, |this| {
            let value = this.value(expr)?;
            this.decltype_of(expr, value)
        })
    }

    /// C++17 [dcl.type.simple]/4, for an expression that is already checked.
    pub(super) fn decltype_of(&mut self, expr: &'a Expr<'a>, value: super::value::Value) -> Checked<Ty> {
        if value.ty == Ty::OPAQUE {
            bail!(expr.span, "the type of this host expression is not known");
        }
        if let ExprKind::Name(path) = expr.kind {
            match self.resolve_path(path, Wanted::Any)? {
                Entity::Local(variable) => return Ok(self.locals[variable].ty),
                Entity::Global(global) => return Ok(self.program().globals[global].ty),
                Entity::Field(..) => {}
                _ => return Ok(value.ty),
            }
        }
        if let ExprKind::Name(_) | ExprKind::Member { .. } = expr.kind {
            return Ok(self.declared_field_type(value.id).unwrap_or(value.ty));
        }
        Ok(match value.category {
            Category::Pure => value.ty,
            category => self.types_mut().reference(value.ty, category == Category::Expiring),
        })
    }

    /// The type that an operand of `sizeof` or a builtin names, if it names one.
    pub(super) fn as_type(&mut self, expr: &'a Expr<'a>) -> Checked<Option<Ty>> {
        Ok(match expr.kind {
            ExprKind::Type(written) => Some(self.resolve_type(written)?),
            ExprKind::Paren(inner) => self.as_type(inner)?,
            ExprKind::Name(path) => match self.resolve_path(path, Wanted::Any)? {
                Entity::Type(ty, _) => Some(ty),
                _ => None,
            },
            _ => None,
        })
    }

    /// The type that an unevaluated operand names or has.
    pub(super) fn operand_type(&mut self, expr: &'a Expr<'a>) -> Checked<Ty> {
        let ty = match self.as_type(expr) {
            Ok(Some(ty)) => ty,
            Err(fail) => self.mistaken_type(expr).ok_or(fail)?,
            Ok(None) if self.is_dependent_expr(expr) => return self.decltype(expr),
            Ok(None) => self.aside(expr.span, |this| this.value(expr))?.ty,
        };
        if ty == Ty::OPAQUE {
            bail!(expr.span, "the type of this host expression is not known");
        }
        Ok(ty)
    }

    /// The parser may take a name in a template for a type, where an instance has a variable.
    fn mistaken_type(&mut self, expr: &'a Expr<'a>) -> Option<Ty> {
        let ExprKind::Type(&ast::Type { kind: ast::TypeKind::Named(path), .. }) = expr.kind else { return None };
        self.aside(expr.span, |this| this.name(path).and_then(|name| this.single(name))).ok().map(|value| value.ty)
    }

    /// Completes the classes that the size of `ty` depends on.
    pub(super) fn require_complete(&mut self, ty: Ty, span: Span) -> Checked<()> {
        if !self.frame.lenient {
            return self.layout_of(ty, span).map(drop);
        }
        match self.types().record(self.types().innermost(ty)) {
            Some(record) => self.complete(record, span),
            None => Ok(()),
        }
    }

    pub(super) fn layout_of(&mut self, ty: Ty, span: Span) -> Checked<Layout> {
        if let Some(layout) = self.program().layout(ty) {
            return Ok(layout);
        }
        let element = self.types().innermost(ty);
        if let Some(record) = self.types().record(element) {
            self.complete(record, span)?;
            if let Some(fail) = self.classes[record].unknown_layout.clone() {
                return Err(fail.note(span, || format!("the layout of `{}` is needed here", self.show(element))));
            }
        }
        match (self.program().layout(ty), self.kind(ty)) {
            (Some(layout), _) => Ok(layout),
            (None, TypeKind::Array { length: Some(_), .. }) => bail!(span, "the type `{}` is too large", self.show(ty)),
            (None, _) => bail!(span, "the type `{}` is incomplete", self.show(ty)),
        }
    }

    /// The type of a parameter or value: arrays and functions become pointers. Other types keep their qualifiers.
    pub(super) fn decayed(&mut self, ty: Ty) -> Ty {
        match (self.kind(ty), self.model.dependent(ty)) {
            (TypeKind::Array { element, .. }, _) | (_, Some(&Dependent::Array { element, .. })) => {
                let element = self.types_mut().qualified(element, ty.quals);
                self.types_mut().pointer(element)
            }
            (TypeKind::Function(_), _) => self.types_mut().pointer(ty),
            _ => ty,
        }
    }

    pub(super) fn is_dependent(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            TypeKind::Dependent(_) => true,
            TypeKind::Pointer(inner)
            | TypeKind::Reference { to: inner, .. }
            | TypeKind::Array { element: inner, .. } => self.is_dependent(inner),
            TypeKind::Function(id) => {
                let signature = self.types().signature(id);
                self.is_dependent(signature.result) || signature.params.iter().any(|&param| self.is_dependent(param))
            }
            _ => false,
        }
    }

    pub(super) fn is_dependent_arg(&self, arg: &Arg) -> bool {
        match arg {
            Arg::Type(ty) | Arg::Value(ty, _) => self.is_dependent(*ty),
            Arg::Template(_) => false,
            Arg::Pack(args) => args.iter().any(|arg| self.is_dependent_arg(arg)),
            Arg::Term(_) | Arg::Expansion(_) => true,
        }
    }
}

fn builtin_type(types: &mut hir::Types, builtin: BuiltinType, span: Span) -> Checked<Ty> {
    use BuiltinType as B;
    Ok(match builtin {
        B::Void => Ty::VOID,
        B::Bool => Ty::BOOL,
        B::Char => Ty::CHAR,
        B::SignedChar => Ty::int(IntKind::SignedChar),
        B::UnsignedChar => Ty::int(IntKind::UnsignedChar),
        B::Short => Ty::int(IntKind::Short),
        B::UnsignedShort => Ty::int(IntKind::UnsignedShort),
        B::Int => Ty::INT,
        B::UnsignedInt => Ty::UNSIGNED,
        B::Long => Ty::LONG,
        B::UnsignedLong => Ty::SIZE,
        B::LongLong => Ty::int(IntKind::LongLong),
        B::UnsignedLongLong => Ty::int(IntKind::UnsignedLongLong),
        B::Int128 => Ty::int(IntKind::Int128),
        B::UnsignedInt128 => Ty::int(IntKind::UnsignedInt128),
        B::WideChar => Ty::int(IntKind::WideChar),
        B::Char8 => Ty::int(IntKind::Char8),
        B::Char16 => Ty::int(IntKind::Char16),
        B::Char32 => Ty::int(IntKind::Char32),
        B::BFloat16 => Ty::float(FloatKind::BFloat16),
        B::Float16 => Ty::float(FloatKind::Float16),
        B::Fp16 => Ty::float(FloatKind::Fp16),
        B::Float => Ty::FLOAT,
        B::Double => Ty::DOUBLE,
        B::LongDouble => Ty::float(FloatKind::LongDouble),
        B::BufferResource => types.intern(TypeKind::Handle(hir::Handle::Buffer)),
        B::Texture => types.intern(TypeKind::Handle(hir::Handle::Texture)),
        B::Unsupported(name) => bail!(span, "the type `{name}` is not supported"),
    })
}
