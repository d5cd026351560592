//! Visits the statements and expressions of a body, and the parts of a constant.

use crate::{Address, Block, Body, Callee, Constant, Expr, ExprId, ExprKind, LoopKind, Stmt, StmtKind};

#[derive(Clone, Copy, Debug)]
pub enum Node<'b> {
    Stmt(&'b Stmt),
    Expr(ExprId),
}

impl Body {
    /// Visits every reachable expression before its operands, in order of evaluation. A cleanup follows the
    /// initialiser of its variable, and a shared node is visited once for each use.
    pub fn walk(&self, mut visit: impl FnMut(ExprId, &Expr)) {
        self.walk_nodes(|node| {
            if let Node::Expr(id) = node {
                visit(id, &self.exprs[id]);
            }
            true
        });
    }

    /// Visits every statement, those of statement expressions too.
    pub fn walk_stmts<'b>(&'b self, mut visit: impl FnMut(&'b Stmt)) {
        self.walk_nodes(|node| {
            if let Node::Stmt(stmt) = node {
                visit(stmt);
            }
            true
        });
    }

    /// As [`Body::walk`], but without the branches that a constant condition rules out and no jump can enter.
    pub fn walk_live<'b>(&'b self, mut visit: impl FnMut(ExprId, &'b Expr)) {
        let mut pending: Vec<_> = statements(&self.block).rev().collect();
        while let Some(node) = pending.pop() {
            if let Node::Expr(id) = node {
                visit(id, &self.exprs[id]);
            }
            let start = pending.len();
            self.push_live_children(node, &mut pending);
            pending[start..].reverse();
        }
    }

    /// Visits the whole body in pre-order. `enter` says whether to go on into the node.
    pub fn walk_nodes<'b>(&'b self, enter: impl FnMut(Node<'b>) -> bool) {
        self.walk_from(statements(&self.block), enter);
    }

    /// As [`Body::walk_nodes`], for the parts under `roots`.
    pub fn walk_from<'b>(&'b self, roots: impl IntoIterator<Item = Node<'b>>, mut enter: impl FnMut(Node<'b>) -> bool) {
        let mut pending: Vec<_> = roots.into_iter().collect();
        pending.reverse();
        while let Some(node) = pending.pop() {
            if enter(node) {
                let start = pending.len();
                self.push_children(node, &mut pending);
                pending[start..].reverse();
            }
        }
    }

    /// The value of a `bool` that is a constant.
    pub fn constant_condition(&self, condition: ExprId) -> Option<bool> {
        match self.exprs[condition].kind {
            ExprKind::Constant(Constant::Zero) => Some(false),
            ExprKind::Constant(Constant::Int(value)) => Some(value != 0),
            _ => None,
        }
    }

    /// Whether a `goto`, or a `switch` around the block, could enter it.
    pub fn has_jump_target(&self, block: &Block) -> bool {
        let mut found = false;
        let mut switches = Vec::new();
        self.walk_from(statements(block), |node| {
            let Node::Stmt(stmt) = node else { return false };
            found |= matches!(stmt.kind, StmtKind::Label(_) | StmtKind::Case(_) | StmtKind::Default);
            let is_switch = matches!(stmt.kind, StmtKind::Switch { .. });
            switches.extend(is_switch.then_some(node));
            !found && !is_switch
        });
        self.walk_from(switches, |node| {
            let Node::Stmt(stmt) = node else { return false };
            found |= matches!(stmt.kind, StmtKind::Label(_));
            !found
        });
        found
    }

    fn push_live_children<'b>(&'b self, node: Node<'b>, out: &mut Vec<Node<'b>>) {
        match node {
            Node::Stmt(Stmt { kind: StmtKind::If { condition, then, otherwise }, .. }) => {
                if let Some(taken) = self.constant_condition(*condition) {
                    for (block, is_taken) in [(Some(then), taken), (otherwise.as_ref(), !taken)] {
                        let live = block.filter(|block| is_taken || self.has_jump_target(block));
                        out.extend(live.into_iter().flat_map(statements));
                    }
                    return;
                }
            }
            Node::Stmt(_) => {}
            Node::Expr(id) => match self.exprs[id].kind {
                ExprKind::Conditional { condition, then, otherwise } => {
                    if let Some(taken) = self.constant_condition(condition) {
                        return out.push(Node::Expr(if taken { then } else { otherwise }));
                    }
                }
                ExprKind::Logical { is_and, left, .. } if self.constant_condition(left) == Some(!is_and) => return,
                _ => {}
            },
        }
        self.push_children(node, out);
    }

    fn push_children<'b>(&'b self, node: Node<'b>, out: &mut Vec<Node<'b>>) {
        match node {
            Node::Stmt(stmt) => self.push_stmt_children(stmt, out),
            Node::Expr(id) => self.push_operands(&self.exprs[id], out),
        }
    }

    fn push_stmt_children<'b>(&'b self, stmt: &'b Stmt, out: &mut Vec<Node<'b>>) {
        match &stmt.kind {
            StmtKind::Expr(expr) => out.push(Node::Expr(*expr)),
            StmtKind::Let { local, init } => {
                out.extend(init.iter().copied().chain(self.locals[*local].cleanup).map(Node::Expr));
            }
            StmtKind::Block(block) => out.extend(statements(block)),
            StmtKind::If { condition, then, otherwise } => {
                out.push(Node::Expr(*condition));
                out.extend(statements(then).chain(otherwise.iter().flat_map(statements)));
            }
            StmtKind::Loop(looped) => {
                let condition = looped.condition.map(Node::Expr);
                let (before, after) =
                    if looped.kind == LoopKind::DoWhile { (None, condition) } else { (condition, None) };
                out.extend(before.into_iter().chain(statements(&looped.body)));
                out.extend(looped.step.map(Node::Expr).into_iter().chain(after));
            }
            StmtKind::Switch { value, body, .. } => {
                out.push(Node::Expr(*value));
                out.extend(statements(body));
            }
            StmtKind::Return(value) => out.extend(value.map(Node::Expr)),
            StmtKind::Asm(asm) => {
                out.extend(asm.outputs.iter().chain(&asm.inputs).map(|operand| Node::Expr(operand.expr)));
            }
            StmtKind::Case(_)
            | StmtKind::Default
            | StmtKind::Label(_)
            | StmtKind::Goto(_)
            | StmtKind::Break
            | StmtKind::Continue => {}
        }
    }

    fn push_operands<'b>(&'b self, expr: &'b Expr, out: &mut Vec<Node<'b>>) {
        use ExprKind::*;
        let mut push = |operands: &[ExprId]| out.extend(operands.iter().copied().map(Node::Expr));
        match expr.kind {
            Local(_) | Global(_) | Function(_) | Constant(_) | Uninit | UnderConstruction => {}
            Deref(operand)
            | Load(operand)
            | AddressOf(operand)
            | Decay(operand)
            | Field { base: operand, .. }
            | Swizzle { base: operand, .. }
            | Step { place: operand, .. }
            | Cast { value: operand, .. }
            | Unary { value: operand, .. }
            | Union { value: operand, .. }
            | Destroy { place: operand, .. } => push(&[operand]),
            Index { base: first, index: second }
            | Lane { base: first, index: second }
            | Assign { value: first, place: second }
            | Update { value: first, place: second, .. }
            | Comma(first, second)
            | Binary { left: first, right: second, .. }
            | Logical { left: first, right: second, .. }
            | Offset { pointer: first, index: second, .. }
            | Distance(first, second)
            | Initialize { place: first, value: second } => push(&[first, second]),
            Conditional { condition, then, otherwise } => push(&[condition, then, otherwise]),
            Temporary { local, init, .. } => {
                push(&[init]);
                push(self.locals[local].cleanup.as_slice());
            }
            Call { callee, ref args } => {
                if let Callee::Indirect(pointer) = callee {
                    push(&[pointer]);
                }
                push(args);
            }
            Builtin { ref args, .. } | Construct { ref args, .. } => push(args),
            Aggregate { ref elements, filler } => {
                push(elements);
                push(filler.as_slice());
            }
            Block { ref block, value } => out.extend(statements(block).chain(value.map(Node::Expr))),
        }
    }
}

fn statements(block: &Block) -> impl DoubleEndedIterator<Item = Node<'_>> {
    block.stmts.iter().map(Node::Stmt)
}

impl Constant {
    /// Whether the value is the same as [`Constant::Zero`].
    pub fn is_zero(&self) -> bool {
        match self {
            Constant::Zero | Constant::Int(0) | Constant::Float(0) => true,
            Constant::Aggregate(elements) => elements.iter().all(Constant::is_zero),
            Constant::Union { field: 0, value } => value.is_zero(),
            _ => false,
        }
    }

    /// Visits each variable and function that the value points into.
    pub fn addresses(&self, visit: &mut impl FnMut(Address)) {
        match self {
            Constant::Zero | Constant::Int(_) | Constant::Float(_) => {}
            Constant::Aggregate(elements) => elements.iter().for_each(|element| element.addresses(visit)),
            Constant::Union { value, .. } => value.addresses(visit),
            Constant::Address { base, .. } => visit(*base),
        }
    }
}
