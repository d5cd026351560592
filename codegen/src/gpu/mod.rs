//! What differs between vendors: calling conventions, address spaces, attributes, assembly constraints and `printf`.

mod amd;
mod nvidia;

use hir::gpu::{Target, Vendor};
use hir::{KernelLimits, Storage, Ty};
use llvm::ir::{Attribute, Builder, Type, Value};

use crate::LowerOptions;
use crate::lower::{BodyCx, ModuleCx};

// The vendors agree on these address spaces.
pub(crate) const GENERIC: u32 = 0;
pub(crate) const GLOBAL: u32 = 1;
const SHARED: u32 = 3;
const CONSTANT: u32 = 4;

pub(crate) struct Abi {
    /// LLVM's number for the calling convention of kernels.
    pub kernel_calling_convention: u32,
    pub stack_space: u32,
    /// Where strings and other unnamed constants live.
    pub literal_space: u32,
    /// The address space that a pointer to a virtual table has.
    pub virtual_table_space: u32,
    /// The address spaces in which offset zero is a valid address.
    pub nonzero_null_spaces: &'static [u32],
    /// Whether a `__managed__` variable is reached through a pointer that the runtime fills in.
    pub manages_through_pointers: bool,
    /// Takes the result, the parameters, and how many of them come before the variadic arguments.
    pub device_convention: for<'ctx> fn(&ModuleCx<'_, 'ctx>, Ty, &[Ty], usize) -> Convention<'ctx>,
    pub kernel_convention: for<'ctx> fn(&ModuleCx<'_, 'ctx>, &[Ty]) -> Convention<'ctx>,
    pub annotate_kernel: for<'ctx> fn(&Builder<'ctx>, Value<'ctx>, &KernelLimits, &LowerOptions),
    pub add_module_flags: fn(&Builder<'_>, &LowerOptions),
    /// The arguments start with the format.
    pub printf: for<'ctx> fn(&BodyCx<'_, 'ctx>, &[PrintfArg<'ctx>]) -> Value<'ctx>,
    pub asm: AsmDialect,
}

pub(crate) struct AsmDialect {
    pub is_register: fn(&str) -> bool,
    /// Reads one of the GPU's own constraints from the start of a text: its length, and whether it names registers
    /// rather than constants.
    pub constraint: fn(&str) -> Option<(usize, bool)>,
    /// Whether `{a|b}` chooses between syntaxes, as in GNU assembly. In PTX, braces are part of the language.
    pub has_variants: bool,
    /// Whether the back end can print the address of an `m` operand.
    pub takes_memory: bool,
    /// Says why, if a template is written for the other vendor.
    pub foreign: fn(&str) -> Option<&'static str>,
}

pub(crate) fn abi(target: &Target) -> &'static Abi {
    match target.gpu.vendor {
        Vendor::Amd => &amd::ABI,
        Vendor::Nvidia => &nvidia::ABI,
    }
}

impl Abi {
    pub fn address_space(&self, storage: Storage) -> u32 {
        match storage {
            Storage::Device | Storage::Managed | Storage::Host => GLOBAL,
            Storage::Constant => CONSTANT,
            Storage::Literal => self.literal_space,
            Storage::Shared => SHARED,
        }
    }

    pub fn null_is_zero(&self, address_space: u32) -> bool {
        !self.nonzero_null_spaces.contains(&address_space)
    }

    pub fn null_pointer<'ctx>(&self, ir: &Builder<'ctx>, address_space: u32) -> Value<'ctx> {
        if self.null_is_zero(address_space) {
            ir.pointer_type(address_space).zero()
        } else {
            ir.space_cast(ir.pointer_type(GENERIC).zero(), address_space, "")
        }
    }
}

pub(crate) fn target_attributes<'ctx>(ir: &Builder<'ctx>, options: &LowerOptions) -> [Attribute<'ctx>; 2] {
    [
        ir.text_attribute("target-cpu", options.target.gpu.name),
        ir.text_attribute("target-features", &options.target.feature_string()),
    ]
}

/// The first word of each statement of an assembly template.
fn mnemonics(template: &str) -> impl Iterator<Item = &str> {
    template.lines().filter_map(|line| line.trim_start_matches(['{', ' ', '\t']).split([' ', '\t', ';']).next())
}

/// An argument of `printf`, after the default promotions.
#[derive(Clone, Copy)]
pub(crate) struct PrintfArg<'ctx> {
    pub value: Value<'ctx>,
    pub ty: Ty,
    /// The format reads it as a string.
    pub is_text: bool,
}

/// How one argument or result crosses a call.
#[derive(Clone, Copy)]
pub(crate) enum Passing<'ctx> {
    Ignored,
    /// A scalar or vector as itself. `extend` widens a small integer to a register.
    Direct {
        extend: bool,
    },
    /// The object's bytes as one value of another type.
    As(Type<'ctx>),
    /// Each field of the record's LLVM type as an argument of its own.
    Fields,
    /// A pointer to the object itself, on the stack.
    InPlace,
    /// A pointer in this address space to bytes that the callee copies.
    Copied(u32),
    /// A pointer to bytes that the call itself copies.
    ByValue,
}

pub(crate) struct Convention<'ctx> {
    pub result: Passing<'ctx>,
    pub params: Vec<(Ty, Passing<'ctx>)>,
}

pub(crate) fn is_kernel_convention(convention: u32) -> bool {
    [amd::ABI.kernel_calling_convention, nvidia::ABI.kernel_calling_convention].contains(&convention)
}
