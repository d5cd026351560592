//! Atomics. Each element is accessed by one thread, relaxed, between fences that give the whole operation its order.

use hir::{BinaryOp, FloatKind, Ty, Unroll};

use super::builder::{Builder, Scalar, unsigned_type};
use super::layout::Layout;
use super::memory;
use super::ordering::{self, ACQUIRE, RELAXED, RELEASE};
use super::plan::Plan;
use super::shared;
use crate::Result;
use crate::float::Float;
use crate::ir::Op;
use crate::ops::Code;
use crate::types::Element;

pub fn lower(
    code: &mut Builder<'_>,
    op: &Op,
    plan: &Plan<'_>,
    layout: Layout,
    operands: &[&[Scalar]],
) -> Result<Vec<Scalar>> {
    code.order(op, layout, plan);
    let (owns, scope) = (code.owns(layout), ordering::scope(op.attributes.text("scope")));
    let element = plan.function.values[op.operands[0]].element.pointee().expect("the operand is a pointer");
    if ordering::releases(op) {
        code.when(owns, |code| code.fence(RELEASE, scope));
    }
    let mut results = Vec::new();
    for (register, position) in layout.positions().enumerate() {
        let mut given: Vec<_> = operands.iter().map(|operand| operand[register]).collect();
        given[0] = memory::address(code, op, plan, layout, operands[0], position);
        let mask = op.mask().and_then(|_| given.pop()).unwrap_or(Scalar::TRUE);
        let wanted = code.and(owns, mask);
        results.push(access(code, op, element, wanted, &given));
    }
    if ordering::acquires(op) {
        code.when(owns, |code| code.fence(ACQUIRE, scope));
    }
    if op.code() == Code::AtomicPoll {
        code.barrier();
        return Ok(vec![Scalar::TRUE; results.len()]);
    }
    let is_used = op.results.iter().any(|&result| !plan.computed(result).is_empty());
    if is_used { shared::share(code, results, layout) } else { Ok(results) }
}

/// Gives what was in memory before.
fn access(code: &mut Builder<'_>, op: &Op, element: Element, wanted: Scalar, operands: &[Scalar]) -> Scalar {
    let (own, bits, update) =
        (code.type_of(element), unsigned_type(element.bytes()), op.attributes.text("atomic_rmw_op"));
    let (ty, name) = match update {
        "fadd" if element.as_float() == Some(Float::Brain) => (Ty::float(FloatKind::BFloat16), "add"),
        "fadd" => (own, "add"),
        "min" | "max" => (super::builder::signed_type(bits), update),
        _ => (bits, update.trim_start_matches('u')),
    };
    let pointer = code.pointing_to(operands[0], ty);
    let values: Vec<_> = operands[1..].iter().map(|&value| code.reinterpret(value, ty)).collect();
    let (relaxed, scope) = (Scalar::word(RELAXED), ordering::scope(op.attributes.text("scope")));
    let old = match op.code() {
        Code::AtomicLoad => code.builtin_if(wanted, "__scoped_atomic_load_n", &[pointer, relaxed, scope]),
        Code::AtomicStore => {
            code.when(wanted, |code| {
                code.builtin("__scoped_atomic_store_n", &[pointer, values[0], relaxed, scope]);
            });
            values[0]
        }
        Code::AtomicSwap => {
            let expected = code.variable_from(values[0]);
            let args = [pointer, code.address_of(expected), values[1], Scalar::FALSE, relaxed, relaxed, scope];
            code.builtin_if(wanted, "__scoped_atomic_compare_exchange_n", &args);
            code.read(expected)
        }
        Code::AtomicPoll => {
            code.when(wanted, |code| {
                let outer = code.open();
                let seen = code.builtin("__scoped_atomic_load_n", &[pointer, relaxed, scope]);
                let differs = code.binary(BinaryOp::Ne, seen, values[0]);
                code.break_unless(differs);
                let body = code.close(outer);
                code.repeat(body, Unroll::Disable);
            });
            values[0]
        }
        _ => {
            let name = if name == "exch" { "exchange_n".to_owned() } else { format!("fetch_{name}") };
            code.builtin_if(wanted, &format!("__scoped_atomic_{name}"), &[pointer, values[0], relaxed, scope])
        }
    };
    code.reinterpret(old, own)
}
