//! Variables with static storage: in namespaces, classes and functions.

use base::{Span, Symbol};
use frontend::NamespaceId;
use frontend::ast::{DeclKind, Init, Specifiers};
use hir::{Constant, ExprId, ExprKind, Global, GlobalId, Linkage, StmtKind, Storage, Ty, TypeKind};

use super::Checker;
use super::attributes::Placement;
use super::class::redefinition;
use super::fail::{Checked, Fail, bail};
use super::fields::Traits;
use super::scope::{Declared, Entity};
use super::value::Value;
use crate::consteval::Strictness;
use crate::model::{Identity, Name, Parent, Side};

#[derive(Default)]
pub struct Variable<'a> {
    pub decls: Vec<Declared<'a>>,
    pub placement: Placement,
    /// A static local of a function that runs on the device.
    in_device_code: bool,
    /// `None` until the initialiser is checked.
    defined: Option<Checked<()>>,
}

impl<'a> Variable<'a> {
    pub fn has(&self, specifier: Specifiers) -> bool {
        self.decls.iter().any(|declared| declared.decl.specifiers.intersects(specifier))
    }

    fn initialized(&self) -> impl Iterator<Item = Declared<'a>> {
        self.decls
            .iter()
            .copied()
            .filter(|declared| matches!(declared.decl.kind, DeclKind::Variable { init: Some(_), .. }))
    }
}

impl<'a> Checker<'a> {
    /// A variable of a namespace, or a static member.
    pub(super) fn declare_variable(&mut self, mut decls: Vec<Declared<'a>>) -> Checked<GlobalId> {
        let Declared { decl, scope } = decls[0];
        let parent = self.parent_of(scope);
        let additions = self.additions(parent, decl).into_iter().map(|addition| addition.declared);
        decls.extend(additions.filter(|declared| matches!(declared.decl.kind, DeclKind::Variable { .. })));
        let identity = self.new_identity(parent, Name::Plain(decl.name));
        self.new_variable(identity, decls)
    }

    /// `static`, `extern` or `__shared__` in a block.
    pub(super) fn declare_block_variable(&mut self, declared: Declared<'a>) -> Checked<GlobalId> {
        let Declared { decl, scope } = declared;
        if !decl.specifiers.contains(Specifiers::EXTERN) {
            let identity = self.new_identity(self.parent_of(scope), Name::Plain(decl.name));
            let global = self.new_variable(identity, vec![declared])?;
            self.globals[global].in_device_code = self.frame.side != Side::Host;
            return Ok(global);
        }
        let namespace = self.scopes[scope].namespace;
        let identity = self.new_identity(Parent::Namespace(namespace), Name::Plain(decl.name));
        let global = self.new_variable(identity, vec![declared])?;
        let known = self
            .namespace_variable(namespace, decl.name)
            .unwrap_or_else(|| *self.block_externs.entry((namespace, decl.name)).or_insert(global));
        let [old, new] = [known, global].map(|global| self.program().globals[global].ty);
        if self.decayed(old) != self.decayed(new) {
            let message = format!(
                "`{}` is declared here as `{}` and elsewhere as `{}`",
                self.text(decl.name),
                self.show(new),
                self.show(old)
            );
            return Err(Fail::new(decl.span, message)
                .note(self.program().globals[known].span, || "the other declaration".into()));
        }
        if known != global {
            self.globals[known].decls.push(declared);
        }
        Ok(known)
    }

    fn namespace_variable(&mut self, namespace: NamespaceId, name: Symbol) -> Option<GlobalId> {
        let scope = self.namespace_scope(namespace);
        let decl = self
            .declarations_in(scope, name)
            .into_iter()
            .find(|decl| matches!(decl.kind, DeclKind::Variable { .. }))?;
        if let Entity::Global(global) = self.entity_of(decl, scope) { Some(global) } else { None }
    }

    /// The object behind an anonymous `__shared__` union.
    pub(super) fn declare_unnamed_variable(&mut self, declared: Declared<'a>, ty: Ty) -> Checked<GlobalId> {
        let identity = self.new_identity(self.parent_of(declared.scope), Name::Plain(self.names.intern("anonymous")));
        let global = self.allocate_variable(identity, vec![declared], ty);
        self.globals[global].in_device_code = true;
        self.define_variable(global).map(|()| global)
    }

    pub(super) fn new_variable(&mut self, identity: Identity, decls: Vec<Declared<'a>>) -> Checked<GlobalId> {
        let mut ty = Ty::OPAQUE;
        for &Declared { decl, scope } in &decls {
            if let (DeclKind::Variable { ty: written, .. }, TypeKind::Opaque | TypeKind::Array { length: None, .. }) =
                (decl.kind, self.kind(ty))
            {
                ty = self.detached(scope, decl.span, |this| this.declared_type(decl, written))?;
            }
        }
        let global = self.allocate_variable(identity, decls, ty);
        let is_unsized = matches!(self.kind(ty), TypeKind::Array { length: None, .. });
        if self.is_dependent(ty) || (is_unsized && self.globals[global].initialized().next().is_some()) {
            let outcome = self.define_variable(global);
            if self.is_dependent(self.program().globals[global].ty) {
                outcome?;
                bail!(self.program().globals[global].span, "`auto` needs an initialiser to take its type from");
            }
        }
        Ok(global)
    }

    fn allocate_variable(&mut self, mut identity: Identity, decls: Vec<Declared<'a>>, ty: Ty) -> GlobalId {
        let attributes: Vec<_> = decls.iter().flat_map(|declared| declared.decl.attributes).copied().collect();
        let (span, mut placement) = (decls[0].decl.span, self.placement_of(&attributes));
        let is_global = matches!(identity.parent, Parent::Namespace(_) | Parent::Record(_)) && !ty.is_const();
        let by_default = is_global && decls.iter().all(|declared| self.is_device_by_default(declared.decl));
        placement.device |= by_default || self.is_texture_reference(ty);
        let variable = Variable { decls, placement, ..Variable::default() };
        if let Parent::Namespace(_) = identity.parent {
            let is_private_constant = ty.is_const()
                && !ty.is_volatile()
                && identity.instance.is_none()
                && !variable.has(Specifiers::EXTERN | Specifiers::INLINE);
            identity.file_local = variable.has(Specifiers::STATIC) || is_private_constant;
            identity.c_linkage = variable.has(Specifiers::EXTERN_C) && !identity.file_local;
        }
        self.add_variable(identity, variable, ty, span)
    }

    /// The host binds a variable of HIP's `texture` type, and the device reads it without any attribute.
    fn is_texture_reference(&self, ty: Ty) -> bool {
        let template = self.types().record(ty).and_then(|id| self.model.records[id].instance.as_ref());
        template.and_then(|&(id, _)| self.templates[id].decls.first()).is_some_and(|Declared { decl, .. }| {
            self.text(decl.name) == "texture" && self.sources.is_built_in(decl.span)
        })
    }

    fn add_variable(&mut self, identity: Identity, variable: Variable<'a>, ty: Ty, span: Span) -> GlobalId {
        let global = self.model.program.globals.alloc(Global {
            symbol: String::new(),
            name: String::new(),
            span,
            ty,
            align: 1,
            storage: Storage::Host,
            linkage: Linkage::External,
            init: None,
            host_visible: false,
            read_only: false,
        });
        self.model.globals.insert(global, identity);
        self.globals.insert(global, variable);
        global
    }

    /// A variable that the compiler defines, such as a virtual table.
    pub(super) fn unwritten_variable(
        &mut self,
        identity: Identity,
        ty: Ty,
        storage: Storage,
        init: Constant,
        span: Span,
    ) -> GlobalId {
        let global = self.add_variable(identity, Variable { defined: Some(Ok(())), ..Variable::default() }, ty, span);
        let variable = &mut self.model.program.globals[global];
        (variable.storage, variable.init) = (storage, Some(init));
        global
    }

    pub(super) fn use_global(&mut self, global: GlobalId, span: Span) -> Checked<Value> {
        if self.frame.lenient && self.globals[global].placement.on_device() {
            self.host.variables.push(global);
        }
        let place = self.place(ExprKind::Global(global), self.program().globals[global].ty, span);
        Ok(self.named_object(place))
    }

    /// The value of a variable that cannot change.
    pub(super) fn global_constant(&mut self, global: GlobalId) -> Option<Constant> {
        let Global { ty, storage, .. } = self.program().globals[global];
        if storage != Storage::Literal {
            let is_constant = (ty.is_const() && !ty.is_volatile()) || self.types().is_reference(ty);
            if !is_constant
                || self.globals[global].placement.shared
                || self.globals[global].initialized().next().is_none()
            {
                return None;
            }
            self.define_variable(global).map_err(|fail| self.frame.unusable = Some(fail)).ok()?;
        }
        self.program().globals[global].init.clone().filter(|_| !self.traits(ty).contains(Traits::HAS_MUTABLE))
    }

    /// Checks the initialiser, and decides where the variable lives.
    pub(super) fn define_variable(&mut self, global: GlobalId) -> Checked<()> {
        if let Some(outcome) = &self.globals[global].defined {
            return outcome.clone();
        }
        // An initialiser may take its own variable's address.
        self.globals[global].defined = Some(Ok(()));
        let variable = &self.globals[global];
        let declared = variable.initialized().last().unwrap_or(variable.decls[0]);
        let outcome = self.detached(declared.scope, declared.decl.span, |this| this.read_variable(global, declared));
        let outcome = outcome.map_err(|fail| self.in_instance(fail, &self.model.globals[global], declared.decl.span));
        self.globals[global].defined = Some(outcome.clone());
        outcome
    }

    fn read_variable(&mut self, global: GlobalId, Declared { decl, .. }: Declared<'a>) -> Checked<()> {
        let (variable, span) = (&self.globals[global], decl.span);
        let Variable { placement, in_device_code, .. } = *variable;
        if let Some(first) = variable.initialized().find(|first| first.decl.id != decl.id && decl.templates.is_empty())
        {
            return Err(redefinition(self.text(decl.name), first.decl, decl));
        }
        if variable.has(Specifiers::THREAD_LOCAL) {
            bail!(span, "`thread_local` is not supported in device code");
        }
        let written = if let DeclKind::Variable { init, .. } = decl.kind {
            init.map(|init| self.unit.initializer(init))
        } else {
            None
        };
        let is_member = matches!(self.model.globals[global].parent, Parent::Record(_));
        let is_defined = written.is_some()
            || variable.decls.iter().any(|Declared { decl, .. }| match is_member {
                true => !decl.specifiers.contains(Specifiers::STATIC) || decl.specifiers.contains(Specifiers::INLINE),
                false => !decl.specifiers.contains(Specifiers::EXTERN),
            });
        let declared = self.program().globals[global].ty;
        let is_constant = declared.is_const() || variable.has(Specifiers::CONSTEXPR);
        self.model.program.globals[global].storage = match placement {
            Placement { shared: true, .. } => Storage::Shared,
            Placement { managed: true, .. } => Storage::Managed,
            Placement { constant: true, .. } => Storage::Constant,
            _ if is_constant && is_defined => Storage::Constant,
            _ if placement.device || in_device_code => Storage::Device,
            _ => Storage::Host,
        };
        if is_defined {
            let strictness = self.strictness(variable.has(Specifiers::CONSTEXPR));
            let value = match self.is_texture_reference(declared) {
                true => self.layout_of(declared, span).map(|_| Constant::Zero)?,
                false => self.static_value(global, written, placement, strictness, span)?,
            };
            self.model.program.globals[global].init = Some(value);
        }
        Ok(())
    }

    fn static_value(
        &mut self,
        global: GlobalId,
        written: Option<Init<'a>>,
        placement: Placement,
        strictness: Strictness,
        span: Span,
    ) -> Checked<Constant> {
        let initializer = self.initializer(written)?;
        let mut ty = self.program().globals[global].ty;
        if self.is_dependent(ty) {
            ty = self.deduce_variable(ty, &initializer, written, span)?;
            self.model.program.globals[global].ty = ty;
        }
        let value = self.initialize(ty, &initializer, span)?;
        if let TypeKind::Array { length: None, .. } = self.kind(ty) {
            self.model.program.globals[global].ty = self.node(value).ty;
        }
        if self.does_nothing(value) && !(placement.shared && written.is_some()) {
            return Ok(Constant::Zero);
        }
        if placement.shared {
            let help = "assign to it from one thread, then call `__syncthreads()`";
            let message = "a `__shared__` variable cannot have an initialiser, or a constructor that does anything";
            let fail = Fail::from(base::Diagnostic::error(span, message).named("shared-initializer").help(help));
            return Err(match self.first_constructor(value) {
                Some(constructor) => {
                    fail.note(self.program().functions[constructor].span, || "this constructor would never run".into())
                }
                None => fail,
            });
        }
        self.evaluate_with(value, strictness).map_err(|fail| {
            fail.note(span, || "device code can only use a variable whose initial value is a constant".into())
        })
    }

    fn first_constructor(&self, value: ExprId) -> Option<hir::FunctionId> {
        match self.node(value).kind {
            ExprKind::Construct { constructor, .. } => Some(constructor),
            ExprKind::Aggregate { filler, .. } => self.first_constructor(filler?),
            _ => None,
        }
    }

    /// CUDA's "empty constructor" rule: no code would run.
    fn does_nothing(&mut self, value: ExprId) -> bool {
        let body = std::mem::take(&mut self.frame.body);
        let answer = self.is_idle(&body, value);
        self.frame.body = body;
        answer
    }

    fn is_idle(&mut self, body: &hir::Body, value: ExprId) -> bool {
        match body.exprs[value].kind {
            ExprKind::Uninit => true,
            ExprKind::Initialize { value, .. } => self.is_idle(body, value),
            ExprKind::Aggregate { ref elements, filler: Some(filler) } if elements.is_empty() => {
                self.is_idle(body, filler)
            }
            ExprKind::Construct { constructor, ref args, .. } if args.is_empty() => {
                self.check_body(constructor);
                let Some(inner) = self.program().functions[constructor].body.clone() else { return false };
                let mut stmts = inner.block.stmts.iter();
                // A constructor may delegate to itself.
                let all_idle = |this: &mut Self| {
                    Ok(stmts.all(|stmt| matches!(stmt.kind, StmtKind::Expr(step) if this.is_idle(&inner, step))))
                };
                self.deeper(body.exprs[value].span, all_idle).unwrap_or(false)
            }
            _ => false,
        }
    }
}
