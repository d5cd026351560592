//! Template arguments and parameters.

use base::Symbol;

use super::classify::Extent;
use super::cursor::{Parsed, Parser};
use super::declarator::Shape;
use super::keywords::Keyword;
use super::scopes::{Inside, Meaning};
use crate::ast::{ClassKey, ExprKind, TemplateArg, TemplateParam, TemplateParamKind, TypeKind};
use crate::token::TokenKind::*;

impl<'a> Parser<'_, 'a> {
    /// Takes one `>`, which may be part of a longer token.
    fn eat_angle(&mut self) -> bool {
        match self.kind() {
            GreaterGreater | GreaterGreaterGreater | GreaterEqual | GreaterGreaterEqual => {
                self.split += 1;
                true
            }
            _ => self.eat(Greater),
        }
    }

    pub fn close_angle(&mut self) -> Parsed<'a, ()> {
        if self.eat_angle() { Ok(()) } else { self.fail("expected '>'") }
    }

    fn angled<T: Copy>(&mut self, item: fn(&mut Self) -> Parsed<'a, T>) -> Parsed<'a, &'a [T]> {
        self.expect(Less, "expected '<'")?;
        if self.eat_angle() {
            return Ok(&[]);
        }
        let items = self.list(item)?;
        self.close_angle()?;
        Ok(self.slice(&items))
    }

    pub fn template_arguments(&mut self) -> Parsed<'a, &'a [TemplateArg<'a>]> {
        self.angled(Self::template_argument)
    }

    fn template_argument(&mut self) -> Parsed<'a, TemplateArg<'a>> {
        let expr = self.expression(Extent::TemplateArgument)?;
        Ok(match expr.kind {
            ExprKind::Type(ty) => TemplateArg::Type(ty),
            _ => TemplateArg::Expr(expr),
        })
    }

    /// Declares them in the current scope.
    pub fn template_parameters(&mut self) -> Parsed<'a, &'a [TemplateParam<'a>]> {
        self.nested(|parser| parser.angled(Self::template_parameter))
    }

    fn template_parameter(&mut self) -> Parsed<'a, TemplateParam<'a>> {
        let start = self.at;
        let inner = match self.eat_keyword(Keyword::Template) {
            true => Some(self.scoped(Self::template_parameters)?),
            false => None,
        };
        let (name, kind, is_pack, meaning) = if inner.is_some() || self.starts_type_parameter() {
            self.bump();
            let is_pack = self.eat(Ellipsis);
            let kind = inner.map_or(TemplateParamKind::Type, TemplateParamKind::Template);
            (self.optional_name(), kind, is_pack, Meaning::of_type(Inside::Dependent).template_if(inner.is_some()))
        } else {
            let specifiers = self.type_specifiers()?;
            let declared = self.declarator(Shape::Parameter, specifiers.ty)?;
            let (ty, is_pack) = match declared.ty.kind {
                TypeKind::Expansion(ty) => (ty, true),
                _ => (declared.ty, false),
            };
            let meaning = Meaning { inside: Inside::Dependent, ..Meaning::VALUE };
            (declared.name(), TemplateParamKind::Value(ty), is_pack, meaning)
        };
        let span = self.nodes.token_span(if name == Symbol::EMPTY { start } else { self.at - 1 });
        let default = match kind {
            _ if !self.eat(Equal) => None,
            TemplateParamKind::Type => Some(TemplateArg::Type(self.type_id()?)),
            _ => Some(self.template_argument()?),
        };
        self.declare_local(name, meaning);
        Ok(TemplateParam { name, kind, is_pack, default, span })
    }

    /// `typename T::type n` is a value.
    fn starts_type_parameter(&self) -> bool {
        let next = self.at + 1 + usize::from(self.is_name_at(self.at + 1));
        matches!(self.keyword(), Some(Keyword::Typename | Keyword::Class(ClassKey::Class)))
            && matches!(self.kind_at(next), Ellipsis | Comma | Equal | Greater | GreaterGreater)
    }
}
