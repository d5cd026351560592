//! The steps after the front end: from bitcode, assembly and object files to machine code.

use std::ffi::OsStr;

use analysis::options::{Action, Format, Input};
use driver::{Disk, Host, Loaded};
use object::read::archive::ArchiveFile;

use crate::{Compiled, Error, Language, Output, contained, flags};

/// LLVM's way to say that bitcode is the whole program, even if the result is not yet linked.
const WHOLE_PROGRAM: &str = "-amdgpu-internalize-symbols";

/// Links code for AMD GPUs, and optimises its bitcode as one program.
#[derive(Clone, Debug, Default)]
pub struct Linker {
    inputs: Vec<(Input, Vec<u8>)>,
}

impl Linker {
    /// Adds LLVM bitcode or text, an object file, an offload bundle of those, or an archive of any of them.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<&mut Self, Error> {
        let mut push = |name: String, bytes: &[u8]| {
            self.inputs.push((Input { path: name.into(), format: Format::LlvmIr }, bytes.to_vec()))
        };
        if bytes.starts_with(&object::archive::MAGIC) {
            let damaged = |error| Error::Input(format!("rhipcc: error: '{name}' is a damaged archive: {error}\n"));
            let members = ArchiveFile::parse(bytes).map_err(damaged)?.members();
            let members = members.map(|member| member.and_then(|member| Ok((member.name(), member.data(bytes)?))));
            for (member, contents) in members.collect::<Result<Vec<_>, _>>().map_err(damaged)? {
                push(format!("{name}({})", String::from_utf8_lossy(member)), contents);
            }
        } else {
            push(name.to_owned(), bytes);
        }
        Ok(self)
    }

    /// If no flag names a GPU, it is the one that the first input is for.
    pub fn link(&self, output: Output, flags: &[impl AsRef<OsStr>]) -> Result<Compiled, Error> {
        let mut words = flags::words(flags);
        contained(|| {
            let Some((_, first)) = self.inputs.first() else {
                return Err(Error::Input("rhipcc: error: there is nothing to link\n".to_owned()));
            };
            if let Some(target) = driver::steps::target_of(first) {
                words.default_to(&target);
            }
            let is_whole = words.take_llvm_option(WHOLE_PROGRAM);
            let (mut options, log) = flags::read(Language::Hip, words, &Disk::default())?;
            options.action = output.action();
            options.relocatable = !is_whole || options.action == Action::CodeObject;
            let inputs: Vec<_> =
                self.inputs.iter().map(|(input, bytes)| Loaded { input, bytes: bytes.clone() }).collect();
            let outcome = driver::compile(&options, &inputs, Host { files: &Disk::default(), exits_next: false });
            Compiled::new(outcome, options, log)
        })
    }
}

/// Turns AMDGPU assembly into an object file, for a [`Linker`]. Messages call the text `name`.
pub fn assemble(name: &str, text: &[u8], flags: &[impl AsRef<OsStr>]) -> Result<Compiled, Error> {
    let words = flags::words(flags);
    contained(|| {
        let (mut options, log) = flags::read(Language::Hip, words, &Disk::default())?;
        if options.targets.len() > 1 || flags::is_nvidia(&options) {
            return Err(Error::Flags("assembly is for one AMD GPU".to_owned()));
        }
        options.action = Action::Object;
        Compiled::new(driver::steps::assemble(&options, name, text), options, log)
    })
}
