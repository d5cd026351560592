//! A function's start and end: its parameters and its result.

use hir::{ExprId, ExprKind, FunctionFlags, LocalId, Ty};
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Block, Value};
use rustc_hash::FxHashSet;

use super::BodyCx;
use super::aggregate::Destination;
use super::alias::Alias;
use super::cleanup::Action;
use super::place::Place;
use super::signature::Signature;
use crate::gpu::{self, Passing};

enum Received<'ctx> {
    Value(Value<'ctx>),
    Object(Place<'ctx>),
}

impl<'a, 'ctx> BodyCx<'a, 'ctx> {
    pub(super) fn lower_frame(&mut self, signature: &Signature<'ctx>) {
        let (cx, ir, result) = (self.cx, self.ir, signature.result.bare());
        let mut incoming = self.value.params().into_iter();
        let align = cx.align(result);
        let pointer = match signature.convention.result {
            _ if result == Ty::VOID => None,
            Passing::InPlace => incoming.next().map(|pointer| {
                self.rename(pointer, "agg.result", "");
                ir.space_cast(pointer, gpu::GENERIC, "agg.result.ascast")
            }),
            _ => Some(self.stack_slot(cx.value_type(result), align, "retval").1),
        };
        self.result = pointer.map(|pointer| Place::declared(pointer, result, align));

        let params = self.body.params.iter().zip(&signature.convention.params);
        let received: Vec<_> = params.map(|(&id, &(_, passing))| self.receive(id, passing, &mut incoming)).collect();
        for (&id, received) in self.body.params.iter().zip(received) {
            self.bind(id, received);
        }
        if self.function.flags.contains(FunctionFlags::METHOD) {
            let place = Place { alias: Alias::Unknown, ..self.locals[&self.body.params[0]] };
            self.this = Some(self.load_bits(place, "this1"));
        }

        self.add_modes(self.body.block.modes);
        self.statements(&self.body.block.stmts);
        if self.result.is_some() && self.is_reachable() {
            // Flowing off the end is undefined, C++17 [stmt.return].
            if !cx.optimizing() {
                ir.call_intrinsic("llvm.trap", &[], &[]);
            }
            ir.unreachable();
            ir.go_nowhere();
        }
        self.leave_scopes(0);
        self.enter_exit();
        ir.ret(self.result.and_then(|result| match signature.convention.result {
            Passing::Direct { .. } => Some(self.returned_value(result)),
            Passing::As(ty) => Some(self.load_as(result, ty)),
            _ => None,
        }));
        ir.go_nowhere();
        self.finish_cleanups();
    }

    fn rename(&self, value: Value<'ctx>, stem: &str, suffix: impl std::fmt::Display) {
        if self.cx.options.value_names {
            value.set_name(&self.cx.name(stem, suffix));
        }
    }

    pub(super) fn local_name(&self, id: LocalId) -> &'a str {
        if self.cx.options.value_names { self.cx.names.text(self.body.locals[id].name) } else { "" }
    }

    fn receive(
        &self,
        id: LocalId,
        passing: Passing<'ctx>,
        incoming: &mut impl Iterator<Item = Value<'ctx>>,
    ) -> Received<'ctx> {
        let (cx, ir) = (self.cx, self.ir);
        let (ty, name) = (self.body.locals[id].ty, self.local_name(id));
        let mut next = || incoming.next().expect("the signature has a parameter for each part");
        Received::Object(match passing {
            Passing::Direct { .. } => return Received::Value(next()),
            Passing::Ignored => self.scratch(ty, "tmp"),
            Passing::InPlace | Passing::ByValue => {
                Place::declared(ir.space_cast(next(), gpu::GENERIC, ""), ty, cx.align(ty))
            }
            Passing::Copied(_) => {
                let place = self.scratch(ty, "coerce");
                ir.memcpy((place.pointer, place.align), (next(), place.align), cx.size(ty), false);
                place
            }
            Passing::Fields => {
                let place = self.scratch(ty, name);
                for index in 0..cx.memory_type(ty).fields().len() as u32 {
                    let value = next();
                    self.rename(value, name, format_args!(".coerce{index}"));
                    let (pointer, align) =
                        self.struct_field(cx.memory_type(ty), (place.pointer, place.align), index, "");
                    ir.store(value, pointer, align, false);
                }
                place
            }
            Passing::As(_) => {
                let (place, value) = (self.scratch(ty, name), next());
                self.rename(value, name, ".coerce");
                self.store_as(value, place);
                if !cx.is_aggregate(ty) {
                    return Received::Value(self.load_bits(place, ""));
                }
                place
            }
        })
    }

    fn bind(&mut self, id: LocalId, received: Received<'ctx>) {
        let (local, name) = (&self.body.locals[id], self.local_name(id));
        let place = match received {
            Received::Object(place) => {
                self.rename(place.pointer, name, "");
                Place { ty: local.ty, ..place }
            }
            Received::Value(value) => {
                self.rename(value, name, "");
                let align = local.align.unwrap_or_else(|| self.cx.align(local.ty));
                let (_, pointer) = self.stack_slot(self.cx.memory_type(local.ty), align, &self.cx.name(name, ".addr"));
                let place = Place::declared(pointer, local.ty, align);
                self.store(value, place);
                place
            }
        };
        self.locals.insert(id, place);
        if let Some(cleanup) = local.cleanup {
            self.cleanups.push(Action::Evaluate(cleanup));
        }
    }

    pub(super) fn lower_return(&mut self, value: Option<ExprId>) {
        if let Some(value) = value {
            self.full_expression(|this| match this.result {
                None => this.discard(value),
                Some(_) if this.names_result(value) => {
                    if let Some(flag) = this.result_returned {
                        this.ir.store(this.ir.int(1, 1), flag, 1, false);
                    }
                }
                Some(result) if this.cx.is_aggregate(result.ty) => this.build(value, Destination::new(result)),
                Some(result) => {
                    let value = this.scalar(value);
                    this.ir.store(value, result.pointer, result.align, false);
                }
            });
        }
        self.jump(self.exit);
    }

    fn names_result(&self, value: ExprId) -> bool {
        self.body.named_result.is_some_and(|named| {
            matches!(self.expr(value).kind, ExprKind::Load(place)
                if matches!(self.expr(place).kind, ExprKind::Local(local) if local == named))
        })
    }

    fn enter_exit(&self) {
        let exit = self.exit.block;
        match self.ir.block() {
            Some(current) if current.first().is_none() || exit.value().is_unused() => {
                exit.value().replace_uses(current.value());
                exit.erase(self.value);
            }
            _ => self.enter_or_merge(exit),
        }
    }

    /// Takes the value from the only `return` where all paths pass through it.
    fn returned_value(&self, result: Place<'ctx>) -> Value<'ctx> {
        let before = |block: &Block<'ctx>| block.value().only_user().map(Value::block);
        // Unreachable blocks may form a cycle.
        let mut seen = FxHashSet::default();
        let mut path =
            std::iter::successors(Some(self.current_block()), before).take_while(|&block| seen.insert(block));
        let dominates = |store: &Value<'ctx>| path.any(|block| block == store.block());
        match result.pointer.only_user().filter(|user| user.is(Op::Store)).filter(dominates) {
            Some(store) => {
                let value = store.operand(0);
                store.erase();
                value
            }
            None => self.ir.load(self.cx.value_type(result.ty), result.pointer, result.align, false, ""),
        }
    }
}
