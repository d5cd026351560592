//! Expressions: the dispatch on their forms, and the simple ones.

use std::rc::Rc;

use base::{Span, Symbol};
use frontend::ast::{self, Expr, ExprKind as Syntax, Path};
use hir::{Constant, ExprKind, Global, IntKind, Linkage, Quals, Storage, Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::lookup::Wanted;
use super::scope::{Entity, Part};
use super::value::{Designator, Element, List, Operand, OverloadSet, Value};
use crate::rules::literal::{self, Literal};

impl<'a> Checker<'a> {
    /// In host code this never fails: what cannot be checked is an opaque value.
    pub(super) fn operand(&mut self, expr: &'a Expr<'a>) -> Checked<Operand> {
        let operand = self.nested(expr.span, |this| this.strict_operand(expr));
        self.or_opaque(operand, expr)
    }

    fn or_opaque<T: From<Value>>(&mut self, outcome: Checked<T>, expr: &'a Expr<'a>) -> Checked<T> {
        match outcome {
            Err(fail) if self.frame.lenient => {
                self.frame.unknowns += 1;
                self.host.blame_expr(expr, fail);
                Ok(self.unknown(Ty::OPAQUE, expr.span).into())
            }
            outcome => outcome,
        }
    }

    pub(super) fn value(&mut self, expr: &'a Expr<'a>) -> Checked<Value> {
        let operand = self.operand(expr)?;
        let value = self.single(operand);
        self.or_opaque(value, expr)
    }

    /// For where no type is wanted.
    pub(super) fn single(&mut self, operand: Operand) -> Checked<Value> {
        match operand {
            Operand::Value(value) => Ok(value),
            Operand::List(list) => bail!(list.span, "a braced list has no type here"),
            Operand::Overloads(set) => {
                let function = self.only_function(&set)?;
                self.function_value(function, &set)
            }
        }
    }

    pub(super) fn operands(&mut self, exprs: ast::Args<'a>) -> Checked<Vec<Operand>> {
        let mut operands = Vec::with_capacity(exprs.len());
        for expr in exprs {
            match expr.kind {
                Syntax::Expansion(pattern) => operands.extend(self.expand_operands(pattern)?),
                _ => operands.push(self.operand(expr)?),
            }
        }
        Ok(operands)
    }

    fn strict_operand(&mut self, expr: &'a Expr<'a>) -> Checked<Operand> {
        match expr.kind {
            Syntax::Name(path) => self.name(path),
            Syntax::Paren(inner) => self.operand(inner),
            Syntax::Member { base, arrow, name } => self.member(base, arrow, name),
            Syntax::Braced(elements) => self.list(elements, expr.span).map(Operand::List),
            Syntax::Unary(op, inner) => match self.operand(inner)? {
                // Which function's address is taken may depend on the type that it meets.
                overloads @ Operand::Overloads(_) if op == ast::UnaryOp::AddressOf => {
                    Ok(self.address_of_overloads(overloads))
                }
                operand => {
                    let value = self.single(operand)?;
                    self.unary(op, value, expr.span).map(Operand::Value)
                }
            },
            _ => self.plain_value(expr).map(Operand::Value),
        }
    }

    fn address_of_overloads(&mut self, overloads: Operand) -> Operand {
        match self.single(overloads.clone()) {
            Ok(function) => self.address_of(function).into(),
            Err(_) => overloads,
        }
    }

    fn plain_value(&mut self, expr: &'a Expr<'a>) -> Checked<Value> {
        let span = expr.span;
        let at_span = |message| Fail::new(span, message);
        match expr.kind {
            Syntax::Number(text) => self.number(literal::number(self.text(text)).map_err(at_span)?, span),
            Syntax::Char(text) => {
                let (kind, value) = literal::character(self.text(text)).map_err(at_span)?;
                Ok(self.integer(Ty::int(kind), value, span))
            }
            Syntax::String(pieces) => {
                let (kind, units) = self.string_units(pieces, span)?;
                Ok(self.string(
                    if kind == IntKind::Char8 && self.options.standard < 20 { IntKind::Char } else { kind },
                    units,
                    span,
                ))
            }
            Syntax::Bool(value) => Ok(self.integer(Ty::BOOL, value.into(), span)),
            Syntax::NullPtr => Ok(self.pure(ExprKind::Constant(Constant::Zero), Ty::NULLPTR, span)),
            Syntax::GnuNull => Ok(Value { is_null: true, ..self.integer(Ty::LONG, 0, span) }),
            Syntax::This => self.this_pointer(span),
            Syntax::Binary(op, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(op, left, right, span)
            }
            Syntax::Assign(op, left, right) => {
                let (left, right) = (self.value(left)?, self.operand(right)?);
                self.assign(op, left, right, span)
            }
            Syntax::Conditional { condition, then, otherwise } => self.conditional(condition, then, otherwise, span),
            Syntax::Call { callee, args } => self.call(callee, args, span),
            Syntax::BracedCast { ty, list } => self.braced_cast(ty, list, span),
            Syntax::Launch { kernel, config, args } => self.launch(kernel, config, args, span),
            Syntax::Index { base, index } => {
                let (base, index) = (self.value(base)?, self.operand(index)?);
                self.index(base, index, span)
            }
            Syntax::Cast { kind, ty, value } => {
                let operand = self.operand(value)?;
                let to = self.resolve_type(ty).inspect_err(|_| self.hand_to_opaque(std::slice::from_ref(&operand)))?;
                self.cast(kind, to, operand, span)
            }
            Syntax::Sizeof(operand) => {
                let size = self.operand_layout(operand)?.size;
                Ok(self.integer(Ty::SIZE, size.into(), span))
            }
            Syntax::Alignof(operand) => {
                let aliased = if let Syntax::Type(ty) = operand.kind { self.alias_alignment(ty) } else { None };
                let align = aliased.unwrap_or(self.operand_layout(operand)?.align);
                Ok(self.integer(Ty::SIZE, align.into(), span))
            }
            Syntax::SizeofPack(name) => match self.lookup_pack(name) {
                Some(elements) => Ok(self.integer(Ty::SIZE, elements.len() as i128, span)),
                _ => bail!(span, "`{}` is not a pack", self.text(name)),
            },
            Syntax::Fold { op, left, right } => self.fold(op, left, right, span),
            Syntax::Lambda(lambda) => self.lambda(lambda, span),
            Syntax::Block(block) => self.statement_expression(block, span),
            Syntax::New { placement, ty, init } => self.new_expression(placement, ty, init, span),
            Syntax::Delete { is_array, value } => self.delete_expression(is_array, value, span),
            Syntax::Throw(value) => {
                value.map(|value| self.operand(value)).transpose()?;
                bail!(span, "`throw` is not supported in device code")
            }
            Syntax::Noexcept(_) => bail!(span, "the `noexcept` operator is not supported"),
            Syntax::Typeid(_) => bail!(span, "`typeid` is not supported in device code"),
            Syntax::Error(error) => Err(error.into()),
            Syntax::Type(&ast::Type { kind: ast::TypeKind::Named(path), .. }) => {
                let name = self.name(path)?;
                self.single(name)
            }
            _ => bail!(span, "expected an expression"),
        }
    }

    fn operand_layout(&mut self, operand: &'a Expr<'a>) -> Checked<hir::Layout> {
        let ty = self.operand_type(operand)?;
        self.layout_of(self.types().without_reference(ty), operand.span)
    }

    fn number(&mut self, number: Literal, span: Span) -> Checked<Value> {
        Ok(match number {
            Literal::Int(kind, value) => Value { is_null: value == 0, ..self.integer(Ty::int(kind), value, span) },
            Literal::Float(kind, bits) => self.pure(ExprKind::Constant(Constant::Float(bits)), Ty::float(kind), span),
            Literal::UserDefined { suffix, cooked } => {
                let name = self.names.intern(&format!("operator\"\"{suffix}"));
                let Some(Entity::Overloads(overloads)) = self.lookup(name, ast::Position::END, Wanted::Any, span)?
                else {
                    bail!(span, "no literal operator takes the suffix `{suffix}`")
                };
                let value = self.number(*cooked, span)?;
                self.call_overloads(&OverloadSet::implied(name, overloads, None, span), &[value.into()], span)?
            }
        })
    }

    pub(super) fn string(&mut self, kind: IntKind, units: Vec<u32>, span: Span) -> Value {
        let element = self.types_mut().qualified(Ty::int(kind), Quals::CONST);
        let ty = self.types_mut().array(element, Some(units.len() as u64 + 1));
        let global = *self.literals.entry((ty, units)).or_insert_with_key(|(_, units)| {
            let characters = units.iter().chain(&[0]).map(|&unit| Constant::Int(kind.wrap(unit.into())));
            self.model.program.globals.alloc(Global {
                symbol: String::new(),
                name: String::new(),
                span,
                ty,
                align: (kind.bits() / 8).into(),
                storage: Storage::Literal,
                linkage: Linkage::Internal,
                init: Some(Constant::Aggregate(characters.collect())),
                host_visible: false,
                read_only: true,
            })
        });
        self.place(ExprKind::Global(global), ty, span)
    }

    pub(super) fn list(&mut self, exprs: ast::Args<'a>, span: Span) -> Checked<Rc<List>> {
        let mut elements = Vec::with_capacity(exprs.len());
        for expr in exprs {
            let (designator, value) = match expr.kind {
                Syntax::Expansion(pattern) => {
                    elements.extend(
                        self.expand_operands(pattern)?.into_iter().map(|operand| Element { designator: None, operand }),
                    );
                    continue;
                }
                Syntax::Designated { field, value } => (Some(Designator::Field(field)), value),
                Syntax::DesignatedIndex { index, value } => {
                    (Some(Designator::Index(self.constant_count(index)?)), value)
                }
                _ => (None, *expr),
            };
            if let Syntax::Designated { .. } | Syntax::DesignatedIndex { .. } = value.kind {
                bail!(value.span, "nested designators are not supported; write `.a = {{.b = 1}}`");
            }
            elements.push(Element { designator, operand: self.operand(value)? });
        }
        Ok(Rc::new(List { elements, span }))
    }

    pub(super) fn name(&mut self, path: &'a Path<'a>) -> Checked<Operand> {
        match self.resolve_path(path, Wanted::Any) {
            Ok(entity) => self.entity_operand(entity, path),
            Err(fail) => self.function_name(path.last().name, path.span).map(Operand::Value).ok_or(fail),
        }
    }

    /// `__func__` and its kin.
    pub(super) fn function_name(&mut self, name: Symbol, span: Span) -> Option<Value> {
        let function = self.frame.function;
        let text = match (self.text(name), function.map(|function| &self.model.functions[function].identity.name)) {
            ("__func__" | "__FUNCTION__", Some(&crate::model::Name::Plain(name))) => self.text(name).to_owned(),
            ("__func__" | "__FUNCTION__", _) => {
                function.map(|function| self.show_function(function)).unwrap_or_default()
            }
            ("__PRETTY_FUNCTION__", _) => function.map(|function| self.show_signature(function)).unwrap_or_default(),
            _ => return None,
        };
        Some(self.string(IntKind::Char, text.bytes().map(u32::from).collect(), span))
    }

    pub(super) fn entity_operand(&mut self, entity: Entity, path: &'a Path<'a>) -> Checked<Operand> {
        match entity {
            Entity::Overloads(overloads) => {
                let object = self.implicit_object(&overloads, path.span)?;
                Ok(Operand::Overloads(Rc::new(self.overload_set(overloads, path, object)?)))
            }
            entity => self.entity_value(&entity, path.last().name, path.span).map(Operand::Value),
        }
    }

    pub(super) fn entity_value(&mut self, entity: &Entity, name: Symbol, span: Span) -> Checked<Value> {
        match *entity {
            Entity::Local(variable) => self.use_variable(variable, span),
            Entity::Global(global) => self.use_global(global, span),
            Entity::Constant(ty, ref constant) => Ok(self.constant_operand(ty, constant.clone(), span)),
            Entity::Field(record, name) => {
                let object = self.object_for_field(record, span)?;
                self.field(object, record, name, span)
            }
            Entity::Part(ref whole, part) => {
                let whole = self.entity_value(whole, name, span)?;
                match (part, self.kind(whole.ty)) {
                    (Part::Member(name), _) => {
                        self.member_named(whole, name, span).and_then(|member| self.single(member))
                    }
                    (Part::Element(index), TypeKind::Array { .. } | TypeKind::Vector { .. }) => {
                        let index = self.integer(Ty::LONG, index.into(), span);
                        self.index(whole, index.into(), span)
                    }
                    _ => bail!(span, "`{}` has no elements", self.show(whole.ty)),
                }
            }
            Entity::Failed(ref fail) => Err(fail.clone()),
            _ => bail!(span, "`{}` is not a value", self.text(name)),
        }
    }
}
