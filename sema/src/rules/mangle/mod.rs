//! Symbol names as clang writes them, Itanium ABI 5.1.

mod args;
mod names;
mod sizes;
mod types;

use base::Symbol;
use frontend::NamespaceId;
use hir::{EnumId, FunctionId, GlobalId, RecordId, Ty};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::naming::{Naming, Symbolic};
use crate::model::{Identity, Model, Name, Parent, TemplateId};

impl Naming<'_, '_> {
    pub fn function_symbol(&self, function: FunctionId) -> Symbolic {
        self.symbol(Entity::Function(function))
    }

    pub fn global_symbol(&self, global: GlobalId) -> Symbolic {
        self.symbol(Entity::Global(global))
    }

    /// As it follows `_ZTS`.
    pub fn type_encoding(&self, ty: Ty) -> String {
        let mut mangler = Mangler::new(*self);
        mangler.ty(ty);
        mangler.text
    }

    fn symbol(&self, entity: Entity) -> Symbolic {
        let identity = entity.identity(self.model);
        let is_global_variable = matches!(entity, Entity::Global(_))
            && identity.parent == Parent::Namespace(NamespaceId::GLOBAL)
            && identity.instance.is_none()
            && !identity.file_local;
        if let Name::Plain(name) = identity.name
            && (has_c_name(identity) || is_global_variable)
        {
            return Symbolic { text: self.names.text(name).to_owned(), exact: true };
        }
        let mut mangler = Mangler::new(*self);
        mangler.subject = Some(entity);
        mangler.push("_Z");
        mangler.encoding(entity);
        // Two inexact names may differ only in what could not be written.
        match entity {
            Entity::Function(id) if !mangler.exact => mangler.push(&format!(".{}", id.into_raw())),
            Entity::Global(id) if !mangler.exact => mangler.push(&format!(".{}", id.into_raw())),
            _ => {}
        }
        Symbolic { text: mangler.text, exact: mangler.exact }
    }
}

/// A `static` function or a member has no language linkage, even inside `extern "C"`.
fn has_c_name(identity: &Identity) -> bool {
    identity.c_linkage && !identity.file_local && matches!(identity.parent, Parent::Namespace(_))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Entity {
    Record(RecordId),
    Enum(EnumId),
    Function(FunctionId),
    Global(GlobalId),
    Template(TemplateId),
}

impl Entity {
    fn identity(self, model: &Model) -> &Identity {
        match self {
            Entity::Record(id) => &model.records[id],
            Entity::Enum(id) => &model.enums[id],
            Entity::Function(id) => &model.functions[id].identity,
            Entity::Global(id) => &model.globals[id],
            Entity::Template(id) => &model.templates[id].identity,
        }
    }
}

/// Something that is written once, and then referred to by number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Component {
    Namespace(NamespaceId),
    Entity(Entity),
    Type(Ty),
    /// The pack expansion of a type.
    Expansion(Ty),
    TemplateParam(u32),
    /// `base::template name`.
    MemberTemplate(Ty, Symbol),
}

struct Mangler<'x, 'a> {
    naming: Naming<'x, 'a>,
    model: &'x Model,
    text: String,
    exact: bool,
    substitutions: IndexSet<Component, FxBuildHasher>,
    /// What the whole symbol names.
    subject: Option<Entity>,
    /// Where the function whose signature is being written is declared.
    scope: Parent,
}

impl<'x, 'a> Mangler<'x, 'a> {
    fn new(naming: Naming<'x, 'a>) -> Self {
        Mangler {
            naming,
            model: naming.model,
            text: String::new(),
            exact: true,
            substitutions: IndexSet::default(),
            subject: None,
            scope: Parent::Namespace(NamespaceId::GLOBAL),
        }
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    fn push_number(&mut self, number: impl ToString) {
        self.push(&number.to_string().replace('-', "n"));
    }

    /// `_` for the first, then `0_`, `1_` and so on.
    fn push_ordinal(&mut self, index: u32) {
        if let Some(number) = index.checked_sub(1) {
            self.push_number(number);
        }
        self.push("_");
    }

    fn source_name(&mut self, name: &str) {
        self.push_number(name.len());
        self.push(name);
    }

    fn identifier(&mut self, name: Symbol) {
        self.source_name(self.naming.names.text(name));
    }

    /// Stands in for what clang would write.
    fn placeholder(&mut self, name: &str) {
        self.exact = false;
        self.source_name(name);
    }

    /// Refers to `component` if it was written before.
    fn refer_back(&mut self, component: Component) -> bool {
        let Some(index) = self.substitutions.get_index_of(&component) else { return false };
        let rests = std::iter::successors(index.checked_sub(1), |rest| (*rest >= 36).then_some(rest / 36));
        let digits: Vec<_> = rests.filter_map(|rest| char::from_digit((rest % 36) as u32, 36)).collect();
        self.push("S");
        self.text.extend(digits.iter().rev().map(char::to_ascii_uppercase));
        self.push("_");
        true
    }

    fn substitutable(&mut self, component: Component, write: impl FnOnce(&mut Self)) {
        if !self.refer_back(component) {
            write(self);
            self.substitutions.insert(component);
        }
    }
}
