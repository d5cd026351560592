//! Finds tests and runs them.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};
use std::{fs, io, thread};

use walkdir::{DirEntry, WalkDir};

use crate::script::Script;
use crate::shell::Shell;

const EXTENSIONS: [&str; 7] = ["hip", "cu", "cpp", "c", "ll", "mlir", "test"];

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    FailedAsExpected,
    /// With the directive that rules the test out.
    Unsupported(String),
    /// With the explanation, in whole lines.
    Failed(String),
}

/// The file `path`, or the tests in that folder, sorted. Folders named `Inputs` hold no tests.
pub fn discover(path: &Path) -> io::Result<Vec<PathBuf>> {
    fs::metadata(path)?;
    let is_wanted = |entry: &DirEntry| {
        let is_test = || entry.path().extension().is_some_and(|found| EXTENSIONS.iter().any(|&known| found == known));
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0
            || (!is_hidden && if entry.file_type().is_dir() { entry.file_name() != "Inputs" } else { is_test() })
    };
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let files = entries.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()));
    files.map(|entry| Ok(entry?.into_path())).collect()
}

/// Runs the test `path` with the binary `rhipcc`.
pub fn run(rhipcc: &Path, path: &Path) -> Outcome {
    execute(rhipcc, path).unwrap_or_else(Outcome::Failed)
}

fn execute(rhipcc: &Path, path: &Path) -> Result<Outcome, String> {
    let fault = |error| format!("{}: error: {error}\n", path.display());
    let script = Script::parse(&String::from_utf8_lossy(&fs::read(path).map_err(fault)?))
        .map_err(|(line, error)| format!("{}:{line}: error: {error}\n", path.display()))?;
    if let Some(directive) = script.unsupported {
        return Ok(Outcome::Unsupported(directive));
    }
    let commands: Vec<_> = script.runs.iter().map(|run| run.command.as_str()).collect();
    let steps = Shell::new(rhipcc, path).and_then(|shell| shell.run(&commands)).map_err(fault)?;
    match (steps.iter().zip(&script.runs).find(|(step, _)| step.status != 0), script.expects_failure) {
        (None, false) => Ok(Outcome::Passed),
        (None, true) => Err(format!("{}: error: the test passes, but its XFAIL line says it fails\n", path.display())),
        (Some(_), true) => Ok(Outcome::FailedAsExpected),
        (Some((step, run)), false) => Err(step.failure(path, run.line, &run.command)),
    }
}

/// Does `work` for each file on `jobs` threads, and reports the results in the order of the files.
pub fn in_parallel<T: Send>(
    files: &[PathBuf],
    jobs: usize,
    work: impl Fn(&Path) -> T + Sync,
    mut report: impl FnMut(&Path, T),
) {
    let (senders, receivers): (Vec<_>, Vec<_>) = files.iter().map(|_| mpsc::sync_channel(1)).unzip();
    let queue = Mutex::new(files.iter().zip(senders));
    let next = || queue.lock().expect("nothing panics under this lock").next();
    thread::scope(|scope| {
        for _ in 0..jobs.min(files.len()) {
            scope.spawn(|| {
                while let Some((file, sender)) = next() {
                    sender.send(work(file)).expect("every result is waited for");
                }
            });
        }
        for (file, receiver) in files.iter().zip(receivers) {
            report(file, receiver.recv().expect("every file is worked on"));
        }
    });
}
