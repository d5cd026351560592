//! Variables outside functions, and how symbols are linked.

use hir::{Global, GlobalId, Linkage, Storage};
use inkwell::GlobalVisibility;
use inkwell::module::Linkage as LlvmLinkage;
use llvm::ir::Value;

use super::ModuleCx;
use crate::gpu;

#[derive(Clone, Copy)]
pub(super) enum Variable<'ctx> {
    /// Its initialiser, which decides its type, is being built. It has a stand-in if that refers back to it.
    Pending(Option<Value<'ctx>>),
    Done(Value<'ctx>),
}

impl<'ctx> ModuleCx<'_, 'ctx> {
    /// In the variable's own address space. For a `__managed__` one, it may be the pointer that the runtime fills in.
    pub(super) fn variable(&self, id: GlobalId) -> Value<'ctx> {
        let global = &self.program.globals[id];
        let known = self.variables.borrow().get(&id).copied();
        let set = |state| self.variables.borrow_mut().insert(id, state);
        match known {
            Some(Variable::Done(variable) | Variable::Pending(Some(variable))) => variable,
            Some(Variable::Pending(None)) => {
                let stand_in = self.ir.add_variable("", self.ir.int_type(8), self.address_space(global));
                set(Variable::Pending(Some(stand_in)));
                stand_in
            }
            None => {
                set(Variable::Pending(None));
                let variable = self.add_variable(global);
                if let Some(Variable::Pending(Some(stand_in))) = set(Variable::Done(variable)) {
                    stand_in.replace_uses(variable);
                    stand_in.erase_variable();
                }
                variable
            }
        }
    }

    fn add_variable(&self, global: &Global) -> Value<'ctx> {
        let init = global.init.as_ref().map(|init| match global.storage {
            Storage::Shared => self.memory_type(global.ty).undef(),
            _ => self.constant(init, global.ty),
        });
        match (global.storage, init) {
            (Storage::Literal, Some(text)) => self.private_constant(".str", text, self.align(global.ty)),
            (Storage::Managed, _) if self.abi.manages_through_pointers => {
                self.add_symbol(global, &format!("{}.managed", global.symbol), init).set_align(global.align);
                let null = self.ir.pointer_type(gpu::GLOBAL).zero();
                self.add_symbol(global, &global.symbol, init.map(|_| null))
            }
            // Every `extern __shared__` declaration of a name is one variable.
            (_, None) if let Some(same) = self.ir.variable(&global.symbol) => same,
            _ => {
                let variable = self.add_symbol(global, &global.symbol, init);
                variable.set_align(global.align);
                if global.storage == Storage::Managed {
                    let note = [variable.metadata(), self.ir.text("managed"), self.ir.int(32, 1).metadata()];
                    self.ir.add_named_metadata("nvvm.annotations", self.ir.node(&note));
                }
                variable
            }
        }
    }

    fn add_symbol(&self, global: &Global, symbol: &str, init: Option<Value<'ctx>>) -> Value<'ctx> {
        let ty = init.map_or_else(|| self.memory_type(global.ty), Value::ty);
        let variable = self.ir.add_variable(symbol, ty, self.address_space(global));
        let writable = matches!(global.storage, Storage::Shared | Storage::Managed);
        variable
            .set_read_only(!writable && (global.read_only || global.storage == Storage::Constant && init.is_some()));
        let linkage = match global.linkage {
            Linkage::Weak => Linkage::Weak,
            _ if init.is_none() => Linkage::External,
            Linkage::Internal if global.host_visible => Linkage::External,
            linkage => linkage,
        };
        if let Some(init) = init {
            variable.set_initializer(init);
            if global.host_visible {
                variable.set_externally_initialized(true);
                self.kept.borrow_mut().push(variable);
            }
        }
        let exported = global.host_visible || init.is_none() && global.storage != Storage::Shared;
        self.link(variable, linkage, init.is_some(), exported);
        self.merge_copies(variable, symbol, linkage);
        variable
    }

    pub(super) fn private_constant(&self, name: &str, value: Value<'ctx>, align: u64) -> Value<'ctx> {
        let variable = self.ir.add_variable(name, value.ty(), self.abi.literal_space);
        variable.set_initializer(value);
        variable.set_read_only(true);
        variable.set_linkage(LlvmLinkage::Private);
        variable.set_unnamed_address();
        variable.set_align(align);
        variable
    }

    /// `exported` symbols are those that the runtime looks up.
    pub(super) fn link(&self, symbol: Value<'ctx>, linkage: Linkage, defined: bool, exported: bool) {
        let linkage = match linkage {
            Linkage::Weak if defined => LlvmLinkage::WeakAny,
            Linkage::Weak => LlvmLinkage::ExternalWeak,
            Linkage::Internal if defined => LlvmLinkage::Internal,
            Linkage::LinkOnce if defined => LlvmLinkage::LinkOnceODR,
            Linkage::WeakOdr if defined => LlvmLinkage::WeakODR,
            _ => LlvmLinkage::External,
        };
        symbol.set_linkage(linkage);
        if self.options.hidden_visibility && linkage != LlvmLinkage::Internal {
            symbol.set_visibility(if exported { GlobalVisibility::Protected } else { GlobalVisibility::Hidden });
        }
    }

    /// Lets the linker keep one of the definitions that several files may have.
    pub(super) fn merge_copies(&self, definition: Value<'ctx>, symbol: &str, linkage: Linkage) {
        if matches!(linkage, Linkage::LinkOnce | Linkage::WeakOdr) {
            self.ir.set_comdat(definition, symbol);
        }
    }

    pub(super) fn list_kept(&self) {
        let kept: Vec<_> =
            self.kept.take().into_iter().map(|kept| self.ir.space_cast(kept, gpu::GENERIC, "")).collect();
        if !kept.is_empty() {
            let list = self.ir.pointer_type(gpu::GENERIC).array_of(&kept);
            let variable = self.ir.add_variable("llvm.compiler.used", list.ty(), gpu::GLOBAL);
            variable.set_initializer(list);
            variable.set_linkage(LlvmLinkage::Appending);
            variable.set_section("llvm.metadata");
        }
    }

    fn address_space(&self, global: &Global) -> u32 {
        match global.ty.address_space {
            0 => self.abi.address_space(global.storage),
            space => space.into(),
        }
    }
}
