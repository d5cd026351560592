//! Class specifiers.

use base::Symbol;

use super::cursor::{Parsed, Parser};
use super::declaration::Head;
use super::keywords::Keyword;
use super::path::{Named, PathUse};
use super::scopes::{ClassBody, ClassId, Home, Inside, Kind, Meaning, ScopeKind};
use super::{Lazy, Member};
use crate::ast::{Access, Base, Class, ClassKey, Decl, DeclKind, Path, Specifiers, TypeKind};
use crate::token::TokenKind::*;

fn forward_declaration<'a>(key: ClassKey) -> Class<'a> {
    Class { key, bases: &[], members: None, pack: None, is_anonymous: false, typedef_name: None }
}

impl<'a> Parser<'_, 'a> {
    /// Without `decls` the specifier can only refer to a class.
    pub fn class_specifier(
        &mut self,
        key: ClassKey,
        outer: &Head<'a>,
        decls: Option<&mut Vec<&'a Decl<'a>>>,
    ) -> Parsed<'a, (TypeKind<'a>, Inside)> {
        self.bump();
        let attributes = self.attributes()?;
        let named = if self.starts_path() { Some(self.path(PathUse::Scope)?) } else { None };
        if matches!(self.kind_at(self.at + 1), LeftBrace | Colon) {
            self.eat_text("final");
        }
        let is_definition = matches!(self.kind(), LeftBrace | Colon);
        let stands_alone = self.kind() == Semicolon && named.is_some() && !outer.is_typedef;
        let is_alias_target = self.keyword_at(outer.start) == Some(Keyword::Using);
        let Some(decls) = decls.filter(|_| is_definition || stands_alone && !is_alias_target) else {
            let Some(named) = named else { return self.fail("expected the name or the definition of a class") };
            return Ok((TypeKind::Elaborated(Some(key), named.path), self.elaborated_class(key, named)));
        };

        let own = Specifiers::FRIEND | Specifiers::INSTANTIATION;
        let is_instantiation = outer.specifiers.contains(Specifiers::INSTANTIATION);
        let specifiers = outer.specifiers & if is_instantiation { own | Specifiers::EXTERN } else { own };
        let mut head = Head { attributes, specifiers, ..*outer };
        let id = self.class_id(head.home, named);
        let meaning = Meaning::of_type(Inside::Class(id));
        let mut class = forward_declaration(key);
        if is_definition {
            let outer_scope = self.scope;
            let definition = self.class_definition(key, id, named, !head.templates.is_empty());
            self.scope = outer_scope;
            let (bases, members) = definition?;
            self.add_attributes(&mut head.attributes)?;
            class = Class { bases, members: Some(members), pack: self.pragmas.pack, ..class };
            if named.is_none() {
                class.typedef_name = self.typedef_name(outer);
                class.is_anonymous = self.kind() == Semicolon && !is_alias_target;
            }
        }
        if class.is_anonymous {
            // `static union { ... };` declares an object.
            head.specifiers = outer.specifiers;
            head.attributes.extend(&outer.attributes);
        }
        let decl = self.alloc(self.named_decl(&head, DeclKind::Class(self.alloc(class)), named));
        self.enter(head.home, decl, meaning);
        if head.home != Home::Namespace {
            self.declare_anonymous_members(head.home, decl);
        }
        decls.push(decl);
        Ok((TypeKind::Defined(decl), meaning.inside))
    }

    fn new_class(&self, home: Home) -> ClassId {
        let outer = if let Home::Class(scope) = home { self.class_body(scope).map(|body| body.id) } else { None };
        self.unit.scopes.borrow_mut().add_class(self.namespace, outer)
    }

    /// That of the class which is being declared again or specialised, or else a new one.
    fn class_id(&self, home: Home, named: Option<Named<'a>>) -> ClassId {
        let earlier =
            named.and_then(|Named { path, meaning, .. }| match path.is_qualified() || path.last().args.is_some() {
                true => Some(meaning),
                false => self.declared_in(home, path.last().name),
            });
        match earlier {
            Some(Meaning { inside: Inside::Class(id), .. }) => id,
            _ => self.new_class(home),
        }
    }

    /// `struct S` declares `S` if there is none in sight.
    fn elaborated_class(&self, key: ClassKey, named: Named<'a>) -> Inside {
        if named.meaning.kind != Kind::Undeclared || named.path.is_qualified() {
            return named.meaning.inside;
        }
        let head = Head::new(Home::Namespace, named.name_index);
        let decl = self.named_decl(&head, DeclKind::Class(self.alloc(forward_declaration(key))), Some(named));
        let inside = Inside::Class(self.class_id(head.home, Some(named)));
        self.enter(head.home, self.alloc(decl), Meaning::of_type(inside));
        inside
    }

    /// `friend T;`.
    pub fn friend_type(&self, head: &Head<'a>, path: &'a Path<'a>) -> &'a Decl<'a> {
        let kind = DeclKind::Class(self.alloc(forward_declaration(ClassKey::Class)));
        self.alloc(self.decl(head, kind, Some(path), self.at - 1))
    }

    fn class_definition(
        &mut self,
        key: ClassKey,
        id: ClassId,
        named: Option<Named<'a>>,
        is_template: bool,
    ) -> Parsed<'a, (&'a [Base<'a>], &'a Lazy<&'a [&'a Decl<'a>]>)> {
        if let Some(qualifier) = named.and_then(|named| named.qualifier) {
            self.reenter(qualifier);
        }
        let name = named.map_or(Symbol::EMPTY, |named| named.path.last().name);
        let scope = self.push_scope(ScopeKind::Plain);
        let own_name = Meaning::of_type(Inside::Class(id)).template_if(is_template);
        self.unit.scopes.borrow_mut().declare(scope, name, 0, own_name);

        let default_access = if key == ClassKey::Class { Access::Private } else { Access::Public };
        let mut known_bases = Vec::new();
        let bases = match self.eat(Colon) {
            true => self.list(|parser| parser.base(default_access, &mut known_bases))?,
            false => Vec::new(),
        };
        if self.kind() != LeftBrace {
            return self.fail("expected '{' after base class list");
        }
        let members = self.defer(self.after(self.at));
        let body = self.alloc(ClassBody { id, name, default_access, bases: self.slice(&known_bases), members });
        self.unit.scopes.borrow_mut().define_class(scope, body);
        Ok((self.slice(&bases), members))
    }

    fn base(&mut self, mut access: Access, known_bases: &mut Vec<(ClassId, bool)>) -> Parsed<'a, Base<'a>> {
        self.attributes()?;
        let mut is_virtual = false;
        loop {
            match self.keyword() {
                Some(Keyword::Access(written)) => access = written,
                Some(Keyword::Specifier(Specifiers::VIRTUAL)) => is_virtual = true,
                _ => break,
            }
            self.bump();
        }
        let dependent_names = self.dependent_names;
        let specified = self.type_specifiers()?;
        if let Inside::Class(id) = specified.inside {
            known_bases.push((id, self.dependent_names > dependent_names));
        }
        let ty = specified.ty;
        let ty = if self.eat(Ellipsis) { self.nodes.ty(TypeKind::Expansion(ty), ty.span) } else { ty };
        Ok(Base { ty, access, is_virtual })
    }

    /// The first name that the rest of the declaration gives to the type just defined, as opposed to a pointer to it.
    pub fn typedef_name(&self, head: &Head<'a>) -> Option<Symbol> {
        if self.keyword_at(head.start) == Some(Keyword::Using) {
            return (self.kind() == Semicolon).then(|| self.symbol_at(head.start + 1));
        }
        let is_plain = |&index: &usize| {
            self.is_name_at(index)
                && !matches!(self.kind_at(index - 1), Star | Amp)
                && !matches!(self.kind_at(index + 1), LeftBracket | LeftParen)
        };
        let mut rest = self.outermost(self.at).take_while(|&index| head.is_typedef && self.kind_at(index) != Semicolon);
        rest.find(is_plain).map(|index| self.symbol_at(index))
    }

    fn declare_anonymous_members(&self, home: Home, decl: &'a Decl<'a>) {
        if let DeclKind::Class(Class { is_anonymous: true, members: Some(members), .. }) = decl.kind {
            for &member in self.unit.class_members(members) {
                match member.kind {
                    DeclKind::Variable { .. } => {
                        self.declare(home, member.name, 0, Meaning::VALUE, Member::Decl(member))
                    }
                    _ => self.declare_anonymous_members(home, member),
                }
            }
        }
    }
}
