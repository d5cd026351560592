//! Records, functions and variables.

use std::rc::Rc;

use base::Span;
use la_arena::{Arena, Idx};

use crate::{Address, Body, Constant, IntKind, Ty, TypeKind, Types};

pub type RecordId = Idx<Record>;
pub type EnumId = Idx<Enum>;
pub type FunctionId = Idx<Function>;
pub type GlobalId = Idx<Global>;

/// The arenas hold all that the checker touched, host declarations too; only the `emitted` lists are to be lowered.
#[derive(Default)]
pub struct Program {
    pub types: Types,
    pub records: Arena<Record>,
    pub enums: Arena<Enum>,
    pub functions: Arena<Function>,
    pub globals: Arena<Global>,
    /// Every function that device code defines or refers to, in clang's order. Those without a body are declarations.
    pub emitted_functions: Vec<FunctionId>,
    pub emitted_globals: Vec<GlobalId>,
    /// What the caller of a run-time compile has named, in its order. All are emitted.
    pub named: Vec<Address>,
    /// Some typedef is `may_alias`. Types do not remember their typedefs, so any access may then alias any other.
    pub aliases_freely: bool,
    /// Pointers to shared and private memory take 8 bytes, as on NVIDIA GPUs.
    pub wide_pointers: bool,
}

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Struct,
    Class,
    Union,
}

#[derive(Debug)]
pub struct Record {
    /// The qualified name without template arguments, as in clang's IR: `ns::Point`, or `anon`.
    pub name: String,
    /// The Itanium encoding of the type, which is unique. Filled in once checking ends.
    pub mangled: String,
    pub kind: RecordKind,
    /// `None` while the type is incomplete.
    pub layout: Option<Layout>,
    /// The size without the tail padding that a derived class may reuse; what copying a base may write.
    pub data_size: u64,
    /// The virtual table pointer if the class adds one, then the bases, then the members.
    pub fields: Vec<Field>,
    /// Has no data: only empty bases and unnamed bit-fields of width zero.
    pub is_empty: bool,
    /// May be passed and returned in registers, Itanium ABI 3.1.2.3.
    pub trivial_for_calls: bool,
    /// Declared `may_alias`.
    pub may_alias: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Empty for bases, anonymous members and unnamed bit-fields.
    pub name: String,
    pub ty: Ty,
    pub role: FieldRole,
    pub offset_bits: u64,
    pub bit_width: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldRole {
    VirtualTable,
    Base,
    Member,
}

#[derive(Debug)]
pub struct Enum {
    pub name: String,
    /// As for [`Record::mangled`].
    pub mangled: String,
    /// An integer type or `bool`.
    pub underlying: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    Internal,
    /// Inline functions and implicit instances: dropped when unused.
    LinkOnce,
    /// Explicit instances, and instances of kernels and device variables: merged, but kept.
    WeakOdr,
    /// `__attribute__((weak))`.
    Weak,
}

#[derive(Debug)]
pub struct Function {
    /// The name in the object file. Set for emitted functions.
    pub symbol: String,
    /// The name for messages.
    pub name: String,
    pub span: Span,
    /// A method's first parameter is `this`. Parameters keep `restrict`. Constructors and destructors return `void`.
    pub params: Vec<Ty>,
    pub result: Ty,
    pub variadic: bool,
    pub flags: FunctionFlags,
    pub linkage: Linkage,
    pub limits: KernelLimits,
    pub body: Option<Rc<Body>>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FunctionFlags: u32 {
        const KERNEL = 1;
        const METHOD = 1 << 1;
        const CONSTEXPR = 1 << 2;
        /// Declared with the `inline` keyword.
        const INLINE_HINT = 1 << 3;
        const ALWAYS_INLINE = 1 << 4;
        const NO_INLINE = 1 << 5;
        const NO_RETURN = 1 << 6;
        const CONST = 1 << 7;
        const PURE = 1 << 8;
        const USED = 1 << 9;
        const OPT_NONE = 1 << 10;
        const COLD = 1 << 11;
        const FLATTEN = 1 << 12;
        /// Defined in a built-in header.
        const BUILT_IN = 1 << 13;
        /// An assignment operator, whose right operand is evaluated before its left, C++17 [expr.ass].
        const RIGHT_TO_LEFT = 1 << 14;
        /// Its `const` locals are scalars that are only ever loaded, so they need no memory. No other local has a
        /// lifetime to mark.
        const BINDS_VALUES = 1 << 15;
    }
}

/// From `__launch_bounds__`, the `amdgpu_*` attributes and their CUDA kin.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelLimits {
    pub flat_work_group_size: Option<(u32, u32)>,
    pub waves_per_eu: Option<(u32, Option<u32>)>,
    pub max_work_groups: Option<[u32; 3]>,
    pub num_sgpr: Option<u32>,
    pub num_vgpr: Option<u32>,
    /// The blocks that should fit on one multiprocessor.
    pub min_blocks: Option<u32>,
    pub max_cluster_blocks: Option<u32>,
    pub max_registers: Option<u32>,
    pub cluster_dims: Option<[u32; 3]>,
    /// The `__grid_constant__` parameters that are records.
    pub grid_constants: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// `__device__`, and static locals of device functions.
    Device,
    /// `__constant__`, and the `const` and `constexpr` variables that clang places with them.
    Constant,
    Shared,
    Managed,
    /// The characters of a string literal.
    Literal,
    /// Never emitted.
    Host,
}

#[derive(Debug)]
pub struct Global {
    /// The name in the object file. Set for emitted variables other than literals.
    pub symbol: String,
    pub name: String,
    pub span: Span,
    pub ty: Ty,
    /// At least that of the type. Set for emitted variables.
    pub align: u64,
    pub storage: Storage,
    pub linkage: Linkage,
    /// `None` for an `extern` declaration. `__shared__` definitions hold `Zero`, which is not stored.
    pub init: Option<Constant>,
    /// The host may find it by name and write it, so it is exported, kept, and its initial value is not assumed.
    pub host_visible: bool,
    /// Its type is `const`, with no `mutable` member.
    pub read_only: bool,
}

impl Program {
    pub fn named_symbols(&self) -> impl Iterator<Item = &str> {
        self.named.iter().map(|&named| match named {
            Address::Function(function) => &*self.functions[function].symbol,
            Address::Global(global) => &*self.globals[global].symbol,
        })
    }

    /// `None` for `void`, functions, incomplete types and sizes that overflow. A reference is laid out as a pointer.
    pub fn layout(&self, ty: Ty) -> Option<Layout> {
        let scalar = |size: u64| Some(Layout { size, align: size });
        match self.types.kind(ty) {
            TypeKind::Bool => scalar(1),
            TypeKind::Int(kind) => scalar(u64::from(kind.bits() / 8)),
            TypeKind::Float(kind) => scalar(u64::from(kind.bits() / 8)),
            TypeKind::NullPtr => scalar(8),
            TypeKind::Handle(crate::Handle::Buffer) => scalar(16),
            TypeKind::Handle(crate::Handle::Texture) => scalar(32),
            // Shared, private and 32-bit constant pointers are offsets.
            TypeKind::Pointer(to) | TypeKind::Reference { to, .. } => {
                let is_offset = to.address_space == 6 || (matches!(to.address_space, 2 | 3 | 5) && !self.wide_pointers);
                scalar(if is_offset { 4 } else { 8 })
            }
            TypeKind::Array { element, length } => {
                let element = self.layout(element)?;
                Some(Layout { size: element.size.checked_mul(length?)?, ..element })
            }
            TypeKind::Vector { element, lanes, .. } => {
                scalar((self.layout(element)?.size * u64::from(lanes)).next_power_of_two())
            }
            TypeKind::Record(record) => self.records[record].layout,
            TypeKind::Enum(id) => self.layout(self.enums[id].underlying),
            TypeKind::Void | TypeKind::Function(_) | TypeKind::Dependent(_) | TypeKind::Opaque => None,
        }
    }

    /// The integer type of an integer or enum; `bool` counts as `unsigned char`.
    pub fn int_kind(&self, ty: Ty) -> Option<IntKind> {
        match self.types.kind(ty) {
            TypeKind::Int(kind) => Some(kind),
            TypeKind::Bool => Some(IntKind::UnsignedChar),
            TypeKind::Enum(id) => self.int_kind(self.enums[id].underlying),
            _ => None,
        }
    }
}
