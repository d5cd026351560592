//! `printf` on the device.

use std::ffi::CString;
use std::ptr;

use super::Block;

/// Keeps a wild width from taking all the memory.
const MAX_WIDTH: i32 = 1 << 16;

pub enum Item {
    Text(Vec<u8>),
    Word(u64),
}

/// A format and its arguments, as they arrive.
pub struct Message {
    pub is_complaint: bool,
    pub items: Vec<Item>,
}

/// What a conversion needs next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Int,
    Long,
    Text,
}

/// `next` gives `None` when the arguments have run out, which ends the text.
pub fn format(mut rest: &[u8], mut next: impl FnMut(Wanted) -> Option<Item>) -> Vec<u8> {
    let mut output = Vec::new();
    while let Some(start) = rest.iter().position(|&byte| byte == b'%') {
        output.extend(&rest[..start]);
        let length = rest[start + 1..].iter().take_while(|byte| b"-+ #0123456789.*hlLjzt".contains(byte)).count();
        let Some(&letter) = rest.get(start + 1 + length) else { return output };
        let Some(text) = convert(&rest[start + 1..][..length], letter, &mut next) else { return output };
        output.extend(text);
        rest = &rest[start + length + 2..];
    }
    output.extend(rest);
    output
}

fn convert(options: &[u8], letter: u8, next: &mut impl FnMut(Wanted) -> Option<Item>) -> Option<Vec<u8>> {
    let mut word = |wanted| next(wanted).map(|item| if let Item::Word(word) = item { word } else { 0 });
    let (flags, rest) = options.split_at(options.iter().take_while(|byte| b"-+ #0".contains(byte)).count());
    let mut number = |text: &[u8]| {
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
        let written = digits.fold(0, |value, digit| MAX_WIDTH.min(value * 10 + i32::from(digit - b'0')));
        Some(if text.first() == Some(&b'*') {
            (word(Wanted::Int)? as i32).clamp(-MAX_WIDTH, MAX_WIDTH)
        } else {
            written
        })
    };
    let width = number(rest)?;
    let precision = rest.iter().position(|&byte| byte == b'.').map_or(Some(-1), |dot| number(&rest[dot + 1..]))?;
    let is_long = rest.iter().any(|byte| b"lLjzt".contains(byte));
    let shorts = rest.iter().filter(|&&byte| byte == b'h').count().min(2);
    let size = if is_long { &b"ll"[..] } else { &b"hh"[..shorts] };
    macro_rules! print {
        ($size:expr, $value:expr) => {{
            let (format, value) = (CString::new([b"%", flags, b"*.*", $size, &[letter]].concat()).ok()?, $value);
            // SAFETY: the format takes two `int`s and a value of this kind, and the buffer has the length given.
            unsafe {
                let length =
                    usize::try_from(libc::snprintf(ptr::null_mut(), 0, format.as_ptr(), width, precision, value));
                let mut text = vec![0u8; length.ok()? + 1];
                libc::snprintf(text.as_mut_ptr().cast(), text.len(), format.as_ptr(), width, precision, value);
                text.pop();
                text
            }
        }};
    }
    Some(match letter {
        b'%' => vec![b'%'],
        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => {
            print!(size, word(if is_long { Wanted::Long } else { Wanted::Int })?)
        }
        b'c' => print!(b"", word(Wanted::Int)?),
        b'p' => print!(b"", word(Wanted::Long)?),
        b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => print!(b"", f64::from_bits(word(Wanted::Long)?)),
        b's' => {
            let mut text = if let Item::Text(text) = next(Wanted::Text)? { text } else { b"(null)".to_vec() };
            text.push(0);
            print!(b"", text.as_ptr())
        }
        _ => [b"%", options, &[letter]].concat(),
    })
}

impl Block<'_> {
    /// The characters at a device address.
    pub fn text(&mut self, address: u64) -> Item {
        if address == 0 {
            return Item::Word(0);
        }
        Item::Text((address..).map(|at| self.read(address, at, 1) as u8).take_while(|&byte| byte != 0).collect())
    }

    /// Gives a handle.
    pub fn begin_message(&mut self, is_complaint: bool) -> u64 {
        while self.messages.pop_if(|message| message.is_none()).is_some() {}
        self.messages.push(Some(Message { is_complaint, items: Vec::new() }));
        self.messages.len() as u64 - 1
    }

    pub fn add_to_message(&mut self, handle: u64, items: impl IntoIterator<Item = Item>, is_last: bool) -> u64 {
        let Some(slot) = self.messages.get_mut(handle as usize) else { return handle };
        slot.as_mut().map(|message| &mut message.items).unwrap_or(&mut Vec::new()).extend(items);
        let Some(Message { is_complaint, items }) = slot.take_if(|_| is_last) else { return handle };
        let mut items = items.into_iter();
        let Some(Item::Text(template)) = items.next() else { return u64::MAX };
        let text = format(&template, |_| items.next());
        if is_complaint { &mut self.complaint } else { &mut self.output }.extend(&text);
        text.len() as u64
    }
}
