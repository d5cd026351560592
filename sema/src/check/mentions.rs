//! The unqualified names that a piece of syntax uses and does not itself declare.

use base::{Span, Symbol};
use frontend::Unit;
use frontend::ast::*;

use super::Checker;

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Expr(&'a Expr<'a>),
    Type(&'a Type<'a>),
    Decl(&'a Decl<'a>),
    MemberInit(&'a MemberInit<'a>),
}

impl Node<'_> {
    pub fn span(self) -> Span {
        match self {
            Node::Expr(expr) => expr.span,
            Node::Type(ty) => ty.span,
            Node::Decl(decl) => decl.span,
            Node::MemberInit(init) => init.name.span,
        }
    }
}

pub struct Mention {
    pub name: Symbol,
    pub span: Span,
    /// Inside a pack expansion of its own.
    pub expanded: bool,
    /// Inside `sizeof` or `decltype`.
    pub unevaluated: bool,
}

impl<'a> Checker<'a> {
    /// In source order.
    pub(super) fn mentions(&self, node: Node<'a>) -> Vec<Mention> {
        let mut walk = Walk {
            unit: &self.unit,
            this: self.words.this,
            found: Vec::new(),
            declared: Vec::new(),
            expanded: false,
            unevaluated: false,
        };
        match node {
            Node::Expr(expr) => walk.expr(expr),
            Node::Type(ty) => walk.ty(ty),
            Node::Decl(decl) => walk.decl(decl),
            Node::MemberInit(init) => {
                walk.path(init.name);
                walk.init(init.init);
            }
        }
        walk.found
    }
}

struct Walk<'u, 'a> {
    unit: &'u Unit<'a>,
    this: Symbol,
    found: Vec<Mention>,
    declared: Vec<Symbol>,
    expanded: bool,
    unevaluated: bool,
}

impl<'a> Walk<'_, 'a> {
    fn name(&mut self, name: Symbol, span: Span) {
        if !self.declared.contains(&name) {
            self.found.push(Mention { name, span, expanded: self.expanded, unevaluated: self.unevaluated });
        }
    }

    fn expansion(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.expanded, true);
        walk(self);
        self.expanded = outer;
    }

    fn unevaluated(&mut self, expr: &'a Expr<'a>) {
        let outer = std::mem::replace(&mut self.unevaluated, true);
        self.expr(expr);
        self.unevaluated = outer;
    }

    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.declared.len();
        walk(self);
        self.declared.truncate(outer);
    }

    fn path(&mut self, path: &'a Path<'a>) {
        if !path.global {
            self.name(path.segments[0].name, path.segments[0].span);
        }
        self.arguments(path);
    }

    fn arguments(&mut self, path: &'a Path<'a>) {
        for segment in path.segments {
            segment.ty.into_iter().for_each(|ty| self.ty(ty));
            for arg in segment.args.unwrap_or_default() {
                match *arg {
                    TemplateArg::Type(ty) => self.ty(ty),
                    TemplateArg::Expr(expr) => self.expr(expr),
                }
            }
        }
    }

    fn ty(&mut self, ty: &'a Type<'a>) {
        use TypeKind::*;
        match ty.kind {
            Builtin(_) | Auto | DecltypeAuto | Defined(_) => {}
            Named(path) | Elaborated(_, path) => self.path(path),
            Decltype(expr) | Typeof(expr) => self.unevaluated(expr),
            Underlying(inner) | Pointer(inner) | Reference { to: inner, .. } | MemberPointer { to: inner, .. } => {
                self.ty(inner)
            }
            Array { element, length } => {
                self.ty(element);
                self.exprs(length);
            }
            Function(function) => self.scoped(|walk| walk.function_type(function)),
            Attributed(inner, attribute) => {
                self.ty(inner);
                self.exprs(attribute.args.iter().copied());
            }
            Expansion(pattern) => self.expansion(|walk| walk.ty(pattern)),
        }
    }

    fn function_type(&mut self, function: &'a FunctionType<'a>) {
        function.params.iter().for_each(|param| self.decl(param));
        self.ty(function.result);
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr<'a>>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &'a Expr<'a>) {
        use ExprKind::*;
        match expr.kind {
            Number(_) | Char(_) | String(_) | Bool(_) | NullPtr | GnuNull | Error(_) => {}
            This => self.name(self.this, expr.span),
            Name(path) => self.path(path),
            Type(ty) => self.ty(ty),
            Paren(inner) | Unary(_, inner) | Designated { value: inner, .. } | Delete { value: inner, .. } => {
                self.expr(inner)
            }
            Sizeof(inner) | Alignof(inner) | Noexcept(inner) | Typeid(inner) => self.unevaluated(inner),
            Binary(_, left, right)
            | Assign(_, left, right)
            | BracedCast { ty: left, list: right }
            | Index { base: left, index: right }
            | DesignatedIndex { index: left, value: right } => self.exprs([left, right]),
            Conditional { condition, then, otherwise } => {
                self.exprs([Some(condition), then, Some(otherwise)].into_iter().flatten())
            }
            Call { callee, args } => self.exprs([callee].iter().chain(args).copied()),
            Launch { kernel, config, args } => self.exprs([kernel].iter().chain(config).chain(args).copied()),
            Member { base, name, .. } => {
                self.expr(base);
                self.arguments(name);
            }
            Cast { ty, value, .. } => {
                self.ty(ty);
                self.expr(value);
            }
            SizeofPack(name) => self.expansion(|walk| walk.name(name, expr.span)),
            Braced(elements) => self.exprs(elements.iter().copied()),
            Expansion(pattern) => self.expansion(|walk| walk.expr(pattern)),
            Fold { left, right, .. } => self.expansion(|walk| walk.exprs(left.into_iter().chain(right))),
            Lambda(lambda) => self.scoped(|walk| {
                for capture in lambda.captures {
                    match (capture.name, capture.init) {
                        (Some(name), Some(init)) => {
                            walk.init(init);
                            walk.declared.push(name);
                        }
                        (name, _) => walk.name(name.unwrap_or(walk.this), capture.span),
                    }
                }
                walk.decl(lambda.call);
            }),
            Block(block) => self.stmts(block.stmts),
            New { placement, ty, init } => {
                self.exprs(placement.iter().copied());
                self.ty(ty);
                init.into_iter().for_each(|init| self.init(init));
            }
            Throw(value) => self.exprs(value),
        }
    }

    fn init(&mut self, init: Init<'a>) {
        match init {
            Init::Copy(expr) | Init::Braces(expr) => self.expr(expr),
            Init::Parens(args) => self.exprs(args.iter().copied()),
        }
    }

    fn decl(&mut self, decl: &'a Decl<'a>) {
        self.declared.push(decl.name);
        match decl.kind {
            DeclKind::Variable { ty, init, .. } => {
                self.ty(ty);
                init.into_iter().for_each(|init| self.init(self.unit.initializer(init)));
            }
            DeclKind::Bindings { ty, names, init } => {
                self.ty(ty);
                init.into_iter().for_each(|init| self.init(init));
                self.declared.extend(names.iter().map(|name| name.0));
            }
            DeclKind::Alias(ty) => self.ty(ty),
            DeclKind::StaticAssert { condition, .. } => self.unevaluated(condition),
            DeclKind::Function(function) => self.scoped(|walk| {
                walk.declared.extend(decl.templates.iter().flat_map(|head| head.iter().map(|param| param.name)));
                walk.function_type(function.ty);
                if let Definition::Body(body) = function.definition {
                    walk.stmts(walk.unit.body(body).block.stmts);
                }
            }),
            _ => {}
        }
    }

    fn stmts(&mut self, stmts: impl IntoIterator<Item = &'a Stmt<'a>>) {
        self.scoped(|walk| stmts.into_iter().for_each(|stmt| walk.stmt(stmt)));
    }

    /// A statement that has a scope for what its head declares.
    fn headed(&mut self, init: Option<&'a Stmt<'a>>, condition: Option<Condition<'a>>, rest: impl FnOnce(&mut Self)) {
        self.scoped(|walk| {
            init.into_iter().for_each(|init| walk.stmt(init));
            match condition {
                Some(Condition::Expr(expr)) => walk.expr(expr),
                Some(Condition::Decl(decl)) => walk.decl(decl),
                None => {}
            }
            rest(walk);
        });
    }

    fn stmt(&mut self, stmt: &'a Stmt<'a>) {
        use StmtKind::*;
        match stmt.kind {
            Empty | Goto(_) | Break | Continue | Error(_) => {}
            Expr(expr) => self.expr(expr),
            Decls(decls) => decls.iter().for_each(|decl| self.decl(decl)),
            Block(block) => self.stmts(block.stmts),
            If { init, condition, then, otherwise, .. } => self.headed(init, Some(condition), |walk| {
                walk.stmts([then]);
                walk.stmts(otherwise);
            }),
            Switch { init, condition, body } => self.headed(init, Some(condition), |walk| walk.stmt(body)),
            While { condition, body } => self.headed(None, Some(condition), |walk| walk.stmt(body)),
            DoWhile { body, condition } => {
                self.stmts([body]);
                self.expr(condition);
            }
            For { init, condition, step, body } => self.headed(Some(init), condition, |walk| {
                walk.exprs(step);
                walk.stmt(body);
            }),
            RangeFor { variable, range, body } => {
                self.expr(range);
                self.headed(None, Some(Condition::Decl(variable)), |walk| walk.stmt(body));
            }
            Case { body, .. } | Default(body) | Label(_, body) | Attributed(_, body) => self.stmt(body),
            Return(value) => self.exprs(value),
            Asm(asm) => self.exprs(asm.outputs.iter().chain(asm.inputs).map(|operand| operand.expr)),
            Try { body, handlers } => self.stmts([body].into_iter().chain(handlers.iter().map(|handler| &handler.1))),
        }
    }
}
