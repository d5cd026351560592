//! Moves a diagnostic to text that the user wrote, for the terminal and the editor alike.

use std::iter;

use base::{Diagnostic, Fix, Label, Sources, Span};

use crate::Origin;

/// Of the macro expansions that lead to one place.
const MACRO_NOTES: usize = 6;

/// The result has no span in a macro expansion: each is a plain range of one file, with a note for each macro on the
/// way. It leads with the user's own line if it has one, and keeps only the fixes that edit the user's own text.
pub fn present(diagnostic: &Diagnostic, origin: &Origin) -> Diagnostic {
    let sources = &origin.sources;
    let mut places = vec![(diagnostic.span, diagnostic.message.as_str())];
    places.extend(diagnostic.notes.iter().map(|note| (note.span, note.message.as_str())));
    if sources.is_built_in(diagnostic.span)
        && let Some(&(own, _)) = places.iter().find(|&&(span, _)| span != Span::NONE && !sources.is_built_in(span))
    {
        places[0].1 = "in this built-in header";
        places.insert(0, (own, &diagnostic.message));
    }
    let mut notes: Vec<_> = places.into_iter().flat_map(|(span, message)| unfold(span, message, origin)).collect();
    let Label { span, message } = notes.remove(0);
    let fixes = diagnostic.fixes.iter().filter_map(|fix| editable(fix, sources)).collect();
    Diagnostic { span, message, notes, fixes, help: diagnostic.help.clone(), ..*diagnostic }
}

/// Whether `span` is spelled in the outermost macro call that led to it, or is in no macro at all.
fn is_written(span: Span, sources: &Sources) -> bool {
    let written = sources.written(span);
    let file = |span: Span| sources.file_at(span.start).map(|file| file.start);
    // A macro's body precedes its use, so text after the start of the call is one of its arguments.
    span.start >= written.start && file(span) == file(written)
}

fn plain(span: Span) -> Span {
    Span { expansion: None, ..span }
}

/// A message at the place that the user wrote, and notes for the macros that lead from there to `span`.
fn unfold(span: Span, message: &str, Origin { names, sources }: &Origin) -> Vec<Label> {
    let call = |span: &Span| span.expansion.map(|id| sources.expansion(id).call);
    let chain = || iter::successors(Some(span), call);
    let written = chain().find(|&span| is_written(span, sources)).unwrap_or(span);
    let bodies: Vec<_> = chain().take_while(|&span| !is_written(span, sources)).collect();
    let macros = bodies.into_iter().rev().take(MACRO_NOTES).filter_map(|body| {
        let name = names.text(sources.expansion(body.expansion?).name);
        let is_own = !sources.file_at(body.start)?.built_in;
        is_own.then(|| Label { span: plain(body), message: format!("expanded from macro '{name}'") })
    });
    iter::once(Label { span: plain(written), message: message.to_owned() }).chain(macros).collect()
}

/// An edit in a macro's body would change its other uses too.
fn editable(fix: &Fix, sources: &Sources) -> Option<Fix> {
    let mut fix = fix.clone();
    for edit in &mut fix.edits {
        if edit.span == Span::NONE || sources.is_built_in(edit.span) || !is_written(edit.span, sources) {
            return None;
        }
        edit.span = plain(edit.span);
    }
    Some(fix)
}
