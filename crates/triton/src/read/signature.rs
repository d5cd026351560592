//! Written types, and what they say about an operation's operands and results.

use base::Diagnostic;

use super::syntax::{self, TypeKind, Word};
use crate::Result;
use crate::limits::{MAX_RANK, MAX_TENSOR_BITS};
use crate::ops::{Code, Form, Row};
use crate::types::{Element, Shape, Type};

pub fn resolve(ty: &syntax::Type<'_>) -> Result<Type> {
    let fail = |message: &str| Err(Diagnostic::error(ty.span, message));
    let (name, dimensions, inner, detail) = match &ty.kind {
        TypeKind::Named(word) => {
            let unknown = || Diagnostic::error(word.span, format!("the type `{}` is not supported", word.text));
            // Descriptors alone spell an integer's sign.
            let name = word.text.strip_prefix(['s', 'u']).filter(|rest| rest.starts_with('i')).unwrap_or(word.text);
            return Element::named(name).map(Type::scalar).ok_or_else(unknown);
        }
        TypeKind::Applied { name, dimensions, inner, detail } => (name, dimensions, resolve(inner)?, detail),
    };
    let implied = if dimensions.is_empty() && inner.is_scalar() { "!tt.ptr" } else { "!tt.tensordesc" };
    match (name.map_or(implied, |name| name.text), detail) {
        (_, Some(layout)) if layout.text.starts_with('#') => Err(super::has_layout(layout.span)),
        (_, Some(space)) if space.text != "1" => fail("only pointers to global memory are supported"),
        ("!tt.ptr", _) if inner.is_scalar() && dimensions.is_empty() => Ok(Type::scalar(inner.element.pointer())),
        ("!tt.ptr", _) => fail("block pointers are not supported; Triton 3.9 has tensor descriptors in their place"),
        ("!tt.tensordesc", _) if dimensions.is_empty() && !inner.is_scalar() => {
            Ok(Type { is_descriptor: true, ..inner })
        }
        ("tensor" | "!tt.tensordesc", _) if !inner.is_scalar() || dimensions.is_empty() => {
            fail("a tensor has one or more dimensions, and holds numbers or pointers")
        }
        (name @ ("tensor" | "!tt.tensordesc"), _) => {
            let shape = dimensions.iter().map(size).collect::<Result<Shape>>()?;
            let tensor = Type { shape, element: inner.element, is_descriptor: name != "tensor" };
            if tensor.shape.len() > MAX_RANK {
                fail(&format!("a tensor may have at most {MAX_RANK} dimensions"))
            } else if tensor.position_bits() > MAX_TENSOR_BITS {
                fail(&format!("a tensor may have at most {} elements", 1 << MAX_TENSOR_BITS))
            } else {
                Ok(tensor)
            }
        }
        (name, _) => fail(&format!("the type `{name}` is not supported")),
    }
}

/// One that is too large for its type is also too large for a tensor.
fn size(dimension: &Word<'_>) -> Result<u32> {
    let digits = dimension.text.trim_end_matches('x');
    Some(digits.parse().unwrap_or(1u32 << 31)).filter(|size| size.is_power_of_two()).ok_or_else(|| {
        Diagnostic::error(dimension.span, format!("a tensor's dimensions must be powers of two, and {digits} is not"))
    })
}

pub fn resolve_all(types: &[syntax::Type<'_>]) -> Result<Vec<Type>> {
    types.iter().map(resolve).collect()
}

/// Gives the types of the results, and for each written input type the index of the operand that should have it.
pub fn interpret(
    row: &Row,
    operands: &[&Type],
    inputs: &[Type],
    outputs: Option<Vec<Type>>,
) -> std::result::Result<(Vec<Type>, Vec<usize>), &'static str> {
    let in_order = || (0..inputs.len()).collect();
    let is_exact = inputs.len() == operands.len();
    Ok(match (row.code, outputs, inputs) {
        (Code::Split, Some(halves), _) if halves.len() == 1 => (vec![halves[0].clone(); 2], in_order()),
        (Code::For, Some(outputs), _) => (outputs, in_order()),
        (Code::If, Some(outputs), []) => (outputs, vec![]),
        (_, Some(outputs), _) if is_exact || row.form != Form::Function => (outputs, in_order()),
        (Code::Constant, None, []) => (vec![Type::scalar(Element::BOOL)], vec![]),
        (Code::Select, None, [_, chosen]) => (vec![chosen.clone()], vec![0, 1]),
        (Code::MakeDescriptor, None, [_, descriptor]) => (vec![descriptor.clone()], vec![0]),
        (Code::DescriptorStore, None, [_, _]) => (vec![], vec![0, operands.len().saturating_sub(1)]),
        (Code::CompareInts | Code::CompareFloats, None, [compared]) => (vec![compared.with(Element::BOOL)], vec![0]),
        (Code::MulWide(_), None, [factor]) => (vec![factor.clone(); 2], vec![0]),
        (Code::Unsplat, None, [tensor]) => (vec![Type::scalar(tensor.element)], vec![0]),
        (Code::AddPointer, None, [pointer] | [pointer, _]) => (vec![pointer.clone()], in_order()),
        // In 2022 the type was that of the values, and today it is that of the pointers.
        (Code::Load, None, [written]) => match written.pointee() {
            Some(loaded) if operands.first() == Some(&written) => (vec![loaded], vec![0]),
            _ => (vec![written.clone()], vec![]),
        },
        (Code::Store | Code::AtomicStore, None, [written]) => {
            (vec![], vec![usize::from(operands.get(1) == Some(&written))])
        }
        (Code::Condition, None, _) if inputs.len() + 1 == operands.len() => (vec![], (1..operands.len()).collect()),
        (Code::BranchIf, None, []) => (vec![], vec![]),
        (_, None, [result]) if row.form == Form::Result => (vec![result.clone()], vec![]),
        (_, None, _) if row.form == Form::Operands && row.code != Code::AddPointer && is_exact => (vec![], in_order()),
        _ => {
            return Err(match row.form {
                Form::Result => "the type of its result",
                Form::Operands => "the type of each operand",
                Form::First => "the type of its first operand",
                Form::Arrow => "`TYPE -> TYPE`",
                Form::To => "`TYPE to TYPE`",
                Form::Function => "`(TYPES) -> TYPES`, with a type for each operand",
            });
        }
    })
}
