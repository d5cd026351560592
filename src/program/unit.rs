//! One source of a whole program: clang compiles its host side while we compile its device side.
//!
//! clang reads the bundle only when it has parsed everything, so it starts at once and gets the bundle through a pipe.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::process::{self, Command, Stdio};
use std::thread;

use analysis::options::{Action, Goal, Options, Program, Source};
use anyhow::{Context, Result};
use driver::host_object::{self, relocatable};
use driver::{Host, Loaded};

use super::clang::{self, Clang};
use crate::dependencies::Prerequisites;
use crate::disk::{self, Disk};

#[derive(Default)]
pub struct Unit {
    /// The object, or the preprocessed text of both sides. `None` after an error.
    pub output: Option<Vec<u8>>,
    pub log: String,
    pub kernels: Vec<driver::usage::Usage>,
    pub prerequisites: Prerequisites,
}

pub fn compile(program: &Program, source: &Source, clang: &Clang) -> Result<Unit> {
    let (mut options, input) = (program.device.clone(), &source.job.inputs[0]);
    let loaded = [Loaded { input, bytes: disk::read_input(&input.path)? }];
    // Standard input or a pipe can be read only once.
    let is_piped = input.path.as_os_str() == "-" || !input.path.is_file();
    let copy = is_piped.then(|| Nameless::new(&loaded[0].bytes)).transpose()?;
    let mut command = clang.reader(source, &copy.as_ref().map_or_else(|| input.path.clone(), Nameless::path));
    command.args(is_piped.then_some("-iquote.")).args(options.relocatable.then_some("-fgpu-rdc"));
    command.arg(if program.goal == Goal::Preprocess { "-E" } else { "-c" });
    let embeds = program.goal != Goal::Preprocess && source.has_device_code;
    if embeds {
        arrange_embedding(&mut command, &mut options, &loaded[0]);
    }
    let mut rule = None;
    if let Some(settings) = &options.dependencies {
        command.args([if settings.system_headers { "-MD" } else { "-MMD" }, "-MT", "host", "-MF"]);
        command.arg(rule.insert(Nameless::new(&[])?).path());
    }
    let mut child = clang.start(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;

    let (mut unit, files) = (Unit::default(), Disk::default());
    let mut device = Vec::new();
    if source.has_device_code {
        if program.tools.verbose {
            // CMake takes its default GPU from such a line.
            let gpus: String = options.targets.iter().map(|target| format!("-target-cpu {} ", target.id())).collect();
            unit.log = format!("rhipcc: compiling -fcuda-is-device {gpus}{}\n", input.path.display());
        }
        let outcome =
            driver::compile(&options, &loaded, Host { files: &files, exits_next: program.sources.len() == 1 });
        unit.log += &outcome.log;
        let Some(output) = outcome.output else {
            // clang would mostly say the same again.
            child.kill().and_then(|()| child.wait())?;
            return Ok(unit);
        };
        (device, unit.kernels) = (output, outcome.kernels);
    }
    let (mut pipe, bundle) = (child.stdin.take().expect("it is piped"), if embeds { &device[..] } else { &[] });
    let host = thread::scope(|scope| {
        // clang does not read it after an error, or if there is nothing to register.
        scope.spawn(move || pipe.write_all(bundle).ok());
        child.wait_with_output()
    })?;
    let host_log = String::from_utf8_lossy(&host.stderr);
    unit.log += &host_log;
    if !clang.succeeded(host.status)? {
        unit.log.extend(clang::advice(&host_log));
        return Ok(unit);
    }
    let mut output = host.stdout;
    if !embeds {
        output.extend(device);
    } else if !options.relocatable
        && let Err(log) = host_object::finish(&mut output, &device, &options.targets, &input.path.to_string_lossy())
    {
        unit.log += &log;
        return Ok(unit);
    }
    if let Some(Nameless(mut file)) = rule {
        let mut text = Vec::new();
        file.read_to_end(&mut text)?;
        unit.prerequisites = Prerequisites::of_rule(&text);
        unit.prerequisites.extend(&files.into_read());
    }
    Ok(Unit { output: Some(output), ..unit })
}

/// Makes clang embed its standard input, and both sides agree on the names that only this source can see.
fn arrange_embedding(clang: &mut Command, options: &mut Options, source: &Loaded) {
    if options.relocatable {
        let cuid = cuid(options, source);
        clang.arg(format!("-cuid={cuid}")).args(["-Xclang", "-fembed-offload-object=/dev/stdin"]);
        options.source.unit_id = Some(relocatable::unit_id(cuid.as_bytes()));
        (options.action, options.resource_usage) = (Action::Relocatable, None);
    } else {
        clang.args(["-fuse-cuid=none", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/stdin"]);
    }
}

/// Tells a source from the program's others. clang's own choice would depend on the folder.
fn cuid(options: &Options, source: &Loaded) -> String {
    let path = source.input.path.to_string_lossy();
    let flags = format!("{} {:?}", options.source.macro_prefixes.apply(&path), options.source.macros);
    format!("{:x}", relocatable::unit_id(&[flags.as_bytes(), &source.bytes].concat()))
}

/// A scratch file that no interrupt can leave behind.
struct Nameless(File);

impl Nameless {
    fn new(contents: &[u8]) -> Result<Self> {
        let create = || -> io::Result<_> {
            let mut file = tempfile::tempfile()?;
            file.write_all(contents).map(|()| Nameless(file))
        };
        create().context("cannot write a scratch file")
    }

    fn path(&self) -> PathBuf {
        format!("/proc/{}/fd/{}", process::id(), self.0.as_raw_fd()).into()
    }
}
