//! `new` and `delete`.

use base::{Span, Symbol};
use frontend::NamespaceId;
use frontend::ast::{self, Expr, Position};
use hir::{ExprId, ExprKind, Stmt, StmtKind, Ty, TypeKind};

use super::Checker;
use super::fail::{Checked, bail};
use super::init::Initializer;
use super::scope::Entity;
use super::value::{Operand, OverloadSet, Value};

impl<'a> Checker<'a> {
    pub(super) fn new_expression(
        &mut self,
        placement: ast::Args<'a>,
        written: &'a ast::Type<'a>,
        init: Option<ast::Init<'a>>,
        span: Span,
    ) -> Checked<Value> {
        let (mut args, initializer) = (self.operands(placement)?, self.initializer(init)?);
        let (written, count) = match written.kind {
            ast::TypeKind::Array { element, length: Some(length) } => (element, Some(self.value(length)?)),
            _ => (written, None),
        };
        let ty = self.resolve_type(written)?;
        let element = if let (TypeKind::Array { element, .. }, None) = (self.kind(ty), count) { element } else { ty };
        let pointer = self.types_mut().pointer(element);
        let value = self.initialize(ty, if count.is_some() { &Initializer::Default } else { &initializer }, span);
        if self.frame.lenient {
            return Ok(self.unknown(pointer, span));
        }
        let (value, size) = (value?, self.layout_of(ty, span)?.size);
        let mut size = self.integer(Ty::SIZE, size.into(), span);
        if let Some(count) = count {
            let is_plain = matches!((&self.node(value).kind, &initializer), (ExprKind::Uninit, Initializer::Default));
            if !is_plain || self.destructor(ty, span)?.is_some() {
                bail!(span, "`new[]` with an initialiser, constructor or destructor is not supported");
            }
            size = self.binary(ast::BinaryOp::Mul, size, count, span)?;
        }
        args.insert(0, size.into());
        let memory =
            self.call_allocator(if count.is_some() { "operator new[]" } else { "operator new" }, ty, &args, span)?;
        if !matches!(self.kind(memory.ty), TypeKind::Pointer(_)) {
            bail!(span, "`operator new` must return `void *`, not `{}`", self.show(memory.ty));
        }
        let whole = self.types_mut().pointer(ty);
        let mut address = self.cast_scalar(memory, whole);
        if !matches!(self.node(value).kind, ExprKind::Uninit) {
            let place = self.deref(address, span)?.id;
            address = self.pure(ExprKind::Initialize { place, value }, whole, span);
        }
        Ok(self.cast_scalar(address, pointer))
    }

    pub(super) fn delete_expression(&mut self, is_array: bool, operand: &'a Expr<'a>, span: Span) -> Checked<Value> {
        let pointer = self.value(operand)?;
        let pointer = self.load(pointer);
        let TypeKind::Pointer(ty) = self.kind(pointer.ty) else {
            bail!(span, "`{}` cannot be deleted", self.show(pointer.ty))
        };
        let (saved, save) = self.saved(pointer, span);
        let mut steps = Vec::new();
        if self.destructor(ty, span)?.is_some() {
            if is_array {
                bail!(span, "`delete[]` of a class with a destructor is not supported");
            }
            let pointer = self.load(saved);
            let object = self.deref(pointer, span)?;
            steps.push(self.destroy(object, false, span)?.id);
        }
        let (pointer, memory) = (self.load(saved), self.types_mut().pointer(Ty::VOID));
        let memory = self.cast_scalar(pointer, memory);
        steps.push(
            self.call_allocator(
                if is_array { "operator delete[]" } else { "operator delete" },
                ty,
                &[memory.into()],
                span,
            )?
            .id,
        );
        let then = hir::Block {
            stmts: steps.into_iter().map(|step| Stmt { kind: StmtKind::Expr(step), span }).collect(),
            ..hir::Block::default()
        };
        let release = Stmt { kind: StmtKind::If { condition: self.truth(saved)?, then, otherwise: None }, span };
        Ok(self.block_value(vec![save, release], None, Ty::VOID, span))
    }

    /// A scalar in a variable of its own, to be used more than once.
    pub(super) fn saved(&mut self, value: Value, span: Span) -> (Value, Stmt) {
        let local = self.new_local(Symbol::EMPTY, value.ty, span);
        (self.local_place(local, span), Stmt { kind: StmtKind::Let { local, init: Some(value.id) }, span })
    }

    pub(super) fn block_value(&mut self, stmts: Vec<Stmt>, value: Option<ExprId>, ty: Ty, span: Span) -> Value {
        self.pure(ExprKind::Block { block: Box::new(hir::Block { stmts, ..hir::Block::default() }), value }, ty, span)
    }

    /// The class's own, or else the global one.
    fn call_allocator(&mut self, name: &str, ty: Ty, args: &[Operand], span: Span) -> Checked<Value> {
        let symbol = self.names.intern(name);
        let own = self.types().record(ty).map(|record| self.lookup_member(record, symbol, span)).transpose()?.flatten();
        let found = match own {
            Some(own) => Some(own),
            None => self.lookup_in(&Entity::Namespace(NamespaceId::GLOBAL), symbol, Position::END, span)?,
        };
        let Some(Entity::Overloads(overloads)) = found else { bail!(span, "no `{name}` is declared for device code") };
        self.call_overloads(&OverloadSet::implied(symbol, overloads, None, span), args, span)
    }
}
