//! What is known of the elements of each value: which are equal, which consecutive, and how they are aligned.
//!
//! As Triton does, this takes it that `tt.divisibility` and its kin are true, and that arithmetic on indices of 32 bits
//! or more does not overflow.

use smallvec::SmallVec;

use super::flow::{self, Definition};
use super::layout::{bits, mask_of};
use super::view::View;
use crate::ir::{Attributes, Function, Op, Value, Values};
use crate::ops::{Cast, Code, IntOp, Sign};
use crate::types::{Element, Type};

/// The alignment of zero.
const MAX_ALIGN: u32 = 32;
/// Larger steps come from hashing, which overflows on purpose.
const MAX_STEP: i64 = 1 << 20;
/// A claim of contiguity counts for no more elements than a vector of halves has.
const MAX_CLAIMED_BITS: u32 = 3;
/// After this many passes, nothing is assumed of values that loops carry.
const MAX_PASSES: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// For each bit of the position, what setting it adds to any element. For pointers, in bytes.
    pub steps: SmallVec<[Option<i64>; 8]>,
    /// The trailing zeros of the elements at the positions where every bit with a known step is clear.
    align: u32,
    constant: Option<i64>,
    is_natural: bool,
    /// The parameter that a pointer is derived from.
    pub root: Option<Value>,
    /// Some steps rest on `tt.contiguity`. Kernels claim that loosely, knowing that it only widens accesses.
    pub is_claimed: bool,
}

impl Facts {
    fn unknown(ty: &Type) -> Facts {
        Facts { steps: (0..ty.position_bits()).map(|_| None).collect(), ..Facts::default() }
    }

    fn uniform(ty: &Type) -> Facts {
        Facts { steps: (0..ty.position_bits()).map(|_| Some(0)).collect(), ..Facts::default() }
    }

    fn constant(value: i64, ty: &Type) -> Facts {
        Facts { align: trailing_zeros(value), constant: Some(value), is_natural: value >= 0, ..Facts::uniform(ty) }
    }

    fn bits_where(&self, wanted: impl Fn(i64) -> bool) -> u32 {
        mask_of((0..).zip(&self.steps).filter(|(_, step)| step.is_some_and(&wanted)).map(|(bit, _)| bit))
    }

    /// The bits of the position whose step is known.
    pub fn known(&self) -> u32 {
        self.bits_where(|_| true)
    }

    /// The bits of the position that make no difference.
    pub fn equal(&self) -> u32 {
        self.bits_where(|step| step == 0)
    }

    pub fn bit_with_step(&self, wanted: i64) -> Option<u32> {
        bits(self.bits_where(|step| step == wanted)).next()
    }

    /// The trailing zeros of the elements at the positions where the bits of `cleared` are.
    pub fn align_at(&self, cleared: u32) -> u32 {
        let others = bits(self.known() & !cleared).filter_map(|bit| self.steps[bit as usize]);
        others.map(trailing_zeros).fold(self.align, u32::min)
    }

    /// The most bits of the position that change only bits of the elements below `limit`, and without a carry.
    fn low_run(&self, limit: u32) -> u32 {
        let run = |width: u32| mask_of((0..width).filter_map(|power| self.bit_with_step(1 << power)));
        let widths = (1..=limit.min(self.align).min(MAX_STEP.ilog2())).rev();
        widths
            .map(|width| (width, run(width)))
            .find(|&(width, run)| self.align_at(run) >= width)
            .map_or(0, |(_, run)| run)
    }

    fn steps_of(&self, step: impl Fn(u32) -> Option<i64>) -> Facts {
        Facts { steps: (0..self.steps.len() as u32).map(step).collect(), ..Facts::default() }
    }

    /// What holds for any mixture of the two, if it is the same mixture at every position.
    fn meet(&self, other: &Facts) -> Facts {
        let both = self
            .steps_of(|bit| self.steps[bit as usize].filter(|_| self.steps[bit as usize] == other.steps[bit as usize]));
        Facts {
            align: self.align_at(both.known()).min(other.align_at(both.known())),
            constant: self.constant.filter(|_| self.constant == other.constant),
            is_natural: self.is_natural && other.is_natural,
            root: self.root.filter(|_| self.root == other.root),
            ..both
        }
    }

    /// Forgets the steps of all bits but `kept`.
    fn keeping(&self, kept: u32) -> Facts {
        let steps = self.steps_of(|bit| self.steps[bit as usize].filter(|_| kept >> bit & 1 != 0)).steps;
        Facts { steps, align: self.align_at(kept), ..self.clone() }
    }

    /// `self + other * factor`.
    fn add(&self, other: &Facts, factor: i64) -> Facts {
        let sum =
            self.steps_of(|bit| self.steps[bit as usize]?.checked_add(other.steps[bit as usize]?.checked_mul(factor)?));
        let align = self.align_at(sum.known()).min(other.align_at(sum.known()) + trailing_zeros(factor));
        Facts { align, is_natural: self.is_natural && other.is_natural && factor >= 0, root: self.root, ..sum }
    }
}

fn trailing_zeros(value: i64) -> u32 {
    value.trailing_zeros().min(MAX_ALIGN)
}

pub fn find(function: &Function, sources: &[Vec<Value>]) -> Vec<Facts> {
    let (values, definitions) = (&function.values, flow::definitions(function));
    let natural = assumed_natural(function, &definitions);
    let mut known: Vec<Option<Facts>> = vec![None; values.count()];
    for (param, &arg) in function.params.iter().zip(&function.body[0].args) {
        let given = Facts { root: Some(arg), is_natural: natural[arg.index()], ..Facts::default() };
        known[arg.index()] = Some(with_claims(given, &param.attributes, &values[arg], true));
    }
    let (mut passes, mut has_changed) = (0, true);
    while std::mem::take(&mut has_changed) {
        passes += 1;
        for &(value, definition) in &definitions[function.params.len()..] {
            let of = |value: &Value| known[value.index()].as_ref();
            let operands = |op: &Op| {
                op.operands.iter().map(|operand| of(operand).expect("operands come first")).collect::<Vec<_>>()
            };
            let mut facts = match definition {
                Definition::Op(op) => {
                    let is_whole = matches!(op.code(), Code::Load | Code::Int(IntOp::Mul, _));
                    with_claims(transfer(op, value, &operands(op), values), &op.attributes, &values[value], is_whole)
                }
                Definition::Counter(op) => Facts { constant: None, ..operands(op)[0].meet(operands(op)[2]) },
                Definition::Chosen => {
                    let reaching = sources[value.index()].iter().chain([&value]).filter_map(of).cloned();
                    let met = reaching.reduce(|all, next| all.meet(&next)).filter(|_| passes <= MAX_PASSES);
                    met.unwrap_or_else(|| Facts::unknown(&values[value]))
                }
            };
            facts.is_natural |= natural[value.index()];
            let inputs = if let Definition::Op(op) = definition { &op.operands } else { &sources[value.index()] };
            facts.is_claimed |=
                !facts.steps.is_empty() && inputs.iter().chain([&value]).filter_map(of).any(|input| input.is_claimed);
            has_changed |= known[value.index()].as_ref() != Some(&facts);
            known[value.index()] = Some(facts);
        }
    }
    known.into_iter().map(Option::unwrap_or_default).collect()
}

/// The values that the kernel's first block assumes not to be negative.
fn assumed_natural(function: &Function, definitions: &[(Value, Definition<'_>)]) -> Vec<bool> {
    let (mut natural, mut ops) = (vec![false; function.values.count()], vec![None; function.values.count()]);
    for &(value, definition) in definitions {
        if let Definition::Op(op) = definition {
            ops[value.index()] = Some(op);
        }
    }
    for assumption in function.body[0].ops.iter().filter(|op| op.code() == Code::Assume) {
        if let Some(test) = ops[assumption.operands[0].index()].filter(|test| test.code() == Code::CompareInts)
            && matches!(test.attributes.text("predicate"), "sge" | "sgt")
            && let Some(&[bound]) = ops[test.operands[1].index()].map(|bound| bound.attributes.elements())
        {
            natural[test.operands[0].index()] |= function.values[test.operands[1]].element.signed(bound) >= 0;
        }
    }
    natural
}

/// A claim of divisibility is about the start of each run that *Triton* finds contiguous. It is used only where we know
/// those runs; `has_no_runs` says that Triton finds none but what is claimed.
fn with_claims(mut facts: Facts, claims: &Attributes, ty: &Type, has_no_runs: bool) -> Facts {
    let unit = ty.element.pointee().map_or(1, Element::bytes);
    let claim =
        |name, axis: usize| claims.ints(name).get(axis).filter(|&&claim| claim > 0).map(|&claim| trailing_zeros(claim));
    if ty.is_scalar() {
        facts.align = facts.align.max(claim("tt.divisibility", 0).unwrap_or(0));
    }
    for axis in 0..ty.shape.len() {
        let (along, contiguity) = (ty.axis_bits(axis), claim("tt.contiguity", axis));
        for (power, bit) in (0..contiguity.unwrap_or(0).min(MAX_CLAIMED_BITS)).zip(along.clone()) {
            facts.is_claimed |= facts.steps[bit as usize].is_none();
            facts.steps[bit as usize].get_or_insert(i64::from(unit) << power);
        }
        for bit in along.clone().take(claim("tt.constancy", axis).unwrap_or(0) as usize) {
            facts.steps[bit as usize].get_or_insert(0);
        }
        let known = (facts.known() >> along.start).trailing_ones().min(along.len() as u32);
        let limit = match contiguity {
            Some(claimed) if claimed > known => known + unit.ilog2(),
            None if !has_no_runs && known < along.len() as u32 => 0,
            _ => MAX_ALIGN,
        };
        facts.align = facts.align.max(claim("tt.divisibility", axis).unwrap_or(0).min(limit));
    }
    facts
}

fn transfer(op: &Op, result: Value, operands: &[&Facts], values: &Values) -> Facts {
    let ty = &values[result];
    // A function of equal elements gives equal elements.
    let equal = |more: u32| {
        let shaped = operands.iter().filter(|operand| !operand.steps.is_empty());
        Facts::uniform(ty).keeping(shaped.fold(!0, |all, operand| all & operand.equal()) | more)
    };
    let is_index = |element: Element| !element.is_float() && element.bits() >= 32;
    match (op.code(), operands) {
        (Code::Constant, _) => match op.attributes.elements() {
            &[bits] if ty.element.is_int() => Facts::constant(ty.element.signed(bits), ty),
            [_] => Facts::uniform(ty),
            _ => Facts::unknown(ty),
        },
        (Code::Range, _) => {
            let first = Facts::constant(op.attributes.int("start").unwrap_or(0), ty);
            Facts { steps: first.steps_of(|bit| Some(1 << bit)).steps, constant: None, ..first }
        }
        (Code::ProgramId | Code::ProgramCount, _) => Facts { is_natural: true, ..Facts::default() },
        (code, [first, ..]) if code.is_view() => {
            let view = View::new(op, result, values);
            let source = if let [_, second] = operands { first.meet(second) } else { (*first).clone() };
            let step = |bit| {
                view.source_bit(bit)
                    .map_or(Some(0).filter(|_| view.selector != Some(bit)), |from| source.steps[from as usize])
            };
            Facts { steps: (0..ty.position_bits()).map(step).collect(), align: source.align_at(!view.fixed), ..source }
        }
        (Code::AddPointer, [pointer, offset]) => {
            pointer.add(offset, ty.element.pointee().map_or(1, Element::bytes).into())
        }
        (Code::Int(function, sign), [left, right]) if is_index(ty.element) => {
            let mut facts = integer(function, sign, [left, right], equal(0), ty);
            facts.is_natural &= facts.align_at(0) < MAX_STEP.ilog2() || facts.constant.is_some();
            facts.keeping(facts.bits_where(|step| step.unsigned_abs() <= MAX_STEP as u64))
        }
        (Code::CompareInts, [left, right]) => {
            let (varying, bound) = match &op.attributes.text("predicate")[1..] {
                "lt" | "ge" => (left, right),
                "gt" | "le" => (right, left),
                _ => return equal(0),
            };
            equal(varying.low_run(bound.align_at(0)) & bound.equal())
        }
        (Code::Select, [test, then, otherwise]) => {
            then.meet(otherwise).keeping(if test.steps.is_empty() { !0 } else { test.equal() })
        }
        (Code::Cast(cast), [from]) if is_index(ty.element) && is_index(values[op.operands[0]].element) => match cast {
            Cast::Extend(Sign::Unsigned) | Cast::Index(Sign::Unsigned) if !from.is_natural => {
                Facts { constant: None, is_natural: true, ..from.keeping(from.equal() | from.low_run(MAX_ALIGN)) }
            }
            _ if ty.element.bits() < values[op.operands[0]].element.bits() => {
                Facts { constant: None, is_natural: false, ..(*from).clone() }
            }
            // A pointer that is made from an integer may point anywhere.
            Cast::PointerToInt | Cast::IntToPointer => Facts { root: None, is_natural: false, ..(*from).clone() },
            _ => (*from).clone(),
        },
        (Code::Load, _) if !op.is_volatile() => equal(0),
        (code, _) if code.is_elementwise() => equal(0),
        _ => Facts::unknown(ty),
    }
}

/// `equal` is what any function of the operands gives.
fn integer(function: IntOp, sign: Sign, [left, right]: [&Facts; 2], equal: Facts, ty: &Type) -> Facts {
    let step = |facts: &Facts, bit: u32| facts.steps[bit as usize];
    let both_natural = left.is_natural && right.is_natural;
    let rounds_down = left.is_natural || sign == Sign::Unsigned;
    let least_align = |known| left.align_at(known).min(right.align_at(known));
    // Where the low bits of `left` run without a carry, they go through `through`.
    let with_run = |limit: u32, through: &dyn Fn(i64) -> i64| {
        let run = left.low_run(limit) & right.equal();
        equal.steps_of(|bit| if run >> bit & 1 != 0 { step(left, bit).map(through) } else { step(&equal, bit) })
    };
    let folded = left.constant.zip(right.constant).and_then(|(left, right)| match function {
        IntOp::Add => Some(left.wrapping_add(right)),
        IntOp::Sub => Some(left.wrapping_sub(right)),
        IntOp::Mul => Some(left.wrapping_mul(right)),
        _ => None,
    });
    if let Some(value) = folded {
        return Facts::constant(ty.element.signed(value as u64), ty);
    }
    match (function, right.constant) {
        (IntOp::Mul | IntOp::And, None) if left.constant.is_some() => integer(function, sign, [right, left], equal, ty),
        (IntOp::Add, _) => left.add(right, 1),
        (IntOp::Sub, _) => left.add(right, -1),
        (IntOp::Mul, Some(factor)) if factor.unsigned_abs() <= MAX_STEP as u64 => {
            Facts::constant(0, ty).add(left, factor)
        }
        (IntOp::Shl, Some(count @ 0..=20)) => Facts::constant(0, ty).add(left, 1 << count),
        (IntOp::Mul, constant) => {
            let align = (left.align_at(equal.known()) + right.align_at(equal.known())).min(MAX_ALIGN);
            Facts { align, is_natural: both_natural && constant.is_none(), ..equal }
        }
        (IntOp::Div, _) if rounds_down => Facts { is_natural: both_natural, ..with_run(right.align_at(0), &|_| 0) },
        (IntOp::Shr, Some(count @ 0..32)) => Facts { is_natural: left.is_natural, ..with_run(count as u32, &|_| 0) },
        (IntOp::Rem, _) if rounds_down => {
            let rest = with_run(right.align_at(0), &|step| step);
            Facts { align: least_align(rest.known()), is_natural: left.is_natural, ..rest }
        }
        (IntOp::And, Some(mask)) => {
            let kept = with_run(MAX_ALIGN, &|step| step & mask);
            Facts {
                align: left.align_at(kept.known()).max(right.align),
                is_natural: left.is_natural || mask >= 0,
                ..kept
            }
        }
        (IntOp::Rem | IntOp::Min | IntOp::Max | IntOp::And | IntOp::Or | IntOp::Xor, _) => {
            Facts { align: least_align(equal.known()), is_natural: both_natural, ..equal }
        }
        _ => equal,
    }
}
