//! Cuts out the parts of AMD's libraries that are often all that a kernel needs.
//!
//! Opening a library takes time for each function in it, which for a small kernel is a fifth of the compile.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::tools::{run, tool};

/// A library, and how the names of a part's functions start and end.
const PARTS: [(&str, &str, &str); 4] = [
    ("ockl", "__ockl_get_", ""),
    ("ocml", "__ocml_", "_f16"),
    ("ocml", "__ocml_", "_f32"),
    ("ocml", "__ocml_", "_f64"),
];

/// Writes `parts.rs`, which lists them for `device_libraries.rs`.
pub fn build(libraries: &Path) -> Result<(), String> {
    let (out, mut list) = (PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")), String::new());
    for (library, start, end) in PARTS {
        let (whole, part) = (libraries.join(library).with_extension("bc"), out.join(format!("{start}{end}.bc")));
        println!("cargo::rerun-if-changed={}", whole.display());
        let listing = part.with_extension("ll");
        run(tool("opt").args(["-S", "-preserve-ll-uselistorder"]).arg(whole), &listing)?;
        let text = fs::read_to_string(&listing).map_err(|error| error.to_string())?;
        // Nothing uses the part's functions yet, so as `linkonce` they would be dropped with the rest.
        let keep = |line: &str| match line.split_once('@').and_then(|(_, rest)| rest.split_once('(')) {
            Some((name, _)) if name.starts_with(start) && name.ends_with(end) => {
                line.replace("define linkonce_odr", "define")
            }
            _ => line.to_owned(),
        };
        fs::write(&listing, text.split_inclusive('\n').map(keep).collect::<String>())
            .map_err(|error| error.to_string())?;
        let kept = format!("-internalize-public-api-list={start}*{end}");
        run(tool("opt").args(["-passes=internalize,globaldce", &kept]).arg(listing), &part)?;
        list += &format!("Part {{ start: {start:?}, end: {end:?}, bitcode: include_bytes!({part:?}) }},\n");
    }
    fs::write(out.join("parts.rs"), format!("&[{list}]")).map_err(|error| error.to_string())
}
