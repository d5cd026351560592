//! The vendors' builtins that are one call of the intrinsic that their row names.

use hir::builtin::listed::{Row, split_vector};
use hir::{Handle, TypeKind};
use llvm::ir::{Builder, Type, Value};

use super::Context;

const IMAGE_DESCRIPTOR_ALIGN: u64 = 32;

pub fn lower<'ctx>(cx: &Context<'_, 'ctx>, row: &Row) -> Value<'ctx> {
    let ir = cx.ir;
    let mut types = row.intrinsic_types.split(' ');
    let result = parse_type(ir, types.next().expect("a row has a result"));
    let operands: Vec<_> = types.enumerate().map(|(index, notation)| operand(cx, index, notation)).collect();
    let value = cx.call(&format!("llvm.{}", row.intrinsic), result, &operands);
    if result == ir.void_type() {
        return value;
    }
    // A cluster's shared address is kept as it is, since it may be in another block's memory.
    if row.intrinsic_types.starts_with("p7") && cx.is_nvidia() {
        return cx.convert(cx.bits(value), cx.result_type());
    }
    if !result.is_struct() {
        return cx.convert(value, cx.result_type());
    }
    let fields: Vec<_> = (0..result.fields().len() as u32).map(|field| ir.extract_field(value, field, "")).collect();
    if cx.args.len() > operands.len() {
        for (index, &field) in (operands.len()..).zip(&fields[1..]) {
            let is_flag = field.ty().int_bits() == Some(1);
            cx.store(
                if is_flag { cx.convert(field, ir.int_type(cx.pointee_size(index) as u32 * 8)) } else { field },
                index,
            );
        }
        return fields[0];
    }
    // The first field is the widest.
    let lanes = fields.iter().map(|&field| cx.convert(field, fields[0].ty())).zip(0..);
    lanes.fold(cx.result_type().poison(), |all, (lane, at)| ir.insert_lane(all, lane, ir.int(64, at), ""))
}

fn operand<'ctx>(cx: &Context<'_, 'ctx>, index: usize, notation: &str) -> Value<'ctx> {
    let ir = cx.ir;
    let (notation, default) = notation.split_once('=').unwrap_or((notation, ""));
    if index >= cx.args.len() {
        return parse_type(ir, notation).int(default.parse::<u32>().expect("the row gives a value"));
    }
    if notation == "md" {
        return ir.metadata_operand(ir.node(&[ir.text(&cx.string(index))]));
    }
    let (arg, ty) = (cx.args[index], parse_type(ir, notation));
    match cx.lanes(index) {
        (TypeKind::Handle(Handle::Texture), _) => ir.load(ty, arg, IMAGE_DESCRIPTOR_ALIGN, false, "tex.rsrc.val"),
        // Rays are given with a fourth coordinate, which is dropped.
        (_, Some(_)) if notation.starts_with("v3") && ir.bits_of(arg.ty()) != ir.bits_of(ty) => {
            let whole = cx.convert(arg, parse_type(ir, split_vector(notation).1).vector(4));
            ir.shuffle(whole, None, (0..3).map(Some), "")
        }
        _ => cx.convert(arg, ty),
    }
}

pub fn parse_type<'ctx>(ir: &Builder<'ctx>, notation: &str) -> Type<'ctx> {
    if notation.starts_with('{') {
        let fields = notation.trim_matches(['{', '}']).split(',').map(|field| parse_type(ir, field));
        return ir.struct_type(&fields.collect::<Vec<_>>(), false);
    }
    let number = || notation[1..].parse().expect("a width or address space");
    match notation {
        "void" => ir.void_type(),
        "f16" => ir.half_type(),
        "bf16" => ir.bfloat_type(),
        "f32" => ir.float_type(),
        "f64" => ir.double_type(),
        _ if notation.starts_with('i') => ir.int_type(number()),
        _ if notation.starts_with('p') => ir.pointer_type(number()),
        _ => {
            let (lanes, element) = split_vector(notation);
            parse_type(ir, element).vector(lanes)
        }
    }
}
