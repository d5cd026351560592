//! Generated programs, with clang as the judge. `RHIPCC_SEEDS=FROM..TO` runs other seeds than the usual few.

mod cases;
mod constants;
mod csmith;
mod layout;
mod mangling;
mod overloads;

use std::ops::Range;

fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("RHIPCC_SEEDS") else { return usual };
    let range = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    range.expect("RHIPCC_SEEDS must be a range such as 0..100")
}
