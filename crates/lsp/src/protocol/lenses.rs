//! The resource usage above each kernel. It takes a whole compile, so a thread of its own makes it once typing pauses,
//! and the request is answered then.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use analysis::options::Options;
use crossbeam_channel::{Receiver, Sender, unbounded};
use lsp_server::{RequestId, Response};
use lsp_types::{CodeLens, Command};

use super::{STACK_SIZE, guarded};
use crate::query;
use crate::workspace::{Disk, Workspace};

/// Of the instances of one kernel template.
const MAX_PER_KERNEL: usize = 8;

/// The back end, which the server does not link.
pub trait Meter: Send + Sync {
    /// Compiles `main`. There are no kernels if that fails.
    fn measure(&self, main: &Path, text: Vec<u8>, options: &Options, files: Disk) -> Vec<Usage>;
}

pub struct Usage {
    pub symbol: String,
    /// With its template arguments.
    pub name: String,
    /// One line.
    pub summary: String,
}

pub struct Measured {
    path: PathBuf,
    revision: u64,
    lenses: Vec<CodeLens>,
}

pub struct Lenses {
    meter: Arc<dyn Meter>,
    waiting: Vec<(RequestId, PathBuf)>,
    /// Counts the edits to all files.
    revision: u64,
    known: HashMap<PathBuf, Vec<CodeLens>>,
    is_measuring: bool,
    sender: Sender<Measured>,
    pub results: Receiver<Measured>,
}

impl Lenses {
    pub fn new(meter: Arc<dyn Meter>) -> Self {
        let (sender, results) = unbounded();
        Lenses { meter, waiting: Vec::new(), revision: 0, known: HashMap::new(), is_measuring: false, sender, results }
    }

    pub fn request(&mut self, id: RequestId, path: PathBuf) {
        self.waiting.push((id, path));
    }

    /// Says whether the request was waiting.
    pub fn cancel(&mut self, id: &RequestId) -> bool {
        self.waiting.extract_if(.., |(waiting, _)| waiting == id).count() > 0
    }

    pub fn outdate(&mut self) {
        self.revision += 1;
        self.known.clear();
    }

    pub fn can_start(&self) -> bool {
        !self.is_measuring && !self.waiting.is_empty()
    }

    pub fn start(&mut self, workspace: &Workspace) {
        let Some((_, path)) = self.waiting.first().cloned() else { return };
        match guarded(|| self.spawn(workspace, &path)) {
            Ok(Some(())) => self.is_measuring = true,
            _ => drop(self.known.insert(path, Vec::new())),
        }
    }

    /// `None` if there is nothing to measure.
    fn spawn(&self, workspace: &Workspace, path: &Path) -> Option<()> {
        let kernels = Some(query::kernels(workspace, path)).filter(|kernels| !kernels.is_empty())?;
        let (main, files, text) = (workspace.main_of(path), workspace.files.clone(), workspace.files.text(path)?);
        let ((options, _), meter, sender) = (workspace.options(&main), self.meter.clone(), self.sender.clone());
        let (path, revision) = (path.to_owned(), self.revision);
        let work = move || {
            let usages =
                guarded(|| meter.measure(&main, files.bytes(&main), &options, Arc::new(files))).unwrap_or_default();
            let (mut lenses, mut counts) = (Vec::new(), HashMap::new());
            for Usage { symbol, name, summary } in usages {
                let Some((_, range)) = kernels.iter().find(|(own, _)| *own == symbol) else { continue };
                let count = counts.entry(range.start).and_modify(|count| *count += 1).or_insert(1);
                let title = name.find('<').map_or(summary.clone(), |start| format!("{}: {summary}", &name[start..]));
                let command = Some(Command::new(title, String::new(), None));
                lenses.extend((*count <= MAX_PER_KERNEL).then(|| CodeLens {
                    range: text.range(range),
                    command,
                    data: None,
                }));
            }
            // The server may have ended meanwhile.
            let _ = sender.send(Measured { path, revision, lenses });
        };
        thread::Builder::new().stack_size(STACK_SIZE).spawn(work).ok().map(drop)
    }

    pub fn finish(&mut self, Measured { path, revision, lenses }: Measured) {
        self.is_measuring = false;
        if revision == self.revision {
            self.known.insert(path, lenses);
        }
    }

    pub fn ready(&mut self) -> Vec<Response> {
        let known = self.waiting.extract_if(.., |(_, path)| self.known.contains_key(path));
        known.map(|(id, path)| Response::new_ok(id, &self.known[&path])).collect()
    }
}
