//! Attributes in all their spellings.

use super::cursor::{Parsed, Parser};
use super::keywords::Keyword;
use crate::ast::{Args, Attribute, ExprKind, Type, TypeKind};
use crate::token::TokenKind::*;

impl<'a> Parser<'_, 'a> {
    pub fn is_attribute_at(&self, index: usize) -> bool {
        match self.kind_at(index) {
            LeftBracket => self.kind_at(index + 1) == LeftBracket,
            Identifier => matches!(
                self.keyword_at(index),
                Some(Keyword::Attribute | Keyword::Declspec | Keyword::Alignas | Keyword::Noinline)
            ),
            _ => false,
        }
    }

    pub fn after_attribute(&self, index: usize) -> usize {
        let has_group = self.keyword_at(index).is_some_and(|keyword| keyword != Keyword::Noinline);
        self.after(index + usize::from(has_group))
    }

    pub fn attributes(&mut self) -> Parsed<'a, Vec<Attribute<'a>>> {
        let mut attributes = Vec::new();
        self.add_attributes(&mut attributes)?;
        Ok(attributes)
    }

    pub fn add_attributes(&mut self, attributes: &mut Vec<Attribute<'a>>) -> Parsed<'a, ()> {
        while self.is_attribute_at(self.at) {
            self.attribute_specifier(attributes)?;
        }
        Ok(())
    }

    pub fn attribute_specifier(&mut self, attributes: &mut Vec<Attribute<'a>>) -> Parsed<'a, ()> {
        let start = self.at;
        let Some(keyword) = self.keyword() else {
            return self.group(LeftBracket, |outer| outer.group(LeftBracket, |inner| inner.attribute_list(attributes)));
        };
        self.bump();
        let (name, args) = match keyword {
            Keyword::Noinline => ("noinline", &[][..]),
            Keyword::Alignas => ("aligned", self.arguments()?),
            Keyword::Declspec => return self.parenthesized(|parser| parser.attribute_list(attributes)),
            _ => return self.parenthesized(|outer| outer.parenthesized(|inner| inner.attribute_list(attributes))),
        };
        attributes.push(self.attribute_from(start, name, args));
        Ok(())
    }

    pub fn attribute_from(&self, start: usize, name: &str, args: Args<'a>) -> Attribute<'a> {
        Attribute { name: self.intern(name), args, span: self.span_from(start) }
    }

    fn attribute_list(&mut self, attributes: &mut Vec<Attribute<'a>>) -> Parsed<'a, ()> {
        if self.eat_keyword(Keyword::Using) {
            self.name()?;
            self.expect(Colon, "expected ':'")?;
        }
        loop {
            while self.eat(Comma) {}
            if self.kind() != Identifier {
                return Ok(());
            }
            let start = self.at;
            if self.kind_at(start + 1) == ColonColon {
                self.seek(start + 2);
            }
            if self.keyword() == Some(Keyword::Attribute) {
                // `__attribute__((__noinline__))`, where a header has made the inner word a macro for an attribute.
                self.attribute_specifier(attributes)?;
                continue;
            }
            let text = self.text_at(self.at);
            let name = text.strip_prefix("__").and_then(|text| text.strip_suffix("__")).unwrap_or(text);
            self.expect(Identifier, "expected identifier")?;
            let args = if self.kind() == LeftParen { self.attribute_arguments(name) } else { &[] };
            attributes.push(self.attribute_from(start, name, args));
        }
    }

    fn attribute_arguments(&mut self, name: &str) -> Args<'a> {
        let after = self.after(self.at);
        let args = if name == "property" { self.parenthesized(Self::property_getter) } else { self.arguments() };
        self.seek(after);
        args.unwrap_or_else(|fault| self.slice(&[self.error_expr(fault)]))
    }

    fn property_getter(&mut self) -> Parsed<'a, Args<'a>> {
        if !(self.eat_text("get") && self.eat(Equal)) {
            return self.fail("a property must have a getter and nothing else");
        }
        let (start, name) = (self.at, self.name()?);
        Ok(self.slice(&[self.expr_from(start, ExprKind::Name(self.synthetic_path(name, start)))]))
    }

    /// Moves the attributes called one of `names` from `attributes` to `ty`.
    pub fn apply_to_type(&self, ty: &'a Type<'a>, attributes: &mut Vec<Attribute<'a>>, names: &[&str]) -> &'a Type<'a> {
        let moved = attributes.extract_if(.., |attribute| names.contains(&self.unit.names.text(attribute.name)));
        moved.fold(ty, |ty, attribute| self.nodes.ty(TypeKind::Attributed(ty, self.alloc(attribute)), ty.span))
    }
}

pub const VECTOR_ATTRIBUTES: &[&str] = &["vector_size", "ext_vector_type"];
pub const ADDRESS_SPACE: &[&str] = &["address_space"];
