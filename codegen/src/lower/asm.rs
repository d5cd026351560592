//! Inline assembly.

use base::Span;
use hir::{Asm, AsmOperand, Ty};
use inkwell::values::InstructionOpcode as Op;
use llvm::ir::{Slot, Type, Value};

use super::BodyCx;
use super::asm_syntax::{self, Constraint};
use super::place::Lvalue;

/// An operand that LLVM is given, with its constraint.
struct Input<'ctx> {
    value: Value<'ctx>,
    constraint: String,
    /// For memory, the type that `value` points to.
    pointee: Option<Type<'ctx>>,
}

struct Output<'ctx> {
    lvalue: Lvalue<'ctx>,
    ty: Ty,
    register: Type<'ctx>,
}

impl<'ctx> BodyCx<'_, 'ctx> {
    pub(super) fn lower_asm(&mut self, asm: &Asm, span: Span) {
        if let Err(message) = self.try_asm(asm, span) {
            self.cx.error(span, message);
        }
    }

    fn try_asm(&mut self, asm: &Asm, span: Span) -> Result<(), String> {
        let (cx, ir) = (self.cx, self.ir);
        let dialect = &cx.abi.asm;
        if let Some(why) = (dialect.foreign)(&asm.template) {
            return Err(why.into());
        }
        let names: Vec<_> =
            asm.outputs.iter().chain(&asm.inputs).map(|operand| Some(cx.names.text(operand.name?))).collect();
        let text = if asm.basic {
            asm.template.replace('$', "$$")
        } else {
            asm_syntax::template(dialect, &asm.template, &names)?
        };

        let (mut constraints, mut args, mut outputs, mut read_outputs) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        // For each output, its register's type while no input is tied to it.
        let mut free = Vec::new();
        for (index, operand) in asm.outputs.iter().enumerate() {
            let constraint = asm_syntax::constraint(dialect, &operand.constraint, None)?;
            if !constraint.allows_register {
                let memory = self.memory_operand(operand, &constraint);
                constraints.push(format!("={}", memory.constraint));
                read_outputs
                    .extend(constraint.is_read.then(|| Input { constraint: memory.constraint.clone(), ..memory }));
                args.push((memory.value, memory.pointee));
                free.push(None);
                continue;
            }
            let ty = self.ty(operand.expr);
            let output = Output { register: self.register_type(ty)?, lvalue: self.lvalue(operand.expr), ty };
            constraints.push(format!("={}", constraint.text));
            if constraint.is_read {
                let value = self.read_register(&output.lvalue, ty, output.register);
                read_outputs.push(Input { value, constraint: index.to_string(), pointee: None });
            }
            free.push((!constraint.is_read).then_some(output.register));
            outputs.push(output);
        }
        let mut inputs = Vec::new();
        for operand in &asm.inputs {
            let constraint = asm_syntax::constraint(dialect, &operand.constraint, Some(&names[..asm.outputs.len()]))?;
            inputs.push(self.input(operand, constraint, &mut free)?);
        }
        for input in inputs.into_iter().chain(read_outputs) {
            constraints.push(input.constraint);
            args.push((input.value, input.pointee));
        }
        if !dialect.takes_memory && args.iter().any(|(_, pointee)| pointee.is_some()) {
            return Err("an operand of `asm` cannot be in memory on this GPU; pass its address in a register".into());
        }
        for clobber in &asm.clobbers {
            let name = clobber.trim_start_matches(['%', '#']);
            if !matches!(name, "memory" | "cc") && !(dialect.is_register)(name) {
                return Err(format!("unknown register `{clobber}` among the clobbers of `asm`"));
            }
            constraints.push(format!("~{{{name}}}"));
        }

        let results: Vec<_> = outputs.iter().map(|output| output.register).collect();
        let result = match results[..] {
            [] => ir.void_type(),
            [only] => only,
            _ => ir.struct_type(&results, false),
        };
        let values: Vec<_> = args.iter().map(|&(value, _)| value).collect();
        let ty = result.function(&values.iter().map(|value| value.ty()).collect::<Vec<_>>(), false);
        let side_effects = asm.volatile || asm.outputs.is_empty();
        self.locate(span);
        let call = ir.call(ty, ir.inline_asm(ty, &text, &constraints.join(","), side_effects), &values, "");
        call.with_fast_math(self.fast_math);
        for (&(_, pointee), index) in args.iter().zip(0..) {
            if let Some(pointee) = pointee {
                call.add_call_attribute(Slot::Param(index), ir.type_attribute("elementtype", pointee));
            }
        }
        let writes =
            side_effects || outputs.len() < asm.outputs.len() || asm.clobbers.iter().any(|name| name == "memory");
        let memory = (!writes).then(|| ir.memory_attribute(args.iter().any(|(_, pointee)| pointee.is_some())));
        cx.convergent_call
            .into_iter()
            .chain(memory)
            .for_each(|attribute| call.add_call_attribute(Slot::Function, attribute));
        ir.attach(call, ir.metadata_kind("srcloc"), ir.node(&[ir.int(64, span.start).metadata()]));

        let result = |index| if outputs.len() == 1 { call } else { ir.extract_field(call, index, "asmresult") };
        let results: Vec<_> = (0..outputs.len() as u32).map(result).collect();
        outputs.iter().zip(results).for_each(|(output, value)| self.write_register(value, output));
        Ok(())
    }

    fn memory_operand(&mut self, operand: &AsmOperand, constraint: &Constraint) -> Input<'ctx> {
        let place = self.place(operand.expr);
        let constraint = format!("*{}", constraint.text.trim_start_matches('&'));
        Input { value: place.pointer, constraint, pointee: Some(self.cx.memory_type(place.ty)) }
    }

    fn input(
        &mut self,
        operand: &AsmOperand,
        constraint: Constraint,
        free: &mut [Option<Type<'ctx>>],
    ) -> Result<Input<'ctx>, String> {
        let (ir, ty) = (self.ir, self.ty(operand.expr));
        if constraint.allows_memory && !constraint.allows_register {
            return Ok(self.memory_operand(operand, &constraint));
        }
        let mut value = if self.cx.is_aggregate(ty) {
            let (register, lvalue) = (self.register_type(ty)?, self.lvalue(operand.expr));
            self.read_register(&lvalue, ty, register)
        } else {
            self.scalar(operand.expr)
        };
        if let Some(output) = constraint.tied_to {
            let register = free[output]
                .take()
                .ok_or_else(|| format!("output {output} of `asm` cannot share a register with this input"))?;
            value = match (value.ty().int_bits(), register.int_bits()) {
                _ if value.ty() == register => value,
                (Some(from), Some(to)) if from < to || value.as_int().is_some() => {
                    ir.int_cast(value, register, false, "")
                }
                _ if ir.bits_of(value.ty()) == ir.bits_of(register) => {
                    let align = ir.align_of(register).max(ir.align_of(value.ty()));
                    let (_, slot) = self.stack_slot(register, align, "tmp");
                    ir.store(value, slot, align, false);
                    ir.load(register, slot, align, false, "")
                }
                _ => {
                    return Err(format!(
                        "an input of `asm` differs in size from output {output}, whose register it shares"
                    ));
                }
            };
        }
        Ok(Input { value, constraint: constraint.text, pointee: None })
    }

    /// A small record travels as an integer.
    fn register_type(&self, ty: Ty) -> Result<Type<'ctx>, String> {
        match self.cx.size(ty) {
            _ if !self.cx.is_aggregate(ty) => Ok(self.cx.memory_type(ty)),
            size @ (1 | 2 | 4 | 8 | 16) => Ok(self.ir.int_type(size as u32 * 8)),
            size => Err(format!("an operand of `asm` that has {size} bytes does not fit a register")),
        }
    }

    fn read_register(&self, lvalue: &Lvalue<'ctx>, ty: Ty, register: Type<'ctx>) -> Value<'ctx> {
        let place = lvalue.storage();
        if self.cx.is_aggregate(ty) {
            self.ir.load(register, place.pointer, place.align, ty.is_volatile(), "")
        } else {
            self.to_memory(self.read(lvalue), ty)
        }
    }

    fn write_register(&self, value: Value<'ctx>, output: &Output<'ctx>) {
        let place = output.lvalue.storage();
        if self.cx.is_aggregate(output.ty) {
            self.ir.store(value, place.pointer, place.align, output.ty.is_volatile());
        } else {
            self.write(self.ir.cast(Op::Trunc, value, self.cx.value_type(output.ty), ""), &output.lvalue);
        }
    }
}
