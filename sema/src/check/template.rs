//! Templates, their parameters, and the arguments written for them.

use std::rc::Rc;

use base::Span;
use frontend::ast::{self, ExprKind, Path, Segment, TemplateArg, TemplateParam, TemplateParamKind};
use hir::{Constant, Ty, TypeKind};
use rustc_hash::FxHashMap;

use super::Checker;
use super::fail::{Checked, bail};
use super::instance::Specializations;
use super::lookup::Wanted;
use super::mentions::Node;
use super::scope::{Declared, Entity, ScopeId, ScopeKind};
use super::signature::Parameters;
use super::value::Value;
use crate::model::{
    self, Arg, Args, Dependent, Identity, Name, ParamKind, Pattern, PatternParam, Side, TemplateId, TemplateKind, Term,
};

pub struct Template<'a> {
    pub decls: Vec<Declared<'a>>,
    pub instances: FxHashMap<Args, Entity>,
    /// Read when first needed.
    pub specializations: Option<Rc<Specializations<'a>>>,
    pub side: Side,
    /// Of a function template's pattern.
    pub parameters: Parameters,
}

/// The parameters that are a declaration's own.
pub fn own_head<'a>(declared: Declared<'a>) -> &'a [TemplateParam<'a>] {
    declared.decl.templates.last().copied().unwrap_or_default()
}

impl<'a> Checker<'a> {
    pub(super) fn declare_template(&mut self, kind: TemplateKind, decls: &[Declared<'a>]) -> Entity {
        let identity = self.new_identity(self.parent_of(decls[0].scope), Name::Plain(decls[0].decl.name));
        let template = model::Template { identity, kind, pattern: None };
        Entity::Template(self.new_template(template, decls.to_vec(), Parameters::default(), Side::Both))
    }

    pub(super) fn declare_function_template(
        &mut self,
        declared: Declared<'a>,
        identity: Identity,
        pattern: Pattern,
        parameters: Parameters,
        side: Side,
    ) -> TemplateId {
        let template = model::Template { identity, kind: TemplateKind::Function, pattern: Some(Rc::new(pattern)) };
        self.new_template(template, vec![declared], parameters, side)
    }

    fn new_template(
        &mut self,
        template: model::Template,
        decls: Vec<Declared<'a>>,
        parameters: Parameters,
        side: Side,
    ) -> TemplateId {
        let id = self.model.templates.alloc(template);
        self.templates
            .insert(id, Template { decls, instances: FxHashMap::default(), specializations: None, side, parameters });
        id
    }

    /// Moves the current frame into a scope where each parameter stands for itself.
    pub(super) fn enter_pattern(&mut self, head: &'a [TemplateParam<'a>]) -> Checked<Vec<PatternParam>> {
        let scope = self.new_scope(self.frame.scope, ScopeKind::Template);
        self.scopes[scope].is_pattern = true;
        self.frame.scope = scope;
        let mut params = Vec::with_capacity(head.len());
        for (param, index) in head.iter().zip(0..) {
            let term = || Entity::Term(Rc::new(Term::Param(index)));
            let (kind, entity) = match param.kind {
                TemplateParamKind::Type => {
                    (ParamKind::Type, Entity::of_type(self.model.dependent_type(Dependent::Param(index))))
                }
                TemplateParamKind::Value(ty) => (ParamKind::Value(self.value_param_type(ty)?), term()),
                TemplateParamKind::Template(_) => (ParamKind::Template, term()),
            };
            let entity = if param.is_pack { Entity::Pack([Entity::Expansion(Rc::new(entity))].into()) } else { entity };
            self.bind(scope, param.name, entity);
            params.push(PatternParam { kind, is_pack: param.is_pack });
        }
        Ok(params)
    }

    fn value_param_type(&mut self, written: &'a ast::Type<'a>) -> Checked<Ty> {
        let written = if let ast::TypeKind::Expansion(inner) = written.kind { inner } else { written };
        let ty = self.resolve_type(written)?;
        Ok(self.decayed(ty).bare())
    }

    pub(super) fn bind_params(&mut self, scope: ScopeId, head: &[TemplateParam], args: &[Arg]) {
        for (param, arg) in head.iter().zip(args) {
            self.scopes[scope].is_pattern |= self.is_dependent_arg(arg);
            self.bind(scope, param.name, Entity::of_arg(arg));
            self.note_template_parameter(scope, param);
        }
    }

    /// The declaration in a scope that binds its own parameters.
    pub(super) fn bind_declaration(&mut self, declared: Declared<'a>, args: &[Arg]) -> Declared<'a> {
        let scope = self.new_scope(declared.scope, ScopeKind::Template);
        self.bind_params(scope, own_head(declared), args);
        Declared { scope, ..declared }
    }

    /// What `entity<args>` stands for, where `entity` is not a function.
    pub(super) fn apply_template(
        &mut self,
        entity: Entity,
        args: &'a [TemplateArg<'a>],
        segment: &Segment,
    ) -> Checked<Entity> {
        let written = self.written_args(args)?;
        let template = match entity {
            Entity::Template(template) => Some(template),
            Entity::Type(ty, _) => self.template_of(ty),
            Entity::Term(param) => {
                let instance = Dependent::Instance { template: Arg::Term(param), args: written.into() };
                return Ok(Entity::of_type(self.model.dependent_type(instance)));
            }
            _ => None,
        };
        let Some(template) = template else { bail!(segment.span, "`{}` is not a template", self.text(segment.name)) };
        self.instantiate(template, written, segment.span)
    }

    /// Inside a class template its own name is both a type and the template.
    fn template_of(&self, ty: Ty) -> Option<TemplateId> {
        Some(self.model.records[self.types().record(ty)?].instance.as_ref()?.0)
    }

    /// Arguments as written, with packs expanded and values still in their own types.
    pub(super) fn written_args(&mut self, args: &'a [TemplateArg<'a>]) -> Checked<Vec<Arg>> {
        let mut written = Vec::with_capacity(args.len());
        for &arg in args {
            let (pattern, node) = match arg {
                TemplateArg::Type(&ast::Type { kind: ast::TypeKind::Expansion(ty), .. }) => {
                    (TemplateArg::Type(ty), Node::Type(ty))
                }
                TemplateArg::Expr(&ast::Expr { kind: ExprKind::Expansion(expr), .. }) => {
                    (TemplateArg::Expr(expr), Node::Expr(expr))
                }
                _ => {
                    written.push(self.written_arg(arg)?);
                    continue;
                }
            };
            for element in self.pack_elements(node)? {
                let arg = self.in_scope(element.scope, |this| this.written_arg(pattern))?;
                written.push(if element.is_pack { Arg::Expansion(Rc::new(arg)) } else { arg });
            }
        }
        Ok(written)
    }

    fn written_arg(&mut self, arg: TemplateArg<'a>) -> Checked<Arg> {
        match arg {
            TemplateArg::Type(&ast::Type { kind: ast::TypeKind::Named(path), quals, .. }) if quals.is_empty() => {
                self.named_arg(path, Wanted::Type).or_else(|fail| self.named_arg(path, Wanted::Any).map_err(|_| fail))
            }
            TemplateArg::Type(ty) => self.resolve_type(ty).map(Arg::Type),
            TemplateArg::Expr(&ast::Expr { kind: ExprKind::Name(path), .. }) => self.named_arg(path, Wanted::Any),
            TemplateArg::Expr(expr) => self.term(expr),
        }
    }

    pub(super) fn named_arg(&mut self, path: &'a Path<'a>, wanted: Wanted) -> Checked<Arg> {
        match self.resolve_path(path, wanted)? {
            Entity::Type(ty, _) => Ok(Arg::Type(ty)),
            Entity::Template(template) => Ok(Arg::Template(template)),
            Entity::Term(term) => Ok(Arg::Term(spelled(term, path))),
            Entity::Local(variable) if self.is_dependent(self.locals[variable].ty) => Ok(super::terms::other(path)),
            entity => self.aside(path.span, |this| {
                let operand = this.entity_operand(entity, path)?;
                let value = this.single(operand)?;
                // A variable without a constant value can still be the argument of a reference parameter.
                this.value_arg(value).or_else(|fail| this.reference_arg(value).ok_or(fail))
            }),
        }
    }

    fn reference_arg(&mut self, value: Value) -> Option<Arg> {
        let hir::ExprKind::Global(global) = self.node(value.id).kind else { return None };
        let address = Constant::Address { base: hir::Address::Global(global), offset: 0 };
        Some(Arg::Value(self.types_mut().reference(value.ty, false), address))
    }

    /// Matches arguments to a template's parameters and fills in the defaults. `given` has an entry for each parameter.
    pub(super) fn complete_args(
        &mut self,
        template: TemplateId,
        mut given: Vec<Option<Arg>>,
        span: Span,
    ) -> Checked<Args> {
        let first = self.templates[template].decls[0];
        let head = own_head(first);
        let mut args: Vec<Arg> = Vec::with_capacity(head.len());
        for (index, param) in head.iter().enumerate() {
            let arg = match given[index].take() {
                Some(arg) => arg,
                None if param.is_pack => Arg::Pack([].into()),
                None => self.default_template_arg(template, &args, span)?,
            };
            let ty = match param.kind {
                TemplateParamKind::Value(written) => {
                    let scope = self.bind_declaration(first, &args).scope;
                    Some(self.detached(scope, span, |this| this.value_param_type(written))?)
                }
                _ => None,
            };
            args.push(self.coerce_arg(arg, param, ty, span)?);
        }
        Ok(args.into())
    }

    fn default_template_arg(&mut self, template: TemplateId, earlier: &[Arg], span: Span) -> Checked<Arg> {
        let decls = &self.templates[template].decls;
        let default =
            decls.iter().find_map(|&declared| Some((declared, own_head(declared).get(earlier.len())?.default?)));
        let Some((declared, default)) = default else {
            let (param, name) = (own_head(decls[0])[earlier.len()].name, decls[0].decl.name);
            bail!(
                span,
                "the template argument `{}` of `{}` is neither given nor deduced",
                self.text(param),
                self.text(name)
            );
        };
        let scope = self.bind_declaration(declared, earlier).scope;
        self.detached(scope, span, |this| this.written_arg(default))
    }

    fn coerce_arg(&mut self, arg: Arg, param: &TemplateParam, ty: Option<Ty>, span: Span) -> Checked<Arg> {
        match (&arg, param.kind, ty) {
            (Arg::Pack(args), ..) => args
                .iter()
                .map(|arg| self.coerce_arg(arg.clone(), param, ty, span))
                .collect::<Checked<_>>()
                .map(Arg::Pack),
            (Arg::Value(from, value), _, Some(to)) if *from != to && !self.is_dependent(to) => {
                self.convert_constant(*from, value, to, span)
            }
            (Arg::Value(from, value), _, Some(to))
                if self.types().is_reference(*from) && self.model.dependent(to) == Some(&Dependent::Auto) =>
            {
                self.convert_constant(*from, value, self.types().without_reference(*from), span)
            }
            (Arg::Value(..), _, Some(_)) | (Arg::Type(_), TemplateParamKind::Type, _) => Ok(arg),
            (Arg::Template(_), TemplateParamKind::Template(_), _) => Ok(arg),
            (&Arg::Type(ty), TemplateParamKind::Template(_), _) if !self.is_dependent(ty) => match self.template_of(ty)
            {
                Some(template) => Ok(Arg::Template(template)),
                None => bail!(span, "`{}` is not a template", self.show(ty)),
            },
            (&Arg::Type(ty), TemplateParamKind::Value(_), _)
                if let Some(&Dependent::Member { base, name, args: None }) = self.model.dependent(ty) =>
            {
                Ok(Arg::Term(Rc::new(Term::Member { base, name, spelling: None })))
            }
            _ if self.is_dependent_arg(&arg) => Ok(arg),
            (_, kind, _) => {
                let wanted = match kind {
                    TemplateParamKind::Type => "a type",
                    TemplateParamKind::Value(_) => "a constant",
                    TemplateParamKind::Template(_) => "a template",
                };
                bail!(span, "the template argument for `{}` must be {wanted}", self.text(param.name))
            }
        }
    }

    fn convert_constant(&mut self, from: Ty, value: &Constant, to: Ty, span: Span) -> Checked<Arg> {
        if let (TypeKind::Int(_), TypeKind::Int(kind), &Constant::Int(number)) = (self.kind(from), self.kind(to), value)
        {
            if kind.wrap(number) != number {
                bail!(span, "the template argument {number} does not fit in `{}`", self.show(to));
            }
            return Ok(Arg::Value(to, value.clone()));
        }
        self.aside(span, |this| {
            let source = this.constant_operand(from, value.clone(), span);
            let converted = this.convert(&source.into(), to)?;
            Ok(Arg::Value(to, this.evaluate(converted)?))
        })
    }

    /// Gives each parameter its written argument, or a pack of those that remain.
    pub(super) fn assign_args(&self, template: TemplateId, written: Vec<Arg>, span: Span) -> Checked<Vec<Option<Arg>>> {
        let first = self.templates[template].decls[0];
        let mut written = written.into_iter().peekable();
        let given = own_head(first).iter().map(|param| match param.is_pack {
            true => written.peek().is_some().then(|| Arg::Pack(written.by_ref().collect())),
            false => written.next(),
        });
        let given = given.collect();
        if written.next().is_some() {
            bail!(span, "too many template arguments for `{}`", self.text(first.decl.name));
        }
        Ok(given)
    }
}

/// A name is mangled with the qualifier that it was written with.
fn spelled(term: Rc<Term>, path: &Path) -> Rc<Term> {
    match &*term {
        Term::Variable { template, args, .. } => {
            let qualifier = path.qualifier().iter().map(|segment| segment.name).collect();
            Rc::new(Term::Variable { template: *template, qualifier, args: args.clone() })
        }
        &Term::Member { base, name, .. } => {
            let namespaces: Vec<_> = path
                .qualifier()
                .iter()
                .take_while(|segment| segment.args.is_none())
                .map(|segment| segment.name)
                .collect();
            let class = path.qualifier().get(namespaces.len()).filter(|_| !path.global);
            let spelling = class.map(|class| model::Spelling {
                namespaces,
                template: class.name,
                args: class.args.unwrap_or_default().len(),
            });
            Rc::new(Term::Member { base, name, spelling })
        }
        _ => term,
    }
}
