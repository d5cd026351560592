//! `rhipcc rtc-layout`.

use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::{Status, disk};

const LIBRARY: &str = "librhipcc_rtc.so";

/// AMD's HIP runtime loads `libamd_comgr.so.N` for calls that our library lacks, so that name must stay ROCm's.
const NAMES: [&str; 7] = [
    "libhiprtc.so",
    "libhiprtc.so.6",
    "libhiprtc.so.7",
    "libnvrtc.so",
    "libnvrtc.so.12",
    "libnvrtc.so.13",
    "libamd_comgr.so",
];

const HEADERS: [(&str, &str); 3] = [
    ("hip/hiprtc.h", include_str!("../../crates/rtc/include/hip/hiprtc.h")),
    ("nvrtc.h", include_str!("../../crates/rtc/include/nvrtc.h")),
    ("amd_comgr/amd_comgr.h", include_str!("../../crates/rtc/include/amd_comgr/amd_comgr.h")),
];

/// Fills FOLDER/lib with links to librhipcc_rtc.so under the names of hipRTC, NVRTC and comgr, and FOLDER/include with
/// its C headers.
#[derive(clap::Parser)]
struct Arguments {
    /// It is made if need be. A vendor's files in it are never replaced
    folder: PathBuf,
    /// The library [default: the one beside this program, or in ../lib]
    #[arg(long)]
    library: Option<PathBuf>,
}

pub fn main(arguments: Vec<OsString>) -> Result<Status> {
    let Arguments { folder, library } = super::parse("rtc-layout", arguments)?;
    let library = match library {
        Some(path) => path.canonicalize().with_context(|| format!("cannot read '{}'", path.display()))?,
        None => installed()?,
    };
    let links = NAMES.map(|name| folder.join("lib").join(name));
    let headers = HEADERS.map(|(name, text)| (folder.join("include").join(name), text));
    for link in &links {
        let is_ours = fs::read_link(link).is_ok_and(|to| to.ends_with(LIBRARY) || to == library);
        ensure!(
            is_ours || link.symlink_metadata().is_err(),
            "'{}' is not rhipcc's; name another folder",
            link.display()
        );
    }
    for (path, _) in &headers {
        let is_foreign = fs::read(path).is_ok_and(|text| !text.starts_with(b"/* rhipcc's"));
        ensure!(!is_foreign, "'{}' is not rhipcc's; name another folder", path.display());
    }
    for link in &links {
        make_folder_for(link)?;
        let _ = fs::remove_file(link);
        symlink(&library, link).with_context(|| format!("cannot write '{}'", link.display()))?;
    }
    for (path, text) in &headers {
        make_folder_for(path)?;
        disk::write(Some(path), text.as_bytes())?;
    }
    Ok(Status::Success)
}

fn installed() -> Result<PathBuf> {
    let program = env::current_exe()?;
    let found =
        ["", "../lib"].iter().find_map(|folder| program.with_file_name(folder).join(LIBRARY).canonicalize().ok());
    found.with_context(|| {
        format!("{LIBRARY} is not beside rhipcc; build it with `cargo build --release`, and name it with --library")
    })
}

fn make_folder_for(file: &Path) -> Result<()> {
    let folder = file.with_file_name("");
    fs::create_dir_all(&folder).with_context(|| format!("cannot make '{}'", folder.display()))
}
