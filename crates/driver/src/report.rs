//! Collects diagnostics under the `-W` flags and the error limit.

use std::cell::{Cell, RefCell};

use analysis::Origin;
use analysis::options::Options;
use base::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use crate::record::Record;
use crate::render::render;

/// Proof that an error is in the report.
#[derive(Debug)]
pub struct Stopped(());

/// The diagnostics for one target.
pub struct Reporter<'a> {
    options: &'a Options,
    entries: RefCell<Vec<Record>>,
    seen: RefCell<FxHashSet<Record>>,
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
        let record = Record::new(diagnostic, severity, origin);
        if self.seen.borrow_mut().insert(record.clone()) {
            self.errors.set(self.errors.get() + usize::from(record.is_error()));
            self.entries.borrow_mut().push(record);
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

    pub fn take(&self) -> Vec<Record> {
        self.entries.take()
    }
}

/// One log from the report for each target. What several targets say is shown once.
pub fn combine(options: &Options, reports: &[Vec<Record>]) -> String {
    let (mut shown, mut seen, mut errors) = (Vec::new(), FxHashSet::default(), 0);
    for record in reports.iter().flatten().filter(|&record| seen.insert(record)) {
        errors += usize::from(record.is_error());
        if options.error_limit != 0 && errors > options.error_limit {
            shown.push(Record::note("there are more errors; -ferror-limit=0 shows all".to_owned()));
            break;
        }
        shown.push(record.clone());
    }
    let failed = options.targets.iter().zip(reports).filter(|(_, report)| report.iter().any(Record::is_error));
    let failed: Vec<_> = failed.map(|(target, _)| target.id()).collect();
    if !failed.is_empty() && failed.len() < reports.len() {
        shown.push(Record::note(format!("these errors are only for {}", failed.join(", "))));
    }
    render(&shown, options.diagnostic_format)
}
