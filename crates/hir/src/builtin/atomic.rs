//! The atomic builtins that every target has.

use super::BuiltinSignature;
use super::operands::{deciding, is_float, is_scalar, pointer_to_const, satisfying};
use crate::{Constant, Program, Quals, Ty, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Atomic {
    pub family: Family,
    pub access: Access,
    /// Values are passed and returned through pointers, so they may be of any type.
    pub indirect: bool,
}

/// Decides which arguments come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// `__sync_*`: none.
    Sync,
    /// `__atomic_*`: orders.
    Gnu,
    /// `__scoped_atomic_*`: orders and a `__MEMORY_SCOPE_*`.
    Scoped,
    /// `__hip_atomic_*`: orders and a `__HIP_MEMORY_SCOPE_*`.
    Hip,
    /// `__opencl_atomic_*`: orders and an `__OPENCL_MEMORY_SCOPE_*`.
    OpenCl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Load,
    Store,
    /// Yields the old value.
    FetchThen(Update),
    /// Yields the new value.
    ThenFetch(Update),
    /// With `None`, an argument says whether it is weak.
    CompareExchange {
        weak: Option<bool>,
    },
    /// Takes the expected value itself, and yields the old value or whether they were equal.
    CompareAndSwap {
        yields_value: bool,
    },
    TestAndSet,
    /// Stores zero.
    Clear,
    ThreadFence,
    SignalFence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Exchange,
    Add,
    Sub,
    And,
    Or,
    Xor,
    Nand,
    Min,
    Max,
    WrappingIncrement,
    WrappingDecrement,
}

impl Atomic {
    /// How many memory orders a call gives.
    pub fn orders(self) -> usize {
        match (self.family, self.access) {
            (Family::Sync, _) => 0,
            (_, Access::CompareExchange { .. }) => 2,
            _ => 1,
        }
    }

    pub fn has_scope(self) -> bool {
        matches!(self.family, Family::Scoped | Family::Hip | Family::OpenCl)
    }

    pub(super) fn signature(self, program: &mut Program, args: &[Ty]) -> Result<BuiltinSignature, String> {
        let (result, mut params) = match self.access {
            Access::ThreadFence | Access::SignalFence => (Ty::VOID, Vec::new()),
            Access::TestAndSet | Access::Clear if self.family == Family::Gnu => {
                let object = deciding(args, 0, "a pointer", |ty| program.types.pointee(ty))?;
                let byte = program.types.requalified(Ty::VOID, object.quals & Quals::VOLATILE, object.address_space);
                (if self.access == Access::Clear { Ty::VOID } else { Ty::BOOL }, vec![program.types.pointer(byte)])
            }
            _ => {
                let object = self.object(program, args)?;
                let (result, mut params) = self.values(program, object);
                params.insert(0, args[0]);
                (result, params)
            }
        };
        params.resize(params.len() + self.orders() + usize::from(self.has_scope()), Ty::INT);
        Ok(BuiltinSignature::new(result, &params))
    }

    /// Checks the orders and the scope, where they are constant.
    pub(super) fn validate(self, args: &[Option<&Constant>]) -> Result<(), String> {
        let check = |index: usize, wanted: &str, valid: &[i128]| match args.get(index) {
            Some(Some(_)) => satisfying(args, index, wanted, |value| valid.contains(&value)),
            _ => Ok(()),
        };
        let (wanted, valid): (_, &[_]) = match self.access {
            Access::Load => ("a relaxed, consume, acquire or seq_cst order", &[0, 1, 2, 5]),
            Access::Store | Access::Clear => ("a relaxed, release or seq_cst order", &[0, 3, 5]),
            _ => ("an `__ATOMIC_*` order", &[0, 1, 2, 3, 4, 5]),
        };
        let end = args.len().saturating_sub(self.has_scope().into());
        (end.saturating_sub(self.orders())..end).try_for_each(|index| check(index, wanted, valid))?;
        match self.family {
            Family::Sync | Family::Gnu => Ok(()),
            Family::Scoped => check(end, "a `__MEMORY_SCOPE_*`", &[0, 1, 2, 3, 4, 5]),
            Family::OpenCl => check(end, "an `__OPENCL_MEMORY_SCOPE_*`", &[0, 1, 2, 3, 4]),
            Family::Hip => check(end, "a `__HIP_MEMORY_SCOPE_*`", &[1, 2, 3, 4, 5, 6]),
        }
    }

    /// The unqualified type of what is accessed.
    fn object(self, program: &Program, args: &[Ty]) -> Result<Ty, String> {
        let object = deciding(args, 0, "a pointer", |ty| program.types.pointee(ty))?;
        if object.is_const() && self.access != Access::Load {
            return Err("cannot change a `const` object".into());
        }
        let is_integer = program.int_kind(object).is_some();
        let is_pointer = matches!(program.types.kind(object), TypeKind::Pointer(_));
        let update = match self.access {
            Access::FetchThen(update) | Access::ThenFetch(update) => update,
            _ => Update::Exchange,
        };
        let (accepted, wanted) = match update {
            _ if self.indirect => (true, ""),
            _ if self.family == Family::Sync => (is_integer || is_pointer, "an integer or pointer"),
            Update::Exchange | Update::Add | Update::Sub => (is_scalar(program, object), "a number or pointer"),
            Update::Min | Update::Max => (is_integer || is_float(program, object), "a number"),
            _ => (is_integer, "an integer"),
        };
        if !accepted {
            return Err(format!("needs a pointer to {wanted} as argument 1"));
        }
        match program.layout(object) {
            Some(layout) if matches!(layout.size, 1 | 2 | 4 | 8) && layout.align >= layout.size => Ok(object.bare()),
            _ => Err("needs an object of 1, 2, 4 or 8 bytes that is aligned to its size".into()),
        }
    }

    /// The result, and the parameters between the object and the orders.
    fn values(self, program: &mut Program, object: Ty) -> (Ty, Vec<Ty>) {
        let output = program.types.pointer(object);
        let input = if self.indirect { pointer_to_const(program, object) } else { object };
        match self.access {
            Access::Load if self.indirect => (Ty::VOID, vec![output]),
            Access::Load => (object, vec![]),
            Access::Store => (Ty::VOID, vec![input]),
            Access::FetchThen(_) if self.indirect => (Ty::VOID, vec![input, output]),
            Access::FetchThen(update) | Access::ThenFetch(update) => {
                let offsets = program.types.pointee(object).is_some() && matches!(update, Update::Add | Update::Sub);
                (object, vec![if offsets { Ty::LONG } else { object }])
            }
            Access::CompareExchange { weak: Some(_) } => (Ty::BOOL, vec![output, input]),
            Access::CompareExchange { weak: None } => (Ty::BOOL, vec![output, input, Ty::BOOL]),
            Access::CompareAndSwap { yields_value } => (if yields_value { object } else { Ty::BOOL }, vec![object; 2]),
            Access::TestAndSet | Access::Clear | Access::ThreadFence | Access::SignalFence => (Ty::VOID, vec![]),
        }
    }
}
