//! The errors and warnings of one file.

use std::ops::Range;
use std::path::{Path, PathBuf};

use analysis::editor::Task;
use base::{Diagnostic, Severity, Span};

use crate::unit::{Place, Unit};
use crate::workspace::{Workspace, canonical};

pub struct Report {
    pub problems: Vec<Problem>,
    /// The lines that conditionals skip.
    pub inactive: Vec<Range<usize>>,
    /// The files that were read. An edit to one outdates the report.
    pub read: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct Problem {
    pub range: Range<usize>,
    pub severity: Severity,
    pub name: Option<&'static str>,
    pub message: String,
    pub notes: Vec<(Place, String)>,
    pub fixes: Vec<Fix>,
}

#[derive(Debug)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<(Place, String)>,
}

fn checked(workspace: &Workspace, path: &Path) -> Unit {
    let own = path.to_owned();
    workspace.unit(path, Task::Diagnose(Box::new(move |name| canonical(Path::new(name)) == own)))
}

pub fn diagnose(workspace: &Workspace, path: &Path) -> Report {
    if workspace.is_built_in(path) {
        return Report { problems: Vec::new(), inactive: Vec::new(), read: Vec::new() };
    }
    let (unit, main) = (checked(workspace, path), workspace.main_of(path));
    let (options, is_configured) = workspace.options(&main);
    let problems = unit.study.diagnostics.iter().filter_map(|diagnostic| {
        // Without a build's flags there is no telling that the file is linked alone.
        if !is_configured && diagnostic.name == Some("undefined-symbol") {
            return None;
        }
        let severity = options.warnings.apply(diagnostic.severity)?;
        problem(&unit, path, path == main, Diagnostic { severity, ..analysis::present(diagnostic, &unit.study.origin) })
    });
    let inactive = super::highlight::inactive_lines(workspace, &unit, path);
    Report { problems: problems.collect(), inactive, read: unit.paths().cloned().collect() }
}

/// The symbol of each kernel that is defined in the file, with the range of its name. There are none after an error.
pub fn kernels(workspace: &Workspace, path: &Path) -> Vec<(String, Range<usize>)> {
    let unit = checked(workspace, path);
    let kernels = unit.study.kernels.iter().filter(|_| !unit.study.diagnostics.iter().any(Diagnostic::is_error));
    let place = |span: Span| unit.range_in(path, unit.study.origin.sources.written(span));
    kernels.filter_map(|(symbol, span)| Some((symbol.clone(), place(*span)?))).collect()
}

/// An error in another file is shown at the line here that leads to it: a use, or else the `#include`.
fn problem(unit: &Unit, path: &Path, is_main: bool, diagnostic: Diagnostic) -> Option<Problem> {
    let Diagnostic { severity, name, span, mut message, .. } = diagnostic;
    let mut notes: Vec<_> =
        diagnostic.notes.iter().filter_map(|note| Some((unit.place(note.span)?, note.message.clone()))).collect();
    let range = match unit.place(span) {
        Some(place) if place.path == path => place.range,
        _ if !is_main || severity != Severity::Error => return None,
        Some(place) => {
            let used = notes.iter().find(|(note, _)| note.path == path).map(|(note, _)| note.range.clone());
            message = format!("in {}: {message}", place.path.file_name()?.display());
            notes.insert(0, (place, "the error is here".to_owned()));
            used.or_else(|| inclusion(unit, path, span)).unwrap_or_default()
        }
        None => 0..0,
    };
    message.extend(diagnostic.help.map(|help| format!("\nhelp: {help}")));
    let fixes = diagnostic.fixes.into_iter().filter_map(|fix| {
        let edits = fix.edits.into_iter().map(|edit| Some((unit.place(edit.span)?, edit.text)));
        Some(Fix { title: fix.title, edits: edits.collect::<Option<_>>()? })
    });
    Some(Problem { range, severity, name, message, notes, fixes: fixes.collect() })
}

fn inclusion(unit: &Unit, path: &Path, span: Span) -> Option<Range<usize>> {
    let includes = &unit.study.record.includes;
    let includer = |span: &Span| {
        let file = unit.study.origin.sources.file_at(span.start)?;
        includes.iter().find(|&&(_, start)| start == file.start).map(|&(name, _)| name)
    };
    std::iter::successors(Some(span), includer).take(includes.len() + 1).find_map(|span| unit.range_in(path, span))
}
