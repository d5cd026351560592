//! The parameters of the call or launch around the cursor.

use std::path::Path;

use analysis::editor::Kind;
use frontend::token::TokenKind::*;

use super::cursor::{Lexemes, candidates, lexemes_before, open_brackets};
use crate::workspace::Workspace;

pub struct Signatures {
    pub signatures: Vec<Signature>,
    /// The index of the argument that the cursor is in.
    pub argument: usize,
}

pub struct Signature {
    pub label: std::string::String,
    /// Parts of the label, in order.
    pub parameters: Vec<std::string::String>,
}

pub fn signatures(workspace: &Workspace, path: &Path, offset: usize) -> Option<Signatures> {
    let text = workspace.files.text(path)?;
    let before = lexemes_before(text.as_str(), offset);
    let calls = open_brackets(&before).into_iter().filter(|&open| before[open].0 == LeftParen);
    let (open, word) = calls.into_iter().find_map(|open| Some((open, before[callee(&before, open)?].1.clone())))?;
    let name = text.as_str()[word.clone()].to_owned();
    let items = candidates(workspace, path, word, move |other| other == name, true);
    let signatures = items.into_iter().filter_map(|item| {
        let label = match item.kind {
            Kind::Kernel | Kind::Function | Kind::Method => item.signature,
            Kind::Macro if !item.parameters.is_empty() => format!("{}({})", item.name, item.parameters.join(", ")),
            _ => return None,
        };
        Some(Signature { label, parameters: item.parameters })
    });
    let mut depth = 0;
    let commas = before[open + 1..].iter().filter(|(kind, _)| {
        depth += i32::from(matches!(kind, LeftParen | LeftBracket | LeftBrace));
        depth -= i32::from(matches!(kind, RightParen | RightBracket | RightBrace));
        depth == 0 && *kind == Comma
    });
    Some(Signatures { signatures: signatures.collect(), argument: commas.count() })
        .filter(|found| !found.signatures.is_empty())
}

/// The name before the `(` at `open`, past a launch's configuration and template arguments.
fn callee(lexemes: &Lexemes, open: usize) -> Option<usize> {
    let mut depth = 0;
    for index in (0..open).rev() {
        match lexemes[index].0 {
            Identifier if depth == 0 => return Some(index),
            Greater => depth += 1,
            GreaterGreater => depth += 2,
            GreaterGreaterGreater => depth += 3,
            Less => depth -= 1,
            LessLessLess => depth -= 3,
            Semicolon | LeftBrace | RightBrace => return None,
            _ if depth <= 0 => return None,
            _ => {}
        }
    }
    None
}
