//! A file's options, from `compile_commands.json` or `compile_flags.txt`. Flags that rhipcc lacks are left out.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use analysis::options::{self, Action, Options, Request};
use base::Files;
use serde::Deserialize;

use super::{canonical, is_header};
use crate::text::{Text, is_word_character};

/// In each folder from the file's own upwards.
const DATABASES: [&str; 3] = ["compile_commands.json", "build/compile_commands.json", "compile_flags.txt"];

/// The compiler's defaults are old GPUs, which lack many builtins.
const DEFAULT_GPU: &str = "--offload-arch=gfx942";
const DEFAULT_CUDA_GPU: &str = "--offload-arch=sm_90";

/// Their values are for another tool, or say where outputs go.
const DROPPED_WITH_VALUE: [&str; 9] =
    ["-o", "-MF", "-MT", "-MQ", "-mllvm", "-Xcompiler", "-Xptxas", "-Xarch_host", "--compiler-options"];

#[derive(Deserialize)]
struct Command {
    directory: PathBuf,
    file: PathBuf,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    command: String,
}

struct Database {
    modified: SystemTime,
    commands: Vec<Command>,
}

#[derive(Default)]
pub struct Configurations {
    common: Vec<String>,
    databases: HashMap<PathBuf, Database>,
    /// By file, and whether it spoke of CUDA. Each with the database that it came from.
    known: HashMap<(PathBuf, bool), (Option<PathBuf>, Arc<Options>)>,
}

impl Configurations {
    pub fn new(common: Vec<String>) -> Self {
        Configurations { common, ..Self::default() }
    }

    /// Also says whether a database gave them.
    pub fn options(&mut self, main: &Path, text: &str, disk: &dyn Files) -> (Arc<Options>, bool) {
        let (database, key) = (self.refresh(main, disk), (main.to_owned(), speaks_of_cuda(text)));
        if let Some((_, options)) = self.known.get(&key).filter(|(source, _)| *source == database) {
            return (options.clone(), database.is_some());
        }
        // A file that is not listed borrows from the one nearest to it.
        let shared =
            |command: &&Command| command.file.components().zip(main.components()).take_while(|(a, b)| a == b).count();
        let command = database.as_ref().and_then(|path| self.databases[path].commands.iter().rev().max_by_key(shared));
        let mut words = self.common.clone();
        words.extend(command.into_iter().flat_map(|command| command.words(disk)));
        let folder = command.map(|command| command.directory.as_path()).or(main.parent()).unwrap_or(main);
        let is_cuda = key.1 || words.iter().any(|word| word.ends_with("nvcc"));
        let options =
            Arc::new(interpret(&words, main, folder, if is_cuda { DEFAULT_CUDA_GPU } else { DEFAULT_GPU }, disk));
        self.known.insert(key, (database.clone(), options.clone()));
        (options, database.is_some())
    }

    pub fn listed_files(&mut self, near: &Path, disk: &dyn Files) -> Vec<PathBuf> {
        let commands = self.refresh(near, disk).into_iter().flat_map(|path| &self.databases[&path].commands);
        commands.map(|command| command.file.clone()).collect()
    }

    /// Finds the database for `file`, and reads it if it has changed.
    fn refresh(&mut self, file: &Path, disk: &dyn Files) -> Option<PathBuf> {
        let mut paths = file.ancestors().skip(1).flat_map(|folder| DATABASES.map(|name| folder.join(name)));
        let (modified, path) = paths.find_map(|path| Some((std::fs::metadata(&path).ok()?.modified().ok()?, path)))?;
        if self.databases.get(&path).is_none_or(|known| known.modified != modified) {
            let commands = read_database(&path, disk).unwrap_or_else(|error| {
                eprintln!("rhipcc: ignoring '{}': {error}", path.display());
                Vec::new()
            });
            self.databases.insert(path.clone(), Database { modified, commands });
            self.known.clear();
        }
        Some(path)
    }
}

/// Whether some word starts with `cuda` and none with `hip`, as the names of their headers and functions do.
fn speaks_of_cuda(text: &str) -> bool {
    let starts_word =
        |&(at, _): &(usize, &str)| !text[..at].ends_with(|before| is_word_character(before) || before == '-');
    let mentions = |prefix| text.match_indices(prefix).any(|found| starts_word(&found));
    mentions("cuda") && !mentions("hip")
}

fn read_database(path: &Path, disk: &dyn Files) -> Result<Vec<Command>, Box<dyn std::error::Error>> {
    let (text, folder) = (Text::decode(disk.read(path)?), path.parent().unwrap_or(path));
    if path.extension().is_some_and(|extension| extension == "txt") {
        let arguments = text.as_str().lines().map(|line| line.trim().to_owned()).collect();
        return Ok(vec![Command {
            directory: folder.to_owned(),
            file: path.to_owned(),
            arguments,
            command: String::new(),
        }]);
    }
    let mut commands: Vec<Command> = serde_json::from_str(text.as_str())?;
    for command in &mut commands {
        command.directory = folder.join(&command.directory);
        command.file = canonical(&command.directory.join(&command.file));
    }
    Ok(commands)
}

impl Command {
    /// With response files read in, since their paths are relative to the command's folder.
    fn words(&self, disk: &dyn Files) -> Vec<String> {
        let split = |text: &str| shlex::split(&text.replace('\r', "")).unwrap_or_default();
        let written = if self.arguments.is_empty() { split(&self.command) } else { self.arguments.clone() };
        let (mut written, mut words) = (written.into_iter(), Vec::new());
        while let Some(word) = written.next() {
            let response =
                if word == "--options-file" { written.next() } else { word.strip_prefix('@').map(str::to_owned) };
            match response.map(|name| disk.read(&self.directory.join(name)).unwrap_or_default()) {
                Some(bytes) => words.extend(split(Text::decode(bytes).as_str())),
                None => words.push(word),
            }
        }
        words
    }
}

fn parse(flags: &[String], main: &Path, disk: &dyn Files) -> Option<Options> {
    let fixed = std::iter::once("-fcuda-is-device".into());
    match options::parse(fixed.chain(flags.iter().map(Into::into)).chain([main.into()]), disk) {
        Ok(Request::Compile(options)) if matches!(&options.jobs[..], [job] if job.inputs.len() == 1) => Some(*options),
        _ => None,
    }
}

/// Keeps each flag that the compiler accepts beside those before it, alone or with the next word as its value.
fn interpret(words: &[String], main: &Path, folder: &Path, default_gpu: &str, disk: &dyn Files) -> Options {
    let mut kept = Vec::new();
    let mut words = words.iter().peekable();
    while let Some(word) = words.next() {
        if DROPPED_WITH_VALUE.contains(&word.as_str()) {
            words.next();
        } else if word.starts_with('-') {
            kept.push(word.clone());
            let is_joined = word.len() > 2 && (word.starts_with("-I") || word.starts_with("-D"));
            if is_joined || parse(&kept, main, disk).is_some() {
                continue;
            }
            let length = kept.len() - 1;
            kept.extend(words.next_if(|value| !value.starts_with('-')).cloned());
            if parse(&kept, main, disk).is_none() {
                kept.truncate(length);
            }
        }
    }
    let names_gpu = |flag: &String| {
        ["-arch", "-target", "-mcpu", "code"]
            .iter()
            .any(|part| flag.split('=').next().is_some_and(|name| name.ends_with(part)))
    };
    if !kept.iter().any(|flag| names_gpu(flag) || flag.starts_with("--gpu-architecture")) {
        kept.push(default_gpu.to_owned());
    }
    let options = parse(&kept, main, disk).or_else(|| parse(&[DEFAULT_GPU.to_owned()], Path::new("main.hip"), disk));
    let mut options = options.expect("the compiler accepts a file with no flags");
    let paths = [&mut options.source.quote_dirs, &mut options.source.include_dirs, &mut options.source.system_dirs];
    paths.into_iter().flatten().for_each(|path| *path = folder.join(&*path));
    for path in options.source.forced_includes.iter_mut().filter(|path| folder.join(path).is_file()) {
        *path = folder.join(&*path);
    }
    // Whatever comes to include it will have included the runtime's header first.
    if is_header(main) && main.extension().is_none_or(|extension| extension != "cuh") && default_gpu == DEFAULT_GPU {
        options.source.forced_includes.push("hip/hip_runtime.h".into());
    }
    options.targets.truncate(1);
    Options { action: Action::CodeObject, bundle: false, dependencies: None, llvm_options: Vec::new(), ..options }
}
