//! Reading host code for the kernel templates that it instantiates.
//!
//! A name *leads* to a launch if it is a kernel or device variable template, or if the text of what it names mentions a
//! name that does. Only host code that mentions such a name is checked, and leniently: what fails is opaque. But every
//! mention must then have been *settled*, by resolving to one entity, or else a kernel could go missing unnoticed.

use std::mem;

use base::{Diagnostic, Span, Symbol};
use frontend::ast::{self, Decl, DeclKind, ExprKind, FunctionKind, Position, Specifiers, TokenRange};
use frontend::token::{Token, TokenKind};
use hir::{FunctionId, GlobalId, Ty};
use rustc_hash::FxHashSet;

use super::Checker;
use super::class::class_syntax;
use super::fail::Fail;
use super::frame::Frame;
use super::function::{Origin, has_body};
use super::packs::flatten;
use super::scope::{Entity, Overload};
use super::value::Operand;
use crate::model::{Arg, Identity, Name, Side};

const HELP: &str = "instantiate the kernel explicitly, or name it with `--instantiate 'name<arguments>'`";

#[derive(Default)]
pub struct Launches {
    leads: FxHashSet<Symbol>,
    /// The leads that may follow a `.` or `->`.
    member_leads: FxHashSet<Symbol>,
    account: Account,
    /// The device variables that host code has named.
    pub variables: Vec<GlobalId>,
}

/// What became of the leads in the body being checked.
#[derive(Default)]
struct Account {
    settled: FxHashSet<Position>,
    skipped: Vec<TokenRange>,
    reasons: Vec<(TokenRange, Fail)>,
}

impl Launches {
    pub fn settle(&mut self, name: Symbol, position: Position) {
        if self.leads.contains(&name) {
            self.account.settled.insert(position);
        }
    }

    /// For text that is discarded, or has an account of its own.
    pub fn skip(&mut self, tokens: TokenRange) {
        if !self.leads.is_empty() {
            self.account.skipped.push(tokens);
        }
    }

    pub fn blame(&mut self, tokens: TokenRange, fail: Fail) {
        if !self.leads.is_empty() {
            self.account.reasons.push((tokens, fail));
        }
    }

    pub fn blame_expr(&mut self, expr: &ast::Expr, fail: Fail) {
        match expr.kind {
            ExprKind::Name(path) | ExprKind::Member { name: path, .. } => {
                self.blame(
                    TokenRange {
                        start: path.segments[0].position,
                        end: Position(path.last().position.0.saturating_add(1)),
                    },
                    fail,
                );
            }
            ExprKind::Call { callee: inner, .. } | ExprKind::Launch { kernel: inner, .. } | ExprKind::Paren(inner) => {
                self.blame_expr(inner, fail)
            }
            _ => {}
        }
    }
}

fn contains(range: TokenRange, position: Position) -> bool {
    (range.start..range.end).contains(&position)
}

impl<'a> Checker<'a> {
    pub(super) fn tokens_of(&self, range: TokenRange) -> &'a [Token] {
        self.unit.tokens().get(range.start.0 as usize..range.end.0 as usize).unwrap_or_default()
    }

    fn lead_positions(&self, range: TokenRange) -> impl Iterator<Item = Position> {
        let all = self.unit.tokens();
        let tokens = if self.host.leads.is_empty() { &[] } else { self.tokens_of(range) };
        let is_lead = move |&(token, position): &(&Token, u32)| {
            token.kind == TokenKind::Identifier
                && self.host.leads.contains(&token.text)
                && match all[..position as usize] {
                    [.., Token { kind: TokenKind::Dot | TokenKind::Arrow, .. }] => {
                        self.host.member_leads.contains(&token.text)
                    }
                    [.., qualifier, Token { kind: TokenKind::ColonColon, .. }] => qualifier.text != self.words.std,
                    _ => true,
                }
        };
        tokens.iter().zip(range.start.0..).filter(is_lead).map(|(_, position)| Position(position))
    }

    pub(super) fn leads_to_launch(&self, range: TokenRange) -> bool {
        self.lead_positions(range).next().is_some()
    }

    /// Whether a declaration mentions a lead, other than as its own name.
    pub(super) fn mentions_lead(&self, decl: &Decl) -> bool {
        let name_start = decl.path.map_or(decl.position, |path| path.segments[0].position);
        self.lead_positions(decl.tokens).any(|position| !(name_start..=decl.position).contains(&position))
    }

    pub(super) fn find_leads(&mut self) {
        loop {
            let known = self.host.leads.len() + self.host.member_leads.len();
            for decl in self.unit.declarations() {
                self.add_leads(decl, None, false);
            }
            if known == self.host.leads.len() + self.host.member_leads.len() {
                return;
            }
        }
    }

    fn add_leads(&mut self, decl: &'a Decl<'a>, class: Option<Symbol>, in_template: bool) {
        let in_template = in_template || decl.templates.iter().any(|head| !head.is_empty());
        let class = class.or_else(|| Some(decl.path?.qualifier().last()?.name));
        let placement = self.placement(decl);
        let (mut leads, mut class_leads) = (false, false);
        match decl.kind {
            DeclKind::Class(&ast::Class { members: Some(members), bases, .. }) => {
                let attributes = ["global", "device", "constant"].map(|word| self.names.get(word));
                let may_hold_seed =
                    self.tokens_of(decl.tokens).iter().any(|token| attributes.contains(&Some(token.text)));
                if may_hold_seed || self.mentions_lead(decl) {
                    let members = self.unit.class_members(members);
                    let head = TokenRange {
                        start: Position(decl.position.0 + 1),
                        end: members.first().map_or(decl.tokens.end, |first| first.tokens.start),
                    };
                    leads = !bases.is_empty() && self.leads_to_launch(head);
                    members.iter().for_each(|member| self.add_leads(member, Some(decl.name), in_template));
                }
            }
            DeclKind::Function(_) | DeclKind::Error(_) if placement.global => leads = in_template,
            DeclKind::Variable { .. } if placement.on_device() => leads = in_template,
            DeclKind::Function(_) if placement.device && !placement.host => {}
            DeclKind::Function(function) if in_template && has_body(decl) && self.mentions_lead(decl) => {
                let is_implicitly_called =
                    function.kind != FunctionKind::Ordinary || self.text(decl.name).starts_with("operator");
                class_leads = is_implicitly_called || decl.specifiers.contains(Specifiers::VIRTUAL);
                leads = !is_implicitly_called;
            }
            DeclKind::Variable { .. } | DeclKind::Alias(_) | DeclKind::Error(_) if self.mentions_lead(decl) => {
                class_leads = !decl.specifiers.contains(Specifiers::STATIC) && !matches!(decl.kind, DeclKind::Alias(_));
                leads = class.is_none() || !class_leads;
            }
            _ => {}
        }
        if leads && decl.name != Symbol::EMPTY {
            self.host.leads.insert(decl.name);
            self.host.member_leads.extend(class.map(|_| decl.name));
        }
        self.host.leads.extend(class.filter(|&class| class_leads && class != Symbol::EMPTY));
    }

    /// Whether a body is to be read for its launches, not compiled.
    pub(super) fn is_host_code(&self, id: FunctionId) -> bool {
        let (callable, function) = (&self.model.functions[id], &self.functions[id]);
        let class = callable
            .prototype
            .object
            .and_then(|object| self.types().record(object.ty))
            .map(|record| &self.classes[record]);
        match (callable.side, class.and_then(|class| class.closure.as_ref()), function.definition()) {
            (Side::Both, Some(closure), _) => closure.launches,
            (Side::Both, None, Some(definition)) => {
                self.tokens_of(definition.decl.tokens).iter().any(|token| token.kind == TokenKind::LessLessLess)
            }
            (Side::Both, None, None) => class.is_some_and(|class| class.unknown_layout.is_some()),
            (side, ..) => side == Side::Host,
        }
    }

    /// Runs `work`, and in host code then reports each lead among `tokens` that it did not settle.
    pub(super) fn accounting_for_launches(&mut self, tokens: TokenRange, work: impl FnOnce(&mut Self)) {
        let outer = mem::take(&mut self.host.account);
        work(self);
        let account = mem::replace(&mut self.host.account, outer);
        if !self.frame.lenient {
            return;
        }
        let is_open = |position: &Position| {
            !account.settled.contains(position) && !account.skipped.iter().any(|&range| contains(range, *position))
        };
        for position in self.lead_positions(tokens).filter(is_open).collect::<Vec<_>>() {
            let token = self.unit.tokens()[position.0 as usize];
            let mut error = self.unknown_instance(token.span, &format!("this use of `{}`", self.text(token.text)));
            if let Some((_, reason)) = account.reasons.iter().find(|(range, _)| contains(*range, position)) {
                let reason = reason.diagnostic();
                error = error.note(reason.span, reason.message.clone());
                error.notes.extend(reason.notes.iter().cloned());
            }
            self.frame.diagnostics.push(error);
        }
    }

    /// Once the user names instances, those are taken to be the ones that we cannot see.
    fn unknown_instance(&self, span: Span, what: &str) -> Diagnostic {
        let message = format!("cannot tell which kernels {what} instantiates");
        match self.options.instantiations_given {
            true => Diagnostic::warning("unknown-instance", span, message),
            false => Diagnostic::error(span, message).named("unknown-instance").help(HELP),
        }
    }

    /// Host code passes these to something that we cannot read.
    pub(super) fn hand_to_opaque(&mut self, operands: &[Operand]) {
        for operand in operands.iter().filter(|_| self.frame.lenient).cloned().collect::<Vec<_>>() {
            match operand {
                Operand::Overloads(_) => drop(self.single(operand)),
                Operand::List(list) => self
                    .hand_to_opaque(&list.elements.iter().map(|element| element.operand.clone()).collect::<Vec<_>>()),
                Operand::Value(value) if self.launches_when_called(value.ty) => {
                    let error = self.unknown_instance(self.node(value.id).span, "the code that is handed this object");
                    self.frame.diagnostics.push(error);
                }
                Operand::Value(_) => {}
            }
        }
    }

    /// A generic lambda, or a function object of a template, whose call leads to a launch.
    fn launches_when_called(&self, ty: Ty) -> bool {
        let Some(record) = self.types().record(self.types().without_reference(ty)) else { return false };
        let is_instance = self.is_templated(&self.model.records[record]) && self.classes[record].closure.is_none();
        let calls = self.declarations_in(self.class_scope(record), self.words.call);
        self.classes[record].definition.is_some()
            && calls.iter().any(|call| {
                (is_instance || !call.templates.is_empty()) && !self.placement(call).device && self.mentions_lead(call)
            })
    }

    fn is_launching_type(&self, ty: Ty) -> bool {
        match (self.types().pointee(ty), self.types().record(ty)) {
            (Some(inner), _) => self.is_launching_type(inner),
            (_, Some(record)) => self.launches_when_called(ty) || self.is_launching(&self.model.records[record]),
            _ => false,
        }
    }

    fn has_launching_args(&self, identity: &Identity) -> bool {
        identity
            .instance
            .iter()
            .flat_map(|(_, args)| flatten(args))
            .any(|arg| matches!(*arg, Arg::Type(ty) if self.is_launching_type(ty)))
    }

    fn is_launching(&self, identity: &Identity) -> bool {
        matches!(identity.name, Name::Plain(name) if self.host.leads.contains(&name))
            || self.has_launching_args(identity)
    }

    /// Whether to read a function that host code uses. An error if we should but cannot.
    pub(super) fn should_follow(&self, id: FunctionId, span: Span) -> Result<bool, Diagnostic> {
        let (identity, function) = (&self.model.functions[id].identity, &self.functions[id]);
        let carries_lead = self.lineage(identity).any(|identity| self.has_launching_args(identity));
        match function.definition() {
            _ if self.model.functions[id].side == Side::Device => Ok(false),
            Some(definition) => Ok(carries_lead || self.mentions_lead(definition.decl)),
            None if function.origin != Origin::Written => {
                Ok(self.lineage(identity).any(|identity| self.is_launching(identity)))
            }
            None if self.has_launching_args(identity) => {
                Err(self.unknown_instance(span, &format!("`{}`", self.show_function(id))))
            }
            None => Ok(false),
        }
    }

    /// The members of a class in host code are read only if something calls them, but clang reads them all.
    pub(super) fn use_local_class(&mut self, ty: Ty, decl: &'a Decl<'a>) {
        self.host.skip(decl.tokens);
        if self.frame.lenient && self.mentions_lead(decl) {
            let members = self.member_functions(ty, decl.span);
            self.frame.uses.extend(members.into_iter().map(|function| (function, decl.span)));
        }
    }

    /// Those that are not templates, of the class and the classes in it.
    pub(super) fn member_functions(&mut self, ty: Ty, span: Span) -> Vec<FunctionId> {
        let Some(record) = self.types().record(ty).filter(|&record| self.open(record, span).is_ok()) else {
            return Vec::new();
        };
        let (mut functions, scope) = (Vec::new(), self.class_scope(record));
        for &decl in self.classes[record].member_decls.iter().filter(|decl| decl.templates.is_empty()) {
            let is_class = class_syntax(decl).is_some_and(|class| class.members.is_some());
            match (is_class || matches!(decl.kind, DeclKind::Function(_))).then(|| self.entity_of(decl, scope)) {
                Some(Entity::Overloads(overloads)) if let [Overload::Function(function)] = overloads[..] => {
                    functions.push(function)
                }
                Some(Entity::Type(inner, _)) => functions.extend(self.member_functions(inner, span)),
                _ => {}
            }
        }
        functions
    }

    /// Reads the initialiser of a host variable. Gives the functions that it uses, and the errors.
    pub(super) fn read_host_variable(&mut self, decl: &'a Decl<'a>) -> (Vec<(FunctionId, Span)>, Vec<Diagnostic>) {
        let outer = self.namespace_scope(decl.namespace);
        let frame = Frame {
            side: Side::Host,
            lenient: true,
            ..Frame::new(self.new_scope(outer, super::scope::ScopeKind::Block))
        };
        let init = if let DeclKind::Variable { init, .. } = decl.kind {
            init.map(|init| self.unit.initializer(init))
        } else {
            None
        };
        let (_, frame) = self.in_frame(frame, decl.span, |this| {
            this.accounting_for_launches(
                TokenRange { start: Position(decl.position.0 + 1), end: decl.tokens.end },
                |this| {
                    let outcome = this.automatic(decl, init, None, &mut Vec::new());
                    this.recover(outcome, decl.tokens);
                },
            );
            Ok(())
        });
        (frame.uses, frame.diagnostics)
    }
}
