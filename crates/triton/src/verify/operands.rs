//! The types and shapes that each operation takes and gives.

use super::list;
use crate::ir::Op;
use crate::ops::{Cast, Code, IntOp};
use crate::types::{Element, Number, Type};

/// The error is what follows the operation's name in a message.
pub fn check(op: &Op, operands: &[&Type], results: &[&Type]) -> Result<(), String> {
    let code = op.code();
    let takes_descriptors = code.is_control()
        || code.is_terminator()
        || matches!(code, Code::Call | Code::Poison | Code::Select)
        || op.row.name.contains("descriptor");
    let misused = !takes_descriptors && operands.iter().chain(results).any(|ty| ty.is_descriptor);
    let (holds, rule) = if misused { (None, "takes and gives no descriptors") } else { rule(op, operands, results) };
    if holds == Some(true) {
        return Ok(());
    }
    Err(format!("{rule}, but here it is {} -> {}", list(operands.iter().copied()), list(results.iter().copied())))
}

fn is_scalar(ty: &Type, element: Element) -> bool {
    ty.is_scalar() && ty.element == element
}

fn is_mask(mask: &Type, of: &Type) -> bool {
    *mask == of.with(Element::BOOL)
}

fn is_pointee(value: &Type, pointer: &Type) -> bool {
    pointer.pointee().as_ref() == Some(value)
}

fn without_axis(ty: &Type, axis: usize) -> Option<Type> {
    let mut ty = ty.clone();
    (axis < ty.shape.len()).then(|| ty.shape.remove(axis)).map(|_| ty)
}

/// Whether the rule holds (`None` if even the number of operands or results is wrong), and the rule in words.
fn rule(op: &Op, operands: &[&Type], results: &[&Type]) -> (Option<bool>, &'static str) {
    macro_rules! rule {
        ($text:literal, $operands:pat, $results:pat => $holds:expr) => {
            (if let ($operands, $results) = (operands, results) { Some($holds) } else { None }, $text)
        };
    }
    let uniform = |count: usize, result: &Type| operands.len() == count && operands.iter().all(|&ty| ty == result);
    let same_shape = |first: &Type| operands.iter().all(|ty| ty.shape == first.shape);
    let masks = |masks: &[&Type], of: &Type| masks.len() <= 1 && masks.iter().all(|mask| is_mask(mask, of));
    let offsets = |offsets: &[&Type], of: &Type| {
        of.is_descriptor && offsets.len() == of.shape.len() && offsets.iter().all(|ty| is_scalar(ty, Element::I32))
    };
    let is_tile = |tile: &Type, of: &Type| {
        !tile.is_descriptor && tile.element == of.element && tile.position_bits() == of.position_bits()
    };
    let are_rows = |tile: &Type, of: &Type, rows: &Type, column: &Type| {
        let (&[1, width], &[count]) = (&of.shape[..], &rows.shape[..]) else { return false };
        *tile == Type::new(&[count, width], of.element)
            && of.is_descriptor
            && *rows == rows.with(Element::I32)
            && is_scalar(column, Element::I32)
    };
    match op.code() {
        Code::Constant | Code::Poison => rule!("takes nothing and gives one value", [], [_] => true),
        Code::ProgramId | Code::ProgramCount => rule!("gives one `i32`", [], [id] => is_scalar(id, Element::I32)),
        Code::Range => rule!("gives a tensor of `end - start` values of type `i32`", [], [range] => {
            let [start, end] = ["start", "end"].map(|key| op.attributes.int(key).and_then(|at| i32::try_from(at).ok()));
            let count = start.zip(end).and_then(|(start, end)| u32::try_from(end.checked_sub(start)?).ok());
            count.is_some_and(|count| **range == Type::new(&[count], Element::I32))
        }),
        Code::Int(function, _) => rule!("needs integer operands, all of its result's type", _, [result] => {
            result.element.is_int() && uniform(if function == IntOp::Abs { 1 } else { 2 }, result)
        }),
        Code::MulWide(_) => rule!("needs two integers of its results' type", _, [low, high] => {
            low.element.is_int() && low == high && uniform(2, low)
        }),
        Code::Float(_, count) => rule!("needs floating-point operands, all of its result's type", _, [result] => {
            result.element.is_float() && uniform(count, result)
        }),
        Code::CompareInts => rule!("compares two integers of one type", [left, right], [result] => {
            left.element.is_int() && left == right && is_mask(result, left)
        }),
        Code::CompareFloats => rule!("compares two floating-point values of one type", [left, right], [result] => {
            left.element.is_float() && left == right && is_mask(result, left)
        }),
        Code::Select => {
            rule!("needs a condition and two values of its result's type", [test, then, otherwise], [result] => {
                then == result && otherwise == result && (is_mask(test, result) || is_scalar(test, Element::BOOL))
            })
        }
        Code::Cast(cast) => rule!("cannot change the shape, or convert between these types", [from], [to] => {
            from.shape == to.shape && converts(cast, from.element, to.element)
        }),
        Code::AddPointer => rule!("adds integers to pointers of the same shape", [pointer, offset], [result] => {
            pointer == result && pointer.element.is_pointer() && offset.element.is_int() && same_shape(pointer)
        }),
        Code::Extern => rule!("needs operands of its result's shape", _, [result] => same_shape(result)),

        Code::Splat => rule!("makes a tensor from a scalar of its element type", [from], [to] => {
            is_scalar(from, to.element) && !to.is_scalar()
        }),
        Code::Unsplat => rule!("takes a tensor of one element", [from], [to] => {
            from.position_bits() == 0 && is_scalar(to, from.element)
        }),
        Code::Broadcast => rule!("only stretches dimensions of size 1", [from], [to] => {
            let stretches = from.shape.iter().zip(&to.shape).all(|(&from, &to)| from == to || from == 1);
            from.element == to.element && from.shape.len() == to.shape.len() && stretches
        }),
        Code::ExpandDims => rule!("adds a dimension of size 1 at `axis`", [from], [to] => {
            to.shape.get(op.axis()) == Some(&1) && without_axis(to, op.axis()).as_ref() == Some(from)
        }),
        Code::Reshape => rule!("keeps the type and number of the elements", [from], [to] => is_tile(to, from)),
        Code::Transpose => rule!("permutes the dimensions by `order`", [from], [to] => {
            let order = op.attributes.ints("order");
            let is_permutation =
                order.len() == from.shape.len() && (0..order.len() as i64).all(|axis| order.contains(&axis));
            let sizes = order.iter().map(|&axis| &from.shape[axis as usize]);
            from.element == to.element && is_permutation && sizes.eq(&to.shape)
        }),
        Code::Join => rule!("joins two values of one type along a new last dimension", [left, right], [both] => {
            left == right && is_pair(both, left)
        }),
        Code::Split => {
            rule!("splits a last dimension of size 2", [both], [left, right] => left == right && is_pair(both, left))
        }
        Code::Concatenate => {
            rule!("joins two tensors of one type along their first dimension", [left, right], [both] => {
                left == right
                    && without_axis(left, 0).is_some_and(|row| Some(row) == without_axis(both, 0))
                    && both.shape[0] == 2 * left.shape[0]
            })
        }

        Code::Gather => {
            rule!("needs integer indices whose shape differs only at `axis`", [source, indices], [result] => {
                let rest = without_axis(&source.with(indices.element), op.axis());
                indices.element.is_int()
                    && **result == indices.with(source.element)
                    && rest.is_some_and(|rest| Some(rest) == without_axis(indices, op.axis()))
            })
        }
        Code::Histogram => {
            rule!("counts integers, under a mask of their shape, in a row of `i32`", [keys, mask @ ..], [bins] => {
                keys.element.is_int() && masks(mask, keys) && bins.shape.len() == 1 && bins.element == Element::I32
            })
        }
        Code::Reduce => rule!("takes tensors of one shape, and gives each without `axis`", [first, ..], _ => {
            let reduced = operands.iter().map(|ty| without_axis(ty, op.axis()));
            same_shape(first) && reduced.eq(results.iter().map(|&ty| Some(ty.clone())))
        }),
        Code::Scan => rule!("takes tensors of one shape that has `axis`, and gives the same types", [first, ..], _ => {
            same_shape(first) && op.axis() < first.shape.len() && operands == results
        }),
        Code::Map => rule!("is supported with `pack = 1`, on tensors of one shape", [first, ..], [_, ..] => {
            op.attributes.int("pack") == Some(1) && same_shape(first) && results.iter().all(|ty| ty.shape == first.shape)
        }),
        Code::Dot => rule!("multiplies MxK by KxN numbers of one kind, and adds MxN", [left, right, sum], [result] => {
            let fits = match (&left.shape[..], &right.shape[..], &sum.shape[..]) {
                ([a @ .., m, k], [b @ .., depth, n], [c @ .., rows, columns]) => {
                    (a, b, m, n, k) == (c, c, rows, columns, depth)
                }
                _ => false,
            };
            let is_alike = |ty: &Type| !ty.element.is_pointer() && ty.element.is_float() == sum.element.is_float();
            let bits = left.element.bits();
            let is_wide = sum.element.bits() >= 16 && bits == right.element.bits() && bits > 1;
            fits && sum == result && is_wide && operands.iter().all(|ty| is_alike(ty))
        }),

        Code::Load => {
            rule!("takes pointers, then perhaps a mask and other values, all of one shape",
                [pointer, rest @ ..], [value] => {
                let (mask, other) = rest.split_at(rest.len().min(1));
                is_pointee(value, pointer) && masks(mask, pointer) && (other.is_empty() || other == [*value])
            })
        }
        Code::AtomicLoad => {
            rule!("takes pointers, and perhaps a mask of their shape", [pointer, mask @ ..], [value] => {
                is_pointee(value, pointer) && masks(mask, pointer)
            })
        }
        Code::Store | Code::AtomicStore => {
            rule!("takes pointers, values of what they point to, and perhaps a mask, all of one shape",
                [pointer, value, mask @ ..], [] => {
                is_pointee(value, pointer) && masks(mask, pointer)
            })
        }
        Code::AtomicUpdate => {
            rule!("takes pointers, values that suit the update, and perhaps a mask, all of one shape",
                [pointer, value, mask @ ..], [old] => {
                let suits = match op.attributes.text("atomic_rmw_op") {
                    "exch" => true,
                    "fadd" => value.element.is_float() && value.element.bits() > 8,
                    _ => value.element.is_int() && value.element.bits() > 1,
                };
                is_pointee(value, pointer) && masks(mask, pointer) && old == value && suits
            })
        }
        Code::AtomicSwap => {
            rule!("takes pointers, and two values of what they point to", [pointer, expected, new], [old] => {
                is_pointee(old, pointer) && old == expected && old == new
            })
        }
        Code::AtomicPoll => {
            rule!("is supported on pointers and integers, without a timeout", [pointer, expected], [seen] => {
                is_pointee(expected, pointer) && expected.element.is_int() && is_mask(seen, pointer)
            })
        }
        Code::MakeDescriptor => rule!("takes a pointer, `i32` sizes and `i64` strides", [base, rest @ ..], [made] => {
            let (sizes, strides) = rest.split_at(rest.len() / 2);
            is_scalar(base, made.element.pointer())
                && offsets(sizes, made)
                && strides.len() == sizes.len()
                && strides.iter().all(|ty| is_scalar(ty, Element::I64))
        }),
        Code::DescriptorLoad => {
            rule!("takes a descriptor and `i32` offsets, and gives its block", [of, at @ ..], [tile] => {
                offsets(at, of) && is_tile(tile, of)
            })
        }
        Code::DescriptorStore => rule!("takes a descriptor, `i32` offsets and its block", [of, at @ .., tile], [] => {
            offsets(at, of) && is_tile(tile, of)
        }),
        Code::DescriptorGather => {
            rule!("takes a descriptor of one row, rows and a column", [of, rows, column], [tile] => {
                are_rows(tile, of, rows, column)
            })
        }
        Code::DescriptorScatter => {
            rule!("takes a descriptor of one row, rows, a column and values", [of, rows, column, tile], [] => {
                are_rows(tile, of, rows, column)
            })
        }
        Code::Barrier => rule!("takes and gives nothing", [], [] => true),
        Code::Print | Code::Yield | Code::Condition | Code::Return => rule!("gives nothing", _, [] => true),
        Code::Assert => rule!("takes a condition", [test], [] => test.element == Element::BOOL),
        Code::Assume => rule!("takes one `i1`", [test], [] => is_scalar(test, Element::BOOL)),

        Code::For => {
            rule!("takes three integers of one type, and gives what it carries", [low, high, step, carried @ ..], _ => {
                let counts = low.is_scalar() && low.element.is_int() && low.element.bits() > 1;
                counts && low == high && low == step && carried == results
            })
        }
        Code::If => rule!("takes one `i1`", [test], _ => is_scalar(test, Element::BOOL)),
        Code::Execute => rule!("takes no operands", [], _ => true),
        Code::Call | Code::While => (Some(true), ""),
        Code::Branch => rule!("takes one successor", [], [] => op.successors.len() == 1),
        Code::BranchIf => {
            rule!("takes one `i1` and two successors", [test], [] => {
                is_scalar(test, Element::BOOL) && op.successors.len() == 2
            })
        }
    }
}

fn is_pair(both: &Type, one: &Type) -> bool {
    both.element == one.element && both.shape.split_last() == Some((&2, &one.shape[..]))
}

fn converts(cast: Cast, from: Element, to: Element) -> bool {
    let (ints, floats) = (from.is_int() && to.is_int(), from.is_float() && to.is_float());
    match cast {
        Cast::Extend(_) => ints && from.bits() < to.bits(),
        Cast::Truncate => ints && from.bits() > to.bits(),
        Cast::Index(_) => ints && (from.number == Number::Index) != (to.number == Number::Index),
        Cast::ExtendFloat => floats && from.bits() < to.bits(),
        Cast::TruncateFloat => floats && from.bits() > to.bits(),
        Cast::FloatToFloat => floats,
        Cast::IntToFloat(_) => from.is_int() && to.is_float(),
        Cast::FloatToInt(_) => from.is_float() && to.is_int(),
        Cast::Bits => from.is_pointer() == to.is_pointer() && from.bits() == to.bits(),
        Cast::IntToPointer => from == Element::I64 && to.is_pointer(),
        Cast::PointerToInt => from.is_pointer() && to == Element::I64,
    }
}
