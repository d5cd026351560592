//! The warp-wide matrix builtins, whose names say what they do.

use crate::Constant;
use crate::builtin::operands::{satisfying, within};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix<'a> {
    /// Such as `m16n16k16`.
    pub shape: &'a str,
    pub step: MatrixStep<'a>,
    /// PTX's name for the type of the fragment that is moved, or of the factors.
    pub element: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixStep<'a> {
    /// Of fragment `a`, `b` or `c`.
    Load(&'a str),
    Store,
    /// Half-precision factors come with the types of the result and the addend; bits come with `and` or `xor`.
    Multiply {
        sums: Option<(&'a str, &'a str)>,
        bitwise: Option<&'a str>,
    },
}

impl<'a> Matrix<'a> {
    pub(super) fn named(name: &'a str) -> Option<Self> {
        let words: Vec<_> = name.strip_prefix("__")?.split('_').collect();
        let (factor, shape, rest) = match words[..] {
            ["mma", factor @ ("bf16" | "tf32"), shape, ref rest @ ..] => (factor, shape, rest),
            ["hmma" | "mma", shape, ref rest @ ..] => ("f16", shape, rest),
            ["dmma", shape, ref rest @ ..] => ("f64", shape, rest),
            ["imma" | "bmma", shape, ref rest @ ..] => ("s32", shape, rest),
            _ => return None,
        };
        let plain = MatrixStep::Multiply { sums: None, bitwise: None };
        let (step, element) = match *rest {
            ["ld", "c"] if factor == "tf32" => (MatrixStep::Load("c"), "f32"),
            ["ld", fragment] => (MatrixStep::Load(fragment), factor),
            ["ld", fragment, element] => (MatrixStep::Load(fragment), element),
            ["st", "c", element] => (MatrixStep::Store, if element == "i32" { "s32" } else { element }),
            ["mma", bitwise, "popc", element] => (MatrixStep::Multiply { sums: None, bitwise: Some(bitwise) }, element),
            ["mma", sums] if factor == "f16" => {
                (MatrixStep::Multiply { sums: Some(sums.split_at(3)), bitwise: None }, factor)
            }
            ["mma", element] => (plain, if factor == "s32" { element } else { factor }),
            _ => return None,
        };
        Some(Matrix { shape, step, element })
    }

    fn element_bits(&self) -> u32 {
        self.element.trim_start_matches(char::is_alphabetic).parse().expect("a type ends in its width")
    }

    /// How many of a thread's registers hold each factor.
    pub fn factor_registers(&self) -> [usize; 2] {
        let sizes: Vec<u32> = self.shape.split(['m', 'n', 'k']).filter_map(|size| size.parse().ok()).collect();
        let bits = self.element_bits();
        // Half-precision fragments repeat their elements to fill eight registers.
        [sizes[0], sizes[1]]
            .map(|size| if self.element == "f16" { 8 } else { (size * sizes[2] * bits / (32 * bits.max(32))) as usize })
    }

    pub(super) fn validate(&self, args: &[Option<&Constant>]) -> Result<(), String> {
        let packed = self.element_bits() < 8;
        let only = |index, layout: &str, value| {
            satisfying(args, index, &format!("{value} ({layout})"), |given| given == value)
        };
        match self.step {
            MatrixStep::Load("a") if packed => only(3, "row-major", 0),
            MatrixStep::Load(_) if packed => only(3, "column-major", 1),
            MatrixStep::Load(_) | MatrixStep::Store => within(args, 3, 0..=1),
            MatrixStep::Multiply { bitwise, .. } => {
                if packed { only(4, "rows by columns", 1) } else { within(args, 4, 0..=3) }?;
                match self.element {
                    _ if bitwise.is_some() => Ok(()),
                    "s8" | "u8" | "s4" | "u4" => within(args, 5, 0..=1),
                    // PTX 6.5 removed the saturation of floating-point sums.
                    _ => only(5, "no saturation", 0),
                }
            }
        }
    }
}
