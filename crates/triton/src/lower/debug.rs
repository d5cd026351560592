//! `tt.print` and `tt.assert`.

use hir::Ty;

use super::builder::{Builder, Scalar, U64};
use super::convert;
use super::layout::Layout;
use crate::float::Float;
use crate::ir::{Op, Values};
use crate::ops::{GRID_AXES, Sign};
use crate::types::Element;

/// Prints a line that starts with the program's place in the grid.
fn print_line(code: &mut Builder<'_>, format: &str, args: &[Scalar]) {
    let text = code.table(Ty::CHAR, format!("pid (%u, %u, %u){format}\n\0").bytes().map(u64::from));
    let place = GRID_AXES.map(|axis| code.program_id(axis));
    code.call("printf", &[&[text][..], &place, args].concat(), Ty::INT, true);
}

fn literal(text: &str) -> String {
    text.replace('%', "%%").replace('\0', "")
}

/// One line for each element.
pub fn print(code: &mut Builder<'_>, op: &Op, values: &Values, layouts: &[Layout], operands: &[&[Scalar]]) {
    let prefix = literal(op.attributes.text("prefix"));
    if operands.is_empty() {
        let owns = code.owns(Layout::SCALAR);
        code.when(owns, |code| print_line(code, &format!(" {prefix}"), &[]));
    }
    for (index, (&layout, elements)) in layouts.iter().zip(operands).enumerate() {
        let (ty, owns) = (&values[op.operands[index]], code.owns(layout));
        let label = if operands.len() > 1 { format!("(operand {index}) ") } else { String::new() };
        let is_signed = op.attributes.ints("isSigned").get(index) != Some(&0) && ty.element != Element::BOOL;
        code.when(owns, |code| {
            for (position, &value) in layout.positions().zip(*elements) {
                let mut args: Vec<_> =
                    (0..ty.shape.len()).map(|axis| code.field(layout, position, ty.axis_bits(axis))).collect();
                let place = vec!["%u"; args.len()].join(", ");
                let (conversion, value) = match ty.element.as_float() {
                    _ if ty.element.is_pointer() || op.attributes.flag("hex") => {
                        let bits = code.reinterpret(value, super::builder::unsigned_type(ty.element.bytes()));
                        (format!("0x%0{}llx", 2 * ty.element.bytes()), code.convert(bits, U64))
                    }
                    Some(float) => ("%f".to_owned(), convert::float(code, value, float, Float::Double)),
                    None if is_signed => ("%lld".to_owned(), convert::integer(code, value, Element::I64, Sign::Signed)),
                    None => ("%llu".to_owned(), code.convert(value, U64)),
                };
                args.push(value);
                print_line(code, &format!(" idx ({place}){prefix}{label}{conversion}"), &args);
            }
        });
    }
}

pub fn assert(code: &mut Builder<'_>, op: &Op, conditions: &[Scalar]) {
    let holds = conditions.iter().fold(Scalar::TRUE, |all, &next| code.and(all, next));
    let fails = code.not(holds);
    code.when(fails, |code| {
        print_line(code, &format!(" assertion failed: {}", literal(op.attributes.text("message"))), &[]);
        code.builtin("__builtin_trap", &[]);
    });
}
