//! Lambda expressions.

use super::cursor::{Parsed, Parser};
use super::declaration::Head;
use super::declarator::Shape;
use super::keywords::Keyword;
use super::scopes::{Home, Meaning};
use crate::ast::{
    Capture, Decl, DeclKind, Definition, Expr, ExprKind, Function, FunctionBody, FunctionKind, FunctionType, Lambda,
    Quals, Specifiers, TypeKind,
};
use crate::token::TokenKind::*;

impl<'a> Parser<'_, 'a> {
    pub fn lambda(&mut self) -> Parsed<'a, &'a Expr<'a>> {
        let start = self.at;
        let (default_by_reference, captures) = self.group(LeftBracket, Self::captures)?;
        let call = self.scoped(|parser| {
            for name in captures.iter().filter_map(|capture| capture.name) {
                parser.declare_local(name, Meaning::VALUE);
            }
            parser.call_operator(start)
        })?;
        Ok(self.expr_from(start, ExprKind::Lambda(self.alloc(Lambda { default_by_reference, captures, call }))))
    }

    fn captures(&mut self) -> Parsed<'a, (Option<bool>, &'a [Capture<'a>])> {
        let mut default_by_reference = None;
        if matches!(self.kind(), Amp | Equal) && (self.at + 1 == self.end || self.kind_at(self.at + 1) == Comma) {
            default_by_reference = Some(self.kind() == Amp);
            self.seek(self.at + 2);
        }
        let captures = if self.at < self.end { self.list(Self::capture)? } else { Vec::new() };
        Ok((default_by_reference, self.slice(&captures)))
    }

    fn capture(&mut self) -> Parsed<'a, Capture<'a>> {
        let start = self.at;
        let copies_this = self.keyword_at(start + 1) == Some(Keyword::This) && self.eat(Star);
        if self.eat_keyword(Keyword::This) {
            return Ok(Capture { name: None, by_reference: !copies_this, init: None, span: self.span_from(start) });
        }
        let by_reference = self.eat(Amp);
        if self.kind() == Ellipsis {
            return self.fail("a pack of initialised captures is not supported");
        }
        let (span, name) = (self.nodes.token_span(self.at), self.name()?);
        self.eat(Ellipsis);
        let init = if matches!(self.kind(), Equal | LeftParen | LeftBrace) { Some(self.initializer()?) } else { None };
        Ok(Capture { name: Some(name), by_reference, init, span })
    }

    fn call_operator(&mut self, start: usize) -> Parsed<'a, &'a Decl<'a>> {
        let mut head = Head::new(Home::Block, start);
        self.add_attributes(&mut head.attributes)?;
        if self.kind() == Less {
            let parameters = self.template_parameters()?;
            head.templates = self.slice(&[parameters]);
        }
        let result = self.nodes.ty(TypeKind::Auto, self.nodes.token_span(start));
        let mut declared = self.declarator(Shape::Lambda, result)?;
        head.attributes.append(&mut declared.attributes);
        head.specifiers = declared.specifiers - Specifiers::MUTABLE;
        let is_const = !declared.specifiers.intersects(Specifiers::MUTABLE | Specifiers::STATIC);
        let quals = if is_const { Quals::CONST } else { Quals::empty() };
        let ty = match (declared.ty.kind, declared.parameters) {
            (TypeKind::Function(ty), Some(parameters)) => {
                self.scope = parameters.scope;
                head.templates = self.with_invented(head.templates, parameters, false);
                FunctionType { quals, ..*ty }
            }
            _ => {
                let trailing = self.eat(Arrow);
                let result = if trailing { self.type_id()? } else { result };
                FunctionType { result, trailing, params: &[], variadic: false, quals, ref_qualifier: None }
            }
        };
        if self.kind() != LeftBrace {
            return self.fail("expected body of lambda expression");
        }
        let block = self.block_under(self.pragmas.float);
        let definition = Definition::Body(self.prefilled(self.alloc(FunctionBody { member_inits: &[], block })));
        let function = self.alloc(Function { kind: FunctionKind::Ordinary, ty: self.alloc(ty), definition });
        let path = self.synthetic_path(self.intern("operator()"), start);
        Ok(self.alloc(self.decl(&head, DeclKind::Function(function), Some(path), start)))
    }
}
