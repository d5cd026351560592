//! The analysis as an editor needs it: it goes on past errors, and can index names.

use std::cell::RefCell;
use std::path::Path;

use base::{Diagnostic, Files, Span};
use bumpalo::Bump;
use frontend::Unit;
use hir::gpu::Target;

pub use frontend::preprocess::Record;
pub use sema::editor::{Heading, Index, Item, Kind, Probe, Task};

use crate::options::Options;
use crate::source::Preprocessed;
use crate::{Origin, source};

pub struct Study {
    pub origin: Origin,
    pub diagnostics: Vec<Diagnostic>,
    pub record: Record,
    pub index: Index,
    /// The symbol of each kernel that a compile would emit, and where it is defined.
    pub kernels: Vec<(String, Span)>,
}

/// Checks the file `main`, whose contents are `text`.
pub fn study(main: &Path, text: Vec<u8>, options: &Options, target: &Target, files: &dyn Files, task: Task) -> Study {
    let record = RefCell::new(Record { lists_macros: matches!(task, Task::Probe(_)), ..Record::default() });
    let editor = sema::editor::Editor { task, index: RefCell::default() };
    let ((program, diagnostics), origin) =
        source::preprocess(main, text, options, target, files, Some(&record), |tokens, origin| {
            check(tokens, options, target, origin, &editor, &record)
        });
    let emitted = program.emitted_functions.iter().map(|&function| &program.functions[function]);
    let kernels = emitted.filter(|function| function.flags.contains(hir::FunctionFlags::KERNEL));
    let kernels = kernels.map(|kernel| (kernel.symbol.clone(), kernel.span)).collect();
    Study { diagnostics, record: record.take(), index: editor.index.take(), kernels, origin }
}

fn check(
    Preprocessed { mut tokens, library, mut diagnostics, .. }: Preprocessed,
    options: &Options,
    target: &Target,
    origin: &Origin,
    editor: &sema::editor::Editor,
    record: &RefCell<Record>,
) -> (hir::Program, Vec<Diagnostic>) {
    let (Origin { names, sources }, arena) = (origin, Bump::new());
    let line = |diagnostic: &Diagnostic| {
        sources.locate(sources.written(diagnostic.span).start).map(|at| (at.file.start, at.line))
    };
    // Whatever else is wrong on a line with a fault in its tokens is an echo.
    let add = |diagnostics: &mut Vec<Diagnostic>, more: Vec<Diagnostic>| {
        let broken: Vec<_> = diagnostics.iter().filter(|known| known.is_error()).filter_map(line).collect();
        diagnostics.extend(more.into_iter().filter(|new| line(new).is_none_or(|line| !broken.contains(&line))));
    };
    add(&mut diagnostics, frontend::balance(&mut tokens, names, sources));
    let unit = Unit::parse(&arena, names, tokens, library, options.source.standard, frontend::Replacing::Nothing);
    add(&mut diagnostics, unit.diagnostics());
    // An instance that cannot be told is no fault in the host code, so it is only a warning.
    let checking =
        sema::Options { editor: Some(editor), instantiations_given: true, ..crate::checking(options, target) };
    let (program, found) = sema::check(unit, names, sources, checking);
    if !record.borrow().lacks_header {
        add(&mut diagnostics, found);
        add(&mut diagnostics, crate::lint(&program, origin, options, target));
    }
    (program, diagnostics)
}
