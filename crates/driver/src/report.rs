//! Collects diagnostics under the `-W` flags and the error limit.

use std::cell::{Cell, RefCell};
use std::slice;

use analysis::Origin;
use analysis::options::Options;
use base::{Diagnostic, Severity, Span};
use rustc_hash::FxHashSet;

use crate::render::render;

/// Proof that an error is in the report.
#[derive(Debug)]
pub struct Stopped(());

pub struct Entry {
    text: String,
    is_error: bool,
}

/// The diagnostics for one target.
pub struct Reporter<'a> {
    options: &'a Options,
    entries: RefCell<Vec<Entry>>,
    seen: RefCell<FxHashSet<String>>,
    errors: Cell<usize>,
}

impl<'a> Reporter<'a> {
    pub fn new(options: &'a Options) -> Self {
        Reporter { options, entries: RefCell::default(), seen: RefCell::default(), errors: Cell::new(0) }
    }

    /// `origin` is what the spans refer to, if there are any.
    pub fn add(&self, diagnostic: &Diagnostic, origin: Option<&Origin>) {
        let Some(severity) = self.options.warnings.apply(diagnostic.severity) else { return };
        let limit = self.options.error_limit;
        // One error past the limit shows that there were more.
        if limit != 0 && self.errors.get() > limit {
            return;
        }
        let text = render(diagnostic, severity, origin);
        if self.seen.borrow_mut().insert(text.clone()) {
            let is_error = severity == Severity::Error;
            self.errors.set(self.errors.get() + usize::from(is_error));
            self.entries.borrow_mut().push(Entry { text, is_error });
        }
    }

    pub fn add_all(&self, diagnostics: &[Diagnostic], origin: &Origin) {
        diagnostics.iter().for_each(|diagnostic| self.add(diagnostic, Some(origin)));
    }

    /// Reports an error that has no place in any source.
    pub fn fail(&self, message: impl Into<String>) -> Stopped {
        self.add(&Diagnostic::error(Span::NONE, message), None);
        Stopped(())
    }

    pub fn stop_on_error(&self) -> Result<(), Stopped> {
        if self.errors.get() == 0 { Ok(()) } else { Err(Stopped(())) }
    }

    pub fn take(&self) -> Vec<Entry> {
        self.entries.take()
    }

    pub fn take_log(&self) -> String {
        combine(self.options, slice::from_ref(&self.take()))
    }
}

/// One log from the report for each target. What several targets say is shown once.
pub fn combine(options: &Options, reports: &[Vec<Entry>]) -> String {
    let (mut log, mut seen, mut errors) = (String::new(), FxHashSet::default(), 0);
    for entry in reports.iter().flatten().filter(|entry| seen.insert(&entry.text)) {
        errors += usize::from(entry.is_error);
        if options.error_limit != 0 && errors > options.error_limit {
            log += "rhipcc: note: there are more errors; -ferror-limit=0 shows all\n";
            break;
        }
        log += &entry.text;
    }
    let failed = options.targets.iter().zip(reports).filter(|(_, report)| report.iter().any(|entry| entry.is_error));
    let failed: Vec<_> = failed.map(|(target, _)| target.id()).collect();
    if !failed.is_empty() && failed.len() < reports.len() {
        log += &format!("rhipcc: note: these errors are only for {}\n", failed.join(", "));
    }
    log
}
