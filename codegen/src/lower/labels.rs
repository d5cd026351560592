//! Labels and `goto`.
//!
//! Labels are numbered in source order, so the ones inside a statement are a range. A `goto` leaves the cleanups that
//! were pushed since the start of the label's statement, in the innermost open block that holds the label; if that
//! statement is still to come, since the start of the current one.

use std::ops::Range;

use base::Symbol;
use hir::{Block, Body, ExprKind, Stmt, StmtKind};
use rustc_hash::FxHashMap;

use super::BodyCx;
use super::cleanup::Target;

/// The ways into a statement other than its start.
#[derive(Clone)]
struct Entries {
    labels: Range<u32>,
    has_case: bool,
}

struct OpenBlock {
    labels: Range<u32>,
    /// For each statement so far that holds labels: the end of their range, and the cleanups pending before it.
    passed: Vec<(u32, usize)>,
    /// The cleanups pending before the current statement.
    depth: usize,
}

#[derive(Default)]
pub(super) struct Labels<'ctx> {
    /// Only the statements that have some.
    entries: FxHashMap<*const Stmt, Entries>,
    numbers: FxHashMap<Symbol, u32>,
    count: u32,
    targets: FxHashMap<Symbol, Target<'ctx>>,
    open: Vec<OpenBlock>,
}

impl Labels<'_> {
    pub fn find(body: &Body) -> Self {
        let mut labels = Labels::default();
        labels.scan(&body.block);
        for expr in body.exprs.values() {
            if let ExprKind::Block { block, .. } = &expr.kind {
                labels.scan(block);
            }
        }
        labels
    }

    /// Gives whether the block holds a case of a switch around it.
    fn scan(&mut self, block: &Block) -> bool {
        let mut any_case = false;
        for stmt in &block.stmts {
            let first = self.count;
            let has_case = match &stmt.kind {
                StmtKind::Case(_) | StmtKind::Default => true,
                StmtKind::Block(block) => self.scan(block),
                StmtKind::Loop(repeated) => self.scan(&repeated.body),
                StmtKind::If { then, otherwise, .. } => {
                    self.scan(then) | otherwise.as_ref().is_some_and(|block| self.scan(block))
                }
                StmtKind::Switch { body, .. } => {
                    self.scan(body);
                    false
                }
                &StmtKind::Label(name) => {
                    self.numbers.insert(name, first);
                    self.count += 1;
                    false
                }
                _ => false,
            };
            if has_case || first != self.count {
                self.entries.insert(stmt, Entries { labels: first..self.count, has_case });
            }
            any_case |= has_case;
        }
        any_case
    }

    fn entries(&self, stmt: &Stmt) -> Option<&Entries> {
        self.entries.get(&std::ptr::from_ref(stmt))
    }

    /// Whether a jump may land inside the statement.
    pub fn can_enter(&self, stmt: &Stmt) -> bool {
        self.entries(stmt).is_some_and(|entries| entries.has_case || !entries.labels.is_empty())
    }

    pub fn open_block(&mut self, stmts: &[Stmt], depth: usize) {
        let ranges = stmts.iter().filter_map(|stmt| Some(self.entries(stmt)?.labels.clone()));
        let labels = ranges.reduce(|all, next| all.start..next.end).unwrap_or(0..0);
        self.open.push(OpenBlock { labels, passed: Vec::new(), depth });
    }

    pub fn start_statement(&mut self, stmt: &Stmt, depth: usize) {
        let end = self.entries(stmt).map(|entries| entries.labels.end);
        if let Some(block) = self.open.last_mut() {
            block.depth = depth;
            block.passed.extend(end.map(|end| (end, depth)));
        }
    }

    pub fn close_block(&mut self) {
        self.open.pop();
    }

    fn depth_at(&self, name: Symbol) -> Option<usize> {
        let number = self.numbers.get(&name)?;
        let block = self.open.iter().rfind(|block| block.labels.contains(number))?;
        let statement = block.passed.partition_point(|(end, _)| end <= number);
        Some(block.passed.get(statement).map_or(block.depth, |&(_, depth)| depth))
    }
}

impl<'ctx> BodyCx<'_, 'ctx> {
    pub(super) fn label(&mut self, name: Symbol) -> Target<'ctx> {
        *self
            .labels
            .targets
            .entry(name)
            .or_insert_with(|| self.cleanups.target(self.ir.new_block(self.cx.names.text(name))))
    }

    pub(super) fn goto(&mut self, name: Symbol, span: base::Span) {
        let Some(depth) = self.labels.depth_at(name) else {
            return self.cx.error(span, "`goto` cannot jump into a statement expression");
        };
        let mut target = self.label(name);
        target.depth = depth;
        self.jump(target);
    }
}
