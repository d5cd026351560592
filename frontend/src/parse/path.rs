//! Names, with their qualifiers and template arguments.

use base::Symbol;
use smallvec::SmallVec;

use super::NamespaceId;
use super::classify::{Extent, operator};
use super::cursor::{Parsed, Parser};
use super::declarator::Shape;
use super::keywords::Keyword;
use super::scopes::{Inside, Kind, Meaning, Template};
use crate::ast::{Path, Segment, Type, TypeKind};
use crate::token::TokenKind::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathUse {
    Expression,
    /// Only a type can stand here, so `<` always opens arguments.
    Type,
    /// After `struct` or `enum`, or as a base or namespace: values are passed over.
    Scope,
    /// The last name is new, and is not looked up.
    Declarator,
    /// After `.` or `->`.
    Member,
}

#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub path: &'a Path<'a>,
    pub meaning: Meaning,
    /// What the segments before the last name.
    pub qualifier: Option<Inside>,
    /// The first token of the last segment.
    pub name_index: usize,
    start: usize,
    pub end: usize,
    pub split: u8,
}

impl<'a> Parser<'_, 'a> {
    pub fn path(&mut self, usage: PathUse) -> Parsed<'a, Named<'a>> {
        let named = self.peek_path(usage)?;
        (self.at, self.split) = (named.end, named.split);
        Ok(named)
    }

    pub fn peek_path(&mut self, usage: PathUse) -> Parsed<'a, Named<'a>> {
        let start = self.at;
        if let Some(named) = self.peeked.filter(|named| named.start == start && named.end <= self.end) {
            return Ok(named);
        }
        let named = self.read_path(usage)?;
        self.seek(start);
        self.peeked = Some(named);
        Ok(named)
    }

    /// Stops before the `::*` of a member pointer.
    fn read_path(&mut self, usage: PathUse) -> Parsed<'a, Named<'a>> {
        let start = self.at;
        let has_typename = self.eat_keyword(Keyword::Typename);
        let usage = if has_typename { PathUse::Type } else { usage };
        let global = self.eat(ColonColon);
        let mut qualifier = global.then_some(Inside::Namespace(NamespaceId::GLOBAL));
        let mut segments: SmallVec<[Segment<'a>; 3]> = SmallVec::new();
        loop {
            let has_template = self.eat_keyword(Keyword::Template);
            let name_index = self.at;
            let (name, ty, mut meaning) = self.segment_name(usage, qualifier)?;
            let must_be_template = has_template || !matches!(usage, PathUse::Expression | PathUse::Member);
            let template = if must_be_template { Template::Yes } else { meaning.template };
            let args = if self.opens_arguments(template) { Some(self.template_arguments()?) } else { None };
            let position = self.source.position(name_index);
            segments.push(Segment { name, ty, args, position, span: self.span_from(name_index) });
            self.dependent_names += usize::from(meaning.inside == Inside::Dependent);

            let is_qualifier = self.kind() == ColonColon && matches!(self.kind_at(self.at + 1), Identifier | Tilde);
            if !is_qualifier {
                if has_typename {
                    meaning.kind = Kind::Type;
                }
                let path = self.alloc(Path { global, segments: self.slice(&segments), span: self.span_from(start) });
                return Ok(Named { path, meaning, qualifier, name_index, start, end: self.at, split: self.split });
            }
            self.bump();
            qualifier = Some(meaning.inside);
        }
    }

    fn segment_name(
        &mut self,
        usage: PathUse,
        qualifier: Option<Inside>,
    ) -> Parsed<'a, (Symbol, Option<&'a Type<'a>>, Meaning)> {
        let start = self.at;
        if self.eat(Tilde) {
            let ty = self.nested(Self::destructor_type)?;
            return Ok((self.intern("~"), Some(ty), Meaning::VALUE));
        }
        if self.eat_keyword(Keyword::Operator) {
            let (name, ty) = self.operator_name()?;
            return Ok((name, ty, Meaning::FUNCTION));
        }
        if self.eat_keyword(Keyword::Decltype) {
            let operand = self.parenthesized(|parser| parser.expression(Extent::Full))?;
            let ty = self.nodes.ty(TypeKind::Decltype(operand), self.span_from(start));
            return Ok((self.intern("decltype"), Some(ty), Meaning::of_type(Inside::Dependent)));
        }
        if !self.is_name_at(start) {
            return self.fail("expected unqualified-id");
        }
        let (name, next) = (self.symbol_at(start), self.kind_at(start + 1));
        let scopes_only = next == ColonColon || usage == PathUse::Scope;
        let meaning = match (usage, qualifier) {
            (PathUse::Declarator, _) if next != ColonColon && next != Less => Meaning::VALUE,
            (PathUse::Member, None) if next != ColonColon => Meaning { inside: Inside::Unknown, ..Meaning::DEPENDENT },
            (_, Some(inside)) => self.lookup_inside(inside, name, scopes_only),
            (_, None) => self.lookup(name, scopes_only),
        };
        self.bump();
        Ok((name, None, meaning))
    }

    fn destructor_type(&mut self) -> Parsed<'a, &'a Type<'a>> {
        let path = self.path(PathUse::Scope)?.path;
        Ok(path.last().ty.unwrap_or_else(|| self.nodes.ty(TypeKind::Named(path), path.span)))
    }

    fn operator_name(&mut self) -> Parsed<'a, (Symbol, Option<&'a Type<'a>>)> {
        let (text, next) = (self.text_at(self.at), self.kind_at(self.at + 1));
        let (spelling, length) = match (self.kind(), self.keyword()) {
            (LeftParen, _) if next == RightParen => ("operator()".to_owned(), 2),
            (LeftBracket, _) if next == RightBracket => ("operator[]".to_owned(), 2),
            (_, Some(Keyword::New | Keyword::Delete)) if next == LeftBracket => (format!("operator {text}[]"), 3),
            (_, Some(Keyword::New | Keyword::Delete)) => (format!("operator {text}"), 1),
            (String, _) if next == Identifier => (format!("operator{text}{}", self.text_at(self.at + 1)), 2),
            (kind, _)
                if operator(kind).is_some()
                    || matches!(kind, String | Tilde | Bang | PlusPlus | MinusMinus | Arrow) =>
            {
                (format!("operator{}", primary_spelling(text)), 1)
            }
            _ => {
                let specifiers = self.type_specifiers()?;
                let ty = self.declarator(Shape::Conversion, specifiers.ty)?.ty;
                return Ok((self.intern("operator"), Some(ty)));
            }
        };
        self.seek(self.at + length);
        Ok((self.intern(&spelling), None))
    }

    /// A path of one name that was not written as such.
    pub fn synthetic_path(&self, name: Symbol, index: usize) -> &'a Path<'a> {
        let (span, position) = (self.nodes.token_span(index), self.source.position(index));
        let segments = self.slice(&[Segment { name, ty: None, args: None, position, span }]);
        self.alloc(Path { global: false, segments, span })
    }
}

fn primary_spelling(operator: &str) -> &str {
    match operator {
        "and" => "&&",
        "or" => "||",
        "not" => "!",
        "not_eq" => "!=",
        "bitand" => "&",
        "bitor" => "|",
        "xor" => "^",
        "compl" => "~",
        "and_eq" => "&=",
        "or_eq" => "|=",
        "xor_eq" => "^=",
        _ => operator,
    }
}
