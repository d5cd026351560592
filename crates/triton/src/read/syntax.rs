//! The text's structure, before any name is looked up.

use base::Span;

#[derive(Clone, Copy)]
pub struct Word<'s> {
    pub text: &'s str,
    pub span: Span,
}

/// Where the parser's offsets point.
#[derive(Clone, Copy)]
pub struct Text<'s> {
    pub text: &'s str,
    /// The file's place among the sources.
    pub start: u32,
}

impl<'s> Text<'s> {
    pub fn span(self, start: usize, end: usize) -> Span {
        Span { start: self.start + start as u32, end: self.start + end as u32, expansion: None }
    }

    pub fn word(self, start: usize, end: usize) -> Word<'s> {
        Word { text: &self.text[start..end], span: self.span(start, end) }
    }
}

pub struct Function<'s> {
    pub name: Word<'s>,
    pub visibility: Option<Word<'s>>,
    pub params: Vec<(Word<'s>, Type<'s>, Dictionary<'s>)>,
    pub results: Vec<Type<'s>>,
    pub body: Region<'s>,
}

#[derive(Clone)]
pub struct Type<'s> {
    pub kind: TypeKind<'s>,
    pub span: Span,
}

#[derive(Clone)]
pub enum TypeKind<'s> {
    Named(Word<'s>),
    /// `name<AxBxinner, detail>`. There is no name where the operation implies it.
    Applied {
        name: Option<Word<'s>>,
        dimensions: Vec<Word<'s>>,
        inner: Box<Type<'s>>,
        detail: Option<Word<'s>>,
    },
}

pub type Region<'s> = Vec<Block<'s>>;

#[derive(Default)]
pub struct Block<'s> {
    pub label: Option<Word<'s>>,
    pub args: Vec<(Word<'s>, Type<'s>)>,
    pub ops: Vec<Op<'s>>,
}

pub struct Op<'s> {
    /// Each with the number of values that it names.
    pub results: Vec<(Word<'s>, Option<Word<'s>>)>,
    pub name: Word<'s>,
    pub pieces: Vec<Piece<'s>>,
    pub signature: Signature<'s>,
    pub regions: Vec<Region<'s>>,
    pub successors: Vec<Successor<'s>>,
    /// A structured loop or branch in its own syntax, which names its entry block's arguments outside the region.
    pub entry: Option<Vec<Word<'s>>>,
}

/// What stands between an operation's name and its types.
pub enum Piece<'s> {
    Operand(Word<'s>),
    Literal(Literal<'s>),
    Attributes(Dictionary<'s>),
}

#[derive(Default)]
pub struct Signature<'s> {
    pub inputs: Vec<Type<'s>>,
    pub outputs: Option<Vec<Type<'s>>>,
}

pub struct Successor<'s> {
    pub label: Word<'s>,
    pub args: Vec<Word<'s>>,
    pub types: Vec<Type<'s>>,
}

pub type Dictionary<'s> = Vec<(Word<'s>, Option<Literal<'s>>)>;

pub struct Literal<'s> {
    pub kind: LiteralKind<'s>,
    /// All of it, with its type if it has one.
    pub written: Word<'s>,
}

pub enum LiteralKind<'s> {
    Number(Word<'s>),
    Word,
    /// A string or a symbol.
    Text,
    /// Nested lists are flattened.
    Dense(Vec<Word<'s>>),
    Array(Vec<Word<'s>>),
    Other,
}

impl<'s> Op<'s> {
    pub fn new(name: Word<'s>, pieces: Vec<Piece<'s>>, signature: Signature<'s>) -> Self {
        Op { results: vec![], name, pieces, signature, regions: vec![], successors: vec![], entry: None }
    }

    /// `carried` pairs the entry block's arguments with their first values.
    pub fn structured(
        name: Word<'s>,
        (leading, counter): (Vec<Word<'s>>, Option<Word<'s>>),
        carried: Vec<(Word<'s>, Word<'s>)>,
        signature: Signature<'s>,
        regions: Vec<Region<'s>>,
        attributes: Option<Dictionary<'s>>,
    ) -> Self {
        let (args, initial): (Vec<_>, Vec<_>) = carried.into_iter().unzip();
        let operands = leading.into_iter().chain(initial).map(Piece::Operand);
        let pieces = operands.chain(attributes.map(Piece::Attributes)).collect();
        Op { regions, entry: Some(counter.into_iter().chain(args).collect()), ..Op::new(name, pieces, signature) }
    }
}

/// The contents of a string, a symbol or a bare name.
pub fn unquoted(text: &str) -> String {
    let text = text.strip_prefix('@').unwrap_or(text);
    let Some(mut rest) = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) else { return text.to_owned() };
    let mut bytes = Vec::new();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let code = escaped.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        let (byte, length) = match (code, escaped.bytes().next()) {
            (Some(code), _) => (code, 2),
            (_, Some(b'n')) => (b'\n', 1),
            (_, Some(b't')) => (b'\t', 1),
            (_, Some(quoted @ (b'"' | b'\\'))) => (quoted, 1),
            _ => (b'\\', 0),
        };
        bytes.push(byte);
        rest = &escaped[length..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}
