//! Rewrites accesses through tensor descriptors as masked accesses through pointers.

use base::Diagnostic;
use rustc_hash::FxHashMap;

use super::builder::Builder;
use crate::Result;
use crate::ir::{Attribute, Function, Op, Region, Value, Values};
use crate::ops::Code;
use crate::types::{Element, Type};

/// The `padding` that asks for NaNs.
const PAD_WITH_NAN: i64 = 2;

pub fn expand(mut function: Function) -> Result<Function> {
    region(&mut function.body, &mut function.values, &mut FxHashMap::default())?;
    Ok(function)
}

fn region(blocks: &mut Region, values: &mut Values, made: &mut FxHashMap<Value, Op>) -> Result<()> {
    for block in blocks {
        for mut op in std::mem::take(&mut block.ops) {
            let passed = op.operands.iter().chain(op.successors.iter().flat_map(|next| &next.args));
            match (op.code(), passed.copied().find(|&value| values[value].is_descriptor)) {
                (Code::MakeDescriptor, _) => drop(made.insert(op.results[0], op)),
                (_, None) => {
                    op.regions.iter_mut().try_for_each(|inner| region(inner, values, made))?;
                    block.ops.push(op);
                }
                (_, Some(descriptor)) => {
                    let is_access = op.row.name.starts_with("tt.descriptor");
                    let descriptor = made.get(&descriptor).filter(|_| is_access).ok_or_else(|| unknown_origin(&op))?;
                    access(&mut Builder { values, ops: &mut block.ops, span: op.span }, &op, descriptor)?;
                }
            }
        }
    }
    Ok(())
}

fn unknown_origin(op: &Op) -> Diagnostic {
    let message = format!("`{}` is not supported on this descriptor", op.row.name);
    Diagnostic::error(op.span, message)
        .help("make it with `tt.make_tensor_descriptor`, and load or store through it directly")
}

fn access(builder: &mut Builder<'_>, op: &Op, descriptor: &Op) -> Result<()> {
    let tile = op.results.first().or(op.operands.last()).copied().expect("an access has a tile");
    let has_rows = matches!(op.code(), Code::DescriptorGather | Code::DescriptorScatter);
    let Type { shape, element, .. } = builder.values[if has_rows { tile } else { op.operands[0] }].clone();
    let (sizes, strides) = descriptor.operands[1..].split_at(shape.len());
    let mut pointers = builder.shaped("tt.splat", descriptor.operands[0], &shape);
    let mut mask = builder.constant(1, Type::new(&shape, Element::BOOL));
    for (axis, &count) in shape.iter().enumerate() {
        let (row, mut indices) = (Type::new(&[count], Element::I32), op.operands[1 + axis]);
        if builder.values[indices].is_scalar() {
            let bounds = [("end", Attribute::Int(count.into())), ("start", Attribute::Int(0))];
            let (range, first) =
                (builder.op("tt.make_range", &[], row.clone(), &bounds), builder.shaped("tt.splat", indices, &[count]));
            indices = builder.binary("arith.addi", first, range);
        }
        let [size, stride] = [sizes, strides].map(|all| builder.shaped("tt.splat", all[axis], &[count]));
        let inside = builder.compare("ult", indices, size);
        let wide = builder.op("arith.extsi", &[indices], row.with(Element::I64), &[]);
        let offsets = builder.binary("arith.muli", wide, stride);
        let along: Vec<_> = (0..shape.len()).map(|other| if other == axis { count } else { 1 }).collect();
        let [inside, offsets] = [inside, offsets].map(|row| {
            let row = builder.shaped("tt.reshape", row, &along);
            builder.shaped("tt.broadcast", row, &shape)
        });
        (pointers, mask) = (builder.binary("tt.addptr", pointers, offsets), builder.binary("arith.andi", mask, inside));
    }

    let ty = builder.values[tile].clone();
    let [pointers, mask] = [pointers, mask].map(|all| builder.shaped("tt.reshape", all, &ty.shape));
    let update = match (op.attributes.text("kind"), element.is_float()) {
        _ if !op.results.is_empty() => {
            let nan = element.as_float().filter(|_| descriptor.attributes.int("padding") == Some(PAD_WITH_NAN));
            let padding = builder.constant(nan.map_or(0, |float| float.nan()), ty);
            builder.push("tt.load", &[pointers, mask, padding], &[tile], &[]);
            return Ok(());
        }
        ("", _) => {
            builder.push("tt.store", &[pointers, tile, mask], &[], &[]);
            return Ok(());
        }
        ("add", true) if element.bits() > 8 => "fadd",
        (kind, false) if element.is_int() && element.bits() > 1 => kind,
        (kind, _) => {
            return Err(Diagnostic::error(
                op.span,
                format!("`{} {kind}` is not supported for `{element}`", op.row.name),
            ));
        }
    };
    let attributes = [("atomic_rmw_op", update), ("sem", "release"), ("scope", "gpu")];
    builder.op(
        "tt.atomic_rmw",
        &[pointers, tile, mask],
        ty,
        &attributes.map(|(key, word)| (key, Attribute::Word(word.into()))),
    );
    Ok(())
}
