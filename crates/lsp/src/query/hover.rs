//! What the name under the cursor is.

use std::ops::Range;
use std::path::Path;

use analysis::editor::{Kind, Task};
use hir::builtin::Builtin;

use super::builtins;
use crate::text::word_at;
use crate::workspace::Workspace;

/// Of the overloads or instances that one name may stand for.
const MAX_SHOWN: usize = 4;

/// The name's range, and Markdown.
pub fn hover(workspace: &Workspace, path: &Path, offset: usize) -> Option<(Range<usize>, String)> {
    let text = workspace.files.text(path)?;
    let word = word_at(text.as_str(), offset);
    if let Some(builtin) = Builtin::named(&text.as_str()[word.clone()]) {
        let (options, _) = workspace.options(&workspace.main_of(path));
        let (signature, gpus) =
            (builtins::item(builtin).signature, builtins::availability(builtin, &options.targets[0]));
        return Some((word, format!("```cpp\n{signature}\n```\n\n{gpus}")));
    }
    let unit = workspace.unit(path, Task::Index);
    let occurrence = unit.occurrence_at(path, offset).filter(|occurrence| !occurrence.items.is_empty())?;
    let sections = occurrence.items.iter().take(MAX_SHOWN).map(|&item| {
        let item = unit.item(item);
        // The comment above a parameter's line is its function's.
        let documented =
            item.declarations.iter().filter(|_| !matches!(item.kind, Kind::Parameter | Kind::TemplateParameter));
        let comment = documented.filter_map(|&span| unit.comment_above(span)).take(1);
        let code = format!("```cpp\n{}\n```", item.signature);
        [code].into_iter().chain(item.facts.iter().cloned()).chain(comment).collect::<Vec<_>>().join("\n\n")
    });
    Some((occurrence.range.clone(), sections.collect::<Vec<_>>().join("\n\n---\n\n")))
}
