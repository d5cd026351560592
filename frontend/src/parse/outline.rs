//! Sequences of declarations: files, namespaces, linkage blocks and the members of classes.

use base::Symbol;

use super::NamespaceId;
use super::cursor::{Parsed, Parser};
use super::declaration::Head;
use super::keywords::Keyword;
use super::scopes::{Home, Inside, Scope, ScopeKind};
use crate::ast::{Access, Decl, DeclKind, Path, Specifiers};
use crate::token::TokenKind::*;

impl<'a> Parser<'_, 'a> {
    pub fn file(&mut self, extern_c: bool) -> &'a [&'a Decl<'a>] {
        let mut decls = Vec::new();
        let linkage = if extern_c { Specifiers::EXTERN_C } else { Specifiers::empty() };
        self.declarations(Home::Namespace, Access::Public, linkage, &mut decls);
        self.slice(&decls)
    }

    pub fn class_members(&mut self) -> &'a [&'a Decl<'a>] {
        let scope = self.scope;
        self.unit.scopes.borrow_mut().mark_entered(scope);
        let access = self.class_body(scope).map_or(Access::Public, |body| body.default_access);
        let mut decls = Vec::new();
        self.inside(|parser| parser.declarations(Home::Class(scope), access, Specifiers::empty(), &mut decls));
        self.slice(&decls)
    }

    fn declarations(&mut self, home: Home, mut access: Access, linkage: Specifiers, decls: &mut Vec<&'a Decl<'a>>) {
        let scope = self.scope;
        while self.at < self.end {
            let head = Head { access, specifiers: linkage, ..Head::new(home, self.at) };
            match self.keyword() {
                Some(Keyword::Access(new)) if home != Home::Namespace && self.kind_at(self.at + 1) == Colon => {
                    access = new;
                    self.seek(self.at + 2);
                }
                _ if self.eat(Semicolon) => {}
                _ if self.kind() == Pragma => {
                    if let Err(fault) = self.state_pragma() {
                        let kind = DeclKind::Error(self.syntax_error(fault));
                        decls.push(self.alloc(self.decl(&head, kind, None, head.start)));
                    }
                }
                _ => {
                    if let Err(fault) = self.declaration(head.clone(), decls) {
                        decls.push(self.broken_declaration(&head, fault));
                    }
                }
            }
            self.scope = scope;
        }
    }

    fn declaration(&mut self, mut head: Head<'a>, decls: &mut Vec<&'a Decl<'a>>) -> Parsed<'a, ()> {
        let mut templates = Vec::new();
        loop {
            match (self.keyword(), self.keyword_at(self.at + 1)) {
                (Some(Keyword::Extension), _) => {}
                (Some(Keyword::Specifier(Specifiers::EXTERN)), _) if self.kind_at(self.at + 1) == String => {
                    self.bump();
                    match self.text_at(self.at) {
                        "\"C\"" => head.specifiers.insert(Specifiers::EXTERN_C),
                        "\"C++\"" => head.specifiers.remove(Specifiers::EXTERN_C),
                        _ => return self.fail("unknown linkage language"),
                    }
                    if self.kind_at(self.at + 1) == LeftBrace {
                        self.bump();
                        let linkage = head.specifiers & Specifiers::EXTERN_C;
                        self.inside(|parser| parser.declarations(head.home, head.access, linkage, decls));
                        return Ok(());
                    }
                    head.specifiers |= Specifiers::EXTERN;
                }
                (Some(Keyword::Specifier(Specifiers::EXTERN)), Some(Keyword::Template)) => {
                    head.specifiers |= Specifiers::EXTERN;
                }
                (Some(Keyword::Template), _) if self.kind_at(self.at + 1) == Less => {
                    self.bump();
                    self.check_nesting(templates.len())?;
                    self.push_scope(ScopeKind::Plain);
                    templates.push(self.template_parameters()?);
                    continue;
                }
                (Some(Keyword::Template), _) => head.specifiers |= Specifiers::INSTANTIATION,
                (Some(Keyword::Specifier(Specifiers::INLINE)), Some(Keyword::Namespace))
                | (Some(Keyword::Namespace), _)
                    if head.home == Home::Namespace && self.kind_at(self.at + 2) != Equal =>
                {
                    return self.namespace_definition(head.specifiers & Specifiers::EXTERN_C, decls);
                }
                (Some(Keyword::Asm), _) => return self.fail("'asm' outside a function is not supported"),
                _ => break,
            }
            self.bump();
        }
        head.templates = self.slice(&templates);
        let ending = if head.home == Home::Namespace { "after top level declarator" } else { "at end of declaration" };
        if self.simple_declaration(head, decls)? || self.eat(Semicolon) {
            return Ok(());
        }
        self.fail_with(format!("expected ';' {ending}"))
    }

    fn namespace_definition(&mut self, linkage: Specifiers, decls: &mut Vec<&'a Decl<'a>>) -> Parsed<'a, ()> {
        let inline = Keyword::Specifier(Specifiers::INLINE);
        let mut is_inline = self.eat_keyword(inline);
        self.bump();
        self.attributes()?;
        let mut namespace = self.namespace;
        for depth in 0.. {
            self.check_nesting(depth)?;
            let (origin, name) = (self.source.origin(self.at), self.optional_name());
            namespace = self.unit.namespaces.borrow_mut().open(namespace, name, is_inline, origin);
            if name == Symbol::EMPTY || !self.eat(ColonColon) {
                break;
            }
            is_inline = self.eat_keyword(inline);
        }
        self.attributes()?;
        if self.kind() != LeftBrace {
            return self.fail("expected '{'");
        }
        let outer = std::mem::replace(&mut self.namespace, namespace);
        self.scope = self.unit.scopes.borrow_mut().add(Scope { parent: None, namespace, kind: ScopeKind::Plain });
        self.inside(|parser| parser.declarations(Home::Namespace, Access::Public, linkage, decls));
        self.namespace = outer;
        Ok(())
    }

    /// An undeclared one is taken to be from a skipped header.
    pub fn namespace_named(&self, path: &Path) -> NamespaceId {
        let mut outer = path.global.then_some(NamespaceId::GLOBAL);
        for segment in path.segments {
            let meaning = match outer {
                Some(outer) => self.lookup_inside(Inside::Namespace(outer), segment.name, true),
                None => self.lookup(segment.name, true),
            };
            outer = Some(match meaning.inside {
                Inside::Namespace(id) => id,
                _ => self.unit.namespaces.borrow_mut().child(outer.unwrap_or(NamespaceId::GLOBAL), segment.name),
            });
        }
        outer.unwrap_or(NamespaceId::GLOBAL)
    }
}
