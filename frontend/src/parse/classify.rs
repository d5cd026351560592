//! Turns the tokens of a statement or expression into terminals, and finds where an expression ends.

use super::brackets::{closer, is_closer};
use super::cursor::{Parsed, Parser};
use super::declaration::Head;
use super::guess::Place;
use super::keywords::Keyword;
use super::path::PathUse;
use super::scopes::{Home, ScopeId, ScopeKind};
use super::terminal::{Terminal, Tree};
use crate::ast::{Args, Attribute, BinaryOp, Expr, ExprKind, FoldOp, Quals, Specifiers, Stmt, TypeKind};
use crate::token::TokenKind::{self, *};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The whole range.
    Statement,
    /// Up to a closing bracket.
    Full,
    /// Or up to a comma.
    Item,
    /// Or up to a comma or `>`.
    TemplateArgument,
}

struct Classifier<'a> {
    extent: Extent,
    previous: Terminal<'a>,
    place: Place,
    /// An operand has just ended, so `(` calls and `[` indexes.
    after_operand: bool,
    depth: usize,
    /// How many `?` outside brackets still lack their `:`.
    open_conditionals: usize,
    prefix_operators: usize,
    /// The `)` of the latest cast.
    cast_close: Option<usize>,
    /// The keyword whose parenthesised head is being read.
    control: Option<Keyword>,
    /// Declarations now belong to a control statement, and not to the block around it.
    is_controlled: bool,
    /// The scope after the head of each `if`, which its `else` returns to.
    if_scopes: Vec<ScopeId>,
    in_asm: bool,
}

impl<'a> Parser<'_, 'a> {
    fn classified(&mut self, start: Terminal<'a>, extent: Extent, place: Place) -> Parsed<'a, Tree<'a>> {
        let mut classifier = Classifier {
            extent,
            previous: start,
            place,
            after_operand: false,
            depth: 0,
            open_conditionals: 0,
            prefix_operators: 0,
            cast_close: None,
            control: None,
            is_controlled: false,
            if_scopes: Vec::new(),
            in_asm: false,
        };
        let mut outer_scope = self.scope;
        let tree = self.run(start, &mut |parser| {
            let terminal = classifier.next(parser);
            if !classifier.is_controlled {
                outer_scope = parser.scope;
            }
            terminal
        });
        self.scope = outer_scope;
        tree
    }

    /// Parses the whole range.
    pub fn statement(&mut self) -> Parsed<'a, &'a Stmt<'a>> {
        match self.classified(Terminal::StartStatement, Extent::Statement, Place::Statement)? {
            Tree::Statement(stmt) => Ok(stmt),
            _ => unreachable!("the first terminal selects the tree"),
        }
    }

    /// Also takes a braced list, a pack expansion or a type.
    pub fn expression(&mut self, extent: Extent) -> Parsed<'a, &'a Expr<'a>> {
        let place = if extent == Extent::TemplateArgument { Place::TemplateArgument } else { Place::Operand };
        match self.classified(Terminal::StartExpression, extent, place)? {
            Tree::Expression(expr) => Ok(expr),
            _ => unreachable!("the first terminal selects the tree"),
        }
    }

    /// `(a, b)`.
    pub fn arguments(&mut self) -> Parsed<'a, Args<'a>> {
        self.parenthesized(|parser| {
            if parser.at == parser.end {
                return Ok(&[][..]);
            }
            let args = parser.list(|parser| parser.expression(Extent::Item))?;
            Ok(parser.slice(&args))
        })
    }

    pub fn string(&mut self) -> Parsed<'a, &'a Expr<'a>> {
        let start = self.at;
        let count = (start..).take_while(|&index| self.kind_at(index) == String).count();
        if count == 0 {
            return self.fail("expected string literal");
        }
        let parts = self.unit.arena.alloc_slice_fill_with(count, |offset| self.symbol_at(start + offset));
        self.seek(start + count);
        Ok(self.expr_from(start, ExprKind::String(parts)))
    }

    pub fn expr_from(&self, start: usize, kind: ExprKind<'a>) -> &'a Expr<'a> {
        self.nodes.expr(kind, self.span_from(start))
    }

    fn literal(&mut self, kind: ExprKind<'a>) -> Terminal<'a> {
        self.bump();
        Terminal::Primary(self.expr_from(self.at - 1, kind))
    }
}

impl<'a> Classifier<'a> {
    fn next(&mut self, parser: &mut Parser<'_, 'a>) -> Parsed<'a, Option<Terminal<'a>>> {
        while parser.eat_keyword(Keyword::Extension) {}
        if self.is_at_end(parser) {
            // A label may end a block.
            let ends_in_label = matches!(self.previous, Terminal::Label(_) | Terminal::Punctuator(Colon));
            self.previous = Terminal::Punctuator(Semicolon);
            return Ok((ends_in_label && self.place == Place::Statement).then_some(self.previous));
        }
        let place = std::mem::replace(&mut self.place, Place::Operand);
        let after_operand = std::mem::take(&mut self.after_operand);
        let terminal = self.terminal(parser, place, after_operand)?;
        self.after_operand |= matches!(
            terminal,
            Terminal::Primary(_) | Terminal::String(_) | Terminal::Name(_) | Terminal::Path(_) | Terminal::New(_)
        );
        if self.after_operand {
            self.prefix_operators = 0;
        }
        self.previous = terminal;
        Ok(Some(terminal))
    }

    fn is_at_end(&self, parser: &Parser) -> bool {
        if parser.at >= parser.end {
            return true;
        }
        self.extent != Extent::Statement
            && self.depth == 0
            && match parser.kind() {
                Semicolon => true,
                Comma => self.extent != Extent::Full && self.open_conditionals == 0,
                Greater | GreaterGreater | GreaterGreaterGreater => self.extent == Extent::TemplateArgument,
                Identifier => self.after_operand,
                kind => is_closer(kind),
            }
    }

    fn terminal(&mut self, parser: &mut Parser<'_, 'a>, place: Place, after_operand: bool) -> Parsed<'a, Terminal<'a>> {
        let (start, kind) = (parser.at, parser.kind());
        let in_asm_operands = self.in_asm && self.depth == 1;
        match self.previous {
            Terminal::Punctuator(Dot | Arrow) => return Ok(Terminal::Path(parser.path(PathUse::Member)?.path)),
            Terminal::Keyword(Keyword::Goto) if kind == Star => return parser.fail("computed 'goto' is not supported"),
            Terminal::Keyword(Keyword::Goto) => return Ok(Terminal::Identifier(parser.name()?)),
            Terminal::Punctuator(LeftBracket) if self.in_asm && self.depth == 2 => {
                return Ok(Terminal::Identifier(parser.bump()));
            }
            Terminal::Keyword(Keyword::Catch) => {
                self.place = Place::Statement;
                return Ok(Terminal::Parameters(parser.parameters()?));
            }
            _ => {}
        }
        if place.takes_declaration() && (kind == Pragma || parser.is_attribute_at(start)) {
            let attributes = if kind == Pragma { parser.loop_pragma()? } else { parser.attributes()? };
            if kind != Pragma && parser.starts_type(place)? {
                return self.declaration(parser, start, attributes);
            }
            self.place = place;
            return Ok(Terminal::Attributes(parser.slice(&attributes)));
        }
        match kind {
            Number => Ok(parser.literal(ExprKind::Number(parser.symbol_at(start)))),
            Char => Ok(parser.literal(ExprKind::Char(parser.symbol_at(start)))),
            String => Ok(Terminal::String(parser.string()?)),
            ColonColon if matches!(parser.keyword_at(start + 1), Some(Keyword::New | Keyword::Delete)) => {
                parser.bump();
                self.word(parser, place)
            }
            ColonColon if !in_asm_operands => self.word(parser, place),
            // An operand cannot follow another, and must not be parsed before the grammar says so.
            Identifier if after_operand => Ok(Terminal::Identifier(parser.bump())),
            Identifier => self.word(parser, place),
            LeftBrace if place == Place::Statement || place == Place::Cast && !self.in_control_head() => {
                let block = parser.block();
                self.place = place;
                Ok(Terminal::Block(parser.alloc(block)))
            }
            LeftBracket if !after_operand && !in_asm_operands && !parser.is_designator() => {
                Ok(Terminal::Primary(parser.lambda()?))
            }
            _ => self.punctuator(parser, after_operand),
        }
    }

    fn in_control_head(&self) -> bool {
        self.control.is_some() && self.depth == 1
    }

    fn punctuator(&mut self, parser: &mut Parser<'_, 'a>, after_operand: bool) -> Parsed<'a, Terminal<'a>> {
        let (index, mut kind) = (parser.at, parser.kind());
        // In `k<<<1, n<T>>>>()`, template arguments took the start of the token that ends the configuration.
        let rest = (kind, parser.kind_at(index + 1));
        if parser.split > 0 && matches!(rest, (GreaterGreater, Greater) | (Greater, GreaterGreater)) {
            parser.bump();
            kind = GreaterGreaterGreater;
        }
        parser.bump();
        if parser.kind() == Ellipsis
            && let Some(op) = operator(kind)
        {
            parser.bump();
            return Ok(Terminal::Fold(op));
        }
        if closer(kind).is_some() || kind == LessLessLess {
            self.depth += 1;
        } else if is_closer(kind) || kind == GreaterGreaterGreater {
            self.depth = self.depth.saturating_sub(1);
            self.after_operand = self.cast_close != Some(index);
            self.prefix_operators += 1;
        }
        match kind {
            LeftParen | Semicolon if self.in_control_head() => {
                let is_loop_start = kind == LeftParen && self.control == Some(Keyword::For);
                self.place = if is_loop_start { Place::ForInit } else { Place::Condition };
            }
            LeftParen => {
                let is_operand_of_keyword = matches!(
                    self.previous,
                    Terminal::NamedCast(..) | Terminal::Keyword(Keyword::Sizeof | Keyword::Alignof | Keyword::Typeid)
                );
                if !after_operand && !is_operand_of_keyword {
                    self.place = Place::Cast;
                }
            }
            RightParen if self.depth == 0 && self.control.is_some() => {
                if self.control.take() == Some(Keyword::If) {
                    self.if_scopes.push(parser.scope);
                }
                (self.place, self.after_operand) = (Place::Statement, false);
            }
            Semicolon => (self.place, self.in_asm) = (Place::Statement, false),
            Question if self.depth == 0 => self.open_conditionals += 1,
            Colon if self.depth == 0 && self.open_conditionals > 0 => self.open_conditionals -= 1,
            Colon if self.depth == 0 && self.extent == Extent::Statement => self.place = Place::Statement,
            PlusPlus | MinusMinus if after_operand => self.after_operand = true,
            Plus | Minus | Star | Amp | Tilde | Bang | PlusPlus | MinusMinus => self.prefix_operators += 1,
            _ => {}
        }
        parser.check_nesting(self.prefix_operators)?;
        Ok(match (kind, operator(kind)) {
            (Plus | Minus | Star | Amp | AmpAmp | Comma, _) => Terminal::Punctuator(kind),
            (_, Some(FoldOp::Binary(op))) => Terminal::Binary(op),
            (_, Some(FoldOp::Assign(Some(op)))) => Terminal::CompoundAssign(op),
            _ => Terminal::Punctuator(kind),
        })
    }

    fn word(&mut self, parser: &mut Parser<'_, 'a>, place: Place) -> Parsed<'a, Terminal<'a>> {
        let start = parser.at;
        let keyword = match parser.keyword() {
            None if place == Place::Statement && parser.kind_at(start + 1) == Colon => {
                let label = parser.name()?;
                parser.bump();
                self.place = place;
                return Ok(Terminal::Label(label));
            }
            Some(keyword @ Keyword::Specifier(Specifiers::CONSTEXPR)) if self.depth == 0 && self.control.is_some() => {
                keyword
            }
            Some(keyword) if keyword.is_specifier() => return self.name_or_type(parser, place),
            None | Some(Keyword::Operator | Keyword::Attribute) => return self.name_or_type(parser, place),
            Some(keyword) => keyword,
        };
        match keyword {
            Keyword::This => return Ok(parser.literal(ExprKind::This)),
            Keyword::Bool(value) => return Ok(parser.literal(ExprKind::Bool(value))),
            Keyword::NullPtr => return Ok(parser.literal(ExprKind::NullPtr)),
            Keyword::GnuNull => return Ok(parser.literal(ExprKind::GnuNull)),
            Keyword::New => return Ok(Terminal::New(parser.new_expression()?)),
            Keyword::Using | Keyword::Namespace | Keyword::StaticAssert if place.takes_declaration() => {
                return self.declaration(parser, start, Vec::new());
            }
            _ => parser.bump(),
        };
        match keyword {
            Keyword::Sizeof if parser.eat(Ellipsis) => {
                let pack = parser.parenthesized(Parser::name)?;
                return Ok(Terminal::Primary(parser.expr_from(start, ExprKind::SizeofPack(pack))));
            }
            Keyword::Cast(kind) => {
                parser.expect(Less, "expected '<'")?;
                let ty = parser.type_id()?;
                parser.close_angle()?;
                return Ok(Terminal::NamedCast(kind, ty));
            }
            Keyword::Delete => {
                let is_array = parser.kind() == LeftBracket && parser.kind_at(parser.at + 1) == RightBracket;
                if is_array {
                    parser.skip_group();
                }
                return Ok(Terminal::Delete(is_array));
            }
            Keyword::Asm => {
                self.in_asm = true;
                let mut volatile = false;
                loop {
                    match parser.keyword() {
                        Some(Keyword::Qual(Quals::VOLATILE)) => volatile = true,
                        Some(Keyword::Specifier(Specifiers::INLINE)) => {}
                        Some(Keyword::Goto) => return parser.fail("'asm goto' is not supported"),
                        _ => return Ok(Terminal::Asm(volatile)),
                    }
                    parser.bump();
                }
            }
            Keyword::If | Keyword::For | Keyword::While | Keyword::Switch => {
                (self.control, self.is_controlled) = (Some(keyword), true);
            }
            Keyword::Else => {
                parser.scope = self.if_scopes.pop().unwrap_or(parser.scope);
                self.place = Place::Statement;
            }
            Keyword::Do | Keyword::Try => (self.place, self.is_controlled) = (Place::Statement, true),
            Keyword::Sizeof | Keyword::Alignof => {
                self.prefix_operators += 1;
                parser.check_nesting(self.prefix_operators)?;
            }
            _ => {}
        }
        Ok(Terminal::Keyword(keyword))
    }

    fn name_or_type(&mut self, parser: &mut Parser<'_, 'a>, place: Place) -> Parsed<'a, Terminal<'a>> {
        let start = parser.at;
        if !parser.starts_type(place)? {
            let path = parser.path(PathUse::Expression)?.path;
            return Ok(Terminal::Name(parser.nodes.expr(ExprKind::Name(path), path.span)));
        }
        if place.takes_declaration() && !parser.is_functional_cast(place)? {
            return self.declaration(parser, start, Vec::new());
        }
        let specifiers = parser.type_specifiers()?;
        if parser.has_cast_operand(parser.at, place)
            && !(place == Place::TemplateArgument && parser.is_function_type()?)
        {
            return Ok(Terminal::Name(match specifiers.ty.kind {
                TypeKind::Named(path) => parser.nodes.expr(ExprKind::Name(path), path.span),
                _ => parser.nodes.type_expr(specifiers.ty),
            }));
        }
        let ty = parser.abstract_type(&specifiers)?;
        if place == Place::Cast {
            self.cast_close = Some(parser.at);
        }
        Ok(Terminal::Type(ty))
    }

    fn declaration(
        &mut self,
        parser: &mut Parser<'_, 'a>,
        start: usize,
        attributes: Vec<Attribute<'a>>,
    ) -> Parsed<'a, Terminal<'a>> {
        if self.is_controlled {
            parser.push_scope(ScopeKind::Plain);
        }
        let mut decls = Vec::new();
        parser.simple_declaration(Head { attributes, ..Head::new(Home::Block, start) }, &mut decls)?;
        if self.depth == 0 && parser.kind() != Semicolon {
            return parser.fail("expected ';' at end of declaration");
        }
        Ok(Terminal::Decls(parser.slice(&decls)))
    }
}

/// Every operator that stands between two operands.
pub fn operator(kind: TokenKind) -> Option<FoldOp> {
    let op = match kind {
        Equal => return Some(FoldOp::Assign(None)),
        Plus | PlusEqual => BinaryOp::Add,
        Minus | MinusEqual => BinaryOp::Sub,
        Star | StarEqual => BinaryOp::Mul,
        Slash | SlashEqual => BinaryOp::Div,
        Percent | PercentEqual => BinaryOp::Rem,
        Caret | CaretEqual => BinaryOp::Xor,
        Amp | AmpEqual => BinaryOp::And,
        Pipe | PipeEqual => BinaryOp::Or,
        LessLess | LessLessEqual => BinaryOp::Shl,
        GreaterGreater | GreaterGreaterEqual => BinaryOp::Shr,
        AmpAmp => BinaryOp::LogicalAnd,
        PipePipe => BinaryOp::LogicalOr,
        Less => BinaryOp::Lt,
        Greater => BinaryOp::Gt,
        LessEqual => BinaryOp::Le,
        GreaterEqual => BinaryOp::Ge,
        EqualEqual => BinaryOp::Eq,
        BangEqual => BinaryOp::Ne,
        Spaceship => BinaryOp::Spaceship,
        DotStar => BinaryOp::DotStar,
        ArrowStar => BinaryOp::ArrowStar,
        Comma => BinaryOp::Comma,
        _ => return None,
    };
    let assigns = matches!(kind, PlusEqual | MinusEqual | StarEqual | SlashEqual | PercentEqual)
        || matches!(kind, CaretEqual | AmpEqual | PipeEqual | LessLessEqual | GreaterGreaterEqual);
    Some(if assigns { FoldOp::Assign(Some(op)) } else { FoldOp::Binary(op) })
}
