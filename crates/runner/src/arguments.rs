//! Values for a kernel's parameters, and their bytes.

use half::{bf16, f16};

use crate::interface::{Field, Kernel, Kind, Param};

/// Some device memory, which lasts until [`crate::Program::reset`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer {
    pub(crate) region: usize,
    /// As kernels see it. It depends only on the module and on the sizes of the buffers made before.
    pub address: u64,
    pub size: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    /// Also serves for a floating-point number, and zero for a null pointer.
    Int(i128),
    Float(f64),
    Buffer(Buffer),
    /// The whole value, as it is laid out in memory.
    Bytes(Vec<u8>),
    /// The numbers and pointers of a struct or array, in order. Nesting does not matter.
    Fields(Vec<Arg>),
}

macro_rules! conversions {
    ($($variant:ident: $($ty:ty),*;)*) => {$($(
        impl From<$ty> for Arg {
            fn from(value: $ty) -> Self {
                Arg::$variant(value.into())
            }
        }
    )*)*};
}

conversions! {
    Int: bool, i8, u8, i16, u16, i32, u32, i64, u64;
    Float: f32, f64;
    Buffer: Buffer;
}

impl Arg {
    fn leaves(&self) -> Vec<&Arg> {
        if let Arg::Fields(fields) = self { fields.iter().flat_map(Arg::leaves).collect() } else { vec![self] }
    }

    /// Lays this out as a value with `fields`. The error says what does not match.
    pub fn encode(&self, fields: &[Field], bytes: &mut [u8]) -> Result<(), String> {
        if let Arg::Bytes(given) = self {
            return copy(given, bytes);
        }
        let leaves = self.leaves();
        // A struct without members has one byte.
        let is_empty = leaves.is_empty() && bytes.len() <= 1;
        if leaves.len() != fields.len() && !is_empty {
            let kinds: Vec<_> = fields.iter().take(32).map(Field::describe).collect();
            return Err(format!(
                "it holds {} ({}), not {}",
                count(fields.len(), "value"),
                kinds.join(", "),
                leaves.len()
            ));
        }
        let mut pairs = leaves.iter().zip(fields);
        pairs.try_for_each(|(leaf, field)| leaf.encode_field(field, &mut bytes[field.offset..][..field.size]))
    }

    fn encode_field(&self, field: &Field, bytes: &mut [u8]) -> Result<(), String> {
        let bits = match (self, field.kind, field.size) {
            (Arg::Bytes(given), ..) => return copy(given, bytes),
            (Arg::Buffer(buffer), Kind::Pointer, 8) => buffer.address.into(),
            (Arg::Int(0), Kind::Pointer, _) => 0,
            (&Arg::Int(value @ (0 | 1)), Kind::Bool, _) | (&Arg::Int(value), Kind::Int, 16) => value,
            (&Arg::Int(value), Kind::Int, size @ ..16) if (-1 << (size * 8 - 1)..1 << (size * 8)).contains(&value) => {
                value
            }
            (&Arg::Int(value), Kind::Float | Kind::BFloat, _) => {
                return Arg::Float(value as f64).encode_field(field, bytes);
            }
            (&Arg::Float(value), Kind::BFloat, _) => bf16::from_f64(value).to_bits().into(),
            (&Arg::Float(value), Kind::Float, 2) => f16::from_f64(value).to_bits().into(),
            (&Arg::Float(value), Kind::Float, 4) => (value as f32).to_bits().into(),
            (&Arg::Float(value), Kind::Float, 8) => value.to_bits().into(),
            (Arg::Int(value), ..) => return Err(format!("{value} is not a value of type {}", field.describe())),
            (Arg::Float(value), ..) => return Err(format!("{value:?} is not a value of type {}", field.describe())),
            _ => return Err(format!("an array is not a value of type {}", field.describe())),
        };
        copy(&i128::to_le_bytes(bits)[..field.size], bytes)
    }
}

fn copy(given: &[u8], bytes: &mut [u8]) -> Result<(), String> {
    if given.len() != bytes.len() {
        return Err(format!("it has {}, not {}", count(bytes.len(), "byte"), given.len()));
    }
    bytes.copy_from_slice(given);
    Ok(())
}

pub(crate) fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Kernel {
    /// The error for `given` arguments, unless that is how many it takes.
    /// The scratch pointers that end a Triton kernel's parameters may be left out, and are then null.
    pub fn check_count(&self, given: usize) -> Result<(), String> {
        let is_scratch = |param: &&Param| matches!(param.name.as_str(), "__global_scratch" | "__profile_scratch");
        let required = self.params.len() - self.params.iter().rev().take_while(is_scratch).count();
        let wanted = count(required, "argument");
        if given == required || given == self.params.len() {
            Ok(())
        } else {
            Err(format!("{} takes {wanted}, not {given}", self.signature()))
        }
    }

    /// An error about the argument at `index`.
    pub fn wrong_argument(&self, index: usize, why: &str) -> String {
        format!("argument {} of {} is wrong: {why}", index + 1, self.signature())
    }

    pub(crate) fn arguments_size(&self) -> usize {
        self.params.last().map_or(0, |param| param.offset + param.size)
    }

    pub(crate) fn encode(&self, args: &[Arg]) -> Result<Vec<u8>, String> {
        self.check_count(args.len())?;
        let mut bytes = vec![0; self.arguments_size()];
        for (index, (param, arg)) in self.params.iter().zip(args).enumerate() {
            let place = &mut bytes[param.offset..][..param.size];
            arg.encode(&param.fields, place).map_err(|why| self.wrong_argument(index, &why))?;
        }
        Ok(bytes)
    }
}
