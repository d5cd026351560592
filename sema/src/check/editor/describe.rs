//! Words what is known of each named thing: its declaration, and where it lives, its size, layout and value.

use base::{Span, Symbol};
use frontend::ast::{Decl, DeclKind, FunctionKind, Position, Specifiers, TokenRange};
use frontend::token::TokenKind;
use hir::{Constant, FieldRole, RecordId, Ty, TypeKind};

use super::{EntryId, name_span};
use crate::check::Checker;
use crate::check::attributes::Placement;
use crate::check::function::has_body;
use crate::check::scope::{Entity, Overload};
use crate::check::signature::function_syntax;
use crate::editor::{Item, Kind};
use crate::model::{Parent, Side};

/// The language calls these by name, for a range-based `for` and for structured bindings.
const IMPLICITLY_CALLED: [&str; 3] = ["begin", "end", "get"];

impl<'a> Checker<'a> {
    pub(super) fn describe(&mut self, id: EntryId) -> Item {
        let entry = &self.recorder.as_ref().expect("entries come from the recorder").entries[id];
        let (name, span, kind, on_host, decls) =
            (entry.name, entry.span, entry.kind, entry.on_host, entry.decls.clone());
        let mut entities = entry.scopes.iter().filter_map(|&scope| Some(&self.scopes[scope].names.get(&name)?.1));
        let entity = entry.entity.as_ref().or_else(|| entities.find(|entity| self.is_known(entity))).cloned();
        let is_local = !entry.scopes.is_empty() && kind != Some(Kind::Enumerator);
        let definition = decls.iter().copied().find(|decl| is_definition(decl));
        let decl = definition.or(decls.first().copied());
        let kind = kind.or(decl.map(|decl| self.kind_of(decl, entity.as_ref()))).unwrap_or(Kind::Variable);

        let mut item = Item::new(self.text(name), kind, self.written_head(name, kind, decl));
        item.declarations = decls.iter().map(|decl| self.own_span(name, name_span(decl))).collect();
        item.definition = definition.map(|decl| self.own_span(name, name_span(decl)));
        if decls.is_empty() && span != Span::NONE {
            item.declarations.push(self.own_span(name, span));
            item.definition = item.declarations.first().copied();
        }
        item.confines = is_local.then(|| self.declaration_around(span)).flatten();
        match (decl.filter(|decl| function_syntax(decl).is_some()), entity) {
            (Some(decl), entity) => self.describe_function(decl, entity.as_ref(), &mut item),
            (None, Some(entity)) if kind != Kind::TemplateParameter => {
                self.describe_entity(&entity, decl, on_host, &mut item);
            }
            _ => {}
        }
        if decls.iter().any(|decl| decl.specifiers.contains(Specifiers::STATIC)) || is_local {
            item.link_name = None;
        }
        item
    }

    fn is_known(&self, entity: &Entity) -> bool {
        match *entity {
            Entity::Local(variable) => self.locals[variable].ty != Ty::OPAQUE,
            Entity::Failed(_) | Entity::Type(Ty::OPAQUE, _) => false,
            _ => true,
        }
    }

    /// The name alone, without template arguments.
    pub(super) fn own_span(&self, name: Symbol, span: Span) -> Span {
        Span { end: span.end.min(span.start + self.text(name).len() as u32), ..span }
    }

    pub(super) fn extent(&self, range: TokenRange) -> Span {
        match self.tokens_of(range) {
            [] => Span::NONE,
            tokens => self.sources.written(tokens[0].span).to(self.sources.written(tokens[tokens.len() - 1].span)),
        }
    }

    /// The extent of the outermost declaration that holds `span`.
    fn declaration_around(&mut self, span: Span) -> Option<Span> {
        if self.recorder().extents.is_empty() {
            let mut extents: Vec<_> = self.unit.declarations().iter().map(|decl| self.extent(decl.tokens)).collect();
            extents.sort_unstable_by_key(|extent| (extent.start, extent.end));
            self.recorder().extents = extents;
        }
        let (at, extents) = (self.sources.written(span).start, &self.recorder().extents);
        let last = extents.partition_point(|extent| extent.start <= at).checked_sub(1)?;
        Some(extents[last]).filter(|extent| at < extent.end)
    }

    fn kind_of(&self, decl: &Decl, entity: Option<&Entity>) -> Kind {
        match (decl.kind, entity) {
            (DeclKind::Function(_) | DeclKind::Error(_), _) if self.placement(decl).global => Kind::Kernel,
            (_, Some(Entity::Overloads(overloads))) if overloads.iter().any(|&found| self.is_member(found)) => {
                Kind::Method
            }
            (DeclKind::Function(_), _) => Kind::Function,
            (DeclKind::Class(_), _) => Kind::Class,
            (DeclKind::Enum(_), _) => Kind::Enum,
            (DeclKind::Alias(_), _) | (_, Some(Entity::Type(..))) => Kind::Alias,
            (_, Some(Entity::Field(..))) => Kind::Field,
            _ => Kind::Variable,
        }
    }

    /// The text of `range` as the user wrote it, on one line.
    fn spelling(&self, range: TokenRange) -> String {
        let extent = self.extent(range);
        let text = self
            .sources
            .file_at(extent.start)
            .and_then(|file| file.text.get((extent.start - file.start) as usize..(extent.end - file.start) as usize));
        String::from_utf8_lossy(text.unwrap_or_default()).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Whether the declaration is in a file of the user's, and does not come out of a macro.
    fn is_written(&self, decl: &Decl) -> bool {
        decl.position != Position::BUILT_IN && name_span(decl).expansion.is_none()
    }

    /// The declaration up to its name and array bounds, for when its type is not known.
    fn written_head(&self, name: Symbol, kind: Kind, decl: Option<&Decl>) -> String {
        match (decl.filter(|decl| self.is_written(decl)), kind) {
            (Some(decl), _) => {
                use TokenKind::*;
                let after = TokenRange { start: decl.position, ..decl.tokens };
                let ends =
                    |kind| matches!(kind, Equal | LeftBrace | LeftParen | RightParen | Semicolon | Comma | Colon);
                let rest = self.tokens_of(after).iter().take_while(|token| !ends(token.kind)).count();
                self.spelling(TokenRange { end: Position(decl.position.0 + rest as u32), ..decl.tokens })
            }
            (None, Kind::Namespace) => format!("namespace {}", self.text(name)),
            (None, Kind::TemplateParameter) => format!("{} // template parameter", self.text(name)),
            (None, _) => self.text(name).to_owned(),
        }
    }

    fn describe_function(&mut self, decl: &'a Decl<'a>, entity: Option<&Entity>, item: &mut Item) {
        let Some(syntax) = function_syntax(decl) else { return };
        let overload = if let Some(Entity::Overloads(overloads)) = entity { overloads.first().copied() } else { None };
        if self.is_written(decl) {
            let head = self.spelling(TokenRange { end: Position(decl.position.0 + 1), ..decl.tokens });
            item.parameters = syntax.ty.params.iter().map(|param| self.spelling(param.tokens)).collect();
            item.signature = head;
        } else if let Some(overload) = overload {
            self.word_prototype(decl, overload, item);
        }
        item.parameters.extend(syntax.ty.variadic.then(|| "...".to_owned()));
        item.signature += &format!("({})", item.parameters.join(", "));
        let Some(overload) = overload else { return };
        let identity = match overload {
            Overload::Function(function) => &self.model.functions[function].identity,
            Overload::Template(template) => &self.model.templates[template].identity,
        };
        let params: Vec<_> = self.overload_prototype(overload).params.iter().map(|&ty| self.show(ty)).collect();
        item.link_name = Some(format!("{}({})", self.naming().show_identity(identity), params.join(",")));
        item.is_called_implicitly = IMPLICITLY_CALLED.contains(&&*item.name)
            || matches!(identity.parent, Parent::Record(record) if self.is_virtual_name(record, decl.name));
    }

    fn is_virtual_name(&self, record: RecordId, name: Symbol) -> bool {
        let class = &self.classes[record];
        class.member_decls.iter().any(|decl| decl.name == name && decl.specifiers.contains(Specifiers::VIRTUAL))
            || class.bases.iter().any(|base| self.is_virtual_name(base.record, name))
    }

    /// For a function that has no text of its own to show.
    fn word_prototype(&self, decl: &'a Decl<'a>, overload: Overload, item: &mut Item) {
        let Some(syntax) = function_syntax(decl) else { return };
        let head = decl.templates.last().copied().unwrap_or_default();
        // A pattern numbers its parameters.
        let renamed = |text: String| {
            let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').map(|piece| {
                let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
                let param = word.strip_prefix(['T', 'N']).and_then(|index| head.get(index.parse::<usize>().ok()?));
                param.map_or(piece.to_owned(), |param| piece.replacen(word, self.text(param.name), 1))
            });
            words.collect::<String>()
        };
        let prototype = self.overload_prototype(overload);
        let declaration = |ty, name| renamed(self.naming().show_declaration(ty, self.text(name)));
        let params = prototype.params.iter().zip(syntax.ty.params);
        item.parameters = params.map(|(&ty, param)| declaration(ty, param.name)).collect();
        let side = match self.overload_side(overload) {
            Side::Host => "",
            Side::Device => "__device__ ",
            Side::Both => "__host__ __device__ ",
            Side::Kernel => "__global__ ",
        };
        let is_ordinary = syntax.kind == FunctionKind::Ordinary;
        let named = if is_ordinary { declaration(prototype.result, decl.name) } else { item.name.clone() };
        item.signature = format!("{side}{named}");
    }

    fn describe_entity(&mut self, entity: &Entity, decl: Option<&'a Decl<'a>>, on_host: bool, item: &mut Item) {
        let span = item.declarations.first().copied().unwrap_or(Span::NONE);
        match *entity {
            Entity::Local(variable) => {
                let (ty, constant) = (self.locals[variable].ty, self.locals[variable].constant.clone());
                self.describe_object("", ty, constant, span, item);
                item.facts.extend((!on_host).then(|| "Address space: private (each thread has its own)".to_owned()));
            }
            Entity::Global(global) => {
                let (attribute, space) = address_space(self.globals[global].placement);
                let constant = self.global_constant(global);
                self.describe_object(attribute, self.program().globals[global].ty, constant, span, item);
                item.facts.extend(space.map(|space| format!("Address space: {space}")));
                item.link_name = Some(self.naming().show_identity(&self.model.globals[global]));
            }
            Entity::Constant(ty, ref value) => self.describe_object("", ty, Some(value.clone()), span, item),
            Entity::Field(record, name) => self.describe_field(record, name, decl, span, item),
            Entity::Type(ty, _) if ty != Ty::OPAQUE => {
                let shown = self.show(ty);
                if item.kind == Kind::Alias {
                    item.signature = format!("using {} = {shown}", item.name);
                }
                self.describe_size(ty, span, item);
                item.facts.extend(self.types().record(ty).and_then(|record| self.layout_table(record)));
            }
            _ => {}
        }
    }

    fn describe_object(&mut self, attribute: &str, ty: Ty, value: Option<Constant>, span: Span, item: &mut Item) {
        if ty == Ty::OPAQUE || self.is_dependent(ty) {
            return;
        }
        item.signature = format!("{attribute}{}", self.naming().show_declaration(ty, &item.name));
        item.is_constant = ty.is_const() || value.is_some();
        let value = match (value, self.kind(ty)) {
            (Some(Constant::Zero), TypeKind::Int(_) | TypeKind::Enum(_)) => Some((Ty::INT, Constant::Int(0))),
            (Some(Constant::Zero), TypeKind::Float(_)) => Some((ty, Constant::Float(0))),
            (Some(value), TypeKind::Enum(id)) => Some((self.program().enums[id].underlying, value)),
            (Some(value), TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Bool) => Some((ty, value)),
            _ => None,
        };
        if let Some((ty, value)) = value {
            item.facts.push(format!("Value: `{}`", self.naming().show_value(ty, &value)));
        }
        self.describe_size(self.types().without_reference(ty), span, item);
    }

    fn describe_size(&mut self, ty: Ty, span: Span, item: &mut Item) {
        if let Ok(layout) = self.detached(self.frame.scope, span, |this| this.layout_of(ty, span)) {
            item.facts.push(format!("Size: {}, aligned to {}", bytes(layout.size), layout.align));
        }
    }

    fn describe_field(
        &mut self,
        record: RecordId,
        name: Symbol,
        decl: Option<&'a Decl<'a>>,
        span: Span,
        item: &mut Item,
    ) {
        let owner = self.record_type(record);
        let is_laid_out = self.detached(self.frame.scope, span, |this| this.layout_of(owner, span)).is_ok();
        if let Some(path) = self.field_path(record, name).filter(|_| is_laid_out) {
            let fields = path.iter().map(|&(record, index)| &self.program().records[record].fields[index as usize]);
            let (ty, bits) = fields.fold((Ty::OPAQUE, 0), |(_, bits), field| (field.ty, bits + field.offset_bits));
            self.describe_object("", ty, None, span, item);
            item.facts.push(format!("Offset: {} in `{}`", offset(bits), self.show(owner)));
        } else if let Some(DeclKind::Variable { ty, .. }) = decl.map(|decl| decl.kind)
            && let Ok(ty) = self.detached(self.class_scope(record), span, |this| this.resolve_type(ty))
        {
            self.describe_object("", ty, None, span, item);
        }
    }

    fn layout_table(&self, record: RecordId) -> Option<String> {
        let record = &self.program().records[record];
        let size = record.layout.filter(|_| !record.fields.is_empty())?.size;
        let (mut table, mut end) = (String::from("| Offset | Size | Member |\n| --: | --: | --- |"), 0);
        let padding = |table: &mut String, end: u64, next: u64| {
            if next > end {
                *table += &format!("\n| {end} | {} | *padding* |", next - end);
            }
        };
        for field in &record.fields {
            let whole = self.program().layout(field.ty).map_or(0, |layout| layout.size);
            let (bits, width) =
                field.bit_width.map_or((whole * 8, whole.to_string()), |bits| (bits.into(), format!("{bits} bits")));
            let member = match field.role {
                FieldRole::VirtualTable => "*virtual table pointer*".to_owned(),
                _ => format!("`{}`", self.naming().show_declaration(field.ty, &field.name)),
            };
            padding(&mut table, end, field.offset_bits / 8);
            table += &format!("\n| {} | {width} | {member} |", offset(field.offset_bits));
            end = end.max((field.offset_bits + bits).div_ceil(8));
        }
        padding(&mut table, end, size);
        Some(table)
    }
}

fn is_definition(decl: &Decl) -> bool {
    match decl.kind {
        DeclKind::Function(_) => has_body(decl),
        DeclKind::Class(class) => class.members.is_some(),
        DeclKind::Enum(written) => written.enumerators.is_some(),
        _ => !decl.specifiers.contains(Specifiers::EXTERN),
    }
}

fn address_space(placement: Placement) -> (&'static str, Option<&'static str>) {
    match placement {
        Placement { shared: true, .. } => ("__shared__ ", Some("shared (LDS; each block has its own)")),
        Placement { managed: true, .. } => ("__managed__ ", Some("managed (the host and the GPU both reach it)")),
        Placement { constant: true, .. } => ("__constant__ ", Some("constant (only the host writes it)")),
        Placement { device: true, .. } => ("__device__ ", Some("global (all threads share it)")),
        _ => ("", None),
    }
}

fn bytes(count: u64) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

fn offset(bits: u64) -> String {
    if bits.is_multiple_of(8) { (bits / 8).to_string() } else { format!("{}, bit {}", bits / 8, bits % 8) }
}
