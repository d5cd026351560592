//! Settles C++'s ambiguities by looking a few tokens ahead. Skipped headers leave many names undeclared, and those are
//! judged by the tokens around them alone.

use super::brackets::is_closer;
use super::cursor::{END, Parsed, Parser};
use super::keywords::Keyword;
use super::path::PathUse;
use super::scopes::{Kind, Template};
use crate::token::TokenKind::*;

/// Where a name stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Statement,
    ForInit,
    Condition,
    /// After a `(` that may open a cast.
    Cast,
    TemplateArgument,
    /// After the `(` of a namespace-level declarator, which more often opens parameters than an initialiser.
    Parameter,
    Operand,
}

impl Place {
    pub fn takes_declaration(self) -> bool {
        matches!(self, Place::Statement | Place::ForInit | Place::Condition)
    }
}

impl<'a> Parser<'_, 'a> {
    pub fn starts_path(&self) -> bool {
        self.is_name_at(self.at) || self.kind() == ColonColon || self.keyword() == Some(Keyword::Operator)
    }

    /// Whether specifiers start here, as opposed to an expression.
    pub fn starts_type(&mut self, place: Place) -> Parsed<'a, bool> {
        let is_decltype_qualifier =
            self.keyword() == Some(Keyword::Decltype) && self.kind_at(self.after(self.at + 1)) == ColonColon;
        if !self.starts_path() && !is_decltype_qualifier {
            return Ok(self.keyword().is_some_and(Keyword::is_specifier) || self.is_attribute_at(self.at));
        }
        let named = self.peek_path(PathUse::Expression)?;
        Ok(match named.meaning.kind {
            Kind::Type => true,
            // A mistake, or a specialisation that differs from its primary: the checker will say.
            Kind::Value | Kind::Namespace => place.takes_declaration() && self.is_used_as_type_on_line(named.end),
            _ if named.split > 0 => false,
            kind => self.is_used_as_type(named.end, place, kind == Kind::Undeclared),
        })
    }

    fn is_used_as_type_on_line(&self, next: usize) -> bool {
        self.is_name_at(next) && !self.starts_line(next)
    }

    fn is_used_as_type(&self, next: usize, place: Place, is_undeclared: bool) -> bool {
        match self.kind_at(next) {
            Identifier => {
                let is_qualifier = self.keyword_at(next).is_some_and(|keyword| matches!(keyword, Keyword::Qual(_)));
                self.is_name_at(next) || is_qualifier || self.is_attribute_at(next)
            }
            Star | Amp | AmpAmp => {
                let name = self.after_indirections(next);
                match (self.kind_at(name), self.kind_at(name + 1)) {
                    (RightParen | Comma | Greater | GreaterGreater | GreaterGreaterGreater | END, _) => true,
                    (Identifier, Equal) => true,
                    (Identifier, Colon) => place == Place::ForInit,
                    (Identifier, _) | (LeftParen, Star) => {
                        matches!(place, Place::Statement | Place::ForInit) && self.kind_at(next) != AmpAmp
                            || place == Place::Parameter && is_undeclared
                    }
                    _ => false,
                }
            }
            RightParen if place == Place::Cast => match self.kind_at(next + 1) {
                Identifier | Number | Char | String | Tilde | Bang | LeftBrace | ColonColon => true,
                // `(std::max)(a, b)` is a call.
                LeftParen => {
                    let mut operand = self.outermost(next + 2).take_while(|&index| !is_closer(self.kind_at(index)));
                    is_undeclared
                        && self.kind_at(next + 2) != RightParen
                        && operand.all(|index| self.kind_at(index) != Comma)
                }
                _ => false,
            },
            RightParen | Comma | LeftBracket | END if place == Place::Parameter => is_undeclared,
            LeftBracket => self.kind_at(next + 1) == RightBracket,
            LeftParen => {
                let is_function_type = place == Place::TemplateArgument
                    && self.keyword_at(next + 1).is_some_and(|word| matches!(word, Keyword::Qual(_)));
                is_function_type || self.declarator_in_parentheses(next).is_some_and(|(_, is_named)| !is_named)
            }
            _ => false,
        }
    }

    fn after_indirections(&self, mut index: usize) -> usize {
        loop {
            if self.is_attribute_at(index) {
                index = self.after_attribute(index);
            } else if matches!(self.kind_at(index), Star | Amp | AmpAmp)
                || matches!(self.keyword_at(index), Some(Keyword::Qual(_) | Keyword::Inert))
            {
                index += 1;
            } else {
                return index;
            }
        }
    }

    /// For a group shaped like `(*name[n])`, whether it has an indirection and whether it has a name.
    pub fn declarator_in_parentheses(&self, open: usize) -> Option<(bool, bool)> {
        let mut first = open + 1;
        let mut class_end = first;
        while self.is_name_at(class_end) && self.kind_at(class_end + 1) == ColonColon {
            class_end += 2;
        }
        if self.kind_at(class_end) == Star {
            first = class_end;
        }
        let name = self.after_indirections(first);
        let (is_indirect, is_named) = (name > first, self.is_name_at(name));
        let mut close = name + usize::from(is_named);
        while self.kind_at(close) == LeftBracket {
            close = self.after(close);
        }
        (self.kind_at(close) == RightParen && (is_indirect || is_named)).then_some((is_indirect, is_named))
    }

    /// Whether the type that ends before `next` is followed by the operands of a functional cast.
    pub fn has_cast_operand(&self, next: usize, place: Place) -> bool {
        match self.kind_at(next) {
            LeftBrace => true,
            LeftParen => match (self.declarator_in_parentheses(next), self.kind_at(self.after(next))) {
                (Some((_, false)), _) => false,
                (Some((true, _)), LeftParen | LeftBracket) => !place.takes_declaration() && place != Place::Parameter,
                (Some(_), Equal | Semicolon | LeftBracket) => !matches!(place, Place::Statement | Place::ForInit),
                _ => true,
            },
            _ => false,
        }
    }

    /// Whether the type that starts here is that of a functional cast.
    pub fn is_functional_cast(&mut self, place: Place) -> Parsed<'a, bool> {
        let next = match self.keyword() {
            None => self.peek_path(PathUse::Expression)?.end,
            Some(Keyword::Typename) => self.peek_path(PathUse::Type)?.end,
            Some(Keyword::Type(_) | Keyword::Signed | Keyword::Unsigned) => self.at + 1,
            Some(Keyword::Decltype) => self.after(self.at + 1),
            _ => return Ok(false),
        };
        Ok(self.has_cast_operand(next, place))
    }

    /// Whether the `(` here opens parameters, as opposed to arguments.
    pub fn opens_parameters(&mut self, place: Place) -> Parsed<'a, bool> {
        let open = self.at;
        self.bump();
        let opens = matches!(self.kind(), RightParen | Ellipsis)
            || self.is_attribute_at(self.at)
            || self.starts_type(place)? && !self.is_functional_cast(Place::Parameter)?;
        self.seek(open);
        Ok(opens)
    }

    /// Whether the template argument `T(...)` is a type, with the cursor after `T`.
    pub fn is_function_type(&mut self) -> Parsed<'a, bool> {
        let next = self.after(self.at);
        let ends_argument = matches!(self.kind_at(next), Comma | Greater | GreaterGreater | GreaterGreaterGreater)
            || matches!(self.kind_at(next), Ellipsis | Identifier);
        Ok(self.kind() == LeftParen && ends_argument && self.opens_parameters(Place::Operand)?)
    }

    /// Whether the `[` here starts `[index] = value`, as opposed to a lambda.
    pub fn is_designator(&self) -> bool {
        let next = self.after(self.at);
        matches!(self.kind_at(next), Equal | Dot | LeftBracket) && !self.is_attribute_at(next)
    }

    /// Whether the `<` here opens template arguments.
    pub fn opens_arguments(&mut self, template: Template) -> bool {
        match template {
            _ if self.kind() != Less => false,
            Template::No => false,
            Template::Yes => true,
            Template::Likely => {
                self.angle_end(self.at).is_some_and(|next| !matches!(self.kind_at(next), Number | Char))
            }
            Template::IfUsedAsOne => self
                .angle_end(self.at)
                .is_some_and(|next| matches!(self.kind_at(next), LeftParen | ColonColon | LessLessLess)),
        }
    }

    /// The token after the `>` that matches the `<` at `open`, unless what lies between is unlike template arguments.
    /// One scan answers for every `<` that it passes.
    fn angle_end(&mut self, open: usize) -> Option<usize> {
        if let Some(&end) = self.angle_ends.get(&open) {
            return end;
        }
        let mut pending = vec![open];
        let mut index = open + 1;
        while !pending.is_empty() {
            let closed = match self.kind_at(index) {
                Less if self.kind_at(index - 1) == Identifier => {
                    pending.push(index);
                    0
                }
                Greater => 1,
                GreaterGreater => 2,
                GreaterGreaterGreater => 3,
                AmpAmp if matches!(self.kind_at(index + 1), Greater | GreaterGreater | Comma | Ellipsis) => 0,
                Semicolon | AmpAmp | PipePipe | Question | Colon | Equal | Less | LessLessLess => break,
                kind if is_closer(kind) => break,
                _ => 0,
            };
            // In `a.x < b >> (c)` the shift closes nothing, but in `A<b::c<d>>` the rest closes known arguments.
            let next = if closed > pending.len() { index } else { index + 1 };
            for open in pending.drain(pending.len().saturating_sub(closed)..) {
                self.angle_ends.insert(open, Some(next));
            }
            index = self.after(index);
        }
        self.angle_ends.extend(pending.into_iter().map(|open| (open, None)));
        self.angle_ends[&open]
    }
}
