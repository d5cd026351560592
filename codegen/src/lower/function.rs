//! Declares and defines functions.

use std::rc::Rc;

use hir::{Function, FunctionFlags, FunctionId, Linkage};
use llvm::ir::{Attribute, Builder, Slot, Value};

use super::signature::{Signature, Traits};
use super::{BodyCx, ModuleCx};
use crate::{LowerOptions, gpu};

/// What every function has.
pub(super) fn common_attributes<'ctx>(ir: &Builder<'ctx>, options: &LowerOptions) -> Vec<Attribute<'ctx>> {
    let texts = [
        (options.flush_denormals, "denormal-fp-math-f32", "preserve-sign,preserve-sign"),
        (options.opt_level == 0 && options.hidden_visibility, "frame-pointer", "all"),
        (options.finite_math, "no-infs-fp-math", "true"),
        (options.finite_math, "no-nans-fp-math", "true"),
        (options.unsafe_math, "no-signed-zeros-fp-math", "true"),
        (true, "no-trapping-math", "true"),
    ];
    let texts = texts.into_iter().filter(|&(applies, ..)| applies).map(|(_, key, value)| ir.text_attribute(key, value));
    let flags = ["convergent", "nounwind"].map(|name| ir.flag_attribute(name));
    flags.into_iter().chain(texts).chain(gpu::target_attributes(ir, options)).collect()
}

impl<'ctx> ModuleCx<'_, 'ctx> {
    pub(super) fn function(&self, id: FunctionId) -> (Value<'ctx>, Rc<Signature<'ctx>>) {
        self.functions.get(id, || {
            let function = &self.program.functions[id];
            let signature = self.function_signature(function, &function.params);
            (self.declare(function, &signature), Rc::new(signature))
        })
    }

    /// `params` are the function's own and then any variadic arguments.
    pub(super) fn function_signature(&self, function: &Function, params: &[hir::Ty]) -> Signature<'ctx> {
        let convention = if function.flags.contains(FunctionFlags::KERNEL) {
            (self.abi.kernel_convention)(self, params)
        } else {
            (self.abi.device_convention)(self, function.result, params, function.params.len())
        };
        let traits = Traits {
            is_method: function.flags.contains(FunctionFlags::METHOD),
            is_c: !function.symbol.starts_with("_Z"),
            fixed: function.variadic.then_some(function.params.len()),
        };
        self.signature(function.result, convention, traits, function.span)
    }

    /// Functions that are distinct in C++ may share a symbol, through `extern "C"` or an assembler name.
    fn declare(&self, function: &Function, signature: &Signature<'ctx>) -> Value<'ctx> {
        if let Some(same) = self.ir.function(&function.symbol) {
            return same;
        }
        let value = self.ir.add_function(&function.symbol, signature.ty);
        signature.attributes.iter().for_each(|&(slot, attribute)| value.add_attribute(slot, attribute));
        let add = |attribute| value.add_attribute(Slot::Function, attribute);
        self.effect_attributes(function.flags).for_each(add);
        self.common_attributes.iter().copied().for_each(add);
        let is_kernel = function.flags.contains(FunctionFlags::KERNEL);
        if is_kernel {
            value.set_calling_convention(self.abi.kernel_calling_convention);
            add(self.ir.flag_attribute("norecurse"));
            (self.abi.annotate_kernel)(self.ir, value, &function.limits, self.options);
        }
        self.link_function(value, function, is_kernel);
        let is_described = is_kernel && self.options.line_tables && !function.symbol.starts_with("_Z");
        if is_described && value.params().len() == function.params.len() {
            for (index, &ty) in (0..).zip(&function.params) {
                if let Some(code) = super::param_types::encode(self.program, ty) {
                    value.add_attribute(
                        Slot::Param(index),
                        self.ir.text_attribute(super::param_types::ATTRIBUTE, &code),
                    );
                }
            }
        }
        value
    }

    fn link_function(&self, value: Value<'ctx>, function: &Function, is_kernel: bool) {
        let defined = function.body.is_some();
        // The host launches even a static or inline kernel by name.
        let merged = match function.linkage {
            Linkage::Internal | Linkage::LinkOnce if is_kernel => Linkage::WeakOdr,
            linkage => linkage,
        };
        let linkage = match merged {
            Linkage::WeakOdr if !self.options.relocatable && is_kernel => Linkage::External,
            Linkage::WeakOdr if !self.options.relocatable => Linkage::Internal,
            linkage => linkage,
        };
        self.link(value, linkage, defined, is_kernel);
        if defined {
            self.merge_copies(value, &function.symbol, merged);
            if merged == Linkage::External && !self.options.hidden_visibility {
                value.set_dso_local();
            }
            if function.flags.contains(FunctionFlags::USED) {
                self.kept.borrow_mut().push(value);
            }
        }
    }

    /// What a function and each call to it both say.
    pub(super) fn effect_attributes(&self, flags: FunctionFlags) -> impl Iterator<Item = Attribute<'ctx>> {
        let ir = self.ir;
        let pure = flags.intersects(FunctionFlags::CONST | FunctionFlags::PURE);
        [
            flags.contains(FunctionFlags::NO_RETURN).then(|| ir.flag_attribute("noreturn")),
            flags.contains(FunctionFlags::COLD).then(|| ir.flag_attribute("cold")),
            pure.then(|| ir.flag_attribute("willreturn")),
            pure.then(|| ir.memory_attribute(!flags.contains(FunctionFlags::CONST))),
        ]
        .into_iter()
        .flatten()
    }

    pub(super) fn define_function(&self, id: FunctionId) {
        let function = &self.program.functions[id];
        let Some(body) = &function.body else { return };
        let (value, signature) = self.function(id);
        if !value.is_declaration() || value.global_type() != signature.ty {
            return self.error(function.span, format!("another function already has the symbol `{}`", function.symbol));
        }
        let must_progress = BodyCx::lower(self, function, body, value, &signature);
        let flags = function.flags;
        let always_inline = flags.contains(FunctionFlags::ALWAYS_INLINE);
        let inlining: &[_] = if flags.contains(FunctionFlags::OPT_NONE) || !self.optimizing() && !always_inline {
            &["noinline", "optnone"]
        } else if flags.contains(FunctionFlags::NO_INLINE) {
            &["noinline"]
        } else if always_inline {
            &["alwaysinline"]
        } else if flags.contains(FunctionFlags::INLINE_HINT) {
            &["inlinehint"]
        } else {
            &[]
        };
        let cold = flags.contains(FunctionFlags::COLD) && !inlining.contains(&"optnone");
        for name in
            inlining.iter().copied().chain(must_progress.then_some("mustprogress")).chain(cold.then_some("optsize"))
        {
            value.add_attribute(Slot::Function, self.ir.flag_attribute(name));
        }
        for &slot in &signature.restricted {
            value.add_attribute(slot, self.ir.flag_attribute("noalias"));
        }
    }
}
