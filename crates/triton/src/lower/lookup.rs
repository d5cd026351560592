//! `tt.gather` and `tt.histogram`, which index shared memory by computed values.

use base::Diagnostic;
use hir::BinaryOp;

use super::builder::{Builder, Scalar, U8, U32, U64};
use super::layout::{Layout, mask_of};
use super::ordering::{self, RELAXED};
use super::shared::{self, Tile};
use crate::Result;
use crate::ir::{Op, Values};
use crate::limits::MAX_SHARED_BYTES;

fn whole_tile(code: &Builder<'_>, op: &Op, ty: hir::Ty, layout: Layout) -> Result<Tile> {
    Some(Tile::in_order(code, ty, layout.mask)).filter(|tile| tile.size <= MAX_SHARED_BYTES).ok_or_else(|| {
        Diagnostic::error(
            op.span,
            format!("`{}` is supported on tables of at most {MAX_SHARED_BYTES} bytes", op.row.name),
        )
    })
}

/// An index that is out of range wraps around.
pub fn gather(
    code: &mut Builder<'_>,
    op: &Op,
    values: &Values,
    layouts: &[Layout],
    operands: &[&[Scalar]],
) -> Result<Vec<Scalar>> {
    let ([source, result], ty) = ([layouts[0], layouts[1]], operands[0][0].ty);
    let [along, chosen] = [0, 1].map(|operand| values[op.operands[operand]].axis_bits(op.axis()));
    let mut tile = whole_tile(code, op, ty, source)?;
    let base = shared::stage(code, &[&tile], |code, bases| tile.write(code, bases[0], source, operands[0], 0))?[0];

    // From here on the weights are those of the result's bits, apart from the axis.
    let (unit, stored) = (code.size_of(ty), code.stored_type(ty));
    for (bit, weight) in (0..).zip(&mut tile.weights).take(result.mask.count_ones() as usize) {
        *weight = match bit {
            _ if bit < chosen.start => unit << bit,
            _ if bit < chosen.end => 0,
            _ => unit << (bit - chosen.end + along.end),
        };
    }
    let element = |(position, &index): (u32, &Scalar)| {
        let index = code.convert(index, U32);
        let index = code.with(BinaryOp::And, index, (mask_of(along.clone()) >> along.start).into());
        let (offset, row) =
            (code.with(BinaryOp::Mul, index, (unit << along.start).into()), tile.address(code, base, result, position));
        let address = code.offset(row, U8, offset);
        let value = code.load(address, stored);
        code.convert(value, ty)
    };
    Ok(result.positions().zip(operands[1]).map(element).collect())
}

/// A key that is out of range is not counted.
pub fn histogram(
    code: &mut Builder<'_>,
    op: &Op,
    keys: Layout,
    bins: Layout,
    operands: &[&[Scalar]],
) -> Result<Vec<Scalar>> {
    let tile = whole_tile(code, op, U32, bins)?;
    let bases = shared::stage(code, &[&tile], |code, bases| {
        tile.write(code, bases[0], bins, &vec![Scalar::word(0); bins.registers()], 0);
        code.barrier();
        let owns = code.owns(keys);
        for (register, &key) in operands[0].iter().enumerate() {
            let key = code.convert(key, if key.ty == U64 { U64 } else { U32 });
            let is_in_range = code.with(BinaryOp::Le, key, bins.mask.into());
            let is_wanted = code.and(owns, operands.get(1).map_or(Scalar::TRUE, |mask| mask[register]));
            let (counts, bin) = (code.and(is_in_range, is_wanted), code.offset(bases[0], U32, key));
            let args = [code.pointing_to(bin, U32), Scalar::word(1), Scalar::word(RELAXED), ordering::scope("cta")];
            code.builtin_if(counts, "__scoped_atomic_fetch_add", &args);
        }
    })?;
    Ok(tile.read(code, bases[0], bins))
}
