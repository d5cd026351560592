//! Follows `threadIdx` through variables and calls, to the barriers and memory accesses that it governs.
//!
//! Each body is read once, in order, with a [`Spread`] for each variable. There is no fixed point: a loop's body sees
//! the values of its first turn, and its condition is read again afterwards. A function is read for each different set
//! of arguments, up to [`MAX_READINGS`]. What this misses goes unreported.

mod expr;

use base::{Diagnostic, Span};
use hir::{Block, Body, ExprId, ExprKind, FunctionFlags, FunctionId, LocalId, LoopKind, Stmt, StmtKind};
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

use super::access::{self, Memory};
use super::barrier::{self, Barriers};
use super::spread::Spread;
use super::{Context, is_built_in, live};

const MAX_READINGS: usize = 4;

/// For a pointer or a place, `spread` is that of the address in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Value {
    spread: Spread,
    memory: Option<Memory>,
}

impl From<Spread> for Value {
    fn from(spread: Spread) -> Self {
        Value { spread, memory: None }
    }
}

impl Value {
    fn join(self, other: Value) -> Value {
        Value { spread: self.spread.join(other.spread), memory: self.memory.filter(|_| self.memory == other.memory) }
    }
}

#[derive(Clone, Copy, Default)]
struct Summary {
    result: Value,
    /// It may reach a barrier.
    waits: bool,
}

struct Analysis<'a> {
    cx: Context<'a>,
    checks_accesses: bool,
    barriers: Barriers,
    readings: FxHashMap<FunctionId, Vec<(Vec<Value>, Summary)>>,
    found: Vec<Diagnostic>,
}

pub fn check(cx: Context) -> Vec<Diagnostic> {
    let checks_accesses = [access::BANK_CONFLICT, access::STRIDED_ACCESS].into_iter().any(cx.options.enabled);
    let mut analysis = Analysis {
        cx,
        checks_accesses,
        barriers: Barriers::default(),
        readings: FxHashMap::default(),
        found: Vec::new(),
    };
    for (id, function, _) in cx.own_functions() {
        if checks_accesses || analysis.barriers.waits(cx, id) {
            let argument = |&ty| match function.flags.contains(FunctionFlags::KERNEL) {
                true => Value { spread: Spread::Same, memory: cx.program.types.pointee(ty).map(|_| Memory::Global) },
                false => Value::default(),
            };
            analysis.read(id, function.params.iter().map(argument).collect());
        }
    }
    analysis.found
}

impl Analysis<'_> {
    fn read(&mut self, id: FunctionId, args: Vec<Value>) -> Summary {
        let function = &self.cx.program.functions[id];
        let readings = self.readings.entry(id).or_default();
        if let Some(&(_, summary)) = readings.iter().find(|(known, _)| *known == args) {
            return summary;
        }
        let index = readings.len();
        let Some(body) = function.body.as_deref().filter(|_| index < MAX_READINGS) else { return Summary::default() };
        // This is what a recursive call finds.
        readings.push((args.clone(), Summary::default()));
        let mut reader = Reader {
            is_own: !is_built_in(function),
            analysis: self,
            body,
            variables: variables(body),
            writes: Vec::new(),
            barriers: Vec::new(),
            waits: false,
            exits: Exits::default(),
            result: None,
        };
        body.params.iter().zip(args).for_each(|(&param, value)| reader.set(param, value));
        reader.block(&body.block);
        let summary = Summary { result: reader.result.unwrap_or_default(), waits: reader.waits };
        self.readings.entry(id).or_default()[index].1 = summary;
        summary
    }
}

#[derive(Clone, Copy, Default)]
struct Variable {
    value: Value,
    /// Its first value is not its only one.
    changes: bool,
    /// A pointer to it may change it unseen.
    escapes: bool,
}

fn variables(body: &Body) -> ArenaMap<LocalId, Variable> {
    let mut variables: ArenaMap<_, _> = body.locals.iter().map(|(id, _)| (id, Variable::default())).collect();
    for expr in body.exprs.values() {
        if let ExprKind::Assign { place, .. }
        | ExprKind::Update { place, .. }
        | ExprKind::Step { place, .. }
        | ExprKind::AddressOf(place) = expr.kind
            && let ExprKind::Local(local) = body.exprs[place].kind
        {
            variables[local].changes = true;
            variables[local].escapes |= matches!(expr.kind, ExprKind::AddressOf(_));
        }
    }
    variables
}

/// The jumps seen in the innermost loop.
#[derive(Default)]
struct Exits {
    jumps: usize,
    /// The first condition under which only some threads jump, and how many barriers came before it.
    partial: Option<(Span, usize)>,
    breaks: bool,
    in_switch: bool,
}

struct Reader<'r, 'a> {
    analysis: &'r mut Analysis<'a>,
    body: &'a Body,
    /// The function is the user's.
    is_own: bool,
    variables: ArenaMap<LocalId, Variable>,
    /// Each variable that was assigned, with the value that it had.
    writes: Vec<(LocalId, Value)>,
    /// Those not yet reported.
    barriers: Vec<Span>,
    waits: bool,
    exits: Exits,
    result: Option<Value>,
}

/// Where a branch or loop began.
#[derive(Clone, Copy)]
struct Mark {
    writes: usize,
    barriers: usize,
    jumps: usize,
}

impl Reader<'_, '_> {
    fn set(&mut self, local: LocalId, mut value: Value) {
        let variable = &mut self.variables[local];
        if variable.changes {
            value.spread = value.spread.without_constant();
            self.writes.push((local, variable.value));
        }
        if !variable.escapes {
            variable.value = value;
        }
    }

    fn mark(&self) -> Mark {
        Mark { writes: self.writes.len(), barriers: self.barriers.len(), jumps: self.exits.jumps }
    }

    /// Ends code that may not have run. `split` is its condition, if that differs between threads.
    fn merge(&mut self, mark: Mark, split: Option<Span>) {
        let mut writes = self.writes.split_off(mark.writes);
        writes.sort_by_key(|&(local, _)| local);
        writes.dedup_by_key(|&mut (local, _)| local);
        for &(local, before) in &writes {
            let Variable { value, escapes: false, .. } = &mut self.variables[local] else { continue };
            *value = value.join(before);
            if split.is_some() && !value.spread.differs() {
                value.spread = Spread::Scattered;
            }
        }
        self.writes.append(&mut writes);
        if let Some(condition) = split {
            self.report(mark.barriers, condition);
            if self.exits.jumps > mark.jumps {
                self.exits.partial.get_or_insert((condition, mark.barriers));
            }
        }
    }

    /// One warning stands for all the barriers from `first` on.
    fn report(&mut self, first: usize, condition: Span) {
        if let Some(&barrier) = self.barriers.get(first).filter(|_| self.is_own) {
            self.analysis.found.push(barrier::warning(barrier, condition));
        }
        self.barriers.truncate(first);
    }

    /// Its truth, if that is constant, and its place, if it differs between threads.
    fn condition(&mut self, id: ExprId) -> (Option<bool>, Option<Span>) {
        let spread = self.value(id).spread;
        let known = match spread {
            Spread::Constant(value) => Some(value != 0),
            _ => live::integer(self.analysis.cx.program, self.body, id).map(|value| value != 0),
        };
        (known, (known.is_none() && spread.differs()).then_some(self.body.exprs[id].span))
    }

    fn block(&mut self, block: &Block) {
        block.stmts.iter().for_each(|stmt| self.statement(stmt));
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Expr(id) => _ = self.value(*id),
            &StmtKind::Let { local, init } => {
                let value = init.map(|init| self.value(init)).unwrap_or_default();
                self.set(local, value);
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => match self.condition(*condition) {
                (Some(true), _) => self.block(then),
                (Some(false), _) => otherwise.iter().for_each(|block| self.block(block)),
                (None, split) => {
                    for block in [Some(then), otherwise.as_ref()].into_iter().flatten() {
                        let mark = self.mark();
                        self.block(block);
                        self.merge(mark, split);
                    }
                }
            },
            StmtKind::Loop(looped) => self.looped(looped),
            StmtKind::Switch { value, body, .. } => {
                let (_, split) = self.condition(*value);
                let (mark, outer) = (self.mark(), std::mem::replace(&mut self.exits.in_switch, true));
                self.block(body);
                self.exits.in_switch = outer;
                self.merge(mark, split);
            }
            StmtKind::Break if self.exits.in_switch => {}
            StmtKind::Break | StmtKind::Continue => {
                self.exits.jumps += 1;
                self.exits.breaks |= matches!(stmt.kind, StmtKind::Break) && self.exits.partial.is_none();
            }
            StmtKind::Return(Some(id)) => {
                let value = self.value(*id);
                self.result = Some(self.result.map_or(value, |earlier| earlier.join(value)));
            }
            StmtKind::Asm(asm) => {
                for output in &asm.outputs {
                    self.store(output.expr, Value::default());
                }
            }
            StmtKind::Return(None) | StmtKind::Case(_) | StmtKind::Default | StmtKind::Label(_) | StmtKind::Goto(_) => {
            }
        }
    }

    fn looped(&mut self, looped: &hir::Loop) {
        let first = looped.condition.filter(|_| looped.kind != LoopKind::DoWhile).map(|id| self.condition(id));
        let (known, first_split) = first.unwrap_or_default();
        if known == Some(false) {
            return;
        }
        let (mark, outer) = (self.mark(), std::mem::take(&mut self.exits));
        self.block(&looped.body);
        if let Some(step) = looped.step {
            self.value(step);
        }
        let (repeats, split) = looped.condition.map(|id| self.condition(id)).unwrap_or_default();
        let exits = std::mem::replace(&mut self.exits, outer);
        // A thread that leaves the loop also misses the earlier barriers of the next turn.
        let left = exits.partial.filter(|_| exits.breaks && repeats != Some(false)).map(|(condition, _)| condition);
        self.merge(mark, first_split.or(split).or(left));
        if let Some((condition, barriers)) = exits.partial {
            self.report(barriers, condition);
        }
    }
}
