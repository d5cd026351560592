//! Declaring functions, and joining the declarations of each.

use std::rc::Rc;

use base::{Diagnostic, Span};
use frontend::ast::{self, Decl, DeclKind, Definition, FunctionKind, Position, Specifiers};
use hir::{FunctionFlags, FunctionId, KernelLimits, Linkage, Signature, Ty};
use smallvec::{SmallVec, smallvec};

use super::Checker;
use super::fail::{Checked, Fail, bail};
use super::out_of_line::Addition;
use super::scope::{Declared, Entity, Overload, Overloads, ScopeId, ScopeKind};
use super::signature::{Parameters, function_syntax};
use super::special::Special;
use crate::model::{Callable, Identity, Name, Parent, Pattern, Prototype, Side};
use crate::rules::operators;

#[derive(Default)]
pub struct Function<'a> {
    /// Each in a scope that binds the template arguments. Empty for an implicit member.
    pub decls: SmallVec<[Declared<'a>; 1]>,
    pub parameters: Parameters,
    pub special: Option<Special>,
    pub origin: Origin,
    pub is_deleted: bool,
    pub is_instantiated_explicitly: bool,
    pub progress: Progress,
    pub diagnostics: Vec<Diagnostic>,
    pub uses: Vec<(FunctionId, Span)>,
    /// It was checked as host code, so its HIR has gaps.
    pub lenient: bool,
    /// How many instances of templates, each made by the body of the one before, led to it.
    pub generation: u32,
}

/// Where the body comes from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Written,
    ExplicitSpecialization,
    /// An implicit or defaulted special member.
    Memberwise,
    /// Passes its arguments to this constructor of a base.
    Inherited(FunctionId),
    /// Passes its arguments to this lambda, which has no captures.
    Invoker(FunctionId),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Progress {
    #[default]
    Unchecked,
    Checking,
    Checked,
}

impl<'a> Function<'a> {
    /// A specialisation's replaces the template's.
    pub fn definition(&self) -> Option<Declared<'a>> {
        let is_specialized = self.origin == Origin::ExplicitSpecialization;
        let applies = |decl: &Decl| !is_specialized || decl.templates.iter().any(|head| head.is_empty());
        self.decls.iter().rev().find(|declared| has_body(declared.decl) && applies(declared.decl)).copied()
    }

    pub fn has(&self, specifier: Specifiers) -> bool {
        self.decls.iter().any(|declared| declared.decl.specifiers.intersects(specifier))
    }
}

pub fn has_body(decl: &Decl) -> bool {
    matches!(decl.kind, DeclKind::Function(function) if matches!(function.definition, Definition::Body(_)))
}

fn check_special_form(kind: FunctionKind, prototype: &Prototype, span: Span) -> Checked<()> {
    let what = match kind {
        FunctionKind::Constructor => "constructor",
        FunctionKind::Destructor => "destructor",
        FunctionKind::Conversion => "conversion function",
        FunctionKind::Ordinary | FunctionKind::DeductionGuide => return Ok(()),
    };
    if prototype.object.is_none() {
        bail!(span, "a {what} must be a non-static member of a class");
    }
    if kind != FunctionKind::Constructor && (prototype.variadic || !prototype.params.is_empty()) {
        bail!(span, "a {what} cannot have parameters");
    }
    Ok(())
}

impl<'a> Checker<'a> {
    /// Declares all the functions of one name in a scope, since a later declaration may hold an earlier one's body.
    pub(super) fn declare_functions(&mut self, decls: &[&'a Decl<'a>], scope: ScopeId) {
        // A signature may look up the function's own name, and must then find only the earlier ones.
        for decl in decls {
            self.entities.insert((decl.id, scope), Entity::Overloads(Overloads::new()));
        }
        let name = decls[0].name;
        let (mut parent, mut known) = (self.parent_of(scope), Overloads::new());
        let in_block = !matches!(self.scopes[scope].kind, ScopeKind::Namespace | ScopeKind::Class(_));
        let is_visitor = in_block || decls[0].specifiers.contains(Specifiers::FRIEND);
        if is_visitor {
            let namespace = self.scopes[scope].namespace;
            parent = Parent::Namespace(namespace);
            let home = self.namespace_scope(namespace);
            for decl in self.declarations_in(home, name) {
                if let Entity::Overloads(overloads) = self.entity_of(decl, home) {
                    known.extend(overloads);
                }
            }
        }
        // Functions with C linkage are the same in every namespace.
        let has_c_linkage = decls.iter().any(|decl| decl.specifiers.contains(Specifiers::EXTERN_C));
        if has_c_linkage {
            known.extend(self.c_functions.get(&name).into_iter().flatten().copied());
        }
        for &decl in decls {
            let addition = Addition { declared: Declared { decl, scope }, head: decl.templates.last().copied() };
            let overload = self.declare_function(&addition, parent, &mut known, false);
            let entity = overload.map_or_else(Entity::Failed, |overload| Entity::Overloads(smallvec![overload]));
            self.entities.insert((decl.id, scope), entity);
        }
        if has_c_linkage {
            let is_c = |overload: &Overload| matches!(*overload, Overload::Function(id) if self.model.functions[id].identity.c_linkage);
            self.c_functions.insert(name, known.iter().copied().filter(is_c).collect());
        }
        if is_visitor {
            return;
        }
        for addition in self.additions(parent, decls[0]) {
            let decl = addition.declared.decl;
            let overload = match addition.head {
                _ if function_syntax(decl).is_none() => continue,
                Some([]) => self.specialize_function(addition.declared, &known).map(Overload::Function),
                _ => self.declare_function(&addition, parent, &mut known, true),
            };
            let entity = overload.map_or_else(Entity::Failed, |overload| Entity::Overloads(smallvec![overload]));
            let written_in = self.namespace_scope(decl.namespace);
            self.entities.insert((decl.id, written_in), entity);
        }
    }

    fn declare_function(
        &mut self,
        &Addition { declared, head }: &Addition<'a>,
        parent: Parent,
        known: &mut Overloads,
        redeclares: bool,
    ) -> Checked<Overload> {
        let decl = declared.decl;
        let Some(syntax) = function_syntax(decl) else { bail!(decl.span, "this is not a function") };
        let object = self.object_of(decl, syntax.ty, parent);
        let (params, (prototype, parameters)) = self.detached(declared.scope, decl.span, |this| {
            let params = head.map(|head| this.enter_pattern(head)).transpose()?;
            Ok((params, this.resolve_prototype(syntax.ty, object, |_| true)?))
        })?;
        check_special_form(syntax.kind, &prototype, decl.span)?;
        let side = self.side_of(decl, syntax, parent);
        let pattern = params.map(|params| Pattern { params, prototype: prototype.clone() });
        let matching = |&&overload: &&Overload| {
            self.is_redeclared(overload, &prototype, pattern.as_ref(), syntax.kind, redeclares)
        };
        let same_side = known.iter().filter(matching).find(|&&overload| self.overload_side(overload) == side);
        if let Some(&overload) = same_side.or_else(|| known.iter().find(matching).filter(|_| redeclares)) {
            match overload {
                Overload::Function(function) => self.redeclare(function, declared, parameters),
                Overload::Template(template) => self.templates[template].decls.push(declared),
            }
            return Ok(overload);
        }
        if redeclares {
            bail!(decl.span, "this definition of `{}` matches no declaration", self.text(decl.name));
        }
        let identity = self.function_identity(decl, syntax.kind, parent);
        let overload = match pattern {
            Some(pattern) => {
                Overload::Template(self.declare_function_template(declared, identity, pattern, parameters, side))
            }
            None => {
                let special = if let Parent::Record(record) = parent {
                    self.detached(declared.scope, decl.span, |this| Ok(this.written_special(record, decl, syntax)))?
                } else {
                    None
                };
                let function = Function { decls: smallvec![declared], parameters, special, ..Function::default() };
                Overload::Function(self.new_function(Callable { identity, prototype, side }, function, decl.span))
            }
        };
        known.push(overload);
        Ok(overload)
    }

    fn side_of(&self, decl: &Decl, syntax: &ast::Function, parent: Parent) -> Side {
        let is_lambda = matches!(parent, Parent::Record(record) if self.classes[record].closure.is_some());
        match self.written_side(decl) {
            _ if matches!(syntax.definition, Definition::Default | Definition::Delete) => Side::Both,
            Some(side) => side,
            None if is_lambda => Side::Both,
            None => Side::Host,
        }
    }

    fn function_identity(&self, decl: &Decl, kind: FunctionKind, parent: Parent) -> Identity {
        let name = match kind {
            FunctionKind::Constructor => Name::Constructor,
            FunctionKind::Destructor => Name::Destructor,
            FunctionKind::Conversion => Name::Conversion,
            FunctionKind::Ordinary | FunctionKind::DeductionGuide => Name::Plain(decl.name),
        };
        let is_free = matches!(parent, Parent::Namespace(_));
        let file_local = is_free && decl.specifiers.contains(Specifiers::STATIC);
        let is_main = parent == Parent::Namespace(frontend::NamespaceId::GLOBAL) && self.text(decl.name) == "main";
        let is_c =
            is_free && !file_local && decl.templates.is_empty() && decl.specifiers.contains(Specifiers::EXTERN_C);
        Identity { file_local, c_linkage: is_main || is_c, ..Identity::new(parent, name) }
    }

    /// `static` is not repeated outside the class, so there a missing object matches too.
    fn is_redeclared(
        &self,
        known: Overload,
        new: &Prototype,
        pattern: Option<&Pattern>,
        kind: FunctionKind,
        outside: bool,
    ) -> bool {
        let old = match (known, pattern) {
            (Overload::Function(function), None) => &self.model.functions[function].prototype,
            (Overload::Template(template), Some(pattern)) if self.pattern(template).params == pattern.params => {
                &self.pattern(template).prototype
            }
            _ => return false,
        };
        let result_counts = pattern.is_some() || kind == FunctionKind::Conversion;
        (old.params == new.params && old.variadic == new.variadic)
            && (old.object == new.object || (outside && old.object.is_none()))
            && (old.result == new.result || !result_counts)
    }

    fn redeclare(&mut self, id: FunctionId, declared: Declared<'a>, parameters: Parameters) {
        let (decl, flags) = (declared.decl, self.function_flags(declared.decl));
        let specializes = decl.templates.iter().any(|head| head.is_empty());
        let name = self.text(decl.name);
        let function = &mut self.functions[id];
        if let Some(first) = function.definition().filter(|_| has_body(decl) && !specializes)
            && first.decl.position != Position::BUILT_IN
        {
            function.diagnostics.push(super::class::redefinition(name, first.decl, decl).diagnostic().clone());
        }
        if specializes {
            function.origin = Origin::ExplicitSpecialization;
        }
        function.decls.push(declared);
        let hir_function = &mut self.model.program.functions[id];
        hir_function.flags |= flags;
        match function_syntax(decl).map(|syntax| syntax.definition) {
            Some(Definition::Body(_)) => (function.parameters, hir_function.span) = (parameters, decl.span),
            Some(Definition::Default) => function.origin = Origin::Memberwise,
            _ => {}
        }
    }

    pub(super) fn new_function(&mut self, callable: Callable, mut function: Function<'a>, span: Span) -> FunctionId {
        let mut flags: FunctionFlags =
            function.decls.iter().map(|declared| self.function_flags(declared.decl)).collect();
        match function.decls.first().and_then(|first| function_syntax(first.decl)).map(|syntax| syntax.definition) {
            Some(Definition::Default) => function.origin = Origin::Memberwise,
            Some(Definition::Delete) => function.is_deleted = true,
            _ => {}
        }
        if self.is_templated(&callable.identity) {
            function.generation = self.frame.generation + 1;
        }
        let is_lambda = self.closure_of(&callable.identity).is_some();
        if is_lambda || !matches!(function.origin, Origin::Written | Origin::ExplicitSpecialization) {
            flags |= FunctionFlags::CONSTEXPR | FunctionFlags::INLINE_HINT;
        }
        flags.set(FunctionFlags::KERNEL, callable.side == Side::Kernel);
        let operator =
            if let Name::Plain(name) = callable.identity.name { operators::in_name(self.text(name)) } else { None };
        flags.set(FunctionFlags::RIGHT_TO_LEFT, operator.is_some_and(operators::is_assignment));
        flags.set(FunctionFlags::METHOD, callable.prototype.object.is_some());
        let this = callable.prototype.object.map(|object| self.types_mut().pointer(object.ty));
        let id = self.model.program.functions.alloc(hir::Function {
            symbol: String::new(),
            name: String::new(),
            span,
            params: this.into_iter().chain(callable.prototype.params.iter().copied()).collect(),
            result: callable.prototype.result,
            variadic: callable.prototype.variadic,
            flags,
            linkage: Linkage::External,
            limits: KernelLimits::default(),
            body: None,
        });
        self.model.functions.insert(id, callable);
        self.functions.insert(id, function);
        id
    }

    pub(super) fn prototype(&self, function: FunctionId) -> &Prototype {
        &self.model.functions[function].prototype
    }

    pub(super) fn pattern(&self, template: crate::model::TemplateId) -> &Rc<Pattern> {
        self.model.templates[template].pattern.as_ref().expect("a function template has a pattern")
    }

    pub(super) fn overload_prototype(&self, overload: Overload) -> &Prototype {
        match overload {
            Overload::Function(function) => self.prototype(function),
            Overload::Template(template) => &self.pattern(template).prototype,
        }
    }

    pub(super) fn overload_side(&self, overload: Overload) -> Side {
        match overload {
            Overload::Function(function) => self.model.functions[function].side,
            Overload::Template(template) => self.templates[template].side,
        }
    }

    pub(super) fn overload_decl(&self, overload: Overload) -> Option<&'a Decl<'a>> {
        let first = match overload {
            Overload::Function(function) => self.functions[function].decls.first(),
            Overload::Template(template) => self.templates[template].decls.first(),
        };
        first.map(|declared| declared.decl)
    }

    pub(super) fn same_parameters(&self, a: Overload, b: Overload) -> bool {
        let (first, second) = (self.overload_prototype(a), self.overload_prototype(b));
        let quals = |prototype: &Prototype| prototype.object.map(|object| (object.ty.quals, object.ref_qualifier));
        std::mem::discriminant(&a) == std::mem::discriminant(&b)
            && first.params == second.params
            && quals(first) == quals(second)
    }

    /// Deduces an `auto` result by checking the body.
    pub(super) fn result_of(&mut self, function: FunctionId, span: Span) -> Checked<Ty> {
        if self.is_dependent(self.program().functions[function].result) {
            self.check_body(function);
        }
        let result = self.program().functions[function].result;
        if !self.is_dependent(result) {
            return Ok(result);
        }
        Err(match self.functions[function].diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            Some(error) => {
                Fail::from(error.clone()).note(span, || format!("in `{}`, called here", self.show_function(function)))
            }
            None => Fail::new(span, format!("the result type of `{}` is not known here", self.show_function(function))),
        })
    }

    pub(super) fn function_type(&mut self, function: FunctionId, span: Span) -> Checked<Ty> {
        let result = self.result_of(function, span)?;
        let Prototype { params, variadic, .. } = self.prototype(function);
        let signature = Signature { result, params: params[..].into(), variadic: *variadic };
        Ok(self.types_mut().function(signature))
    }

    /// The default for a parameter, from whichever declaration has it.
    pub(super) fn default_argument(
        &self,
        function: FunctionId,
        index: usize,
    ) -> Option<(&'a frontend::Lazy<ast::Init<'a>>, ScopeId)> {
        let function = &self.functions[function];
        let written = *function.parameters.written.get(index)?;
        function.decls.iter().find_map(|declared| match function_syntax(declared.decl)?.ty.params.get(written)?.kind {
            DeclKind::Variable { init, .. } => Some((init?, declared.scope)),
            _ => None,
        })
    }
}
