//! The names that could be meant at the cursor.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use analysis::editor::Kind;
use frontend::token::TokenKind::{self, Arrow, ColonColon, Dot};

use super::cursor::{candidates, lexemes_before};
use crate::text::word_at;
use crate::workspace::Workspace;

const MAX_OFFERS: usize = 200;

pub struct Completions {
    /// What an offer replaces.
    pub range: Range<usize>,
    /// The likeliest first.
    pub offers: Vec<Offer>,
}

pub struct Offer {
    pub name: String,
    /// `None` for a keyword.
    pub kind: Option<Kind>,
    pub detail: String,
}

pub fn complete(workspace: &Workspace, path: &Path, offset: usize) -> Option<Completions> {
    let text = workspace.files.text(path)?;
    let (text, word) = (text.as_str(), word_at(text.as_str(), offset));
    let (typed, before) = (text[word.start..offset].to_owned(), lexemes_before(text, word.start));
    let gap = text.get(before.last().map_or(0, |(_, range)| range.end)..word.start);
    let follows = before.last().map(|&(kind, _)| kind);
    let continues_literal = matches!(follows, Some(TokenKind::Invalid | TokenKind::Number)) && gap == Some("");
    if gap.is_none_or(ends_in_comment) || continues_literal || typed.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let wanted = typed.clone();
    let accepts = move |name: &str| matches(&wanted, name);
    let mut ranked = BTreeMap::new();
    for item in candidates(workspace, path, word.clone(), accepts.clone(), false) {
        let key =
            (!item.name.starts_with(&typed), item.confines.is_none(), item.kind == Kind::Macro, item.name.clone());
        let detail = item.signature.lines().next().unwrap_or_default().to_owned();
        ranked.entry(key).or_insert(Offer { name: item.name, kind: Some(item.kind), detail });
    }
    if !matches!(follows, Some(Dot | Arrow | ColonColon)) {
        for keyword in frontend::keywords().filter(|keyword| accepts(keyword)) {
            let offer = Offer { name: keyword.to_owned(), kind: None, detail: String::new() };
            ranked.entry((!keyword.starts_with(&typed), true, false, keyword.to_owned())).or_insert(offer);
        }
    }
    Some(Completions { range: word.start..offset, offers: ranked.into_values().take(MAX_OFFERS).collect() })
}

/// `gap` holds only blanks and comments.
fn ends_in_comment(mut gap: &str) -> bool {
    while let Some(start) = gap.find('/') {
        let end = if gap[start..].starts_with("//") { "\n" } else { "*/" };
        let Some((_, rest)) = gap[start..].split_once(end) else { return true };
        gap = rest;
    }
    false
}

/// The letters of `typed` come in order in `name`, from its first. Reserved names wait until `_` is typed.
fn matches(typed: &str, name: &str) -> bool {
    let is_internal =
        name.to_ascii_lowercase().contains("__rhipcc") || name.starts_with("__ocml") || name.starts_with("__ockl");
    if is_internal || name == "operator" || !name.chars().all(crate::text::is_word_character) {
        return false;
    }
    let (mut typed, mut name) = (typed.chars(), name.chars());
    match (typed.next(), name.next()) {
        (None, first) => first != Some('_'),
        (Some(first), own) => {
            own.is_some_and(|own| own.eq_ignore_ascii_case(&first))
                && typed.all(|letter| name.any(|own| own.eq_ignore_ascii_case(&letter)))
        }
    }
}
