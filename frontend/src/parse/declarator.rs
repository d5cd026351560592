//! Turns the tokens of a declarator into terminals, and folds the parsed declarator into a type.

use base::Symbol;

use super::attribute::{ADDRESS_SPACE, VECTOR_ATTRIBUTES};
use super::classify::Extent;
use super::cursor::{Parsed, Parser};
use super::declaration::Head;
use super::guess::Place;
use super::keywords::Keyword;
use super::path::{Named, PathUse};
use super::scopes::{Home, Meaning, ScopeId, ScopeKind};
use super::terminal::{Terminal, Tree};
use crate::ast::{
    Attribute, BuiltinType, Decl, DeclKind, Expr, ExprKind, FunctionType, Init, Path, Quals, Specifiers, TemplateParam,
    TemplateParamKind, Type, TypeKind,
};
use crate::token::TokenKind::*;

/// Each layer applies to the type before the one inside it does.
#[derive(Clone, Copy, Debug)]
pub enum Declarator<'a> {
    /// The name, or the place for one.
    Core,
    Pack(&'a Declarator<'a>),
    Indirect(Indirection<'a>, Qualifiers<'a>, &'a Declarator<'a>),
    Array(Option<&'a Expr<'a>>, &'a Declarator<'a>),
    Function(&'a FunctionSuffix<'a>, &'a Declarator<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum Indirection<'a> {
    Pointer,
    Reference { rvalue: bool },
    Member(&'a Path<'a>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Qualifiers<'a> {
    pub quals: Quals,
    address_space: Option<&'a Attribute<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct FunctionSuffix<'a> {
    pub parameters: &'a Parameters<'a>,
    pub quals: Quals,
    pub ref_qualifier: Option<bool>,
    pub result: Option<&'a Type<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameters<'a> {
    pub decls: &'a [&'a Decl<'a>],
    variadic: bool,
    /// One for each `auto`.
    pub invented: &'a [TemplateParam<'a>],
    /// Holds their names, for the body.
    pub scope: ScopeId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// With a name. Outside classes, a `(` after it may open an initialiser.
    Named(Home),
    /// With or without a name.
    Parameter,
    Abstract,
    /// Only indirections, as after `operator T`.
    Conversion,
    /// Indirections and array bounds, as after `new T`.
    New,
    /// What follows a lambda's captures.
    Lambda,
}

pub struct Declared<'a> {
    pub ty: &'a Type<'a>,
    pub named: Option<Named<'a>>,
    pub attributes: Vec<Attribute<'a>>,
    /// Those that follow a lambda's parameters.
    pub specifiers: Specifiers,
    /// Of the function that is declared.
    pub parameters: Option<&'a Parameters<'a>>,
}

impl Declared<'_> {
    pub fn name(&self) -> Symbol {
        self.named.map_or(Symbol::EMPTY, |named| named.path.last().name)
    }
}

struct Classifier<'a> {
    shape: Shape,
    previous: Terminal<'a>,
    /// The place of the name has been passed.
    in_suffixes: bool,
    depth: usize,
    count: usize,
    declared: Declared<'a>,
}

impl<'a> Classifier<'a> {
    fn next(&mut self, parser: &mut Parser<'_, 'a>) -> Parsed<'a, Option<Terminal<'a>>> {
        self.count += 1;
        parser.check_nesting(self.count)?;
        let terminal = match self.previous {
            Terminal::Punctuator(LeftBracket) if parser.kind() != RightBracket => {
                Some(Terminal::Primary(parser.expression(Extent::Full)?))
            }
            Terminal::Punctuator(LeftBracket) | Terminal::Primary(_) => {
                parser.expect(RightBracket, "expected ']'")?;
                Some(Terminal::Punctuator(RightBracket))
            }
            Terminal::Punctuator(Arrow) => Some(Terminal::Type(parser.type_id()?)),
            _ => match self.qualifiers(parser)? {
                Some(qualifiers) => Some(Terminal::Qualifiers(qualifiers)),
                None if self.in_suffixes => self.suffix(parser)?,
                None => self.prefix(parser)?,
            },
        };
        self.previous = terminal.unwrap_or(self.previous);
        Ok(terminal)
    }

    fn follows_parameters(&self) -> bool {
        self.in_suffixes
            && matches!(
                self.previous,
                Terminal::Parameters(_)
                    | Terminal::Qualifiers(_)
                    | Terminal::Punctuator(Amp | AmpAmp)
                    | Terminal::Type(_)
            )
    }

    /// Also takes the attributes among them, and the words after parameters that device code has no use for.
    fn qualifiers(&mut self, parser: &mut Parser<'_, 'a>) -> Parsed<'a, Option<Qualifiers<'a>>> {
        let follows_pointer = matches!(self.previous, Terminal::Punctuator(Star) | Terminal::MemberPointer(_));
        let follows_parameters = self.follows_parameters();
        let mut qualifiers: Option<Qualifiers> = None;
        loop {
            let (start, attributes) = (parser.at, &mut self.declared.attributes);
            match parser.keyword() {
                Some(Keyword::Qual(quals)) => qualifiers.get_or_insert_default().quals |= quals,
                Some(Keyword::Inert) => {}
                Some(Keyword::Specifier(specifier)) if self.shape == Shape::Lambda => {
                    self.declared.specifiers |= specifier
                }
                Some(Keyword::Noexcept | Keyword::Throw) if follows_parameters => {
                    if parser.kind_at(start + 1) == LeftParen {
                        parser.seek(parser.after(start + 1) - 1);
                    }
                }
                Some(Keyword::Asm) if self.in_suffixes && matches!(self.shape, Shape::Named(_)) => {
                    parser.bump();
                    let label = parser.parenthesized(Parser::string)?;
                    attributes.push(parser.attribute_from(start, "asm", parser.slice(&[label])));
                    continue;
                }
                None if follows_parameters && matches!(parser.text_at(start), "override" | "final") => {}
                _ if parser.is_attribute_at(start) => {
                    let known = attributes.len();
                    parser.add_attributes(attributes)?;
                    let is_space =
                        |attribute: &mut Attribute| ADDRESS_SPACE.contains(&parser.unit.names.text(attribute.name));
                    if follows_pointer && let Some(space) = attributes.extract_if(known.., is_space).next() {
                        qualifiers.get_or_insert_default().address_space = Some(parser.alloc(space));
                    }
                    continue;
                }
                _ => return Ok(qualifiers),
            }
            parser.bump();
        }
    }

    fn punctuator(parser: &mut Parser<'_, 'a>) -> Parsed<'a, Option<Terminal<'a>>> {
        let kind = parser.kind();
        parser.bump();
        Ok(Some(Terminal::Punctuator(kind)))
    }

    fn prefix(&mut self, parser: &mut Parser<'_, 'a>) -> Parsed<'a, Option<Terminal<'a>>> {
        let takes_name = matches!(self.shape, Shape::Named(_) | Shape::Parameter);
        match parser.kind() {
            Star | Amp | AmpAmp => return Self::punctuator(parser),
            Ellipsis if matches!(self.shape, Shape::Parameter | Shape::Abstract) => return Self::punctuator(parser),
            LeftParen if self.opens_group(parser)? => {
                self.depth += 1;
                return Self::punctuator(parser);
            }
            kind if parser.starts_path() || kind == Tilde && takes_name => {
                let named = parser.peek_path(PathUse::Declarator)?;
                if parser.kind_at(named.end) == ColonColon && parser.kind_at(named.end + 1) == Star {
                    parser.seek(named.end + 2);
                    return Ok(Some(Terminal::MemberPointer(named.path)));
                }
                if takes_name {
                    parser.path(PathUse::Declarator)?;
                    if let Some(qualifier) = named.qualifier {
                        parser.reenter(qualifier);
                    }
                    (self.declared.named, self.in_suffixes) = (Some(named), true);
                    return Ok(Some(Terminal::Path(named.path)));
                }
            }
            _ => {}
        }
        if matches!(self.shape, Shape::Named(_)) {
            return parser.fail("expected unqualified-id");
        }
        (self.in_suffixes, self.previous) = (true, Terminal::StartDeclarator);
        self.suffix(parser)
    }

    /// Whether the `(` before the name's place only groups.
    fn opens_group(&self, parser: &mut Parser<'_, 'a>) -> Parsed<'a, bool> {
        let is_indirect = matches!(parser.kind_at(parser.at + 1), Star | Amp | AmpAmp);
        Ok(match (self.shape, parser.declarator_in_parentheses(parser.at)) {
            (Shape::Named(_), _) => true,
            (Shape::Conversion | Shape::New, _) => false,
            (Shape::Parameter, Some((false, _))) => !parser.opens_parameters(Place::Operand)?,
            (_, Some((true, _))) => true,
            _ => is_indirect || parser.opens_member_pointer(),
        })
    }

    fn suffix(&mut self, parser: &mut Parser<'_, 'a>) -> Parsed<'a, Option<Terminal<'a>>> {
        match parser.kind() {
            _ if self.shape == Shape::Conversion => Ok(None),
            LeftBracket => Self::punctuator(parser),
            Amp | AmpAmp | Arrow if self.follows_parameters() => Self::punctuator(parser),
            RightParen if self.depth > 0 => {
                self.depth -= 1;
                Self::punctuator(parser)
            }
            LeftParen if self.opens_parameters(parser)? => Ok(Some(Terminal::Parameters(parser.parameters()?))),
            _ => Ok(None),
        }
    }

    fn opens_parameters(&self, parser: &mut Parser<'_, 'a>) -> Parsed<'a, bool> {
        let is_certain = self.depth > 0
            || matches!(self.previous, Terminal::Punctuator(RightParen))
            || matches!(parser.kind_at(parser.after(parser.at)), LeftBrace | Colon | Arrow);
        match self.shape {
            Shape::New => Ok(false),
            Shape::Named(Home::Namespace) if !is_certain => parser.opens_parameters(Place::Parameter),
            Shape::Named(Home::Block) if !is_certain => parser.opens_parameters(Place::Operand),
            _ => Ok(true),
        }
    }
}

impl<'a> Parser<'_, 'a> {
    /// Parses a declarator and applies it to `base`.
    pub fn declarator(&mut self, shape: Shape, base: &'a Type<'a>) -> Parsed<'a, Declared<'a>> {
        let declared = Declared {
            ty: base,
            named: None,
            attributes: Vec::new(),
            specifiers: Specifiers::empty(),
            parameters: None,
        };
        let start = Terminal::StartDeclarator;
        let in_suffixes = shape == Shape::Lambda;
        let mut classifier = Classifier { shape, previous: start, in_suffixes, depth: 0, count: 0, declared };
        let outer_scope = self.scope;
        let tree = self.run(start, &mut |parser| classifier.next(parser));
        self.scope = outer_scope;
        let Tree::Declarator(declarator) = tree? else { unreachable!("the first terminal selects the tree") };

        let mut declared = classifier.declared;
        declared.ty = self.apply_to_type(base, &mut declared.attributes, VECTOR_ATTRIBUTES);
        self.fold(declarator, &mut declared);
        declared.ty = self.apply_to_type(declared.ty, &mut declared.attributes, ADDRESS_SPACE);
        Ok(declared)
    }

    fn fold(&self, mut declarator: &'a Declarator<'a>, declared: &mut Declared<'a>) {
        let span = declared.ty.span;
        let mut is_pack = false;
        loop {
            let (to, mut qualifiers, mut parameters) = (declared.ty, Qualifiers::default(), None);
            let kind;
            (kind, declarator) = match *declarator {
                Declarator::Core => break,
                Declarator::Pack(inner) => {
                    (is_pack, declarator) = (true, inner);
                    continue;
                }
                Declarator::Indirect(indirection, own, inner) => {
                    qualifiers = own;
                    match indirection {
                        Indirection::Pointer => (TypeKind::Pointer(to), inner),
                        Indirection::Reference { rvalue } => (TypeKind::Reference { to, rvalue }, inner),
                        Indirection::Member(class) => (TypeKind::MemberPointer { class, to }, inner),
                    }
                }
                Declarator::Array(length, inner) => (TypeKind::Array { element: to, length }, inner),
                Declarator::Function(suffix, inner) => {
                    parameters = Some(suffix.parameters);
                    let function = self.alloc(FunctionType {
                        result: suffix.result.unwrap_or(to),
                        trailing: suffix.result.is_some(),
                        params: suffix.parameters.decls,
                        variadic: suffix.parameters.variadic,
                        quals: suffix.quals,
                        ref_qualifier: suffix.ref_qualifier,
                    });
                    (TypeKind::Function(function), inner)
                }
            };
            declared.parameters = parameters;
            declared.ty = self.alloc(Type { kind, quals: qualifiers.quals, span });
            if let Some(space) = qualifiers.address_space {
                declared.ty = self.nodes.ty(TypeKind::Attributed(declared.ty, space), span);
            }
        }
        if is_pack {
            declared.ty = self.nodes.ty(TypeKind::Expansion(declared.ty), span);
        }
    }

    /// Whether the `(` here holds a declarator like `C<T>::*`, and not parameters.
    fn opens_member_pointer(&self) -> bool {
        let mut inside = self.outermost(self.at + 1).take_while(|&index| self.kind_at(index) != RightParen);
        self.is_name_at(self.at + 1)
            && self.kind_at(self.after(self.at)) == LeftParen
            && inside.any(|index| self.kind_at(index) == ColonColon && self.kind_at(index + 1) == Star)
    }

    /// Opens a scope for them, and stays in it.
    pub fn parameters(&mut self) -> Parsed<'a, &'a Parameters<'a>> {
        let scope = self.push_scope(ScopeKind::Plain);
        let (mut decls, mut invented, mut variadic) = (Vec::new(), Vec::new(), false);
        self.parenthesized(|parser| {
            if parser.at + 1 == parser.end {
                parser.eat_keyword(Keyword::Type(BuiltinType::Void));
            }
            let mut has_more = parser.at < parser.end;
            while has_more && parser.kind() != Ellipsis {
                decls.push(parser.parameter(&mut invented)?);
                has_more = parser.eat(Comma);
            }
            variadic = parser.eat(Ellipsis);
            Ok(())
        })?;
        Ok(self.alloc(Parameters { decls: self.slice(&decls), variadic, invented: self.slice(&invented), scope }))
    }

    fn parameter(&mut self, invented: &mut Vec<TemplateParam<'a>>) -> Parsed<'a, &'a Decl<'a>> {
        let mut head = Head::new(Home::Block, self.at);
        let mut base = self.specifiers(&mut head, None)?.ty;
        let auto = matches!(base.kind, TypeKind::Auto).then(|| self.intern(&format!("auto:{}", invented.len() + 1)));
        if let Some(name) = auto {
            base = self.alloc(Type { kind: TypeKind::Named(self.synthetic_path(name, head.start)), ..*base });
        }
        // In `int...` the dots make the function variadic, as there is no pack to expand.
        let is_variadic = matches!(base.kind, TypeKind::Builtin(_)) && self.kind() == Ellipsis;
        let end = if is_variadic { self.at } else { self.end };
        let mut declared = self.within(end, |parser| parser.declarator(Shape::Parameter, base))?;
        if let Some(name) = auto {
            let is_pack = matches!(declared.ty.kind, TypeKind::Expansion(_));
            invented.push(TemplateParam {
                name,
                kind: TemplateParamKind::Type,
                is_pack,
                default: None,
                span: base.span,
            });
        }
        head.attributes.append(&mut declared.attributes);
        self.declare_local(declared.name(), Meaning::VALUE);
        let init = if self.kind() == Equal { Some(self.lazy_initializer()?) } else { None };
        let kind = DeclKind::Variable { ty: declared.ty, init, bit_width: None };
        Ok(self.alloc(self.named_decl(&head, kind, declared.named)))
    }

    pub fn new_expression(&mut self) -> Parsed<'a, &'a Expr<'a>> {
        let start = self.at;
        self.bump();
        let mut placement = &[][..];
        if self.kind() == LeftParen && !self.opens_parameters(Place::Operand)? {
            placement = self.arguments()?;
        }
        let ty = if self.kind() == LeftParen {
            self.parenthesized(Self::type_id)?
        } else {
            let specified = self.type_specifiers()?;
            self.declarator(Shape::New, specified.ty)?.ty
        };
        let init: Option<Init> =
            matches!(self.kind(), LeftParen | LeftBrace).then(|| self.direct_initializer()).transpose()?;
        Ok(self.expr_from(start, ExprKind::New { placement, ty, init }))
    }
}
