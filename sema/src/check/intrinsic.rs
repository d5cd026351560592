//! Calls of builtins: those in the table, and those that only the checker can answer.

use base::Span;
use frontend::NamespaceId;
use frontend::ast::{self, Expr, ExprKind as Syntax, Path, Position};
use hir::builtin::Builtin;
use hir::{CastKind, ExprId, ExprKind, IntKind, Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::scope::Entity;
use super::traits::type_trait;
use super::value::{Operand, OverloadSet, Value};

#[rustfmt::skip]
const INTRINSICS: &[&str] = &[
    "__builtin_FILE", "__builtin_FUNCTION", "__builtin_LINE", "__builtin_addressof", "__builtin_bit_cast",
    "__builtin_choose_expr", "__builtin_constant_p", "__builtin_convertvector", "__builtin_launder",
    "__builtin_offsetof", "__builtin_printf", "__atomic_always_lock_free", "__atomic_is_lock_free",
    "__c11_atomic_is_lock_free",
];

pub fn is_intrinsic(name: &str) -> bool {
    INTRINSICS.contains(&name) || type_trait(name).is_some()
}

impl<'a> Checker<'a> {
    /// `None` if `path` names no such builtin.
    pub(super) fn intrinsic(&mut self, path: &'a Path<'a>, args: ast::Args<'a>, span: Span) -> Checked<Option<Value>> {
        let name = self.text(path.last().name);
        if !name.starts_with("__") || path.is_qualified() {
            return Ok(None);
        }
        if let Some(query) = type_trait(name) {
            let holds = self.holds(query, args, span)?;
            return Ok(Some(self.integer(Ty::BOOL, holds.into(), span)));
        }
        INTRINSICS.contains(&name).then(|| self.checker_builtin(name, args, span)).transpose()
    }

    fn checker_builtin(&mut self, name: &str, args: ast::Args<'a>, span: Span) -> Checked<Value> {
        let location = self.sources.locate(self.sources.written(span).start);
        match (name, args) {
            ("__builtin_LINE", []) => {
                Ok(self.integer(Ty::UNSIGNED, location.map_or(0, |location| location.line.into()), span))
            }
            ("__builtin_FILE", []) => {
                let name = location.iter().flat_map(|location| location.file.name.bytes().map(u32::from)).collect();
                Ok(self.string(IntKind::Char, name, span))
            }
            ("__builtin_FUNCTION", []) if let Some(name) = self.function_name(self.names.intern("__func__"), span) => {
                Ok(name)
            }
            ("__builtin_addressof", [place]) => {
                let place = self.value(place)?;
                self.primitive_unary(ast::UnaryOp::AddressOf, place, span)
            }
            ("__builtin_launder", [pointer]) => self.value(pointer).map(|pointer| self.load(pointer)),
            ("__builtin_choose_expr", [condition, then, otherwise]) => {
                let chosen = if self.constant_condition(condition)? { then } else { otherwise };
                self.value(chosen)
            }
            ("__builtin_constant_p", [operand]) => {
                let is_constant =
                    self.aside(span, |this| this.value(operand).map(|value| this.value_arg(value).is_ok()))?;
                Ok(self.integer(Ty::INT, is_constant.into(), span))
            }
            ("__atomic_always_lock_free" | "__atomic_is_lock_free", [size, _])
            | ("__c11_atomic_is_lock_free", [size]) => self.is_lock_free(size, args.get(1).copied(), span),
            ("__builtin_bit_cast", [to, value]) => self.bit_cast(to, value, span),
            ("__builtin_convertvector", [value, to]) => self.convert_vector(value, to, span),
            ("__builtin_offsetof", [class, member]) => {
                let class = self.operand_type(class)?;
                let (offset, _) = self.member_offset(class, member)?;
                Ok(self.integer(Ty::SIZE, offset.into(), span))
            }
            ("__builtin_printf", _) => {
                let (name, args) = (self.names.intern("printf"), self.operands(args)?);
                match self.lookup_in(&Entity::Namespace(NamespaceId::GLOBAL), name, Position::END, span)? {
                    Some(Entity::Overloads(overloads)) => {
                        self.call_overloads(&OverloadSet::implied(name, overloads, None, span), &args, span)
                    }
                    _ => bail!(span, "`printf` is not declared"),
                }
            }
            _ => bail!(span, "wrong number of arguments for `{name}`"),
        }
    }

    /// Without an object, or with a null pointer, the object is taken to be aligned to its size.
    fn is_lock_free(&mut self, size: &'a Expr<'a>, object: Option<&'a Expr<'a>>, span: Span) -> Checked<Value> {
        let size = self.constant_count(size)?;
        let object = object.map(|object| self.value(object)).transpose()?.filter(|object| !object.is_null);
        let pointer = object.map(|object| self.decayed(object.ty));
        let align =
            pointer.map_or(Some(size), |pointer| Some(self.program().layout(self.types().pointee(pointer)?)?.align));
        Ok(self.integer(Ty::BOOL, (matches!(size, 1 | 2 | 4 | 8) && align.unwrap_or(1) >= size).into(), span))
    }

    fn bit_cast(&mut self, to: &'a Expr<'a>, value: &'a Expr<'a>, span: Span) -> Checked<Value> {
        let (to, value) = (self.operand_type(to)?, self.value(value)?);
        if self.layout_of(to, span)?.size != self.layout_of(value.ty, span)?.size {
            bail!(span, "`{}` and `{}` differ in size", self.show(value.ty), self.show(to));
        }
        let source = if self.is_scalar(value.ty) { self.load(value) } else { self.as_place(value) };
        Ok(self.pure(ExprKind::Cast { kind: CastKind::Bits, value: source.id }, to, span))
    }

    fn convert_vector(&mut self, value: &'a Expr<'a>, to: &'a Expr<'a>, span: Span) -> Checked<Value> {
        let (value, to) = (self.value(value)?, self.operand_type(to)?);
        let value = self.load(value);
        match (self.kind(value.ty), self.kind(to)) {
            (TypeKind::Vector { lanes, .. }, TypeKind::Vector { lanes: wanted, .. }) if lanes == wanted => {
                Ok(self.pure(ExprKind::Cast { kind: self.cast_kind(value.ty, to), value: value.id }, to, span))
            }
            _ => bail!(span, "`{}` and `{}` are not vectors of as many lanes", self.show(value.ty), self.show(to)),
        }
    }

    /// The byte offset and type of `a.b[1]` in `class`.
    fn member_offset(&mut self, class: Ty, member: &'a Expr<'a>) -> Checked<(u64, Ty)> {
        let ((mut offset, mut ty), name) = match member.kind {
            Syntax::Name(name) | Syntax::Type(&ast::Type { kind: ast::TypeKind::Named(name), .. }) => {
                ((0, class), name)
            }
            Syntax::Member { base, arrow: false, name } => (self.member_offset(class, base)?, name),
            Syntax::Index { base, index } => {
                let (offset, array) = self.member_offset(class, base)?;
                let TypeKind::Array { element, .. } = self.kind(array) else {
                    bail!(base.span, "this is not an array")
                };
                let stride = self.layout_of(element, base.span)?.size;
                return Ok((offset.wrapping_add(self.constant_count(index)?.wrapping_mul(stride)), element));
            }
            _ => bail!(member.span, "expected a member"),
        };
        self.layout_of(ty, member.span)?;
        let (Some(Entity::Field(owner, field)), Some(record)) = (
            self.lookup_in(&Entity::of_type(ty), name.last().name, Position::END, name.span)?,
            self.types().record(ty),
        ) else {
            bail!(name.span, "`{}` has no such field", self.show(ty))
        };
        for (record, field) in self.base_path(record, owner).into_iter().chain(self.field_path(owner, field)).flatten()
        {
            let field = &self.program().records[record].fields[field as usize];
            (offset, ty) = (offset + field.offset_bits / 8, field.ty);
        }
        Ok((offset, ty))
    }

    pub(super) fn call_builtin(&mut self, builtin: Builtin, args: &[Operand], span: Span) -> Checked<Value> {
        let values = args.iter().map(|arg| self.single(arg.clone())).collect::<Checked<Vec<_>>>()?;
        let types: Vec<_> = values.iter().map(|value| self.decayed(value.ty).bare()).collect();
        for pointee in types.iter().filter_map(|&ty| self.types().pointee(ty)).collect::<Vec<_>>() {
            // Atomics on a class need its size; the other builtins take pointers to anything.
            self.require_complete(pointee, span).ok();
        }
        let signature =
            builtin.signature(&mut self.model.program, &types).map_err(|message| Fail::new(span, message))?;
        let mut converted = Vec::with_capacity(values.len());
        for (value, param) in values.into_iter().zip(&signature.params) {
            let id = self.builtin_argument(value, param.ty)?;
            converted.push(if param.constant {
                let constant = self
                    .evaluate(id)
                    .map_err(|fail| fail.note(span, || format!("`{}` needs a constant here", builtin.name())))?;
                self.pure(ExprKind::Constant(constant), param.ty, self.node(id).span).id
            } else {
                id
            });
        }
        match builtin.name() {
            "__builtin_assume" if self.has_effects(converted[0]) => return Ok(self.nothing(span)),
            "__builtin_shufflevector" => self.check_shuffle(types[0], &converted[2..])?,
            _ => {}
        }
        Ok(self.pure(ExprKind::Builtin { builtin, args: converted.into() }, signature.result, span))
    }

    /// A builtin takes a generic pointer for one in any address space.
    fn builtin_argument(&mut self, mut value: Value, param: Ty) -> Checked<ExprId> {
        let decayed = self.decayed(value.ty);
        if let (Some(from), Some(to)) = (self.types().pointee(decayed), self.types().pointee(param))
            && from.address_space != to.address_space
        {
            let moved = self.types_mut().requalified(from, from.quals, to.address_space);
            let (moved, pointer) = (self.types_mut().pointer(moved), self.load(value));
            value = self.cast_scalar(pointer, moved);
        }
        self.convert(&value.into(), param)
    }

    fn check_shuffle(&self, vector: Ty, indices: &[ExprId]) -> Checked<()> {
        let TypeKind::Vector { lanes, .. } = self.kind(vector) else { return Ok(()) };
        for &index in indices {
            if matches!(self.node(index).kind, ExprKind::Constant(hir::Constant::Int(lane)) if !(-1..2 * i128::from(lanes)).contains(&lane))
            {
                bail!(self.node(index).span, "two vectors of {lanes} lanes have no such lane");
            }
        }
        Ok(())
    }

    fn has_effects(&self, id: ExprId) -> bool {
        let mut found = false;
        self.frame.body.walk_from([hir::Node::Expr(id)], |node| {
            let hir::Node::Expr(id) = node else { return false };
            let expr = self.node(id);
            found |= match expr.kind {
                ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::Step { .. } | ExprKind::Block { .. } => {
                    true
                }
                ExprKind::Call { callee: hir::Callee::Direct(function), .. } => !self.program().functions[function]
                    .flags
                    .intersects(hir::FunctionFlags::CONST | hir::FunctionFlags::PURE),
                ExprKind::Call { .. } | ExprKind::Construct { .. } => true,
                _ => false,
            };
            !found
        });
        found
    }
}
