//! Sorts the arguments of `printf` into text and numbers.

use base::Span;
use hir::{Address, CastKind, Constant, ExprId, ExprKind, Function, Ty};
use llvm::ir::Value;

use super::{BodyCx, constant};
use crate::gpu::PrintfArg;

pub(super) fn is_printf(function: &Function) -> bool {
    function.variadic && function.body.is_none() && function.symbol == "printf"
}

impl<'ctx> BodyCx<'_, 'ctx> {
    pub(super) fn printf(&mut self, args: &[ExprId], span: Span) -> Value<'ctx> {
        let cx = self.cx;
        let format = args.first().and_then(|&format| self.known_text(format)).unwrap_or_default();
        let is_text = std::iter::once(true).chain(text_arguments(&format)).chain(std::iter::repeat(false));
        let mut sent = Vec::new();
        for (&id, is_text) in args.iter().zip(is_text) {
            let ty = self.ty(id);
            if cx.is_aggregate(ty) || cx.lanes(ty).is_some() || cx.size(ty) > 8 {
                cx.error(self.expr(id).span, "`printf` takes only pointers and numbers of up to 64 bits on a GPU");
                continue;
            }
            let value = self.scalar(id);
            let value = if cx.is_float(ty) { self.resize_float(value, ty, Ty::DOUBLE) } else { value };
            sent.push(PrintfArg { value, ty, is_text });
        }
        self.locate(span);
        (cx.abi.printf)(self, &sent)
    }

    /// The characters that a pointer to a constant array points to.
    fn known_text(&self, id: ExprId) -> Option<Vec<u8>> {
        let (global, offset) = match self.expr(id).kind {
            ExprKind::Cast { kind: CastKind::Identity | CastKind::PointerToPointer, value }
            | ExprKind::Decay(value) => {
                return self.known_text(value);
            }
            ExprKind::Global(global) => (global, 0),
            ExprKind::Constant(Constant::Address { base: Address::Global(global), offset }) => (global, offset),
            _ => return None,
        };
        let global = &self.cx.program.globals[global];
        let init = global.init.as_ref().filter(|_| global.read_only || global.storage == hir::Storage::Literal)?;
        let characters = constant::elements(init).iter().skip(offset as usize);
        Some(
            characters
                .map_while(|character| match *character {
                    Constant::Int(byte) if byte != 0 => Some(byte as u8),
                    _ => None,
                })
                .collect(),
        )
    }
}

/// For each argument that a format asks for, whether it is a string.
fn text_arguments(format: &[u8]) -> Vec<bool> {
    let (mut arguments, mut in_conversion) = (Vec::new(), false);
    for byte in format {
        match byte {
            b'%' => in_conversion = !in_conversion,
            _ if !in_conversion => {}
            b'*' => arguments.push(false),
            _ if b"diouxXfFeEgGaAcspn".contains(byte) => {
                arguments.push(*byte == b's');
                in_conversion = false;
            }
            _ => {}
        }
    }
    arguments
}

#[cfg(test)]
mod tests {
    use super::text_arguments;

    #[test]
    fn strings_are_found_among_widths_and_percent_signs() {
        assert_eq!(text_arguments(b"100%% %s %-*.*s %lld %%s %5.2f"), [true, false, false, true, false, false]);
    }
}
