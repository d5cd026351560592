//! Enum specifiers.

use super::Member;
use super::classify::Extent;
use super::cursor::{Parsed, Parser};
use super::declaration::Head;
use super::keywords::Keyword;
use super::path::PathUse;
use super::scopes::{Inside, Meaning};
use crate::ast::{Decl, DeclKind, Enum, Enumerator, Specifiers, TypeKind};
use crate::token::TokenKind::*;

impl<'a> Parser<'_, 'a> {
    /// Without `decls` the specifier can only refer to an enum.
    pub fn enum_specifier(
        &mut self,
        outer: &Head<'a>,
        decls: Option<&mut Vec<&'a Decl<'a>>>,
    ) -> Parsed<'a, (TypeKind<'a>, Inside)> {
        self.bump();
        let scoped = matches!(self.keyword(), Some(Keyword::Class(_)));
        self.seek(self.at + usize::from(scoped));
        let mut head = Head { attributes: self.attributes()?, specifiers: Specifiers::empty(), ..*outer };
        let named = if self.starts_path() { Some(self.path(PathUse::Scope)?) } else { None };
        let Some(decls) = decls.filter(|_| scoped || matches!(self.kind(), LeftBrace | Colon)) else {
            let Some(named) = named else { return self.fail("expected the name or the definition of an enum") };
            return Ok((TypeKind::Elaborated(None, named.path), Inside::Enum));
        };

        let meaning = Meaning::of_type(Inside::Enum);
        let underlying = if self.eat(Colon) { Some(self.type_specifiers()?.ty) } else { None };
        let mut indices = Vec::new();
        let mut enumerators = None;
        if self.kind() == LeftBrace {
            enumerators = Some(self.scoped(|parser| {
                if let Some(named) = named {
                    parser.declare_local(named.path.last().name, meaning);
                }
                parser.group(LeftBrace, |parser| parser.enumerators(&mut indices))
            })?);
            self.add_attributes(&mut head.attributes)?;
        }
        let typedef_name = if named.is_none() { self.typedef_name(outer) } else { None };
        let kind = DeclKind::Enum(self.alloc(Enum { scoped, underlying, enumerators, typedef_name }));
        let decl = self.alloc(self.named_decl(&head, kind, named));
        self.enter(head.home, decl, meaning);
        if !scoped {
            for (index, number) in indices.into_iter().zip(0..) {
                self.declare(head.home, self.symbol_at(index), index, Meaning::VALUE, Member::Enumerator(decl, number));
            }
        }
        decls.push(decl);
        Ok((TypeKind::Defined(decl), Inside::Enum))
    }

    /// Adds the index of each one's name to `indices`.
    fn enumerators(&mut self, indices: &mut Vec<usize>) -> Parsed<'a, &'a [Enumerator<'a>]> {
        let mut enumerators = Vec::new();
        while self.at < self.end {
            indices.push(self.at);
            let (span, name) = (self.nodes.token_span(self.at), self.name()?);
            self.attributes()?;
            let value = if self.eat(Equal) { Some(self.expression(Extent::Item)?) } else { None };
            self.declare_local(name, Meaning::VALUE);
            enumerators.push(Enumerator { name, value, span });
            if !self.eat(Comma) {
                break;
            }
        }
        Ok(self.slice(&enumerators))
    }
}
