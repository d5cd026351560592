//! One declaration after its template heads: what it declares, its initialisers or body, and entering its names.

use base::Symbol;

use super::classify::Extent;
use super::cursor::{Parsed, Parser};
use super::declarator::{Declared, Parameters, Shape};
use super::keywords::Keyword;
use super::path::{Named, PathUse};
use super::scopes::{Home, Kind, Meaning, ScopeKind, Template};
use super::specifiers::Specified;
use super::{Lazy, Member};
use crate::ast::{
    Access, Attribute, Decl, DeclId, DeclKind, Definition, Function, FunctionKind, FunctionType, Init, Path,
    Specifiers, TemplateParam, TypeKind,
};
use crate::token::TokenKind::*;

/// What the declarators of one declaration share.
#[derive(Clone)]
pub struct Head<'a> {
    pub home: Home,
    pub start: usize,
    pub access: Access,
    pub templates: &'a [&'a [TemplateParam<'a>]],
    pub specifiers: Specifiers,
    pub is_typedef: bool,
    pub attributes: Vec<Attribute<'a>>,
}

impl Head<'_> {
    pub fn new(home: Home, start: usize) -> Self {
        let (access, specifiers) = (Access::Public, Specifiers::empty());
        Head { home, start, access, templates: &[], specifiers, is_typedef: false, attributes: Vec::new() }
    }
}

impl<'a> Parser<'_, 'a> {
    /// A declaration that ends at the cursor, and whose name is at `index`.
    pub fn decl(&self, head: &Head<'a>, kind: DeclKind<'a>, path: Option<&'a Path<'a>>, index: usize) -> Decl<'a> {
        let mut specifiers = head.specifiers;
        specifiers.set(Specifiers::FORCE_HOST_DEVICE, self.pragmas.host_device_depth > 0);
        Decl {
            id: DeclId(self.unit.decl_count.replace(self.unit.decl_count.get() + 1)),
            kind,
            name: path.map_or(Symbol::EMPTY, |path| path.last().name),
            path,
            specifiers,
            attributes: self.slice(&head.attributes),
            templates: head.templates,
            namespace: self.namespace,
            access: head.access,
            span: self.nodes.token_span(index),
            position: self.source.position(index),
            tokens: self.range_from(head.start),
        }
    }

    pub fn named_decl(&self, head: &Head<'a>, kind: DeclKind<'a>, named: Option<Named<'a>>) -> Decl<'a> {
        self.decl(head, kind, named.map(|named| named.path), named.map_or(head.start, |named| named.name_index))
    }

    /// Enters `decl` in its home, or among the additions if it refers to something that is already there.
    pub fn enter(&self, home: Home, decl: &'a Decl<'a>, meaning: Meaning) {
        let Some(path) = decl.path else { return };
        let is_guide =
            matches!(decl.kind, DeclKind::Function(function) if function.kind == FunctionKind::DeductionGuide);
        let is_specialisation = path.last().args.is_some() || decl.templates.last().is_some_and(|head| head.is_empty());
        let is_addition =
            !matches!(decl.kind, DeclKind::Using) && (path.is_qualified() || is_specialisation || is_guide);
        if decl.specifiers.intersects(Specifiers::FRIEND | Specifiers::INSTANTIATION) {
            return;
        }
        if !is_addition {
            let meaning = meaning.template_if(!decl.templates.is_empty());
            self.declare(home, decl.name, decl.position.0 as usize, meaning, Member::Decl(decl));
        } else if home == Home::Namespace {
            self.unit.namespaces.borrow_mut().add(decl);
        }
    }

    /// Stops before the semicolon. Gives whether it ended with a function's body, and so needs none.
    pub fn simple_declaration(&mut self, mut head: Head<'a>, decls: &mut Vec<&'a Decl<'a>>) -> Parsed<'a, bool> {
        self.add_attributes(&mut head.attributes)?;
        let decl = match self.keyword() {
            Some(Keyword::Using) => return self.using(head, decls).map(|()| false),
            Some(Keyword::Namespace) => self.namespace_alias(&head)?,
            Some(Keyword::StaticAssert) => Some(self.static_assertion(&head)?),
            _ => return self.declarators(head, decls),
        };
        decls.extend(decl);
        Ok(false)
    }

    fn static_assertion(&mut self, head: &Head<'a>) -> Parsed<'a, &'a Decl<'a>> {
        self.bump();
        let kind = self.parenthesized(|parser| {
            let condition = parser.expression(Extent::Item)?;
            let message = if parser.eat(Comma) { Some(parser.string()?) } else { None };
            Ok(DeclKind::StaticAssert { condition, message })
        })?;
        Ok(self.alloc(self.named_decl(head, kind, None)))
    }

    fn namespace_alias(&mut self, head: &Head<'a>) -> Parsed<'a, Option<&'a Decl<'a>>> {
        self.bump();
        let (index, name) = (self.at, self.name()?);
        self.expect(Equal, "namespaces can only be defined in global or namespace scope")?;
        let target = self.path(PathUse::Scope)?.path;
        let id = self.namespace_named(target);
        if head.home == Home::Namespace {
            self.unit.namespaces.borrow_mut().name_namespace(self.namespace, name, id, self.source.origin(index));
            return Ok(None);
        }
        self.declare_local(name, Meaning::namespace(id));
        let path = self.synthetic_path(name, index);
        Ok(Some(self.alloc(self.decl(head, DeclKind::NamespaceAlias(target), Some(path), index))))
    }

    fn using(&mut self, mut head: Head<'a>, decls: &mut Vec<&'a Decl<'a>>) -> Parsed<'a, ()> {
        self.bump();
        if self.keyword() == Some(Keyword::Enum) {
            return self.fail("'using enum' is not supported");
        }
        if self.eat_keyword(Keyword::Namespace) {
            let named = self.path(PathUse::Scope)?;
            let id = self.namespace_named(named.path);
            if head.home == Home::Namespace {
                self.unit.namespaces.borrow_mut().add_directive(self.namespace, id, self.source.origin(self.at));
            } else {
                self.push_scope(ScopeKind::Directive(id));
                decls.push(self.alloc(self.named_decl(&head, DeclKind::UsingNamespace, Some(named))));
            }
        } else if self.kind_at(self.at + 1) == Equal || self.is_attribute_at(self.at + 1) {
            let named = self.path(PathUse::Declarator)?;
            self.add_attributes(&mut head.attributes)?;
            self.expect(Equal, "expected '='")?;
            // A class that is defined here is no template, even if the alias is.
            let mut type_head = Head { templates: &[], is_typedef: false, ..head };
            let specified = self.specifiers(&mut type_head, Some(decls))?;
            let mut declared = self.declarator(Shape::Abstract, specified.ty)?;
            type_head.attributes.append(&mut declared.attributes);
            type_head.templates = head.templates;
            let decl = self.alloc(self.named_decl(&type_head, DeclKind::Alias(declared.ty), Some(named)));
            self.enter(head.home, decl, Meaning::of_type(specified.inside));
            decls.push(decl);
        } else {
            let names = self.list(|parser| parser.path(PathUse::Expression))?;
            if self.kind() == Ellipsis {
                return self.fail("a pack expansion in a using-declaration is not supported");
            }
            for named in names {
                let decl = self.alloc(self.named_decl(&head, DeclKind::Using, Some(named)));
                let meaning = match named.meaning.kind {
                    Kind::Dependent => Meaning { template: Template::IfUsedAsOne, ..Meaning::VALUE },
                    _ => named.meaning,
                };
                let inherits_constructors = named.path.qualifier().last().is_some_and(|base| base.name == decl.name);
                if head.home == Home::Namespace || !inherits_constructors {
                    self.enter(head.home, decl, meaning);
                }
                decls.push(decl);
            }
        }
        Ok(())
    }

    fn declarators(&mut self, mut head: Head<'a>, decls: &mut Vec<&'a Decl<'a>>) -> Parsed<'a, bool> {
        let specified = self.specifiers(&mut head, Some(decls))?;
        if self.kind() == Semicolon {
            match specified.ty.kind {
                TypeKind::Defined(_) => {}
                TypeKind::Named(path) if head.specifiers.contains(Specifiers::FRIEND) => {
                    decls.push(self.friend_type(&head, path));
                }
                // The attributes may be those of a kernel that a stray semicolon has cut in two.
                _ if !head.attributes.is_empty() => return self.fail("declaration does not declare anything"),
                _ => {}
            }
            return Ok(false);
        }
        if matches!(specified.ty.kind, TypeKind::Defined(_))
            && self.keyword().is_some_and(|word| word != Keyword::Operator)
        {
            return self.fail("expected ';' after the definition of a type");
        }
        let bracket = self.at + usize::from(matches!(self.kind(), Amp | AmpAmp));
        if matches!(specified.ty.kind, TypeKind::Auto) && self.kind_at(bracket) == LeftBracket {
            decls.push(self.bindings(&head, specified)?);
            return Ok(false);
        }
        let shared_attributes = head.attributes.len();
        let mut items = Vec::new();
        let has_body = loop {
            head.attributes.truncate(shared_attributes);
            let (decl, meaning) = self.init_declarator(&mut head, specified)?;
            items.push((decl, meaning));
            if matches!(decl.kind, DeclKind::Function(Function { definition: Definition::Body(_), .. })) {
                break true;
            }
            if !self.eat(Comma) {
                break false;
            }
        };
        for (decl, meaning) in items {
            let decl = self.alloc(Decl { tokens: self.range_from(head.start), ..decl });
            if !matches!(specified.function_kind, FunctionKind::Constructor) || head.home == Home::Namespace {
                self.enter(head.home, decl, meaning);
            }
            decls.push(decl);
        }
        Ok(has_body)
    }

    fn init_declarator(&mut self, head: &mut Head<'a>, specified: Specified<'a>) -> Parsed<'a, (Decl<'a>, Meaning)> {
        if matches!(head.home, Home::Class(_)) && self.eat(Colon) {
            let bit_width = Some(self.expression(Extent::Item)?);
            let kind = DeclKind::Variable { ty: specified.ty, init: None, bit_width };
            return Ok((self.named_decl(head, kind, None), Meaning::VALUE));
        }
        let mut declared = self.declarator(Shape::Named(head.home), specified.ty)?;
        head.attributes.append(&mut declared.attributes);
        let meaning = match declared.parameters {
            _ if head.is_typedef => Meaning::of_type(specified.inside),
            Some(_) => Meaning::FUNCTION,
            None => Meaning::VALUE,
        };
        if head.home == Home::Block {
            self.declare_local(declared.name(), meaning);
        }
        let mut templates = head.templates;
        let kind = match (declared.ty.kind, declared.parameters) {
            _ if head.is_typedef => DeclKind::Alias(declared.ty),
            (TypeKind::Function(ty), Some(parameters)) => {
                let is_qualified = declared.named.is_some_and(|named| named.path.is_qualified());
                templates = self.with_invented(templates, parameters, is_qualified);
                self.function(head.home, specified.function_kind, ty, parameters, &declared)?
            }
            _ if specified.function_kind != FunctionKind::Ordinary => return self.fail("expected '('"),
            _ => self.variable(head, &declared)?,
        };
        Ok((Decl { templates, ..self.named_decl(head, kind, declared.named) }, meaning))
    }

    /// `templates` with a type parameter for each `auto` parameter.
    pub fn with_invented(
        &self,
        templates: &'a [&'a [TemplateParam<'a>]],
        parameters: &Parameters<'a>,
        heads_are_of_classes: bool,
    ) -> &'a [&'a [TemplateParam<'a>]] {
        if parameters.invented.is_empty() {
            return templates;
        }
        let mut heads = templates.to_vec();
        let own = heads.pop_if(|_| !heads_are_of_classes).unwrap_or_default();
        heads.push(self.slice(&[own, parameters.invented].concat()));
        self.slice(&heads)
    }

    fn function(
        &mut self,
        home: Home,
        kind: FunctionKind,
        mut ty: &'a FunctionType<'a>,
        parameters: &Parameters<'a>,
        declared: &Declared<'a>,
    ) -> Parsed<'a, DeclKind<'a>> {
        if kind == FunctionKind::Conversion
            && let Some(result) = declared.named.and_then(|named| named.path.last().ty)
        {
            ty = self.alloc(FunctionType { result, ..*ty });
        }
        let definition = if self.eat(Equal) {
            let definition = match self.keyword() {
                Some(Keyword::Default) => Definition::Default,
                Some(Keyword::Delete) => Definition::Delete,
                _ if self.text_at(self.at) == "0" => Definition::Pure,
                _ => return self.fail("expected 'default', 'delete' or '0'"),
            };
            self.bump();
            definition
        } else if matches!(self.kind(), LeftBrace | Colon) || self.keyword() == Some(Keyword::Try) {
            if home == Home::Block {
                return self.fail("function definition is not allowed here");
            }
            let end = self.function_body_end()?;
            self.scope = parameters.scope;
            Definition::Body(self.defer(end))
        } else {
            Definition::None
        };
        Ok(DeclKind::Function(self.alloc(Function { kind, ty, definition })))
    }

    fn variable(&mut self, head: &mut Head<'a>, declared: &Declared<'a>) -> Parsed<'a, DeclKind<'a>> {
        let mut bit_width = None;
        if matches!(head.home, Home::Class(_)) && self.eat(Colon) {
            let end = self.outermost(self.at).find(|&index| matches!(self.kind_at(index), Equal | Semicolon));
            bit_width = Some(self.within(end.unwrap_or(self.end), |parser| parser.expression(Extent::Item))?);
            self.add_attributes(&mut head.attributes)?;
        }
        let init = if !matches!(self.kind(), Equal | LeftParen | LeftBrace) {
            None
        } else if head.home == Home::Block {
            let init = self.initializer()?;
            Some(self.prefilled(init))
        } else {
            let outer_scope = self.scope;
            if let Some(qualifier) = declared.named.and_then(|named| named.qualifier) {
                self.reenter(qualifier);
            }
            let init = self.lazy_initializer()?;
            self.scope = outer_scope;
            Some(init)
        };
        Ok(DeclKind::Variable { ty: declared.ty, init, bit_width })
    }

    fn bindings(&mut self, head: &Head<'a>, specified: Specified<'a>) -> Parsed<'a, &'a Decl<'a>> {
        let ty = self.declarator(Shape::Conversion, specified.ty)?.ty;
        let index = self.at;
        let binding = |parser: &mut Self| Ok((parser.name()?, parser.nodes.token_span(parser.at - 1)));
        let names = self.group(LeftBracket, |parser| parser.list(binding))?;
        let init = if self.kind() == Colon { None } else { Some(self.initializer()?) };
        let decl = self.alloc(self.decl(head, DeclKind::Bindings { ty, names: self.slice(&names), init }, None, index));
        for (name, _) in names {
            self.declare(head.home, name, index, Meaning::VALUE, Member::Decl(decl));
        }
        Ok(decl)
    }

    pub fn initializer(&mut self) -> Parsed<'a, Init<'a>> {
        if self.eat(Equal) { Ok(Init::Copy(self.expression(Extent::Item)?)) } else { self.direct_initializer() }
    }

    pub fn direct_initializer(&mut self) -> Parsed<'a, Init<'a>> {
        if self.kind() != LeftBrace {
            return Ok(Init::Parens(self.arguments()?));
        }
        Ok(Init::Braces(self.within(self.after(self.at), |parser| parser.expression(Extent::Item))?))
    }

    /// Parses at once where brackets alone cannot tell the end: a comma may be among template arguments, and an
    /// attribute or a body may belong to the next declaration, after a missing semicolon.
    pub fn lazy_initializer(&mut self) -> Parsed<'a, &'a Lazy<Init<'a>>> {
        let (mut end, mut has_angle, mut is_unsure) = (self.after(self.at), false, self.split > 0);
        if self.kind() == Equal {
            while end < self.end && !is_unsure {
                match self.kind_at(end) {
                    Semicolon => break,
                    Comma if !has_angle => break,
                    Less | Question => has_angle = true,
                    Comma => is_unsure = true,
                    _ => is_unsure = self.is_attribute_at(end) || self.starts_line(end) && self.follows_operand(end),
                }
                end = self.after(end);
            }
        }
        if is_unsure {
            let init = self.initializer()?;
            return Ok(self.prefilled(init));
        }
        Ok(self.defer(end))
    }

    fn follows_operand(&self, index: usize) -> bool {
        self.kind_at(index) == Identifier
            && matches!(
                self.kind_at(index - 1),
                Identifier | Number | Char | String | RightParen | RightBracket | RightBrace
            )
    }

    pub fn deferred_initializer(&mut self) -> Init<'a> {
        let init = self.initializer();
        let init = init
            .and_then(|init| if self.at < self.end { self.fail("expected ';' after expression") } else { Ok(init) });
        init.unwrap_or_else(|fault| Init::Copy(self.error_expr(fault)))
    }
}
