//! The builtins behind `<type_traits>`.

use base::Span;
use frontend::ast::{self, Definition, ExprKind};
use hir::{FieldRole, RecordId, Ty, TypeKind};

use super::Checker;
use super::class::class_syntax;
use super::fail::{Checked, bail};
use super::fields::Traits;
use super::signature::function_syntax;
use super::value::{Operand, Value};

#[derive(Clone, Copy)]
pub enum Query {
    Same,
    Enum,
    Class,
    Union,
    BaseOf,
    Convertible,
    Constructible(Traits),
    Assignable(Traits),
    /// An object type that lacks these traits.
    Lacks(Traits),
    Empty,
    Polymorphic,
    Abstract,
    Aggregate,
    StandardLayout,
    Pod,
}

const WORKS_TO_COPY: Traits = Traits::WORKS_TO_COPY.union(Traits::WORKS_TO_ASSIGN).union(Traits::WORKS_TO_DESTROY);
const WORKS: Traits = WORKS_TO_COPY.union(Traits::WORKS_TO_CREATE);

pub fn type_trait(name: &str) -> Option<Query> {
    Some(match name {
        "__is_same" | "__is_same_as" => Query::Same,
        "__is_enum" => Query::Enum,
        "__is_class" => Query::Class,
        "__is_union" => Query::Union,
        "__is_base_of" => Query::BaseOf,
        "__is_convertible" | "__is_convertible_to" => Query::Convertible,
        "__is_constructible" => Query::Constructible(Traits::empty()),
        "__is_trivially_constructible" => Query::Constructible(WORKS),
        "__is_assignable" => Query::Assignable(Traits::empty()),
        "__is_trivially_assignable" => Query::Assignable(Traits::WORKS_TO_ASSIGN),
        "__is_trivially_copyable" => Query::Lacks(WORKS_TO_COPY),
        "__is_trivial" => Query::Lacks(WORKS),
        "__is_trivially_destructible" | "__has_trivial_destructor" => Query::Lacks(Traits::WORKS_TO_DESTROY),
        "__is_empty" => Query::Empty,
        "__is_polymorphic" => Query::Polymorphic,
        "__is_abstract" => Query::Abstract,
        "__is_aggregate" => Query::Aggregate,
        "__is_standard_layout" => Query::StandardLayout,
        "__is_pod" => Query::Pod,
        _ => return None,
    })
}

impl<'a> Checker<'a> {
    pub(super) fn holds(&mut self, query: Query, args: ast::Args<'a>, span: Span) -> Checked<bool> {
        let mut types = Vec::new();
        for arg in args {
            match arg.kind {
                ExprKind::Type(written) => types.extend(self.expand_type(written)?),
                ExprKind::Expansion(pattern) => {
                    for element in self.pack_elements(super::mentions::Node::Expr(pattern))? {
                        types.push(self.in_scope(element.scope, |this| this.operand_type(pattern))?);
                    }
                }
                _ => types.push(self.operand_type(arg)?),
            }
        }
        Ok(match (query, &types[..]) {
            (Query::Same, [a, b]) => a == b,
            (Query::Enum, &[ty]) => matches!(self.kind(ty), TypeKind::Enum(_)),
            (Query::Class | Query::Union, &[ty]) => self
                .types()
                .record(ty)
                .is_some_and(|record| self.declared_union(record) == matches!(query, Query::Union)),
            (Query::BaseOf, &[base, derived]) => {
                self.is_record(base) && self.base_distance(derived, base, span).is_some()
            }
            (Query::Convertible, &[from, to]) if from.bare() == Ty::VOID || to.bare() == Ty::VOID => {
                from.bare() == to.bare()
            }
            (Query::Convertible, &[from, to]) => self.compiles(&[from], span, |this, args| this.convert(&args[0], to)),
            (Query::Constructible(excluded), &[ty, ref args @ ..]) => {
                let works = if args.is_empty() { Traits::WORKS_TO_CREATE } else { Traits::WORKS_TO_COPY };
                ty.bare() != Ty::VOID
                    && self.compiles(args, span, |this, args| this.direct_initialize(ty, args, span))
                    && !self.traits(ty).intersects(excluded & (works | Traits::WORKS_TO_DESTROY))
            }
            (Query::Assignable(excluded), &[to, from]) => {
                let assign = |this: &mut Self, args: &[Operand]| {
                    let place = this.single(args[0].clone())?;
                    this.assign(None, place, args[1].clone(), span)
                };
                self.compiles(&[to, from], span, assign)
                    && !self.traits(self.types().without_reference(to)).intersects(excluded)
            }
            (_, &[ty]) => self.object_holds(query, ty, span)?,
            _ => bail!(span, "wrong number of arguments for this type trait"),
        })
    }

    fn declared_union(&self, record: RecordId) -> bool {
        let class = &self.classes[record];
        let from_template =
            self.model.records[record].instance.as_ref().map(|(template, _)| self.templates[*template].decls[0]);
        let declared = class.definition.or(class.decls.first().copied()).or(from_template);
        declared
            .and_then(|declared| class_syntax(declared.decl))
            .is_some_and(|syntax| syntax.key == ast::ClassKey::Union)
    }

    /// Whether `work` succeeds on `std::declval` of each type.
    fn compiles<T>(
        &mut self,
        types: &[Ty],
        span: Span,
        work: impl FnOnce(&mut Self, &[Operand]) -> Checked<T>,
    ) -> bool {
        let outcome = self.aside(span, |this| {
            let declval = |ty| -> Value {
                let reference = this.types_mut().reference(ty, true);
                this.unknown(reference, span)
            };
            let args: Vec<Operand> = types.iter().copied().map(declval).map(Operand::Value).collect();
            work(this, &args)
        });
        outcome.is_ok()
    }

    fn object_holds(&mut self, query: Query, ty: Ty, span: Span) -> Checked<bool> {
        let element = self.types().innermost(ty);
        let Some(record) = self.types().record(element) else {
            return Ok(match query {
                Query::Lacks(Traits::WORKS_TO_DESTROY) => self.is_scalar(element) || self.types().is_reference(ty),
                Query::Lacks(_) | Query::StandardLayout | Query::Pod => self.is_scalar(element),
                Query::Aggregate => element != ty,
                _ => false,
            });
        };
        self.layout_of(element, span)?;
        let (class, is_array) = (&self.classes[record], element != ty);
        Ok(match query {
            Query::Lacks(traits) => !class.traits.intersects(traits),
            Query::Aggregate => is_array || !class.traits.contains(Traits::NOT_AGGREGATE),
            Query::StandardLayout => self.has_standard_layout(record),
            Query::Pod => !class.traits.intersects(WORKS) && self.has_standard_layout(record),
            Query::Empty => !is_array && self.program().records[record].is_empty && !self.is_union(record),
            Query::Polymorphic => !is_array && class.polymorphic,
            Query::Abstract => {
                !is_array && self.virtual_functions(record, span).iter().any(|&function| self.is_pure(function))
            }
            _ => bail!(span, "wrong number of arguments for this type trait"),
        })
    }

    pub(super) fn is_pure(&self, function: hir::FunctionId) -> bool {
        let mut syntax = self.functions[function].decls.iter().filter_map(|declared| function_syntax(declared.decl));
        syntax.any(|syntax| matches!(syntax.definition, Definition::Pure))
    }

    /// C++17 [class]/7, less the rule on bases of the first member's type.
    fn has_standard_layout(&self, record: RecordId) -> bool {
        let (class, fields) = (&self.classes[record], &self.program().records[record].fields);
        let mut access = class.data.iter().filter_map(|member| member.decl).map(|decl| decl.access);
        let first = access.next();
        let full_bases = class.bases.iter().filter(|base| !self.program().records[base.record].is_empty).count();
        let has_members = fields.iter().any(|field| field.role == FieldRole::Member);
        !class.polymorphic
            && access.all(|access| Some(access) == first)
            && full_bases + usize::from(has_members) <= 1
            && fields.iter().all(|field| match self.kind(self.types().innermost(field.ty)) {
                TypeKind::Reference { .. } => false,
                TypeKind::Record(inner) => self.has_standard_layout(inner),
                _ => true,
            })
    }
}
