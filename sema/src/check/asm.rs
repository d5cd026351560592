//! The operands of inline assembly. Lowering reads the template and constraints.

use frontend::ast;
use hir::{Asm, AsmOperand};

use super::Checker;
use super::fail::{Checked, bail};

impl<'a> Checker<'a> {
    pub(super) fn asm(&mut self, asm: &'a ast::Asm<'a>) -> Checked<Asm> {
        Ok(Asm {
            template: self.string_text(asm.template)?,
            volatile: asm.volatile,
            basic: asm.basic,
            outputs: asm.outputs.iter().map(|output| self.asm_operand(output, true)).collect::<Checked<_>>()?,
            inputs: asm.inputs.iter().map(|input| self.asm_operand(input, false)).collect::<Checked<_>>()?,
            clobbers: asm.clobbers.iter().map(|clobber| self.string_text(clobber)).collect::<Checked<_>>()?,
        })
    }

    fn asm_operand(&mut self, operand: &'a ast::AsmOperand<'a>, is_output: bool) -> Checked<AsmOperand> {
        let (constraint, value, span) =
            (self.string_text(operand.constraint)?, self.value(operand.expr)?, operand.expr.span);
        let ty = self.decayed(value.ty).bare();
        self.require_complete(ty, span)?;
        let expr = if is_output {
            self.require_modifiable(value, span)?;
            value.id
        } else if constraint == "m" {
            if !value.is_place() {
                bail!(span, "a memory operand needs an object");
            }
            value.id
        } else {
            let id = self.convert(&value.into(), ty)?;
            self.folded(id)
        };
        Ok(AsmOperand { name: operand.name, constraint, expr })
    }
}
