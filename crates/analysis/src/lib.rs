//! Flags and files to checked HIR, without LLVM.

pub mod checks;
pub mod editor;
mod language;
pub mod options;
mod present;
pub mod source;

use std::path::Path;

use base::{Diagnostic, Files, Names, Sources};
use bumpalo::Bump;
use frontend::{Replacing, Unit};
use hir::gpu::Target;

use crate::options::Options;
pub use crate::present::present;
use crate::source::Preprocessed;
pub use sema::{Excess, Memory, explain_excess};

/// What the spans and symbols of one translation unit refer to.
#[derive(Default)]
pub struct Origin {
    pub names: Names,
    pub sources: Sources,
}

pub struct Analysis {
    pub origin: Origin,
    /// `None` if checking never began. It may be lowered only if no diagnostic is an error.
    pub program: Option<hir::Program>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks the file `main`, whose contents are `text`.
pub fn analyze(main: &Path, text: Vec<u8>, options: &Options, target: &Target, files: &dyn Files) -> Analysis {
    let ((program, diagnostics), origin) =
        source::preprocess(main, text, options, target, files, None, |tokens, origin| {
            check(tokens, options, target, origin)
        });
    Analysis { origin, program, diagnostics }
}

/// Only preprocesses `main`, for `-E`.
pub fn expand(
    main: &Path,
    text: Vec<u8>,
    options: &Options,
    target: &Target,
    files: &dyn Files,
) -> (Vec<u8>, Analysis) {
    let ((text, diagnostics), origin) =
        source::preprocess(main, text, options, target, files, None, |mut tokens, _| {
            let text =
                if options.macros_only { tokens.print_macros() } else { tokens.print_tokens(options.line_markers) };
            (text.into_bytes(), tokens.diagnostics)
        });
    (text, Analysis { origin, program: None, diagnostics })
}

/// A missing header or an unbalanced bracket stops the work, as all that followed would be its echo.
fn check(
    preprocessed: Preprocessed,
    options: &Options,
    target: &Target,
    origin: &Origin,
) -> (Option<hir::Program>, Vec<Diagnostic>) {
    let (Origin { names, sources }, arena) = (origin, Bump::new());
    let mut diagnostics = preprocessed.diagnostics;
    if diagnostics.iter().any(Diagnostic::is_error) {
        return (None, diagnostics);
    }
    let is_standard = |header: &&str| !header.contains(['.', '/']);
    let replacing = match (options.source.at_run_time, preprocessed.built_in_includes.iter().any(is_standard)) {
        (false, _) => Replacing::Nothing,
        (true, true) => Replacing::Definitions,
        (true, false) => Replacing::Library,
    };
    let unit =
        Unit::parse(&arena, names, preprocessed.tokens, preprocessed.library, options.source.standard, replacing);
    diagnostics.extend(unit.diagnostics());
    if diagnostics.iter().any(Diagnostic::is_error) {
        return (None, diagnostics);
    }
    let (program, found) = sema::check(unit, names, sources, checking(options, target));
    diagnostics.extend(found);
    diagnostics.extend(lint(&program, origin, options, target));
    (Some(program), diagnostics)
}

fn checking<'a>(options: &'a Options, target: &'a Target) -> sema::Options<'a> {
    sema::Options {
        target,
        standard: options.source.standard,
        relocatable: options.relocatable,
        unit_id: options.source.unit_id,
        links: options.is_final(target),
        instantiations_given: !options.source.instantiations.is_empty(),
        device_by_default: options.source.device_by_default,
        editor: None,
    }
}

fn lint(
    program: &hir::Program,
    Origin { names, sources }: &Origin,
    options: &Options,
    target: &Target,
) -> Vec<Diagnostic> {
    let linting = sema::LintOptions {
        target,
        enabled: &|name| options.warnings.is_enabled(name),
        flushes_denormals: options.math.flushes_denormals(target),
        atomic_fine_grained_memory: options.atomic_fine_grained_memory,
        atomic_ignore_denormal_mode: options.atomic_ignore_denormal_mode,
    };
    sema::lint(program, names, sources, linting)
}
