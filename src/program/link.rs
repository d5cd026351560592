//! Links a program: under `-fgpu-rdc` its device code first, and then its host code with clang.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use analysis::options::{Argument, Format, Input, Program};
use anyhow::{Context, Result};
use driver::host_object::{self, relocatable};
use driver::{Host, Loaded};

use super::clang::Clang;
use crate::disk::{self, Disk};
use crate::{Status, log};

/// An object that exists only in memory.
pub struct Object {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// `objects` has one for each source.
pub fn link(program: &Program, clang: &Clang, mut objects: Vec<Object>, output: &Path) -> Result<Status> {
    if program.device.relocatable {
        let files = linked_files(program, clang)?;
        let parts: Vec<_> =
            objects.iter().chain(&files).flat_map(|file| relocatable::parts(&file.name, &file.bytes)).collect();
        if !parts.is_empty() {
            let Some(bytes) = link_device_code(program, &parts)? else { return Ok(Status::BadInput) };
            objects.push(Object { name: "device.o".to_owned(), bytes });
        }
    }
    driver::defer_interrupts(|| link_host_code(program, clang, &objects, output))
}

/// The objects and static libraries on the command line, those that `-l` finds through `-L` included.
fn linked_files(program: &Program, clang: &Clang) -> Result<Vec<Object>> {
    let values = |flag: &'static str| {
        let flags: Vec<_> = clang.flags().collect();
        (0..flags.len()).filter_map(move |at| match flags[at].as_bytes().strip_prefix(flag.as_bytes())? {
            [] => flags.get(at + 1).map(|value| value.as_os_str()),
            joined => Some(OsStr::from_bytes(joined)),
        })
    };
    let find = |name: &OsStr| {
        let files = ["so", "a"].map(|extension| format!("lib{}.{extension}", name.display()));
        values("-L")
            .flat_map(|folder| files.iter().map(move |file| Path::new(folder).join(file)))
            .find(|path| path.is_file())
    };
    let mut paths: Vec<PathBuf> = Vec::new();
    for path in super::linked(program).map(Path::to_owned).chain(values("-l").filter_map(find)) {
        // Libraries that need each other are named twice.
        if !paths.contains(&path) && path.extension().is_some_and(|extension| extension == "a" || extension == "o") {
            paths.push(path);
        }
    }
    let read = |path: &PathBuf| fs::read(path).with_context(|| format!("cannot read '{}'", path.display()));
    paths.iter().map(|path| Ok(Object { name: path.display().to_string(), bytes: read(path)? })).collect()
}

/// Gives the object that holds the bundle, or `None` after an error.
fn link_device_code(program: &Program, parts: &[relocatable::Part]) -> Result<Option<Vec<u8>>> {
    let inputs: Vec<_> =
        parts.iter().map(|part| Input { path: part.name.clone().into(), format: Format::Source }).collect();
    let loaded: Vec<_> =
        inputs.iter().zip(parts).map(|(input, part)| Loaded { input, bytes: part.code.into() }).collect();
    let outcome = driver::compile(&program.device, &loaded, Host { files: &Disk::default(), exits_next: true });
    log(&outcome.log);
    let Some(bundle) = outcome.output else { return Ok(None) };
    crate::report_usage(&program.device, &outcome.kernels, false)?;
    let hosts = parts.iter().map(|part| (&*part.name, part.object));
    let checked = host_object::check(hosts, &bundle, &program.device.targets).inspect_err(|errors| log(errors));
    Ok(checked.ok().map(|()| relocatable::bundle_object(parts, &bundle)))
}

/// The linker works in a scratch folder, because it deletes its output when it fails.
fn link_host_code(program: &Program, clang: &Clang, objects: &[Object], output: &Path) -> Result<Status> {
    let scratch = tempfile::Builder::new().prefix("rhipcc-").tempdir().context("cannot make a scratch folder")?;
    let write = |(index, object): (usize, &Object)| {
        let path = scratch.path().join(format!("{index}-{}", object.name));
        fs::write(&path, &object.bytes).with_context(|| format!("cannot write '{}'", path.display())).map(|()| path)
    };
    let mut objects = objects.iter().enumerate().map(write).collect::<Result<Vec<_>>>()?.into_iter();
    let mut command = clang.command();
    command.args(["--hip-link", "--no-offload-new-driver"]);
    for argument in &program.arguments {
        match argument {
            Argument::Flag(flag) => command.arg(flag),
            Argument::Linked(path) => command.arg(path),
            Argument::Source => command.args(objects.next()),
        };
    }
    let linked = scratch.path().join("linked");
    if !clang.succeeded(clang.start(command.args(objects).arg("-o").arg(&linked))?.wait()?)? {
        return Ok(Status::BadInput);
    }
    let (bytes, is_executable) = (fs::read(&linked)?, fs::metadata(&linked)?.permissions().mode() & 0o100 != 0);
    disk::write_file(output, &bytes, if is_executable { 0o777 } else { 0o666 })?;
    Ok(Status::Success)
}
