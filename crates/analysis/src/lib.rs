//! Flags and files to checked HIR, without LLVM.

pub mod checks;
pub mod editor;
pub mod language;
pub mod options;
mod present;
pub mod source;

use std::cell::OnceCell;
use std::path::Path;

use base::{Diagnostic, Files, Names, Sources};
use bumpalo::Bump;
use frontend::Unit;
use hir::gpu::Target;

use crate::options::Options;
pub use crate::present::present;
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
    let origin = Origin::default();
    let (program, diagnostics) = check(main, text, options, target, files, &origin);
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
    let (origin, settings) =
        (Origin::default(), options.source_options(target, language::choose(main, &text, options, target, files)));
    let Options { line_markers, macros_only, .. } = *options;
    let (text, diagnostics) = source::print_preprocessed(
        main,
        text,
        &settings,
        files,
        &origin.names,
        &origin.sources,
        line_markers,
        macros_only,
    );
    (text, Analysis { origin, program: None, diagnostics })
}

/// A missing header or an unbalanced bracket stops the work, as all that followed would be its echo.
fn check(
    main: &Path,
    text: Vec<u8>,
    options: &Options,
    target: &Target,
    files: &dyn Files,
    origin: &Origin,
) -> (Option<hir::Program>, Vec<Diagnostic>) {
    let Origin { names, sources } = origin;
    let named = language::named(main, options, target);
    let presumed = named.unwrap_or(language::native(target));
    let (settings, other_settings, arena) = (options.source_options(target, presumed), OnceCell::new(), Bump::new());
    // As `language::choose` does, but the first reading is kept if it was in the right language, as it mostly is.
    let copy = named.is_none().then(|| text.clone());
    let mut preprocessed = source::preprocess(main, text, &settings, files, names, sources);
    let revealed = language::revealed(&preprocessed);
    if let Some(text) = copy.filter(|_| revealed != presumed) {
        let settings = other_settings.get_or_init(|| options.source_options(target, revealed));
        preprocessed = source::preprocess(main, text, settings, files, names, sources);
    }
    let mut diagnostics = preprocessed.diagnostics;
    if diagnostics.iter().any(Diagnostic::is_error) {
        return (None, diagnostics);
    }
    let unit = Unit::parse(&arena, names, preprocessed.tokens, preprocessed.library, options.standard);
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
        standard: options.standard,
        relocatable: options.relocatable,
        links: options.is_final(target),
        instantiations_given: !options.instantiations.is_empty(),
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
