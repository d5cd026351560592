//! The shapes of preprocessing tokens, in text that has no line splice inside a token.

use logos::Logos;

use crate::token::TokenKind as Kind;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[rustfmt::skip]
pub(super) enum Raw {
    #[regex(r"[A-Za-z_$][A-Za-z0-9_$]*", |_| Kind::Identifier)]
    #[regex(r"\.?[0-9]([A-Za-z0-9_$.]|[eEpP][+-]|'[A-Za-z0-9_])*", |_| Kind::Number)]
    // As in clang, `"%"PRId64` is two tokens: only a suffix that starts with `_` belongs to the literal.
    #[regex(br#"(u8|[uUL])?"([^"\\\r\n]|\\[^\r\n])*"(_[A-Za-z0-9_]*)?"#, |_| Kind::String)]
    #[regex(br#"(u8|[uUL])?'([^'\\\r\n]|\\[^\r\n])*'(_[A-Za-z0-9_]*)?"#, |_| Kind::Char)]
    #[token("(", |_| Kind::LeftParen)] #[token(")", |_| Kind::RightParen)]
    #[token("[", |_| Kind::LeftBracket)] #[token("<:", |_| Kind::LeftBracket)]
    #[token("]", |_| Kind::RightBracket)] #[token(":>", |_| Kind::RightBracket)]
    #[token("{", |_| Kind::LeftBrace)] #[token("<%", |_| Kind::LeftBrace)]
    #[token("}", |_| Kind::RightBrace)] #[token("%>", |_| Kind::RightBrace)]
    #[token("#", |_| Kind::Hash)] #[token("%:", |_| Kind::Hash)]
    #[token("##", |_| Kind::HashHash)] #[token("%:%:", |_| Kind::HashHash)]
    #[token(";", |_| Kind::Semicolon)] #[token(",", |_| Kind::Comma)] #[token("?", |_| Kind::Question)]
    #[token(":", |_| Kind::Colon)] #[token("::", |_| Kind::ColonColon)]
    #[token(".", |_| Kind::Dot)] #[token(".*", |_| Kind::DotStar)] #[token("...", |_| Kind::Ellipsis)]
    #[token("->", |_| Kind::Arrow)] #[token("->*", |_| Kind::ArrowStar)]
    #[token("+", |_| Kind::Plus)] #[token("++", |_| Kind::PlusPlus)] #[token("+=", |_| Kind::PlusEqual)]
    #[token("-", |_| Kind::Minus)] #[token("--", |_| Kind::MinusMinus)] #[token("-=", |_| Kind::MinusEqual)]
    #[token("*", |_| Kind::Star)] #[token("*=", |_| Kind::StarEqual)]
    #[token("/", |_| Kind::Slash)] #[token("/=", |_| Kind::SlashEqual)]
    #[token("%", |_| Kind::Percent)] #[token("%=", |_| Kind::PercentEqual)]
    #[token("^", |_| Kind::Caret)] #[token("xor", |_| Kind::Caret)]
    #[token("^=", |_| Kind::CaretEqual)] #[token("xor_eq", |_| Kind::CaretEqual)]
    #[token("&", |_| Kind::Amp)] #[token("bitand", |_| Kind::Amp)]
    #[token("&&", |_| Kind::AmpAmp)] #[token("and", |_| Kind::AmpAmp)]
    #[token("&=", |_| Kind::AmpEqual)] #[token("and_eq", |_| Kind::AmpEqual)]
    #[token("|", |_| Kind::Pipe)] #[token("bitor", |_| Kind::Pipe)]
    #[token("||", |_| Kind::PipePipe)] #[token("or", |_| Kind::PipePipe)]
    #[token("|=", |_| Kind::PipeEqual)] #[token("or_eq", |_| Kind::PipeEqual)]
    #[token("~", |_| Kind::Tilde)] #[token("compl", |_| Kind::Tilde)]
    #[token("!", |_| Kind::Bang)] #[token("not", |_| Kind::Bang)]
    #[token("!=", |_| Kind::BangEqual)] #[token("not_eq", |_| Kind::BangEqual)]
    #[token("=", |_| Kind::Equal)] #[token("==", |_| Kind::EqualEqual)] #[token("<=>", |_| Kind::Spaceship)]
    #[token("<", |_| Kind::Less)] #[token("<=", |_| Kind::LessEqual)] #[token("<<", |_| Kind::LessLess)]
    #[token("<<=", |_| Kind::LessLessEqual)] #[token("<<<", |_| Kind::LessLessLess)]
    #[token(">", |_| Kind::Greater)] #[token(">=", |_| Kind::GreaterEqual)] #[token(">>", |_| Kind::GreaterGreater)]
    #[token(">>=", |_| Kind::GreaterGreaterEqual)] #[token(">>>", |_| Kind::GreaterGreaterGreater)]
    Token(Kind),

    /// Opens a literal that does not close on this line.
    #[regex(r#"(u8|[uUL])?["']"#)]
    Quote,
    #[regex(r#"(u8|[uUL])?R""#)]
    OpenRawString,
    #[token("//")]
    LineComment,
    #[token("/*")]
    BlockComment,
    /// White space from outside ASCII.
    Blank,
}

/// The first token of `text`, which is not empty, and its length.
#[inline]
pub(super) fn first(text: &[u8]) -> (Raw, usize) {
    let mut lexer = Raw::lexer(text);
    let Some(Ok(raw)) = lexer.next() else { return outside_ascii(text) };
    let length = lexer.span().end;
    match (raw, &text[length..]) {
        (Raw::Token(_), [0x80..=0xff | b'\\', ..]) if is_word(&text[..length]) => {
            match continue_identifier(text, length) {
                longer if longer > length => (Raw::Token(Kind::Identifier), longer),
                _ => (raw, length),
            }
        }
        // [lex.pptoken]: `A<::B>` does not start with the digraph `<:`.
        (Raw::Token(Kind::LeftBracket), [b':', after @ ..])
            if text[0] == b'<' && !matches!(after, [b':' | b'>', ..]) =>
        {
            (Raw::Token(Kind::Less), 1)
        }
        (Raw::Token(Kind::String), [b's', ..]) => match &text[length..continue_identifier(text, length)] {
            suffix @ (b"s" | b"sv") => (raw, length + suffix.len()),
            _ => (raw, length),
        },
        _ => (raw, length),
    }
}

fn is_word(token: &[u8]) -> bool {
    !token[0].is_ascii_digit() && token.iter().all(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'))
}

#[cold]
fn outside_ascii(text: &[u8]) -> (Raw, usize) {
    match character(text) {
        Some((first, length)) if unicode_ident::is_xid_start(first) => {
            (Raw::Token(Kind::Identifier), continue_identifier(text, length))
        }
        Some((first, length)) if first.is_whitespace() || first == '\u{feff}' => (Raw::Blank, length),
        Some((_, length)) => (Raw::Token(Kind::Invalid), length),
        None => (Raw::Token(Kind::Invalid), 1),
    }
}

pub(super) fn continue_identifier(text: &[u8], mut end: usize) -> usize {
    while let Some((_, length)) =
        character(&text[end..]).filter(|&(c, _)| c == '$' || unicode_ident::is_xid_continue(c))
    {
        end += length;
    }
    end
}

/// The first character, in UTF-8 or as a universal character name, and its length.
pub(super) fn character(text: &[u8]) -> Option<(char, usize)> {
    if let [b'\\', size @ (b'u' | b'U'), digits @ ..] = text {
        let digits = digits.get(..if *size == b'u' { 4 } else { 8 })?;
        let code = digits.iter().try_fold(0, |code, &digit| Some(code << 4 | char::from(digit).to_digit(16)?))?;
        return Some((char::from_u32(code).filter(|c| !c.is_ascii())?, digits.len() + 2));
    }
    let first = text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()?;
    Some((first, first.len_utf8()))
}
