//! Lambdas: each is a class whose fields are its captures.

use base::{Span, Symbol};
use frontend::ast::{self, Lambda};
use hir::{Callee, ExprId, ExprKind, FieldRole, FunctionId, RecordId, RecordKind, Ty, TypeKind};
use smallvec::smallvec;

use super::Checker;
use super::class::{Class, ClassMember, Stage};
use super::fail::{Checked, Fail, bail};
use super::fields::{DataMember, Traits};
use super::function::{Function, Origin};
use super::local::VariableId;
use super::lookup::Wanted;
use super::mentions::Node;
use super::scope::{Declared, Entity, Overload, ScopeKind};
use super::value::{Operand, Value};
use crate::model::{Callable, Identity, Name, Parent, Prototype, Side};
use crate::rules::layout::Shape;

#[derive(Default)]
pub struct Closure {
    /// `Some(true)` for `[&]`.
    default_by_reference: Option<bool>,
    captures: Vec<Capture>,
    /// The fields are laid out, so no more can be captured.
    sealed: bool,
    call: Option<Overload>,
    invoker: Option<FunctionId>,
    /// Written in host code, and leads to a launch.
    pub launches: bool,
}

#[derive(Clone, Copy)]
struct Capture {
    source: Source,
    /// The field's type.
    ty: Ty,
    /// The initialiser of an init-capture, in the enclosing body.
    init: Option<ExprId>,
    span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Variable(VariableId),
    This,
}

impl<'a> Checker<'a> {
    pub(super) fn closure_of(&self, identity: &Identity) -> Option<RecordId> {
        match identity.parent {
            Parent::Record(record) => self.classes[record].closure.as_ref().map(|_| record),
            _ => None,
        }
    }

    fn closure(&mut self, record: RecordId) -> &mut Closure {
        self.classes[record].closure.get_or_insert_default()
    }

    pub(super) fn lambda(&mut self, lambda: &'a Lambda<'a>, span: Span) -> Checked<Value> {
        self.note_lambda(lambda);
        let (call, parent) = (lambda.call, self.parent_of(self.frame.scope));
        let launches = self.frame.lenient && !self.placement(call).device && self.leads_to_launch(call.tokens);
        let closure = Closure { default_by_reference: lambda.default_by_reference, launches, ..Closure::default() };
        let identity = Identity::new(parent, Name::Unnamed);
        let record =
            self.new_record(identity, Class { stage: Stage::Completing, closure: Some(closure), ..Class::default() });
        let outer = self.new_scope(self.frame.scope, ScopeKind::Block);
        let scope = self.new_scope(outer, ScopeKind::Class(record));
        self.classes[record].definition = Some(Declared { decl: call, scope });
        self.classes[record].members.insert(self.words.call, smallvec![ClassMember::Decl(call)]);
        for capture in lambda.captures {
            self.explicit_capture(record, capture, outer)?;
        }
        let Some(&operator) = self.own_functions(record, self.words.call, span)?.first() else {
            bail!(span, "this lambda has no body")
        };
        self.closure(record).call = Some(operator);
        let name = Name::Closure(self.overload_prototype(operator).params.clone());
        self.model.records[record] = self.new_identity(parent, name);
        self.host.skip(call.tokens);
        match operator {
            Overload::Function(function) => self.check_lambda_body(record, function, span),
            Overload::Template(_) => self.in_scope(scope, |this| this.capture_mentioned(record, call)),
        }
        self.seal(record, span)
    }

    fn check_lambda_body(&mut self, record: RecordId, function: FunctionId, span: Span) {
        self.check_body(function);
        let checked = &self.functions[function];
        let error = checked.diagnostics.iter().find(|diagnostic| diagnostic.is_error()).cloned();
        if checked.lenient {
            self.frame.uses.push((function, span));
        } else if !self.frame.lenient {
            self.frame.diagnostics.extend(checked.diagnostics.iter().cloned());
        }
        // A body with errors may have missed captures.
        if let Some(error) = error {
            self.lose_layout(record, error.into());
        }
    }

    fn explicit_capture(
        &mut self,
        record: RecordId,
        capture: &'a ast::Capture<'a>,
        scope: super::scope::ScopeId,
    ) -> Checked<()> {
        let &ast::Capture { name, by_reference, init, span } = capture;
        let Some(name) = name else {
            let Some(object) = self.enclosing_object() else { bail!(span, "there is no `this` to capture") };
            self.add_capture(record, Source::This, object, by_reference, span);
            return Ok(());
        };
        if init.is_none() {
            let variables = match self.lookup_local(name).map(|found| found.1.clone()) {
                Some(Entity::Pack(elements)) => elements.to_vec(),
                Some(entity) => vec![entity],
                None => bail!(span, "`{}` is not a local variable", self.text(name)),
            };
            for variable in variables.iter().filter_map(captured_variable) {
                self.add_capture(record, Source::Variable(variable), self.locals[variable].ty, by_reference, span);
            }
            return Ok(());
        }
        let initializer = self.initializer(init)?;
        let auto = self.model.dependent_type(crate::model::Dependent::Auto);
        let declared = if by_reference { self.types_mut().reference(auto, false) } else { auto };
        let ty = self.deduce_variable(declared, &initializer, None, span)?;
        let (init, variable) = (Some(self.initialize(ty, &initializer, span)?), self.placeholder(name, ty));
        self.bind(scope, name, Entity::Local(variable));
        self.closure(record).captures.push(Capture { source: Source::Variable(variable), ty, init, span });
        Ok(())
    }

    fn add_capture(&mut self, record: RecordId, source: Source, ty: Ty, by_reference: bool, span: Span) -> usize {
        let object = self.types().without_reference(ty);
        let ty = if by_reference && ty != Ty::OPAQUE { self.types_mut().reference(object, false) } else { object };
        let captures = &mut self.closure(record).captures;
        captures.push(Capture { source, ty, init: None, span });
        captures.len() - 1
    }

    /// A generic lambda's fields must be known before any instance of its body is checked.
    fn capture_mentioned(&mut self, record: RecordId, call: &'a ast::Decl<'a>) {
        for mention in self.mentions(Node::Decl(call)).into_iter().filter(|mention| !mention.unevaluated) {
            let entities = match self.lookup(mention.name, call.position, Wanted::Any, mention.span) {
                Ok(Some(Entity::Pack(elements))) => elements.to_vec(),
                Ok(Some(entity)) => vec![entity],
                _ => Vec::new(),
            };
            let is_member = entities.iter().any(|entity| match entity {
                Entity::Overloads(overloads) => {
                    overloads.iter().any(|&overload| self.overload_prototype(overload).object.is_some())
                }
                entity => matches!(entity, Entity::Field(..)),
            });
            if let Some(object) = self.enclosing_object().filter(|_| is_member || mention.name == self.words.this) {
                self.capture_index(record, Source::This, object, mention.span);
            }
            for variable in entities.iter().filter_map(captured_variable) {
                if self.locals[variable].constant.is_none() || !self.is_scalar(self.locals[variable].ty) {
                    self.capture_index(record, Source::Variable(variable), self.locals[variable].ty, mention.span);
                }
            }
        }
    }

    /// Captures by default if need be and if it may.
    fn capture_index(&mut self, record: RecordId, source: Source, ty: Ty, span: Span) -> Option<usize> {
        let closure = self.closure(record);
        if let Some(index) = closure.captures.iter().position(|capture| capture.source == source) {
            return Some(index);
        }
        let by_reference = closure.default_by_reference.filter(|_| !closure.sealed)?;
        if matches!(source, Source::Variable(variable) if self.locals[variable].may_be_constant) {
            let error = base::Diagnostic::error(
                span,
                "cannot tell whether this host variable is a constant, which a lambda would not capture",
            );
            self.lose_layout(record, error.help("name it in the capture list").into());
        }
        Some(self.add_capture(record, source, ty, by_reference || source == Source::This, span))
    }

    pub(super) fn is_captured(&self, record: RecordId, variable: VariableId) -> bool {
        let closure = self.classes[record].closure.as_ref();
        closure
            .is_some_and(|closure| closure.captures.iter().any(|capture| capture.source == Source::Variable(variable)))
    }

    fn captured(&mut self, source: Source, ty: Ty, span: Span) -> Option<Value> {
        let record = self.frame.closure?;
        let index = self.capture_index(record, source, ty, span)?;
        let this = self.own_this(span).ok()?;
        let closure = self.deref(this, span).ok()?;
        let field = self.closure(record).captures[index].ty;
        let ty = if field == Ty::OPAQUE { field } else { self.types_mut().qualified(field, closure.ty.quals) };
        let place = self.place(ExprKind::Field { base: closure.id, record, field: index as u32 }, ty, span);
        Some(self.named_object(place))
    }

    pub(super) fn captured_this(&mut self, object: Ty, span: Span) -> Checked<Value> {
        self.captured(Source::This, object, span).ok_or_else(|| Fail::new(span, "this lambda does not capture `this`"))
    }

    pub(super) fn captured_variable(&mut self, variable: VariableId, span: Span) -> Option<Value> {
        self.captured(Source::Variable(variable), self.locals[variable].ty, span)
    }

    /// Lays the captures out, and gives the expression that makes the closure.
    fn seal(&mut self, record: RecordId, span: Span) -> Checked<Value> {
        self.closure(record).sealed = true;
        let captures = self.closure(record).captures.clone();
        let slots: Vec<_> =
            captures.iter().map(|capture| self.slot(record, capture.ty, FieldRole::Member, capture.span)).collect();
        self.classes[record].data = vec![DataMember::UNNAMED; slots.len()];
        self.set_fields(record, &slots, Traits::NOT_AGGREGATE | Traits::NOT_POD | Traits::NO_ASSIGN);
        self.classes[record].stage = Stage::Complete;
        self.place_fields(
            record,
            &Shape { kind: RecordKind::Class, align: None, pack: None, is_pod: false },
            slots,
            span,
        )?;
        let ty = self.record_type(record);
        let mut elements = Vec::with_capacity(captures.len());
        for Capture { source, ty, init, span } in captures {
            let value = match (init, source) {
                (Some(init), _) => Ok(init),
                (None, Source::This) => self.this_object(span).and_then(|object| self.copy_of(object, ty, span)),
                (None, Source::Variable(variable)) => {
                    self.use_variable(variable, span).and_then(|value| self.copy_of(value, ty, span))
                }
            };
            // The closure's type is all that host code needs.
            elements.push(if self.frame.lenient { self.unknown(Ty::OPAQUE, span).id } else { value? });
        }
        Ok(self.pure(ExprKind::Aggregate { elements: elements.into(), filler: None }, ty, span))
    }

    /// The call operator, if `from` is a lambda without captures and `to` a pointer to a function like it.
    pub(super) fn lambda_as_pointer(&mut self, from: Ty, to: Ty) -> Option<FunctionId> {
        let closure = self.classes[self.types().record(from)?].closure.as_ref()?;
        let (Some(Overload::Function(call)), [], TypeKind::Pointer(wanted)) =
            (closure.call, &closure.captures[..], self.kind(to))
        else {
            return None;
        };
        (self.function_type(call, Span::NONE).ok()? == wanted).then_some(call)
    }

    pub(super) fn lambda_pointer(&mut self, lambda: Value, call: FunctionId, span: Span) -> Checked<ExprId> {
        let Some(record) = self.types().record(lambda.ty) else { bail!(span, "this is not a lambda") };
        let invoker = match self.closure(record).invoker {
            Some(invoker) => invoker,
            None => {
                let prototype =
                    Prototype { result: self.result_of(call, span)?, object: None, ..self.prototype(call).clone() };
                let identity = self.new_identity(Parent::Record(record), Name::Plain(self.names.intern("__invoke")));
                let function = Function { origin: Origin::Invoker(call), ..Function::default() };
                let invoker = self.new_function(Callable { identity, prototype, side: Side::Both }, function, span);
                *self.closure(record).invoker.insert(invoker)
            }
        };
        let ty = self.function_type(invoker, span)?;
        let function = self.place(ExprKind::Function(invoker), ty, span);
        Ok(self.address_of(function).id)
    }

    /// The body of the function that a lambda converts to a pointer to.
    pub(super) fn invoke(&mut self, call: FunctionId, args: &[Operand], span: Span) -> Checked<Value> {
        let Some(object) = self.prototype(call).object else { bail!(span, "this is not a lambda") };
        let closure = self.new_local(Symbol::EMPTY, object.ty, span);
        let init = self.zero(object.ty, span);
        let closure = self.place(ExprKind::Temporary { local: closure, init, extended: false }, object.ty, span);
        let mut args = self.arguments(call, args, span)?;
        args.insert(0, self.address_of(closure).id);
        let result = self.result_of(call, span)?;
        self.call_node(Callee::Direct(call), args, result, span)
    }
}

fn captured_variable(entity: &Entity) -> Option<VariableId> {
    match entity {
        Entity::Local(variable) => Some(*variable),
        Entity::Part(whole, _) => captured_variable(whole),
        _ => None,
    }
}
