//! Embeds `runtime-headers/` and the predefined macros, indexed by name.

#![allow(clippy::disallowed_methods, reason = "a build script reads files and the environment")]

mod predefined;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::{env, fs};

const HEADERS: &str = "../../runtime-headers";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={HEADERS}");
    let mut headers = BTreeMap::from([("<built-in>".to_owned(), predefined::header())]);
    read_folder(Path::new(HEADERS), "", &mut headers)?;
    let host_headers = headers.remove("host-headers.txt").unwrap_or_default();
    headers.retain(|name, _| !name.ends_with(".md"));
    let index =
        frontend::library::build(&headers, &host_headers).map_err(|fault| format!("runtime-headers/{fault}"))?;

    let out = env::var("OUT_DIR")?;
    fs::write(format!("{out}/headers.txt"), index.text)?;
    fs::write(format!("{out}/index.rs"), index.to_rust(r#"include_bytes!("headers.txt")"#))?;
    Ok(())
}

fn read_folder(folder: &Path, prefix: &str, headers: &mut BTreeMap<String, String>) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        } else if entry.file_type()?.is_dir() {
            read_folder(&entry.path(), &format!("{name}/"), headers)?;
        } else {
            let text = fs::read_to_string(entry.path()).map_err(|error| format!("runtime-headers/{name}: {error}"))?;
            headers.insert(name, text);
        }
    }
    Ok(())
}
