//! Tokens as the preprocessor hands them to the parser.

use base::{Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// The spelling, without line splices. Bytes of a literal that are not UTF-8 become octal escapes.
    pub text: Symbol,
    pub span: Span,
    pub flags: TokenFlags,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        const LINE_START = 1;
        const SPACE_BEFORE = 2;
        /// Names a macro that may no longer expand here.
        const PAINTED = 4;
    }
}

/// Keywords are identifiers here. Digraphs and `and`, `or`, `not`... arrive as the punctuators they stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum TokenKind {
    Identifier,
    /// A preprocessing number, suffix included.
    Number,
    /// With its prefix, quotes and suffix.
    Char,
    /// With its prefix, quotes and suffix; raw strings too.
    String,
    /// Starts a pragma that the parser reads. Its words follow, up to `PragmaEnd`.
    Pragma,
    PragmaEnd,
    /// A stray character or unterminated literal: an error only if it is parsed.
    Invalid,

    LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace,
    Semicolon, Comma, Colon, ColonColon, Question, Dot, DotStar, Ellipsis, Arrow, ArrowStar, Hash, HashHash,
    Plus, Minus, Star, Slash, Percent, Caret, Amp, Pipe, Tilde, Bang, PlusPlus, MinusMinus, AmpAmp, PipePipe,
    Less, Greater, LessEqual, GreaterEqual, EqualEqual, BangEqual, Spaceship, LessLess, GreaterGreater,
    LessLessLess, GreaterGreaterGreater,
    Equal, PlusEqual, MinusEqual, StarEqual, SlashEqual, PercentEqual, CaretEqual, AmpEqual, PipeEqual,
    LessLessEqual, GreaterGreaterEqual,
}

/// The built-in headers' declarations, handed over by name so that a compile pays only for those it uses.
pub trait Library {
    /// The declarations of included headers that declare, specialise or define `name` in any namespace, in header
    /// order, leaving out those that an earlier call returned. Operators go by names like `operator+`.
    fn take(&mut self, name: Symbol) -> Vec<LibraryChunk>;

    /// Every name that it may have declarations of.
    fn names(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

/// One or more whole declarations, preprocessed. It has no tokens if it only opens its namespace.
pub struct LibraryChunk {
    /// The enclosing namespaces from the outermost, each with whether it is inline.
    pub namespace: Vec<(Symbol, bool)>,
    pub extern_c: bool,
    pub tokens: Vec<Token>,
    /// How many of the user's tokens came before the header was included.
    pub visible_from: u32,
}
