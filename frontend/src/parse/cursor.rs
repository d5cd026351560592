//! The parser's place in the tokens, and the state that a deferred part resumes from.

use std::cell::OnceCell;

use base::{Span, Symbol};
use rustc_hash::FxHashMap;

use super::brackets::{Source, closer};
use super::keywords::Keyword;
use super::nodes::Nodes;
use super::path::Named;
use super::pragma::Pragmas;
use super::scopes::{Scope, ScopeId, ScopeKind};
use super::{Lazy, NESTING_LIMIT, NamespaceId, Unit};
use crate::ast::{SyntaxError, TokenRange};
use crate::token::TokenKind;

/// What lies past the range being parsed. Like any closing bracket, it continues nothing.
pub const END: TokenKind = TokenKind::PragmaEnd;

#[derive(Clone, Copy, Debug)]
pub struct Fault<'a> {
    pub at: usize,
    pub message: &'a str,
}

impl Fault<'_> {
    pub fn is_missing_semicolon(&self) -> bool {
        self.message.starts_with("expected ';'")
    }
}

pub type Parsed<'a, T> = Result<T, Fault<'a>>;

#[derive(Clone, Copy, Debug)]
pub struct Bookmark {
    source: u32,
    start: u32,
    end: u32,
    scope: ScopeId,
    namespace: NamespaceId,
    pragmas: Pragmas,
}

pub struct Parser<'u, 'a> {
    pub unit: &'u Unit<'a>,
    pub nodes: Nodes<'a>,
    source_index: u32,
    pub source: Source<'a>,
    pub at: usize,
    /// How many `>` of the current token have closed template arguments.
    pub split: u8,
    pub end: usize,
    pub scope: ScopeId,
    pub namespace: NamespaceId,
    pub pragmas: Pragmas,
    pub pack_stack: Vec<Option<u32>>,
    depth: usize,
    /// The name last looked ahead at, so that nested template arguments are parsed once.
    pub peeked: Option<Named<'a>>,
    /// For each `<` that has been scanned, the token after its `>`.
    pub angle_ends: FxHashMap<usize, Option<usize>>,
    /// Counts the template parameters that have been named.
    pub dependent_names: usize,
}

impl<'u, 'a> Parser<'u, 'a> {
    pub fn start(unit: &'u Unit<'a>, source: usize, namespace: NamespaceId) -> Self {
        let scope = unit.scopes.borrow_mut().add(Scope { parent: None, namespace, kind: ScopeKind::Plain });
        let end = unit.sources.borrow()[source].group_ends.len() as u32;
        let pragmas = Pragmas::default();
        Self::resume(unit, Bookmark { source: source as u32, start: 0, end, scope, namespace, pragmas })
    }

    pub fn resume(unit: &'u Unit<'a>, text: Bookmark) -> Self {
        let source = unit.sources.borrow()[text.source as usize];
        Parser {
            unit,
            nodes: Nodes { arena: unit.arena, source },
            source_index: text.source,
            source,
            at: text.start as usize,
            split: 0,
            end: text.end as usize,
            scope: text.scope,
            namespace: text.namespace,
            pragmas: text.pragmas,
            pack_stack: Vec::new(),
            depth: 0,
            peeked: None,
            angle_ends: FxHashMap::default(),
            dependent_names: 0,
        }
    }

    /// Skips to `end`, leaving the tokens for later.
    pub fn defer<T>(&mut self, end: usize) -> &'a Lazy<T> {
        let text = Bookmark {
            source: self.source_index,
            start: self.at as u32,
            end: end as u32,
            scope: self.scope,
            namespace: self.namespace,
            pragmas: self.pragmas,
        };
        self.seek(end);
        self.alloc(Lazy { parsed: OnceCell::new(), text })
    }

    pub fn prefilled<T>(&mut self, value: T) -> &'a Lazy<T> {
        let lazy = self.defer(self.at);
        lazy.parsed.get_or_init(|| value);
        lazy
    }

    pub fn alloc<T>(&self, value: T) -> &'a T {
        self.unit.arena.alloc(value)
    }

    pub fn slice<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.nodes.slice(values)
    }

    pub fn intern(&self, text: &str) -> Symbol {
        self.unit.names.intern(text)
    }

    pub fn kind_at(&self, index: usize) -> TokenKind {
        if index < self.end { self.source.tokens[index].kind } else { END }
    }

    pub fn kind(&self) -> TokenKind {
        match (self.kind_at(self.at), self.split) {
            (kind, 0) => kind,
            (TokenKind::GreaterGreaterGreater, 1) => TokenKind::GreaterGreater,
            (TokenKind::GreaterGreaterEqual, 1) => TokenKind::GreaterEqual,
            (TokenKind::GreaterEqual | TokenKind::GreaterGreaterEqual, _) => TokenKind::Equal,
            _ => TokenKind::Greater,
        }
    }

    pub fn symbol_at(&self, index: usize) -> Symbol {
        if index < self.end { self.source.tokens[index].text } else { Symbol::EMPTY }
    }

    pub fn text_at(&self, index: usize) -> &'a str {
        self.unit.names.text(self.symbol_at(index))
    }

    pub fn keyword_at(&self, index: usize) -> Option<Keyword> {
        self.unit.keywords.get(self.symbol_at(index))
    }

    pub fn keyword(&self) -> Option<Keyword> {
        self.keyword_at(self.at)
    }

    /// An identifier that is no keyword.
    pub fn is_name_at(&self, index: usize) -> bool {
        self.kind_at(index) == TokenKind::Identifier && self.keyword_at(index).is_none()
    }

    /// The index after the token at `index`, or after the group that it opens.
    pub fn after(&self, index: usize) -> usize {
        if index < self.end { (self.source.group_ends[index] as usize + 1).min(self.end) } else { self.end }
    }

    /// The indices from `start` to the end of the range, without the insides of groups.
    pub fn outermost(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&index| Some(self.after(index))).take_while(|&index| index < self.end)
    }

    pub fn seek(&mut self, index: usize) {
        self.at = index.min(self.end);
        self.split = 0;
    }

    pub fn bump(&mut self) -> Symbol {
        let symbol = self.symbol_at(self.at);
        self.seek(self.at + 1);
        symbol
    }

    pub fn skip_group(&mut self) {
        self.seek(self.after(self.at));
    }

    fn bump_if(&mut self, condition: bool) -> bool {
        if condition {
            self.bump();
        }
        condition
    }

    pub fn eat(&mut self, kind: TokenKind) -> bool {
        self.bump_if(self.kind() == kind)
    }

    pub fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        self.bump_if(self.keyword() == Some(keyword))
    }

    pub fn eat_text(&mut self, text: &str) -> bool {
        self.bump_if(self.text_at(self.at) == text)
    }

    pub fn expect(&mut self, kind: TokenKind, message: &'a str) -> Parsed<'a, ()> {
        if self.eat(kind) { Ok(()) } else { self.fail(message) }
    }

    pub fn name(&mut self) -> Parsed<'a, Symbol> {
        if self.is_name_at(self.at) { Ok(self.bump()) } else { self.fail("expected identifier") }
    }

    pub fn optional_name(&mut self) -> Symbol {
        if self.is_name_at(self.at) { self.bump() } else { Symbol::EMPTY }
    }

    /// Runs `parse` on the tokens before `end`.
    pub fn within<T>(&mut self, end: usize, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.end, end);
        let result = parse(self);
        self.end = outer;
        result
    }

    /// Runs `parse` on the inside of the group that starts here, and leaves the cursor after the group.
    pub fn inside<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let after = self.after(self.at);
        let is_closed = closer(self.kind()).is_some_and(|(kind, _)| self.kind_at(after - 1) == kind);
        self.bump();
        let result = self.within((after - usize::from(is_closed)).max(self.at), parse);
        self.seek(after);
        result
    }

    /// As [`Self::inside`], for a group that `parse` must use up.
    pub fn group<T>(&mut self, open: TokenKind, parse: impl FnOnce(&mut Self) -> Parsed<'a, T>) -> Parsed<'a, T> {
        let (unopened, unclosed) = match open {
            TokenKind::LeftParen => ("expected '('", "expected ')'"),
            TokenKind::LeftBracket => ("expected '['", "expected ']'"),
            TokenKind::LeftBrace => ("expected '{'", "expected '}'"),
            _ => ("expected a pragma", "extra tokens at the end of the pragma"),
        };
        if self.kind() != open {
            return self.fail(unopened);
        }
        self.inside(|parser| {
            let value = parse(parser)?;
            if parser.at < parser.end { parser.fail(unclosed) } else { Ok(value) }
        })
    }

    pub fn parenthesized<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<'a, T>) -> Parsed<'a, T> {
        self.group(TokenKind::LeftParen, parse)
    }

    /// One or more, between commas.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<'a, T>) -> Parsed<'a, Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(TokenKind::Comma) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Guards recursion that brackets do not bound.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<'a, T>) -> Parsed<'a, T> {
        self.check_nesting(self.depth)?;
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    pub fn check_nesting(&self, depth: usize) -> Parsed<'a, ()> {
        if depth > NESTING_LIMIT {
            self.fail_with(format!("code nests more than {NESTING_LIMIT} deep"))
        } else {
            Ok(())
        }
    }

    /// A token that can never parse is a better explanation than `message`.
    pub fn fault_at(&self, at: usize, message: &'a str) -> Fault<'a> {
        let message = match (self.kind_at(at), self.keyword_at(at)) {
            (_, Some(Keyword::Unsupported(feature))) => {
                self.unit.arena.alloc_str(&format!("{feature} are not supported"))
            }
            (TokenKind::Invalid, _) if self.text_at(at).contains(['"', '\'']) => "missing terminating quote",
            (TokenKind::Invalid, _) => {
                self.unit.arena.alloc_str(&format!("unexpected character '{}'", self.text_at(at).escape_debug()))
            }
            _ => message,
        };
        Fault { at, message }
    }

    pub fn fail<T>(&self, message: &'a str) -> Parsed<'a, T> {
        Err(self.fault_at(self.at, message))
    }

    pub fn fail_with<T>(&self, message: String) -> Parsed<'a, T> {
        self.fail(self.unit.arena.alloc_str(&message))
    }

    pub fn syntax_error(&self, fault: Fault<'a>) -> SyntaxError<'a> {
        let span = if fault.is_missing_semicolon() {
            let previous = self.nodes.token_span(fault.at.saturating_sub(1));
            Span { start: previous.end, ..previous }
        } else {
            self.nodes.token_span(fault.at)
        };
        SyntaxError { span, message: fault.message }
    }

    pub fn span_from(&self, start: usize) -> Span {
        self.nodes.span(start, self.at + usize::from(self.split > 0))
    }

    pub fn range_from(&self, start: usize) -> TokenRange {
        self.nodes.range(start, self.at)
    }
}
