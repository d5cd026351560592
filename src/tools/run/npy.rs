//! NumPy's array files.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use npyz::{DType, NpyHeader, Order};
use runner::{Field, Kind};

use crate::disk;

/// A type of number, by NumPy's letter for its kind and its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    letter: char,
    pub size: usize,
}

/// Each type with NumPy's name for it, and then C++'s.
const TYPES: &[(char, usize, &[&str])] = &[
    ('b', 1, &["bool"]),
    ('i', 1, &["int8", "char", "signed char"]),
    ('u', 1, &["uint8", "unsigned char", "uchar"]),
    ('i', 2, &["int16", "short"]),
    ('u', 2, &["uint16", "unsigned short", "ushort"]),
    ('i', 4, &["int32", "int"]),
    ('u', 4, &["uint32", "unsigned int", "uint"]),
    ('i', 8, &["int64", "long", "long long", "longlong"]),
    ('u', 8, &["uint64", "unsigned long", "unsigned long long", "ulong", "ulonglong"]),
    ('f', 2, &["float16", "_Float16", "half", "__half", "__fp16"]),
    ('f', 4, &["float32", "float"]),
    ('f', 8, &["float64", "double", "long double"]),
];

impl Element {
    pub const BYTE: Element = Element { letter: 'u', size: 1 };

    pub fn named(name: &str) -> Option<Self> {
        TYPES.iter().find(|(.., names)| names.contains(&name)).map(|&(letter, size, _)| Element { letter, size })
    }

    /// The numbers that a pointer of this C++ type leads to, and how many are in each item, as a `float4` has four.
    pub fn of_pointer(ty: &str) -> Option<(Self, usize)> {
        let (pointee, _) = ty.rsplit_once(['*', '&'])?;
        let words = pointee.split(' ').filter(|word| !["", "const", "volatile"].contains(word));
        let pointee = words.collect::<Vec<_>>().join(" ");
        if let Some((lane, count)) = pointee.strip_prefix("HIP_vector_type<").and_then(|rest| rest.split_once(", ")) {
            return Some((Element::named(lane)?, count.chars().find_map(|digit| digit.to_digit(10))? as usize));
        }
        Element::named(&pointee).map(|element| (element, 1)).or_else(|| {
            let (lane, count) = pointee.split_at_checked(pointee.len().checked_sub(1)?)?;
            Some((Element::named(lane)?, count.parse().ok()?))
        })
    }

    /// If all of `fields` are alike. IR does not say whether an integer has a sign.
    pub fn of_fields(fields: &[Field]) -> Option<Self> {
        let first =
            fields.first().filter(|first| fields.iter().all(|f| (f.kind, f.size) == (first.kind, first.size)))?;
        let letter = match first.kind {
            Kind::Float => 'f',
            Kind::Int | Kind::Bool if first.size <= 8 => 'i',
            _ => return None,
        };
        Some(Element { letter, size: first.size })
    }

    /// Signs may differ, and a pointer to bytes may look at anything.
    pub fn accepts(self, other: Self) -> bool {
        let (letter, size) = if other.letter == 'c' { ('f', other.size / 2) } else { (other.letter, other.size) };
        self.size == 1 || self.size == size && (self.letter == 'f') == (letter == 'f')
    }
}

impl fmt::Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match TYPES.iter().find(|&&(letter, size, _)| Element { letter, size } == *self) {
            Some((.., names)) => out.write_str(names[0]),
            None => write!(out, "{}{}", self.letter, self.size),
        }
    }
}

/// All about an array but its data.
pub struct Header {
    /// In Python's syntax.
    dtype: String,
    is_column_major: bool,
    shape: Vec<u64>,
    /// `None` for records.
    pub element: Option<Element>,
}

impl Header {
    pub fn new(element: Element, shape: Vec<u64>) -> Self {
        let dtype = format!("'{}{}{}'", if element.size == 1 { '|' } else { '<' }, element.letter, element.size);
        Header { dtype, is_column_major: false, shape, element: Some(element) }
    }
}

pub fn read(path: &Path) -> Result<(Header, Vec<u8>)> {
    let mut bytes = disk::read_input(path)?;
    let (name, mut data) = (path.display(), &bytes[..]);
    let header = NpyHeader::from_reader(&mut data).with_context(|| format!("'{name}' is not a NumPy array file"))?;
    let dtype = header.dtype();
    ensure!(!dtype.descr().contains("'>"), "'{name}' is big-endian; save it little-endian, as a GPU is");
    let size = dtype.num_bytes().and_then(|item| header.shape().iter().try_fold(item as u64, |a, &b| a.checked_mul(b)));
    ensure!(size == Some(data.len() as u64), "'{name}' does not hold the numbers that its header promises");
    let element = match &dtype {
        DType::Plain(ty) => {
            ty.to_string().chars().nth(1).zip(ty.num_bytes()).map(|(letter, size)| Element { letter, size })
        }
        _ => None,
    };
    bytes.drain(..bytes.len() - data.len());
    let (is_column_major, shape) = (header.order() == Order::Fortran, header.shape().to_vec());
    Ok((Header { dtype: dtype.descr(), is_column_major, shape, element }, bytes))
}

/// npyz writes only arrays whose type is known to Rust.
pub fn write(path: &Path, header: &Header, data: &[u8]) -> Result<()> {
    let shape: String = header.shape.iter().map(|length| format!("{length},")).collect();
    let order = if header.is_column_major { "True" } else { "False" };
    let text = format!("{{'descr': {}, 'fortran_order': {order}, 'shape': ({shape}), }}", header.dtype);
    // The data starts at a multiple of 64 bytes.
    let length = u16::try_from((text.len() + 11).next_multiple_of(64) - 10).context("the array's type is too long")?;
    let text = format!("{text:0$}\n", usize::from(length) - 1);
    disk::write(Some(path), &[&b"\x93NUMPY\x01\x00"[..], &length.to_le_bytes(), text.as_bytes(), data].concat())
}
