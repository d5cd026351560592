//! Calls, and kernel launches.

use std::rc::Rc;

use base::{Diagnostic, Span};
use frontend::ast::{self, Expr, ExprKind as Syntax, Init, Path};
use hir::{Callee, ExprId, ExprKind, FloatKind, FunctionId, Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::lookup::{Wanted, add_overloads};
use super::overload::{Call, Preference};
use super::scope::{Entity, Overloads};
use super::value::{Operand, OverloadSet, Value};
use crate::model::{Parent, Side};

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, callee: &'a Expr<'a>, args: ast::Args<'a>, span: Span) -> Checked<Value> {
        if let Syntax::Name(path) = callee.kind
            && let Some(value) = self.intrinsic(path, args, span)?
        {
            return Ok(value);
        }
        let args = self.operands(args)?;
        let outcome = self.call_with(callee, &args, span);
        outcome.inspect_err(|_| self.hand_to_opaque(&args))
    }

    fn call_with(&mut self, callee: &'a Expr<'a>, args: &[Operand], span: Span) -> Checked<Value> {
        let operand = match callee.kind {
            Syntax::Name(path) | Syntax::Type(&ast::Type { kind: ast::TypeKind::Named(path), .. }) => {
                return self.call_name(path, args, span);
            }
            Syntax::Type(ty) => {
                let ty = self.resolve_type(ty)?;
                return self.functional_cast(ty, args, span);
            }
            Syntax::Paren(inner) if let Ok(Some(ty)) = self.as_type(inner) => {
                return self.functional_cast(ty, args, span);
            }
            Syntax::Member { base, arrow, name } => {
                let object = self.member_object(base, arrow)?;
                if name.last().name == self.words.destructor {
                    return self.destroy(object, name.is_qualified(), span);
                }
                self.member_of(object, name)?
            }
            _ => self.operand(callee)?,
        };
        self.call_operand(operand, args, span)
    }

    fn call_name(&mut self, path: &'a Path<'a>, args: &[Operand], span: Span) -> Checked<Value> {
        let segment = path.last();
        let found = match path.is_qualified() {
            true => Some(self.resolve_path(path, Wanted::Any)?),
            false => self.lookup(segment.name, segment.position, Wanted::Any, segment.span)?,
        };
        let mut overloads = match found {
            Some(Entity::Overloads(overloads)) => overloads,
            Some(entity) => {
                let entity = if path.is_qualified() { entity } else { self.finish_segment(entity, segment)? };
                return match entity {
                    Entity::Type(ty, _) => self.functional_cast(ty, args, span),
                    Entity::Template(_) => {
                        bail!(path.span, "class template argument deduction is not supported: give the arguments")
                    }
                    entity => {
                        self.entity_operand(entity, path).and_then(|callee| self.call_operand(callee, args, span))
                    }
                };
            }
            None => match hir::builtin::Builtin::named(self.text(segment.name)) {
                Some(builtin) => return self.call_builtin(builtin, args, span),
                None => Overloads::new(),
            },
        };
        if !path.is_qualified() && !overloads.iter().any(|&overload| self.is_member(overload)) {
            let types: Vec<_> = args.iter().filter_map(Operand::as_value).map(|value| value.ty).collect();
            add_overloads(&mut overloads, &self.associated_functions(segment.name, &types, segment.position, span));
        }
        if overloads.is_empty() {
            return Err(self.undeclared(None, segment));
        }
        let object = self.implicit_object(&overloads, span)?;
        let set = self.overload_set(overloads, path, object)?;
        self.call_overloads(&set, args, span)
    }

    pub(super) fn is_member(&self, overload: super::scope::Overload) -> bool {
        let identity = match overload {
            super::scope::Overload::Function(function) => &self.model.functions[function].identity,
            super::scope::Overload::Template(template) => &self.model.templates[template].identity,
        };
        matches!(identity.parent, Parent::Record(_))
    }

    pub(super) fn call_operand(&mut self, callee: Operand, args: &[Operand], span: Span) -> Checked<Value> {
        if let Operand::Overloads(set) = &callee {
            return self.call_overloads(set, args, span);
        }
        let callee = self.single(callee)?;
        if self.is_record(callee.ty) {
            return self.call_member(callee, self.words.call, args, span);
        }
        let pointer = self.load(callee);
        let Some(TypeKind::Function(id)) = self.types().pointee(pointer.ty).map(|function| self.kind(function)) else {
            bail!(span, "a value of type `{}` cannot be called", self.show(callee.ty))
        };
        let signature = self.types().signature(id).clone();
        if args.len() < signature.params.len() || (args.len() > signature.params.len() && !signature.variadic) {
            bail!(span, "this function takes {} arguments, not {}", signature.params.len(), args.len());
        }
        let args = self.pass_all(args, &signature.params)?;
        let callee = match self.node(pointer.id).kind {
            ExprKind::Constant(hir::Constant::Address { base: hir::Address::Function(function), offset: 0 }) => {
                Callee::Direct(function)
            }
            _ => Callee::Indirect(pointer.id),
        };
        self.call_node(callee, args, signature.result, span)
    }

    pub(super) fn resolve_call(&mut self, set: &OverloadSet, args: &[Operand], span: Span) -> Checked<FunctionId> {
        let call = Call { template_args: set.args.as_deref(), ..Call::new(set.object, args, span) };
        let function = self.choose(&set.overloads, call, |this| format!("function `{}`", this.text(set.name)))?;
        self.host.settle(set.name, set.position);
        self.note_chosen(set, function);
        Ok(function)
    }

    pub(super) fn call_overloads(&mut self, set: &OverloadSet, args: &[Operand], span: Span) -> Checked<Value> {
        let function = self.resolve_call(set, args, span)?;
        self.call_function(function, set.object, args, set.qualified, span)
    }

    /// Every call or mention of a function passes through here.
    pub(super) fn use_function(&mut self, function: FunctionId, span: Span) -> Checked<()> {
        self.frame.uses.push((function, span));
        let declared = |this: &Self, message: String| {
            Fail::new(span, message).note(this.program().functions[function].span, || "it is declared here".into())
        };
        if self.functions[function].is_deleted {
            return Err(declared(self, format!("`{}` is deleted", self.show_function(function))));
        }
        let callable = &self.model.functions[function];
        if self.preference(callable.side) == Preference::Never {
            return Err(self.host_call(function, span).into());
        }
        if let (Some(fail), false) = (&self.functions[function].parameters.unknown, self.frame.lenient) {
            return Err(fail
                .clone()
                .note(span, || format!("in the signature of `{}`, used here", self.show_function(function))));
        }
        match (callable.identity.parent, self.functions[function].decls.first()) {
            (Parent::Record(owner), Some(first)) => self.check_access(owner, first.decl, span),
            _ => Ok(()),
        }
    }

    pub(super) fn host_call(&self, function: FunctionId, span: Span) -> Diagnostic {
        let name = self.show_function(function);
        let error = Diagnostic::error(span, format!("device code cannot call the host function `{name}`"))
            .named("host-function")
            .note(self.program().functions[function].span, "it is declared here")
            .help("mark it `__device__`, or `__host__ __device__`");
        let known = &self.functions[function];
        let place = |decl: &ast::Decl| {
            // A template head or `extern "C"` must come first, so there the words go before the name.
            let has_head = !decl.templates.is_empty() || decl.specifiers.contains(ast::Specifiers::EXTERN_C);
            let first = self.unit.tokens().get(decl.tokens.start.0 as usize).filter(|_| !has_head);
            let span = first.map_or(decl.path.map_or(decl.span, |path| path.span), |token| token.span);
            (decl.position != ast::Position::BUILT_IN)
                .then_some((Span { end: span.start, ..span }, "__host__ __device__ "))
        };
        match known
            .definition()
            .and(known.decls.iter().map(|declared| place(declared.decl)).collect::<Option<Vec<_>>>())
        {
            Some(edits) => error.fix(format!("mark `{name}` `__host__ __device__`"), edits),
            None => error,
        }
    }

    pub(super) fn function_value(&mut self, function: FunctionId, set: &OverloadSet) -> Checked<Value> {
        if self.prototype(function).object.is_some() {
            bail!(set.span, "this member function must be called; pointers to members are not supported");
        }
        // A host function's address is refused once device code is seen to keep it.
        if self.model.functions[function].side == Side::Host {
            self.frame.uses.push((function, set.span));
        } else {
            self.use_function(function, set.span)?;
        }
        self.host.settle(set.name, set.position);
        self.note_chosen(set, function);
        let ty = self.function_type(function, set.span)?;
        Ok(self.place(ExprKind::Function(function), ty, set.span))
    }

    pub(super) fn call_function(
        &mut self,
        function: FunctionId,
        object: Option<Value>,
        args: &[Operand],
        qualified: bool,
        span: Span,
    ) -> Checked<Value> {
        self.use_function(function, span)?;
        if self.model.functions[function].side == Side::Kernel && self.frame.function.is_some() {
            bail!(span, "the kernel `{}` cannot be called from device code", self.show_function(function));
        }
        let result = self.result_of(function, span)?;
        let Some(class) = self.prototype(function).object.and_then(|object| self.types().record(object.ty)) else {
            let args = self.arguments(function, args, span)?;
            let value = self.call_node(Callee::Direct(function), args, result, span)?;
            return Ok(object.map_or(value, |object| self.after_object(object, value)));
        };
        let Some(object) = object else {
            bail!(span, "the member function `{}` needs an object", self.show_function(function))
        };
        self.require_complete(object.ty, span)?;
        let object = self.as_base(object, class, span)?;
        let mut args = self.arguments(function, args, span)?;
        if let Some(assignment) = self.trivial_assignment(function, object, &args, span) {
            return Ok(assignment);
        }
        let this = self.generic_address(object);
        if let Some(slot) = self.virtual_slot(function).filter(|_| !qualified) {
            return self.virtual_call(function, slot, this, args, span);
        }
        args.insert(0, this.id);
        self.call_node(Callee::Direct(function), args, result, span)
    }

    /// `this` is always a generic pointer.
    fn generic_address(&mut self, object: Value) -> Value {
        let address = self.address_of(object);
        let generic = self.types_mut().requalified(object.ty, object.ty.quals, 0);
        let generic = self.types_mut().pointer(generic);
        self.cast_scalar(address, generic)
    }

    pub(super) fn call_node(&mut self, callee: Callee, args: Vec<ExprId>, result: Ty, span: Span) -> Checked<Value> {
        if self.is_record(result) {
            self.require_complete(result, span)?;
        }
        let id = self.pure(ExprKind::Call { callee, args: args.into() }, result, span).id;
        Ok(self.result(id, result))
    }

    /// The given arguments converted, then the defaults.
    pub(super) fn arguments(&mut self, function: FunctionId, args: &[Operand], span: Span) -> Checked<Vec<ExprId>> {
        self.deeper(span, |this| this.pass_with_defaults(function, args, span))
    }

    fn pass_with_defaults(&mut self, function: FunctionId, args: &[Operand], span: Span) -> Checked<Vec<ExprId>> {
        let params = self.prototype(function).params.clone();
        let mut passed = self.pass_all(args, &params)?;
        for (index, &param) in params.iter().enumerate().skip(args.len()) {
            let Some((default, scope)) = self.default_argument(function, index) else {
                bail!(span, "too few arguments")
            };
            let (Init::Copy(expr) | Init::Braces(expr)) = self.unit.initializer(default) else {
                bail!(span, "too few arguments")
            };
            let operand = self.in_scope(scope, |this| this.operand(expr))?;
            passed.push(self.pass(&operand, param)?);
        }
        Ok(passed)
    }

    fn pass_all(&mut self, args: &[Operand], params: &[Ty]) -> Checked<Vec<ExprId>> {
        let mut passed = Vec::with_capacity(params.len() + 1);
        for (index, arg) in args.iter().enumerate() {
            passed.push(match params.get(index) {
                Some(&param) => self.pass(arg, param)?,
                None => self.pass_variadic(arg)?,
            });
        }
        Ok(passed)
    }

    /// The default argument promotions.
    fn pass_variadic(&mut self, arg: &Operand) -> Checked<ExprId> {
        let value = self.single(arg.clone())?;
        let ty = self.decayed(value.ty);
        let param = match self.kind(ty) {
            TypeKind::Float(FloatKind::Float | FloatKind::Fp16) => Ty::DOUBLE,
            TypeKind::NullPtr => self.types_mut().pointer(Ty::VOID),
            TypeKind::Enum(id) => {
                let value = self.load(value);
                return Ok(self.cast_scalar(value, self.enums[id].promoted).id);
            }
            // An operand that never runs is not copied, so it need not be copyable.
            TypeKind::Record(_) if self.frame.function.is_none() && value.is_place() => {
                return Ok(self.pure(ExprKind::Uninit, ty.bare(), self.node(value.id).span).id);
            }
            _ => self.promoted(ty),
        };
        self.pass(arg, param)
    }

    pub(super) fn pass(&mut self, arg: &Operand, param: Ty) -> Checked<ExprId> {
        let id = self.convert(arg, param)?;
        if self.types().record(param).is_none_or(|record| self.program().records[record].trivial_for_calls) {
            return Ok(id);
        }
        let value = self.result(id, param);
        Ok(self.as_place(value).id)
    }

    pub(super) fn launch(
        &mut self,
        kernel: &'a Expr<'a>,
        config: ast::Args<'a>,
        args: ast::Args<'a>,
        span: Span,
    ) -> Checked<Value> {
        if !self.frame.lenient {
            bail!(span, "launching a kernel from device code is not supported");
        }
        self.operands(config)?;
        let args = self.operands(args)?;
        if let Operand::Overloads(set) = self.operand(kernel)? {
            let function = self.launched_kernel(&set, &args, span)?;
            self.frame.uses.push((function, span));
        }
        Ok(self.nothing(span))
    }

    fn launched_kernel(&mut self, set: &Rc<OverloadSet>, args: &[Operand], span: Span) -> Checked<FunctionId> {
        let resolved = self.resolve_call(set, args, span);
        // Our host types are sketches, so an argument may fail to convert to an instance that is named in full.
        let named_in_full = |this: &mut Self, function: FunctionId| {
            let instance = this.model.functions[function].identity.instance.as_ref();
            instance.is_some_and(|(_, all)| Some(super::packs::flatten(all).count()) == set.args.as_ref().map(Vec::len))
        };
        resolved.or_else(|fail| match self.only_function(set) {
            Ok(function) if named_in_full(self, function) => {
                self.host.settle(set.name, set.position);
                Ok(function)
            }
            _ => Err(fail),
        })
    }
}
