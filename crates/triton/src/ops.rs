//! The operations that we know, as rows.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

#[derive(Debug)]
pub struct Row {
    /// As Triton 3.9 prints it.
    pub name: &'static str,
    pub code: Code,
    pub form: Form,
    pub keys: &'static [Key],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Constant,
    Poison,
    Range,
    ProgramId,
    ProgramCount,

    // Element by element.
    Int(IntOp, Sign),
    /// By its name in C where it has one, with its number of operands.
    Float(&'static str, usize),
    /// Gives the low and the high half.
    MulWide(Sign),
    CompareInts,
    CompareFloats,
    Select,
    Cast(Cast),
    AddPointer,
    Extern,

    // The same elements in other places.
    Splat,
    Unsplat,
    Broadcast,
    ExpandDims,
    Reshape,
    Transpose,
    Join,
    Split,
    Concatenate,

    Gather,
    Histogram,
    Reduce,
    Scan,
    Map,
    Dot,

    Load,
    Store,
    AtomicLoad,
    AtomicStore,
    AtomicUpdate,
    AtomicSwap,
    AtomicPoll,
    MakeDescriptor,
    DescriptorLoad,
    DescriptorStore,
    DescriptorGather,
    DescriptorScatter,
    Barrier,
    Print,
    Assert,
    Assume,

    Call,
    For,
    If,
    While,
    Execute,
    /// Gives a region's results to the operation around it.
    Yield,
    Condition,
    Return,
    Branch,
    BranchIf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    MulHigh,
    Div,
    DivUp,
    DivDown,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Min,
    Max,
    Abs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cast {
    Extend(Sign),
    Truncate,
    Index(Sign),
    ExtendFloat,
    TruncateFloat,
    FloatToFloat,
    IntToFloat(Sign),
    FloatToInt(Sign),
    Bits,
    IntToPointer,
    PointerToInt,
}

/// Which types follow the colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The one result's.
    Result,
    /// Each operand's. Results, if any, follow from them.
    Operands,
    /// The first operand's. Results, if any, follow from it.
    First,
    /// `first -> result`
    Arrow,
    /// `first to result`
    To,
    /// `(operands) -> results`
    Function,
}

/// An attribute that is part of an operation's meaning.
#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub holds: Holds,
    pub place: Place,
    pub is_required: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Flag,
    Int,
    Ints,
    Text,
    /// One of these, which MLIR's generic form gives by its index.
    Word(&'static [&'static str]),
    /// Whatever it holds, the result is the same.
    Hint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Its value alone, among the operands.
    Bare,
    /// `name = value`, after the operands.
    Assigned,
    /// Its name alone, after the operands.
    Named,
    Dictionary,
}

impl Code {
    pub fn is_elementwise(self) -> bool {
        use Code::*;
        matches!(
            self,
            Int(..) | MulWide(_) | Float(..) | CompareInts | CompareFloats | Select | Cast(_) | AddPointer | Extern
        )
    }

    pub fn is_view(self) -> bool {
        use Code::*;
        matches!(self, Splat | Unsplat | Broadcast | ExpandDims | Reshape | Transpose | Join | Split | Concatenate)
    }

    /// Whether each thread can work out any element of it from its operands alone.
    pub fn is_simple(self) -> bool {
        use Code::*;
        self.is_elementwise() || self.is_view() || matches!(self, Constant | Poison | Range | ProgramId | ProgramCount)
    }

    pub fn is_atomic(self) -> bool {
        use Code::*;
        matches!(self, AtomicLoad | AtomicStore | AtomicUpdate | AtomicSwap | AtomicPoll)
    }

    /// Whether it reads or writes through its first operand.
    pub fn is_access(self) -> bool {
        self.is_atomic() || matches!(self, Code::Load | Code::Store)
    }

    pub fn is_control(self) -> bool {
        matches!(self, Code::For | Code::If | Code::While | Code::Execute)
    }

    pub fn is_terminator(self) -> bool {
        matches!(self, Code::Yield | Code::Condition | Code::Return | Code::Branch | Code::BranchIf)
    }
}

/// Takes older names too.
pub fn find(name: &str) -> Option<&'static Row> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Row>> = LazyLock::new(|| {
        let mut rows: FxHashMap<_, _> = ROWS.iter().map(|row| (row.name, row)).collect();
        for (old, new) in RENAMED {
            rows.insert(old, rows[new]);
        }
        rows
    });
    BY_NAME.get(name).copied()
}

pub fn named(name: &str) -> &'static Row {
    find(name).expect("the table has this row")
}

const RENAMED: [(&str, &str); 12] = [
    ("return", "tt.return"),
    ("func.return", "tt.return"),
    ("call", "tt.call"),
    ("func.call", "tt.call"),
    ("select", "arith.select"),
    ("arith.maxf", "arith.maximumf"),
    ("arith.minf", "arith.minimumf"),
    ("math.abs", "math.absf"),
    ("tt.getelementptr", "tt.addptr"),
    ("tt.view", "tt.reshape"),
    ("tt.ext_elemwise", "tt.extern_elementwise"),
    ("gpu.barrier", "ttg.barrier"),
];

const fn required(name: &'static str, holds: Holds, place: Place) -> Key {
    Key { name, holds, place, is_required: true }
}

const fn optional(name: &'static str, holds: Holds, place: Place) -> Key {
    Key { name, holds, place, is_required: false }
}

const fn hint(name: &'static str) -> Key {
    optional(name, Holds::Hint, Place::Dictionary)
}

const fn row(name: &'static str, code: Code, form: Form, keys: &'static [Key]) -> Row {
    Row { name, code, form, keys }
}

const fn int(name: &'static str, op: IntOp, sign: Sign) -> Row {
    row(name, Code::Int(op, sign), Form::Result, &[])
}

const fn float(name: &'static str, function: &'static str, operands: usize) -> Row {
    row(name, Code::Float(function, operands), Form::Result, &[])
}

const fn cast(name: &'static str, cast: Cast, form: Form) -> Row {
    row(name, Code::Cast(cast), form, &[])
}

pub const GRID_AXES: [&str; 3] = ["x", "y", "z"];

#[rustfmt::skip]
static ROWS: &[Row] = {
    use {Form::*, Holds::{Flag, Ints, Text, Word}, IntOp::*, Place::*, Sign::*};
    const AXIS: Key = required("axis", Holds::Int, Dictionary);
    const GRID_AXIS: Key = required("axis", Word(&GRID_AXES), Bare);
    const INT_PREDICATES: &[&str] = &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
    const FLOAT_PREDICATES: &[&str] =
        &["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
          "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"];
    const UPDATES: &[&str] = &["", "and", "or", "xor", "add", "fadd", "max", "min", "umax", "umin", "exch"];
    const ORDER: Key = optional("sem", Word(&["", "relaxed", "acquire", "release", "acq_rel"]), Bare);
    const SCOPE: Key = optional("scope", Word(&["", "gpu", "cta", "sys"]), Bare);
    const CACHE: Key = hint("cachePolicy");
    &[
        row("arith.constant", Code::Constant, Result, &[]),
        row("ub.poison", Code::Poison, Result, &[]),
        row("tt.make_range", Code::Range, Result,
            &[required("end", Holds::Int, Dictionary), required("start", Holds::Int, Dictionary)]),
        row("tt.get_program_id", Code::ProgramId, Result, &[GRID_AXIS]),
        row("tt.get_num_programs", Code::ProgramCount, Result, &[GRID_AXIS]),

        int("arith.addi", Add, Unsigned), int("arith.subi", Sub, Unsigned), int("arith.muli", Mul, Unsigned),
        int("arith.divsi", Div, Signed), int("arith.divui", Div, Unsigned),
        int("arith.remsi", Rem, Signed), int("arith.remui", Rem, Unsigned),
        int("arith.ceildivsi", DivUp, Signed), int("arith.ceildivui", DivUp, Unsigned),
        int("arith.floordivsi", DivDown, Signed),
        int("arith.andi", And, Unsigned), int("arith.ori", Or, Unsigned), int("arith.xori", Xor, Unsigned),
        int("arith.shli", Shl, Unsigned), int("arith.shrsi", Shr, Signed), int("arith.shrui", Shr, Unsigned),
        int("arith.minsi", Min, Signed), int("arith.minui", Min, Unsigned),
        int("arith.maxsi", Max, Signed), int("arith.maxui", Max, Unsigned),
        int("math.absi", Abs, Signed), int("tt.mulhiui", MulHigh, Unsigned),
        row("arith.mulsi_extended", Code::MulWide(Signed), First, &[]),
        row("arith.mului_extended", Code::MulWide(Unsigned), First, &[]),

        float("arith.addf", "+", 2), float("arith.subf", "-", 2), float("arith.mulf", "*", 2),
        float("arith.divf", "/", 2), float("tt.precise_divf", "/", 2), float("tt.approx_divf", "/", 2),
        float("arith.negf", "negate", 1), float("arith.remf", "fmod", 2),
        float("arith.maxnumf", "fmax", 2), float("arith.minnumf", "fmin", 2),
        float("arith.maximumf", "maximum", 2), float("arith.minimumf", "minimum", 2),
        float("math.absf", "fabs", 1), float("math.copysign", "copysign", 2), float("math.fma", "fma", 3),
        float("math.floor", "floor", 1), float("math.ceil", "ceil", 1), float("math.trunc", "trunc", 1),
        float("math.round", "round", 1), float("math.roundeven", "rint", 1),
        float("math.sqrt", "sqrt", 1), float("tt.precise_sqrt", "sqrt", 1), float("math.rsqrt", "rsqrt", 1),
        float("math.exp", "exp", 1), float("math.exp2", "exp2", 1), float("math.expm1", "expm1", 1),
        float("math.log", "log", 1), float("math.log2", "log2", 1), float("math.log10", "log10", 1),
        float("math.log1p", "log1p", 1), float("math.powf", "pow", 2), float("math.erf", "erf", 1),
        float("math.sin", "sin", 1), float("math.cos", "cos", 1), float("math.tan", "tan", 1),
        float("math.tanh", "tanh", 1), float("math.atan", "atan", 1), float("math.atan2", "atan2", 2),
        row("tt.clampf", Code::Float("clamp", 3), Result, &[required("propagateNan", Word(&["none", "all"]), Assigned)]),

        row("arith.cmpi", Code::CompareInts, First, &[required("predicate", Word(INT_PREDICATES), Bare)]),
        row("arith.cmpf", Code::CompareFloats, First, &[required("predicate", Word(FLOAT_PREDICATES), Bare)]),
        row("arith.select", Code::Select, Result, &[]),
        row("tt.addptr", Code::AddPointer, Operands, &[]),
        row("tt.extern_elementwise", Code::Extern, Function,
            &[hint("libname"), hint("libpath"), hint("pure"), required("symbol", Text, Dictionary)]),

        cast("arith.extsi", Cast::Extend(Signed), To), cast("arith.extui", Cast::Extend(Unsigned), To),
        cast("arith.trunci", Cast::Truncate, To),
        cast("arith.index_cast", Cast::Index(Signed), To), cast("arith.index_castui", Cast::Index(Unsigned), To),
        cast("arith.extf", Cast::ExtendFloat, To), cast("arith.truncf", Cast::TruncateFloat, To),
        cast("arith.sitofp", Cast::IntToFloat(Signed), To), cast("arith.uitofp", Cast::IntToFloat(Unsigned), To),
        cast("arith.fptosi", Cast::FloatToInt(Signed), To), cast("arith.fptoui", Cast::FloatToInt(Unsigned), To),
        cast("arith.bitcast", Cast::Bits, To), cast("tt.bitcast", Cast::Bits, Arrow),
        cast("tt.int_to_ptr", Cast::IntToPointer, Arrow), cast("tt.ptr_to_int", Cast::PointerToInt, Arrow),
        row("tt.fp_to_fp", Code::Cast(Cast::FloatToFloat), Arrow,
            &[optional("rounding", Word(&["rtz", "rtne"]), Assigned)]),

        row("tt.splat", Code::Splat, Arrow, &[]),
        row("tt.unsplat", Code::Unsplat, First, &[]),
        row("tt.broadcast", Code::Broadcast, Arrow, &[]),
        row("tt.expand_dims", Code::ExpandDims, Arrow, &[AXIS]),
        row("tt.reshape", Code::Reshape, Arrow,
            &[optional("allow_reorder", Flag, Named), optional("efficient_layout", Flag, Named)]),
        row("tt.trans", Code::Transpose, Arrow, &[required("order", Ints, Dictionary)]),
        row("tt.join", Code::Join, Arrow, &[]),
        row("tt.split", Code::Split, Arrow, &[]),
        row("tt.cat", Code::Concatenate, Arrow, &[]),

        row("tt.gather", Code::Gather, Function, &[AXIS, hint("efficient_layout")]),
        row("tt.histogram", Code::Histogram, Arrow, &[]),
        row("tt.reduce", Code::Reduce, Function, &[AXIS]),
        row("tt.scan", Code::Scan, Function, &[AXIS, optional("reverse", Flag, Dictionary)]),
        row("tt.map_elementwise", Code::Map, Function, &[required("pack", Holds::Int, Dictionary)]),
        row("tt.dot", Code::Dot, Arrow, &[
            optional("inputPrecision", Word(&["tf32", "tf32x3", "ieee", "bf16x3", "bf16x6"]), Assigned),
            hint("maxNumImpreciseAcc"),
        ]),

        row("tt.load", Code::Load, First, &[CACHE, optional("isVolatile", Flag, Dictionary)]),
        row("tt.store", Code::Store, First, &[CACHE]),
        row("tt.atomic_load", Code::AtomicLoad, Function, &[ORDER, SCOPE]),
        row("tt.atomic_store", Code::AtomicStore, First, &[ORDER, SCOPE]),
        row("tt.atomic_rmw", Code::AtomicUpdate, Function,
            &[required("atomic_rmw_op", Word(UPDATES), Bare), ORDER, SCOPE]),
        row("tt.atomic_cas", Code::AtomicSwap, Function, &[ORDER, SCOPE]),
        row("tt.atomic_poll", Code::AtomicPoll, Arrow, &[ORDER, SCOPE]),
        row("tt.make_tensor_descriptor", Code::MakeDescriptor, Result, &[optional("padding", Holds::Int, Dictionary)]),
        row("tt.descriptor_load", Code::DescriptorLoad, Arrow, &[CACHE]),
        row("tt.descriptor_store", Code::DescriptorStore, First, &[]),
        row("tt.descriptor_reduce", Code::DescriptorStore, First,
            &[required("kind", Word(&["", "add", "min", "max", "", "", "and", "or", "xor"]), Bare)]),
        row("tt.descriptor_gather", Code::DescriptorGather, Function, &[]),
        row("tt.descriptor_scatter", Code::DescriptorScatter, Operands, &[]),
        row("ttg.barrier", Code::Barrier, Operands, &[]),
        row("tt.print", Code::Print, Operands, &[
            required("prefix", Text, Bare), optional("hex", Flag, Dictionary), optional("isSigned", Ints, Dictionary),
        ]),
        row("tt.assert", Code::Assert, Operands, &[required("message", Text, Bare)]),
        row("llvm.intr.assume", Code::Assume, Operands, &[]),

        row("tt.call", Code::Call, Function, &[required("callee", Text, Bare)]),
        row("scf.for", Code::For, Function, &[]),
        row("scf.if", Code::If, Function, &[]),
        row("scf.while", Code::While, Function, &[]),
        row("scf.execute_region", Code::Execute, Function, &[]),
        row("scf.yield", Code::Yield, Operands, &[]),
        row("tt.reduce.return", Code::Yield, Operands, &[]),
        row("tt.scan.return", Code::Yield, Operands, &[]),
        row("tt.map_elementwise.return", Code::Yield, Operands, &[]),
        row("scf.condition", Code::Condition, Operands, &[]),
        row("tt.return", Code::Return, Operands, &[]),
        row("cf.br", Code::Branch, Operands, &[]),
        row("cf.cond_br", Code::BranchIf, Operands, &[]),
    ]
};
