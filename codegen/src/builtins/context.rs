//! One call's arguments, and the instructions that every family of builtins writes.

use hir::builtin::{integer_argument, string_argument};
use hir::gpu::Vendor;
use hir::{IntKind, Ty, TypeKind};
use inkwell::values::{BasicValueEnum, InstructionOpcode};
use llvm::ir::{Builder, Metadata, Type, Value};

use super::BuiltinCall;

pub struct Context<'a, 'ctx> {
    pub call: &'a BuiltinCall<'a, 'ctx>,
    pub ir: &'a Builder<'ctx>,
    pub args: Vec<Value<'ctx>>,
}

impl<'a, 'ctx> Context<'a, 'ctx> {
    pub fn new(call: &'a BuiltinCall<'a, 'ctx>, ir: &'a Builder<'ctx>) -> Self {
        Context { call, ir, args: call.args.iter().map(|arg| arg.value.into()).collect() }
    }

    pub fn result_type(&self) -> Type<'ctx> {
        self.call.result_type.expect("the builtin has a result").into()
    }

    pub fn integer(&self, index: usize) -> i128 {
        self.call.args[index].constant.and_then(integer_argument).expect("the signature asks for a constant")
    }

    pub fn string(&self, index: usize) -> String {
        let text = self.call.args[index].constant.and_then(|constant| string_argument(self.call.program, constant));
        text.expect("the call was validated")
    }

    /// The kind of an argument's type, or of its lanes, and their number if it is a vector.
    pub fn lanes(&self, index: usize) -> (TypeKind, Option<u32>) {
        let types = &self.call.program.types;
        match types.kind(self.call.args[index].ty) {
            TypeKind::Vector { element, lanes, .. } => (types.kind(element), Some(lanes)),
            kind => (kind, None),
        }
    }

    pub fn is_signed(&self, ty: Ty) -> bool {
        self.call.program.int_kind(ty).is_some_and(IntKind::is_signed)
    }

    pub fn pointee(&self, index: usize) -> Ty {
        self.call.program.types.pointee(self.call.args[index].ty).expect("the signature asks for a pointer")
    }

    pub fn pointee_size(&self, index: usize) -> u64 {
        self.call.program.layout(self.pointee(index)).map_or(1, |layout| layout.size)
    }

    /// What is known of the alignment of a pointer argument.
    pub fn align(&self, index: usize) -> u64 {
        let natural = || Some(self.call.program.layout(self.pointee(index))?.align);
        self.call.args[index].pointee_align.or_else(natural).unwrap_or(1)
    }

    /// Reads through a pointer argument.
    pub fn load(&self, ty: Type<'ctx>, index: usize) -> Value<'ctx> {
        self.tagged(self.ir.load(ty, self.args[index], self.align(index), self.pointee(index).is_volatile(), ""), index)
    }

    /// Writes through a pointer argument. A `bool` takes a byte.
    pub fn store(&self, value: Value<'ctx>, index: usize) -> Value<'ctx> {
        let value = if value.ty() == self.ir.int_type(1) { self.convert(value, self.ir.int_type(8)) } else { value };
        self.tagged(self.ir.store(value, self.args[index], self.align(index), self.pointee(index).is_volatile()), index)
    }

    fn tagged(&self, access: Value<'ctx>, index: usize) -> Value<'ctx> {
        if let Some(tag) = self.call.args[index].pointee_tag {
            self.ir.attach(access, self.ir.metadata_kind("tbaa"), tag);
        }
        access
    }

    pub fn is_nvidia(&self) -> bool {
        self.call.options.target.gpu.vendor == Vendor::Nvidia
    }

    /// Calls an intrinsic that is overloaded on the type of its first operand.
    pub fn intrinsic(&self, name: &str, args: &[Value<'ctx>]) -> Value<'ctx> {
        self.fast(self.ir.call_intrinsic(&format!("llvm.{name}"), &[args[0].ty()], args))
    }

    /// Calls a function or intrinsic by its full symbol.
    pub fn call(&self, symbol: &str, result: Type<'ctx>, args: &[Value<'ctx>]) -> Value<'ctx> {
        let ty = result.function(&args.iter().map(|arg| arg.ty()).collect::<Vec<_>>(), false);
        let callee = self.ir.function(symbol).unwrap_or_else(|| self.ir.add_function(symbol, ty));
        self.fast(self.ir.call(ty, callee, args, ""))
    }

    pub fn fast(&self, value: Value<'ctx>) -> Value<'ctx> {
        value.with_fast_math(self.call.fast_math_flags)
    }

    /// The two fields of an intrinsic's result.
    pub fn unpack(&self, pair: Value<'ctx>) -> [Value<'ctx>; 2] {
        [0, 1].map(|field| self.ir.extract_field(pair, field, ""))
    }

    /// If the first argument points to a `bool`, says that a load through it gives 0 or 1.
    pub fn bound_bool(&self, load: Value<'ctx>) -> Value<'ctx> {
        if self.pointee(0).bare() == Ty::BOOL {
            self.annotate(load, "range", &[0, 2].map(|bound| load.ty().int(bound).metadata()));
            self.annotate(load, "noundef", &[]);
        }
        load
    }

    pub fn annotate(&self, instruction: Value<'ctx>, kind: &str, operands: &[Metadata<'ctx>]) {
        self.ir.attach(instruction, self.ir.metadata_kind(kind), self.ir.node(operands));
    }

    /// Keeps the low bits of a value, adding zeros if `to` is wider; or moves a pointer to another address space.
    pub fn convert(&self, value: Value<'ctx>, to: Type<'ctx>) -> Value<'ctx> {
        let ir = self.ir;
        let opcode = match (value.basic(), to.basic()) {
            (BasicValueEnum::PointerValue(_), to) if to.is_pointer_type() => InstructionOpcode::AddrSpaceCast,
            (BasicValueEnum::PointerValue(_), _) => InstructionOpcode::PtrToInt,
            (_, to) if to.is_pointer_type() => InstructionOpcode::IntToPtr,
            _ if ir.bits_of(value.ty()) == ir.bits_of(to) => InstructionOpcode::BitCast,
            _ => {
                let resized = ir.int_cast(self.bits(value), ir.int_type(ir.bits_of(to) as u32), false, "");
                return self.convert(resized, to);
            }
        };
        ir.cast(opcode, value, to, "")
    }

    /// A value as an integer of its own width.
    pub fn bits(&self, value: Value<'ctx>) -> Value<'ctx> {
        self.convert(value, self.ir.int_type(self.ir.bits_of(value.ty()) as u32))
    }
}
