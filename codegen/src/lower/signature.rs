//! A function's LLVM type, and the attributes of its parameters and result, which its calls repeat.

use base::Span;
use hir::{Quals, Ty, TypeKind};
use llvm::ir::{Attribute, Slot, Type};

use super::ModuleCx;
use crate::gpu::{Convention, Passing};

/// LLVM's mask for the classes NaN and infinity.
const NOT_FINITE: u64 = 0b10_0000_0111;
/// LLVM has no parameters of this many bytes.
const HUGE: u64 = 1 << 32;

pub(super) struct Signature<'ctx> {
    pub convention: Convention<'ctx>,
    pub result: Ty,
    pub ty: Type<'ctx>,
    pub attributes: Vec<(Slot, Attribute<'ctx>)>,
    /// The LLVM parameters that are `restrict` pointers; only a definition may say so.
    pub restricted: Vec<Slot>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    pub is_method: bool,
    /// C lets a function end without giving its result.
    pub is_c: bool,
    /// The number of parameters before `...`, if there is one.
    pub fixed: Option<usize>,
}

impl<'ctx> ModuleCx<'_, 'ctx> {
    pub(super) fn signature(
        &self,
        result: Ty,
        convention: Convention<'ctx>,
        traits: Traits,
        span: Span,
    ) -> Signature<'ctx> {
        let ir = self.ir;
        let mut passed = convention.params.iter().map(|&(ty, _)| ty).chain([result]);
        if passed.any(|ty| self.is_aggregate(ty) && self.size(ty) >= HUGE) {
            self.error(span, "a value of 4 GiB or more cannot be passed or returned; use a pointer to it");
        }
        let (mut params, mut attributes, mut restricted) = (Vec::new(), Vec::new(), Vec::new());
        let mut describe = |slot, list: Vec<_>| attributes.extend(list.into_iter().map(|attribute| (slot, attribute)));
        let aligned = |ty| ir.int_attribute("align", self.align(ty));
        let result_ty = match convention.result {
            Passing::Direct { extend } => {
                describe(Slot::Result, self.scalar_attributes(result, extend, false, !traits.is_c));
                self.value_type(result)
            }
            Passing::As(ty) => ty,
            Passing::InPlace => {
                let sret = ir.type_attribute("sret", self.memory_type(result));
                let [dead, writable] = ["dead_on_unwind", "writable"].map(|name| ir.flag_attribute(name));
                describe(Slot::Param(0), vec![dead, writable, sret, aligned(result)]);
                params.push(ir.pointer_type(self.abi.stack_space));
                ir.void_type()
            }
            Passing::Ignored | Passing::Fields | Passing::Copied(_) | Passing::ByValue => ir.void_type(),
        };
        let mut fixed_params = params.len();
        for (index, &(ty, passing)) in convention.params.iter().enumerate() {
            let slot = Slot::Param(params.len() as u32);
            match passing {
                Passing::Ignored => {}
                Passing::Direct { .. } => params.push(self.value_type(ty)),
                Passing::As(ty) => params.push(ty),
                Passing::Fields => params.extend(self.memory_type(ty).fields()),
                Passing::InPlace => {
                    describe(slot, vec![ir.flag_attribute("noundef")]);
                    params.push(ir.pointer_type(self.abi.stack_space));
                }
                Passing::ByValue => {
                    let byval = ir.type_attribute("byval", self.memory_type(ty));
                    describe(slot, vec![ir.flag_attribute("noundef"), byval, aligned(ty)]);
                    params.push(ir.pointer_type(self.abi.stack_space));
                }
                Passing::Copied(space) => {
                    let byref = ir.type_attribute("byref", self.memory_type(ty));
                    describe(slot, vec![ir.flag_attribute("noundef"), byref, aligned(ty)]);
                    params.push(ir.pointer_type(space));
                }
            }
            if !self.is_aggregate(ty) {
                let extend = matches!(passing, Passing::Direct { extend: true });
                describe(slot, self.scalar_attributes(ty, extend, traits.is_method && index == 0, true));
                if ty.quals.contains(Quals::RESTRICT) && self.pointer_space(ty).is_some() {
                    restricted.push(slot);
                }
            }
            if traits.fixed.is_none_or(|fixed| index < fixed) {
                fixed_params = params.len();
            }
        }
        let ty = result_ty.function(&params[..fixed_params], traits.fixed.is_some());
        Signature { convention, result, ty, attributes, restricted }
    }

    fn scalar_attributes(&self, ty: Ty, extend: bool, is_this: bool, defined: bool) -> Vec<Attribute<'ctx>> {
        let ir = self.ir;
        let mut attributes = Vec::new();
        if defined && !matches!(self.kind(ty), TypeKind::NullPtr | TypeKind::Handle(_)) {
            attributes.push(ir.flag_attribute("noundef"));
        }
        if extend {
            attributes.push(ir.flag_attribute(if self.is_signed(ty) { "signext" } else { "zeroext" }));
        }
        if self.options.finite_math && self.is_float(ty) {
            attributes.push(ir.int_attribute("nofpclass", NOT_FINITE));
        }
        if is_this || self.program.types.is_reference(ty) {
            let to = self.pointee(ty);
            if to.address_space == 0 {
                attributes.push(ir.flag_attribute("nonnull"));
            }
            if self.size(to) > 0 {
                attributes.push(ir.int_attribute("align", self.align(to)));
                attributes.push(ir.int_attribute("dereferenceable", self.data_size(to).max(1)));
            }
        }
        attributes
    }
}
