//! The specifiers that begin a declaration or a type.

use super::attribute::{ADDRESS_SPACE, VECTOR_ATTRIBUTES};
use super::classify::Extent;
use super::cursor::{Parsed, Parser};
use super::declaration::Head;
use super::declarator::Shape;
use super::keywords::Keyword;
use super::path::PathUse;
use super::scopes::{Home, Inside};
use crate::ast::{BuiltinType, Decl, FunctionKind, Quals, Specifiers, Type, TypeKind};
use crate::token::TokenKind::*;

#[derive(Clone, Copy)]
pub struct Specified<'a> {
    /// `void` for the functions that are declared without a type.
    pub ty: &'a Type<'a>,
    pub inside: Inside,
    pub function_kind: FunctionKind,
}

/// The words of a type like `unsigned long long int`, which come in any order.
#[derive(Default, PartialEq)]
struct Words {
    base: Option<BuiltinType>,
    is_unsigned: Option<bool>,
    is_short: bool,
    longs: usize,
}

impl Words {
    /// Refuses a second base type.
    fn add(&mut self, word: Keyword) -> bool {
        match (word, self.base) {
            (Keyword::Type(BuiltinType::Short), _) => self.is_short = true,
            (Keyword::Type(BuiltinType::Long), _) => self.longs += 1,
            (Keyword::Type(ty @ BuiltinType::Unsupported(_)), _) | (Keyword::Type(ty), None) => self.base = Some(ty),
            (_, Some(BuiltinType::Unsupported(_))) => {}
            (Keyword::Type(_), _) => return false,
            _ => self.is_unsigned = Some(word == Keyword::Unsigned),
        }
        true
    }

    fn builtin(&self) -> Option<BuiltinType> {
        use BuiltinType::*;
        let (signed, unsigned) = match (self.base.unwrap_or(Int), self.is_short, self.longs) {
            (ty @ Unsupported(_), ..) => return Some(ty),
            (ty, false, 0) if self.is_unsigned.is_none() => return Some(ty),
            (Double, false, 1) if self.is_unsigned.is_none() => return Some(LongDouble),
            (Char, false, 0) => (SignedChar, UnsignedChar),
            (Int, true, 0) => (Short, UnsignedShort),
            (Int, false, 0) => (Int, UnsignedInt),
            (Int, false, 1) => (Long, UnsignedLong),
            (Int, false, 2) => (LongLong, UnsignedLongLong),
            (Int128, false, 0) => (Int128, UnsignedInt128),
            _ => return None,
        };
        Some(if self.is_unsigned == Some(true) { unsigned } else { signed })
    }
}

impl<'a> Parser<'_, 'a> {
    pub fn type_id(&mut self) -> Parsed<'a, &'a Type<'a>> {
        let specified = self.type_specifiers()?;
        self.abstract_type(&specified)
    }

    pub fn abstract_type(&mut self, specified: &Specified<'a>) -> Parsed<'a, &'a Type<'a>> {
        Ok(self.declarator(Shape::Abstract, specified.ty)?.ty)
    }

    /// Those of a type that stands outside a declaration.
    pub fn type_specifiers(&mut self) -> Parsed<'a, Specified<'a>> {
        self.nested(|parser| parser.specifiers(&mut Head::new(Home::Block, parser.at), None))
    }

    /// Adds storage classes and attributes to `head`, and a class or enum that is declared here to `decls`.
    pub fn specifiers(
        &mut self,
        head: &mut Head<'a>,
        mut decls: Option<&mut Vec<&'a Decl<'a>>>,
    ) -> Parsed<'a, Specified<'a>> {
        let mut type_start = self.at;
        let (mut quals, mut words, mut function_kind) = (Quals::empty(), Words::default(), FunctionKind::Ordinary);
        let mut named: Option<(TypeKind<'a>, Inside)> = None;
        loop {
            let has_type = named.is_some() || words != Words::default();
            if !has_type {
                type_start = self.at;
            }
            if self.is_attribute_at(self.at) {
                self.add_attributes(&mut head.attributes)?;
                continue;
            }
            match self.keyword() {
                Some(Keyword::Qual(qual)) => quals |= qual,
                Some(Keyword::Specifier(Specifiers::EXPLICIT)) if self.kind_at(self.at + 1) == LeftParen => {
                    return self.fail("conditional 'explicit' is not supported");
                }
                // After a lambda's trailing type or a cast's, these belong to something else.
                Some(Keyword::Specifier(_)) if has_type && decls.is_none() => break,
                Some(Keyword::Specifier(specifier)) => head.specifiers |= specifier,
                Some(Keyword::Typedef) => head.is_typedef = true,
                Some(Keyword::Inert | Keyword::Extension) => {}
                Some(word @ (Keyword::Type(_) | Keyword::Signed | Keyword::Unsigned)) => {
                    if named.is_some() || !words.add(word) {
                        break;
                    }
                    let has_operand = matches!(word, Keyword::Type(BuiltinType::Unsupported("_BitInt" | "_Atomic")));
                    if has_operand && self.kind_at(self.at + 1) == LeftParen {
                        self.seek(self.after(self.at + 1) - 1);
                    }
                }
                _ if has_type => break,
                _ => {
                    if head.home != Home::Block {
                        function_kind = self.typeless_function(head.home)?;
                        if function_kind != FunctionKind::Ordinary {
                            words.base = Some(BuiltinType::Void);
                            break;
                        }
                    }
                    named = Some(self.named_type(head, decls.as_deref_mut())?);
                    continue;
                }
            }
            self.bump();
        }
        let builtin = || words.builtin().map(|builtin| (TypeKind::Builtin(builtin), Inside::Unknown));
        let Some((kind, inside)) = named.or_else(builtin) else {
            return Err(self.fault_at(type_start, "invalid combination of type specifiers"));
        };
        let ty = self.alloc(Type { kind, quals, span: self.span_from(type_start) });
        let ty = self.apply_to_type(ty, &mut head.attributes, VECTOR_ATTRIBUTES);
        let ty = self.apply_to_type(ty, &mut head.attributes, ADDRESS_SPACE);
        Ok(Specified { ty, inside, function_kind })
    }

    fn named_type(
        &mut self,
        head: &Head<'a>,
        decls: Option<&mut Vec<&'a Decl<'a>>>,
    ) -> Parsed<'a, (TypeKind<'a>, Inside)> {
        let operand = |parser: &mut Self| parser.parenthesized(|parser| parser.expression(Extent::Full));
        let is_qualifier = self.kind_at(self.after(self.at + 1)) == ColonColon;
        let kind = match self.keyword() {
            Some(Keyword::Class(key)) => return self.class_specifier(key, head, decls),
            Some(Keyword::Enum) => return self.enum_specifier(head, decls),
            Some(Keyword::Auto) => {
                self.bump();
                TypeKind::Auto
            }
            Some(Keyword::Decltype) if !is_qualifier => {
                self.bump();
                if self.keyword_at(self.at + 1) == Some(Keyword::Auto) {
                    self.skip_group();
                    TypeKind::DecltypeAuto
                } else {
                    TypeKind::Decltype(operand(self)?)
                }
            }
            Some(Keyword::Typeof) => {
                self.bump();
                TypeKind::Typeof(operand(self)?)
            }
            Some(Keyword::Underlying) => {
                self.bump();
                TypeKind::Underlying(self.parenthesized(Self::type_id)?)
            }
            keyword if self.starts_path() || matches!(keyword, Some(Keyword::Typename | Keyword::Decltype)) => {
                let named = self.path(PathUse::Type)?;
                return Ok((TypeKind::Named(named.path), named.meaning.inside));
            }
            _ if decls.is_some() => return self.fail("expected a declaration"),
            _ => return self.fail("expected a type"),
        };
        Ok((kind, Inside::Dependent))
    }

    /// The kind of function whose name, and not whose type, starts here.
    fn typeless_function(&mut self, home: Home) -> Parsed<'a, FunctionKind> {
        if !self.starts_path() && self.kind() != Tilde {
            return Ok(FunctionKind::Ordinary);
        }
        let named = self.peek_path(PathUse::Type)?;
        let last = named.path.last();
        let class = match (named.path.qualifier().last(), home) {
            (Some(qualifier), _) => Some(qualifier.name),
            (None, Home::Class(scope)) => self.class_body(scope).map(|body| body.name),
            (None, _) => None,
        };
        let has_parameters =
            self.kind_at(named.end) == LeftParen && !matches!(self.kind_at(named.end + 1), Star | Amp | AmpAmp);
        Ok(match self.kind_at(named.name_index) {
            Tilde => FunctionKind::Destructor,
            _ if last.ty.is_some() => FunctionKind::Conversion,
            _ if has_parameters && class == Some(last.name) => FunctionKind::Constructor,
            _ if has_parameters && self.kind_at(self.after(named.end)) == Arrow => FunctionKind::DeductionGuide,
            _ => FunctionKind::Ordinary,
        })
    }
}
