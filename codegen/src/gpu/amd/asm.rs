//! The constraints and register names of inline assembly.

use crate::gpu::{AsmDialect, mnemonics};

pub(super) const DIALECT: AsmDialect =
    AsmDialect { is_register, constraint, has_variants: true, takes_memory: false, foreign };

const SPECIAL_REGISTERS: [&str; 18] = [
    "exec",
    "exec_lo",
    "exec_hi",
    "vcc",
    "vcc_lo",
    "vcc_hi",
    "scc",
    "m0",
    "flat_scratch",
    "flat_scratch_lo",
    "flat_scratch_hi",
    "tba",
    "tba_lo",
    "tba_hi",
    "tma",
    "tma_lo",
    "tma_hi",
    "xnack_mask",
];

/// `v3`, `s[4:7]`, `vcc` and the like.
fn is_register(name: &str) -> bool {
    let numbered = |numbers: &str| {
        let Some(range) = numbers.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
            return numbers.parse::<u8>().is_ok();
        };
        let (first, last) = range.split_once(':').unwrap_or((range, range));
        matches!((first.parse::<u8>(), last.parse::<u8>()), (Ok(first), Ok(last)) if first <= last)
    };
    SPECIAL_REGISTERS.contains(&name) || name.strip_prefix(['v', 's', 'a']).is_some_and(numbered)
}

fn constraint(text: &str) -> Option<(usize, bool)> {
    match text.as_bytes() {
        [b'{', ..] => text.find('}').filter(|&end| is_register(&text[1..end])).map(|end| (end + 1, true)),
        [b'V', b'A', ..] => Some((2, true)),
        [b'v' | b's' | b'a', ..] => Some((1, true)),
        [b'D', b'A' | b'B', ..] => Some((2, false)),
        [b'I' | b'J' | b'A' | b'B' | b'C', ..] => Some((1, false)),
        _ => None,
    }
}

/// Nearly every PTX instruction has a dotted suffix, and none of AMD's does.
fn foreign(template: &str) -> Option<&'static str> {
    let is_dotted = |word: &str| word.starts_with(char::is_alphabetic) && word.contains('.') && !word.contains(':');
    mnemonics(template)
        .any(|word| is_dotted(word) || word.contains("::") || matches!(word, ".reg" | "trap" | "exit" | "brkpt"))
        .then_some("inline PTX cannot be compiled for an AMD GPU; put it under `#ifdef __NVPTX__`")
}
