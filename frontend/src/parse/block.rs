//! Blocks and function bodies. A block is cut into statements by its brackets, so that one that does not parse leaves
//! the others intact.

use super::cursor::{Fault, Parsed, Parser};
use super::keywords::Keyword;
use super::path::PathUse;
use crate::ast::{Block, FloatPragmas, FunctionBody, MemberInit, Stmt, StmtKind};
use crate::token::TokenKind::*;

impl<'a> Parser<'_, 'a> {
    pub fn block(&mut self) -> Block<'a> {
        self.block_under(FloatPragmas::default())
    }

    /// `float` holds unless the block's own pragmas say otherwise.
    pub fn block_under(&mut self, float: FloatPragmas) -> Block<'a> {
        let outer = std::mem::replace(&mut self.pragmas.float, float);
        let stmts = self.scoped(|parser| parser.inside(Self::statements));
        Block { stmts, float: std::mem::replace(&mut self.pragmas.float, outer) }
    }

    fn statements(&mut self) -> &'a [Stmt<'a>] {
        let mut stmts = Vec::new();
        while self.at < self.end {
            let start = self.at;
            if self.kind() != Pragma || self.is_loop_pragma() {
                stmts.push(self.isolated_statement());
            } else if self.is_float_pragma() && !stmts.is_empty() {
                let fault = self.fault_at(start + 1, "a floating-point pragma must stand at the start of its block");
                self.skip_group();
                stmts.push(self.error_statement(start, fault));
            } else if let Err(fault) = self.state_pragma() {
                stmts.push(self.error_statement(start, fault));
            }
        }
        self.slice(&stmts)
    }

    fn isolated_statement(&mut self) -> Stmt<'a> {
        let (start, end) = (self.at, self.statement_end());
        let result = self.within(end, Self::statement);
        self.seek(result.err().and_then(|fault| self.restart_after_missing_semicolon(start, fault)).unwrap_or(end));
        result.map_or_else(|fault| self.error_statement(start, fault), |stmt| *stmt)
    }

    fn error_statement(&self, start: usize, fault: Fault<'a>) -> Stmt<'a> {
        self.nodes.stmt(start, StmtKind::Error(self.syntax_error(fault)), self.at)
    }

    fn statement_end(&self) -> usize {
        // The `if` and `do` statements whose bodies have not ended.
        let mut open = Vec::new();
        let mut index = self.at;
        loop {
            let keyword = self.keyword_at(index);
            if let Some(keyword @ (Keyword::If | Keyword::Do)) = keyword {
                open.push(keyword);
            }
            if let Some(body) = self.after_statement_prefix(index) {
                index = body;
                continue;
            }
            index = if self.kind_at(index) == LeftBrace { self.after(index) } else { self.after_semicolon(index) };
            while self.keyword_at(index) == Some(Keyword::Catch) {
                index = self.after(self.after(index + 1));
            }
            loop {
                match (open.pop(), self.keyword_at(index)) {
                    (None, _) => return index,
                    (Some(Keyword::If), Some(Keyword::Else)) => break index += 1,
                    (Some(Keyword::Do), Some(Keyword::While)) => index = self.after_semicolon(index),
                    _ => {}
                }
            }
        }
    }

    /// Skips a label, attribute, pragma or control head.
    fn after_statement_prefix(&self, index: usize) -> Option<usize> {
        match self.keyword_at(index) {
            Some(Keyword::If | Keyword::For | Keyword::While | Keyword::Switch) => {
                let head = index + 1 + usize::from(matches!(self.keyword_at(index + 1), Some(Keyword::Specifier(_))));
                Some(if self.kind_at(head) == LeftParen { self.after(head) } else { head })
            }
            Some(Keyword::Do | Keyword::Try) => Some(index + 1),
            Some(Keyword::Case) => {
                let mut colons = 1;
                let end = self.outermost(index).find(|&index| {
                    colons += i32::from(self.kind_at(index) == Question) - i32::from(self.kind_at(index) == Colon);
                    colons == 0 || self.kind_at(index) == Semicolon
                });
                end.filter(|&end| self.kind_at(end) == Colon).map(|colon| colon + 1)
            }
            _ if self.kind_at(index) == Pragma => Some(self.after(index)),
            _ if self.is_attribute_at(index) => Some(self.after_attribute(index)),
            _ => (self.kind_at(index) == Identifier && self.kind_at(index + 1) == Colon).then_some(index + 2),
        }
    }

    fn after_semicolon(&self, start: usize) -> usize {
        let is_next_statement = |index| {
            let is_control = matches!(self.keyword_at(index), Some(Keyword::If | Keyword::For | Keyword::Switch));
            index > start && is_control
        };
        match self.outermost(start).find(|&index| self.kind_at(index) == Semicolon || is_next_statement(index)) {
            Some(index) => index + usize::from(self.kind_at(index) == Semicolon),
            None => self.end,
        }
    }

    /// Where the function body that starts here ends, with its member initialisers and handlers.
    pub fn function_body_end(&self) -> Parsed<'a, usize> {
        let opens_block = |index: usize| {
            index == self.at
                || matches!(self.kind_at(index - 1), RightParen | RightBrace | Ellipsis)
                || self.keyword_at(index - 1) == Some(Keyword::Try)
        };
        let mut indices = self.outermost(self.at).take_while(|&index| self.kind_at(index) != Semicolon);
        let Some(block) = indices.find(|&index| self.kind_at(index) == LeftBrace && opens_block(index)) else {
            return self.fail("expected function body after function declarator");
        };
        let mut end = self.after(block);
        while self.keyword_at(end) == Some(Keyword::Catch) {
            end = self.after(self.after(end + 1));
        }
        Ok(end)
    }

    pub fn function_body(&mut self) -> &'a FunctionBody<'a> {
        let (start, float) = (self.at, self.pragmas.float);
        let whole = |stmts| FunctionBody { member_inits: &[], block: Block { stmts, float } };
        let body = match self.member_initializers() {
            Ok(_) if self.keyword() == Some(Keyword::Try) => whole(self.statements()),
            Ok(member_inits) => FunctionBody { member_inits, block: self.block_under(float) },
            Err(fault) => {
                self.seek(self.end);
                whole(self.slice(&[self.error_statement(start, fault)]))
            }
        };
        self.alloc(body)
    }

    fn member_initializers(&mut self) -> Parsed<'a, &'a [MemberInit<'a>]> {
        if !self.eat(Colon) {
            return Ok(&[]);
        }
        let inits = self.list(|parser| {
            let name = parser.path(PathUse::Type)?.path;
            let init = parser.direct_initializer()?;
            Ok(MemberInit { name, init, is_expansion: parser.eat(Ellipsis) })
        })?;
        if self.kind() == LeftBrace { Ok(self.slice(&inits)) } else { self.fail("expected '{' or ','") }
    }
}
