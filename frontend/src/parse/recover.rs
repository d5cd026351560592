//! What stands in for a declaration that does not parse, and where parsing goes on.

use base::Symbol;

use super::Member;
use super::cursor::{Fault, Parser};
use super::declaration::Head;
use super::keywords::Keyword;
use super::scopes::{Home, Meaning};
use crate::ast::{Attribute, Decl, DeclKind, Expr, ExprKind};
use crate::token::TokenFlags;
use crate::token::TokenKind::*;

/// Wherever one of these stands in a broken declaration, that declaration may have held device code.
const DEVICE_ATTRIBUTES: &[&str] = &["global", "device", "constant", "shared", "managed"];

impl<'a> Parser<'_, 'a> {
    pub fn error_expr(&self, fault: Fault<'a>) -> &'a Expr<'a> {
        let error = self.syntax_error(fault);
        self.nodes.expr(ExprKind::Error(error), error.span)
    }

    pub fn starts_line(&self, index: usize) -> bool {
        self.source.tokens.get(index).is_some_and(|token| token.flags.contains(TokenFlags::LINE_START))
    }

    /// The start of the line that was taken for more of the statement or declaration at `start`.
    pub fn restart_after_missing_semicolon(&self, start: usize, fault: Fault) -> Option<usize> {
        if !fault.is_missing_semicolon() {
            return None;
        }
        // Attributes and specifiers that begin the next declaration also fit at the end of this one.
        let mut restart = None;
        let mut index = start;
        while index <= fault.at && index < self.end {
            if index > start && self.starts_line(index) {
                restart = restart.or(Some(index));
            }
            if index == fault.at {
                return restart;
            }
            if self.is_attribute_at(index) {
                index = self.after_attribute(index);
            } else {
                restart = restart.filter(|_| matches!(self.keyword_at(index), Some(Keyword::Specifier(_))));
                index = self.after(index);
            }
        }
        None
    }

    /// Leaves the cursor after the declaration.
    pub fn broken_declaration(&mut self, head: &Head<'a>, fault: Fault<'a>) -> &'a Decl<'a> {
        let start = head.start;
        let restart = self.restart_after_missing_semicolon(start, fault);
        let end = restart.unwrap_or_else(|| self.declaration_end(start));
        let fault = Fault { at: restart.unwrap_or(fault.at), ..fault };
        let (name_index, attributes) =
            self.within(end, |parser| (parser.guess_name(start), parser.salvage_attributes(start)));
        self.seek(end);
        let index = name_index.unwrap_or(start);
        let decl = self.alloc(Decl {
            name: name_index.map_or(Symbol::EMPTY, |index| self.symbol_at(index)),
            attributes: self.slice(&attributes),
            ..self.decl(head, DeclKind::Error(self.syntax_error(fault)), None, index)
        });
        if head.home != Home::Block {
            self.declare(head.home, decl.name, index, Meaning::UNDECLARED, Member::Decl(decl));
        }
        decl
    }

    fn declaration_end(&self, start: usize) -> usize {
        let mut is_type = false;
        for index in self.outermost(start) {
            let next = self.after(index);
            match self.kind_at(index) {
                Semicolon | RightBrace => return next,
                Pragma => return if index == start { next } else { index },
                LeftBrace if !is_type && !matches!(self.kind_at(next), Comma | LeftBrace | Semicolon) => return next,
                LeftParen if self.is_name_at(index.wrapping_sub(1)) => is_type = false,
                _ => is_type |= matches!(self.keyword_at(index), Some(Keyword::Class(_) | Keyword::Enum)),
            }
        }
        self.end
    }

    /// The last name outside angle brackets before the parameters, initialiser or body.
    fn guess_name(&self, start: usize) -> Option<usize> {
        let is_typedef = self.keyword_at(start) == Some(Keyword::Typedef);
        let (mut name, mut angles) = (None, 0_usize);
        for index in self.outermost(start) {
            match self.kind_at(index) {
                Less => angles += 1,
                Greater => angles = angles.saturating_sub(1),
                GreaterGreater => angles = angles.saturating_sub(2),
                GreaterGreaterGreater => angles = angles.saturating_sub(3),
                _ if angles > 0 => {}
                Identifier if self.is_name_at(index) => name = Some(index),
                LeftParen if name.is_some_and(|name| name + 1 == index) => break,
                Equal | Colon | Comma | LeftBrace if !is_typedef => break,
                _ => {}
            }
        }
        name
    }

    fn salvage_attributes(&mut self, start: usize) -> Vec<Attribute<'a>> {
        let body = self.outermost(start).find(|&index| self.kind_at(index) == LeftBrace).unwrap_or(self.end);
        let mut attributes = Vec::new();
        let mut index = start;
        while index < self.end {
            if !self.is_attribute_at(index) {
                index += 1;
                continue;
            }
            let mut found = Vec::new();
            self.seek(index);
            // One that is itself broken still gives the names before its fault.
            let is_whole = self.attribute_specifier(&mut found).is_ok();
            found.retain(|attribute| index < body || DEVICE_ATTRIBUTES.contains(&self.unit.names.text(attribute.name)));
            attributes.append(&mut found);
            index = if is_whole { self.at } else { index + 1 };
        }
        attributes
    }
}
