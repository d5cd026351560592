//! Calls to functions and builtins.

use std::rc::Rc;

use base::Span;
use hir::builtin::Builtin;
use hir::{Callee, Expr, ExprId, ExprKind, FunctionFlags, FunctionId, Ty, TypeKind};
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Slot, Value};

use super::aggregate::Destination;
use super::place::Place;
use super::signature::{Signature, Traits};
use super::{BodyCx, printf};
use crate::builtins::{self, BuiltinCall, Operand};
use crate::gpu::{self, Passing};

/// An evaluated argument.
#[derive(Clone, Copy)]
enum Argument<'ctx> {
    Value(Value<'ctx>),
    Object(Place<'ctx>),
}

struct Target<'ctx> {
    pointer: Value<'ctx>,
    signature: Rc<Signature<'ctx>>,
    flags: FunctionFlags,
}

impl<'ctx> BodyCx<'_, 'ctx> {
    /// Gives a scalar result, and builds any other in `result`.
    pub(super) fn call(&mut self, expr: &Expr, result: Option<Place<'ctx>>) -> Option<Value<'ctx>> {
        let (target, args) = match expr.kind {
            ExprKind::Builtin { builtin, ref args } => return self.call_builtin(builtin, args, expr, result),
            ExprKind::Call { callee: Callee::Direct(id), ref args }
                if printf::is_printf(&self.cx.program.functions[id]) =>
            {
                return Some(self.printf(args, expr.span));
            }
            ExprKind::Call { callee: Callee::Direct(id), ref args } => (self.direct_target(id, 0, args), args),
            ExprKind::Call { callee: Callee::Indirect(pointer), ref args } => {
                (self.indirect_target(pointer, args), args)
            }
            ref kind => unreachable!("{kind:?} is not a call"),
        };
        let args = match args[..] {
            [left, right] if target.flags.contains(FunctionFlags::RIGHT_TO_LEFT) => {
                let right = self.argument(right);
                vec![self.argument(left), right]
            }
            _ => args.iter().map(|&arg| self.argument(arg)).collect(),
        };
        self.emit_call(&target, &args, result, expr.span)
    }

    /// Calls a constructor or destructor.
    pub(super) fn call_method(&mut self, id: FunctionId, object: Place<'ctx>, args: &[ExprId], span: Span) {
        let target = self.direct_target(id, 1, args);
        let this = Argument::Value(self.ir.space_cast(object.pointer, gpu::GENERIC, ""));
        let args: Vec<_> = std::iter::once(this).chain(args.iter().map(|&arg| self.argument(arg))).collect();
        self.emit_call(&target, &args, None, span);
    }

    /// The parameters, and then the types of the variadic arguments. `implicit` parameters come before `args`.
    fn argument_types(&self, params: &[Ty], implicit: usize, args: &[ExprId]) -> Vec<Ty> {
        params.iter().copied().chain(args.iter().skip(params.len() - implicit).map(|&arg| self.ty(arg))).collect()
    }

    fn direct_target(&self, id: FunctionId, implicit: usize, args: &[ExprId]) -> Target<'ctx> {
        let (function, (pointer, mut signature)) = (&self.cx.program.functions[id], self.cx.function(id));
        if function.variadic {
            signature =
                Rc::new(self.cx.function_signature(function, &self.argument_types(&function.params, implicit, args)));
        }
        Target { pointer, signature, flags: function.flags }
    }

    fn indirect_target(&mut self, pointer: ExprId, args: &[ExprId]) -> Target<'ctx> {
        let cx = self.cx;
        let TypeKind::Function(id) = cx.kind(cx.pointee(self.ty(pointer))) else {
            unreachable!("an indirect callee points to a function")
        };
        let hir::Signature { result, ref params, variadic } = *cx.program.types.signature(id);
        let convention = (cx.abi.device_convention)(cx, result, &self.argument_types(params, 0, args), params.len());
        let traits = Traits { fixed: variadic.then_some(params.len()), ..Traits::default() };
        let signature = Rc::new(cx.signature(result, convention, traits, self.expr(pointer).span));
        Target { pointer: self.scalar(pointer), signature, flags: FunctionFlags::empty() }
    }

    fn argument(&mut self, id: ExprId) -> Argument<'ctx> {
        let expr = self.expr(id);
        match expr.kind {
            _ if !self.cx.is_aggregate(expr.ty) => Argument::Value(self.scalar(id)),
            ExprKind::Temporary { local, init, extended } => {
                Argument::Object(self.temporary(local, init, extended, true))
            }
            _ => {
                let place = self.scratch(expr.ty, "agg.tmp");
                self.build(id, Destination::new(place));
                Argument::Object(place)
            }
        }
    }

    fn emit_call(
        &self,
        target: &Target<'ctx>,
        args: &[Argument<'ctx>],
        result: Option<Place<'ctx>>,
        span: Span,
    ) -> Option<Value<'ctx>> {
        let (cx, ir, signature) = (self.cx, self.ir, &target.signature);
        if target.flags.contains(FunctionFlags::KERNEL) {
            cx.error(span, "a kernel cannot be called from device code");
            return None;
        }
        self.locate(span);
        let passing = signature.convention.result;
        let on_stack = |place: Place<'ctx>| ir.space_cast(place.pointer, self.cx.abi.stack_space, "");
        let mut values = Vec::with_capacity(args.len() + 1);
        // The callee writes its result through a stack pointer, which cannot reach an object that lives elsewhere.
        // Such a result is copied there, unless its type forbids copies.
        let staged = result.filter(|_| matches!(passing, Passing::InPlace)).map(|result| {
            let direct = self.is_on_stack(result.pointer) || !self.is_trivial(signature.result);
            let staged = if direct { result } else { self.scratch(signature.result, "tmp") };
            values.push(on_stack(staged));
            staged
        });
        for (&arg, &(_, passing)) in args.iter().zip(&signature.convention.params) {
            match (arg, passing) {
                (Argument::Value(value), _) => values.push(value),
                (Argument::Object(_), Passing::Ignored | Passing::Direct { .. }) => {}
                (Argument::Object(place), Passing::As(ty)) => values.push(self.load_as(place, ty)),
                (Argument::Object(place), Passing::InPlace | Passing::Copied(_) | Passing::ByValue) => {
                    values.push(on_stack(place))
                }
                (Argument::Object(place), Passing::Fields) => {
                    let ty = cx.memory_type(place.ty);
                    values.extend(ty.fields().zip(0..).map(|(field, index)| {
                        let (pointer, align) = self.struct_field(ty, (place.pointer, place.align), index, "");
                        ir.load(field, pointer, align, false, "")
                    }));
                }
            }
        }
        let has_value = matches!(passing, Passing::Direct { .. } | Passing::As(_));
        let call = ir.call(signature.ty, target.pointer, &values, if has_value { "call" } else { "" });
        call.with_fast_math(self.fast_math);
        signature.attributes.iter().for_each(|&(slot, attribute)| call.add_call_attribute(slot, attribute));
        let flatten =
            self.function.flags.contains(FunctionFlags::FLATTEN) && !target.flags.contains(FunctionFlags::NO_INLINE);
        let inline = flatten.then(|| ir.flag_attribute("alwaysinline"));
        for attribute in cx.convergent_call.into_iter().chain(cx.effect_attributes(target.flags)).chain(inline) {
            call.add_call_attribute(Slot::Function, attribute);
        }
        if target.flags.contains(FunctionFlags::NO_RETURN) {
            ir.unreachable();
            ir.go_nowhere();
            self.ensure_block();
        }
        match (result, staged) {
            (Some(result), Some(staged)) if result.pointer != staged.pointer => {
                ir.memcpy((result.pointer, result.align), (staged.pointer, staged.align), cx.size(staged.ty), false);
            }
            (Some(result), None) if has_value => self.store_as(call, result),
            _ => {}
        }
        has_value.then_some(call)
    }

    /// Whether a pointer is computed from the address of a stack slot.
    fn is_on_stack(&self, mut pointer: Value<'ctx>) -> bool {
        while pointer.is(Op::GetElementPtr) || pointer.is(Op::AddrSpaceCast) {
            pointer = pointer.operand(0);
        }
        pointer.ty() == self.ir.pointer_type(self.cx.abi.stack_space)
    }

    fn call_builtin(
        &mut self,
        builtin: Builtin,
        args: &[ExprId],
        expr: &Expr,
        result: Option<Place<'ctx>>,
    ) -> Option<Value<'ctx>> {
        let cx = self.cx;
        let args: Vec<_> = args
            .iter()
            .map(|&id| {
                let Expr { ref kind, ty, .. } = *self.expr(id);
                let (value, pointee) = if cx.program.types.pointee(ty).is_some() {
                    let place = self.pointee(id);
                    (place.pointer, Some(place))
                } else if cx.is_aggregate(ty) {
                    let place = self.place(id);
                    (self.load_as(place, cx.memory_type(ty)), None)
                } else {
                    (self.scalar(id), None)
                };
                let constant = if let ExprKind::Constant(constant) = kind { Some(constant) } else { None };
                let pointee_align = pointee.map(|place| place.align);
                let pointee_tag = pointee
                    .filter(|_| builtin.has_typed_access())
                    .and_then(|place| cx.access_tag(place.ty, place.alias));
                Operand { value: value.basic(), ty, constant, pointee_align, pointee_tag }
            })
            .collect();
        self.locate(expr.span);
        let value = builtins::lower(&BuiltinCall {
            builtin,
            args: &args,
            result: expr.ty,
            result_type: (expr.ty.bare() != Ty::VOID).then(|| cx.value_type(expr.ty).basic()),
            builder: self.ir.inkwell(),
            module: cx.module,
            program: cx.program,
            options: cx.options,
            modes: self.modes,
            fast_math_flags: self.fast_math,
        });
        let value = value.map(Value::from);
        if let Some((value, result)) = value.zip(result) {
            self.store_as(value, result);
        }
        value
    }
}
