//! Text to a verified module.

mod attributes;
mod body;
mod dominance;
mod lexer;
mod signature;
mod syntax;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::type_complexity)]
    grammar,
    "/read/grammar.rs"
);

use base::{Diagnostic, SourceFile, Span};
use lalrpop_util::ParseError;

use crate::ir::Module;
use crate::{ops, verify};
use lexer::{Spanned, Token};
use syntax::Text;

/// Reads Triton IR in the spelling of 2022 or of today, and checks its types, shapes and regions.
pub fn read(file: &SourceFile) -> Result<Module, Vec<Diagnostic>> {
    // Offsets must stay those of the bytes, so each byte that is not UTF-8 becomes one character.
    let chunks = file.text.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"\x1a".repeat(chunk.invalid().len()));
    let text = Text { text: &chunks.collect::<String>(), start: file.start };
    if file.text.starts_with(b"\xff\xfe") || file.text.starts_with(b"\xfe\xff") {
        return Err(vec![Diagnostic::error(text.span(0, 0), "this file is in UTF-16").help("save it as UTF-8")]);
    }
    let functions = parse(text).map_err(|error| vec![error])?;
    let mut errors = Vec::new();
    let module = Module { functions: functions.iter().map(|function| body::resolve(function, &mut errors)).collect() };
    errors.extend(verify::verify(&module, &errors));
    errors.sort_by_key(|error| error.span.start);
    if errors.is_empty() { Ok(module) } else { Err(errors) }
}

fn parse(text: Text<'_>) -> crate::Result<Vec<syntax::Function<'_>>> {
    let tokens = lexer::tokenize(text.text)
        .map_err(|(range, message)| Diagnostic::error(text.span(range.start, range.end), message))?;
    grammar::FileParser::new().parse(text, tokens.iter().copied()).map_err(|error| match error {
        ParseError::UnrecognizedToken { token, expected } => unexpected(text, &tokens, token, &expected),
        _ => {
            let end = tokens.last().map_or(0, |&(.., end)| end);
            Diagnostic::error(text.span(end, end), "the file ends too soon").help("a closing bracket may be missing")
        }
    })
}

fn unexpected(text: Text<'_>, tokens: &[Spanned], (start, token, end): Spanned, expected: &[String]) -> Diagnostic {
    let word = text.word(start, end);
    let mut earlier = tokens.iter().rev().skip_while(|&&(at, ..)| at > start);
    // An operation that we lack may have any syntax.
    if let Some(&(start, _, end)) = earlier.find(|(_, token, _)| matches!(token, Token::Op | Token::GenericOp)) {
        let name = text.word(start, end);
        if ops::find(&syntax::unquoted(name.text)).is_none() {
            return unsupported(&syntax::unquoted(name.text), name.span);
        }
    }
    if token == Token::Opaque && expected.iter().any(|name| name == "\"module\"") {
        return has_layout(word.span);
    }
    let names = expected.iter().map(|name| name.trim_matches('"'));
    let names: Vec<_> =
        names.map(|name| if name.contains(' ') { name.to_owned() } else { format!("`{name}`") }).collect();
    let message = match names.len() {
        1..=4 => format!("expected {}, not `{}`", names.join(" or "), word.text),
        _ => format!("unexpected `{}`", word.text),
    };
    Diagnostic::error(word.span, message)
}

fn unsupported(name: &str, span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("the operation `{name}` is not supported"))
}

fn has_layout(span: Span) -> Diagnostic {
    Diagnostic::error(span, "layouts belong to TritonGPU IR, which is not supported")
        .help("compile the kernel's `.ttir` file; rhipcc chooses its own layouts")
}
