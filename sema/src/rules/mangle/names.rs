//! The names of entities: unscoped, nested and local.

use frontend::NamespaceId;
use hir::{FunctionId, Quals, Ty};

use super::{Component, Entity, Mangler, has_c_name};
use crate::model::{Arg, Name, Parent, Pattern, Prototype, TemplateId};
use crate::rules::operators;

impl<'x> Mangler<'x, '_> {
    pub(super) fn encoding(&mut self, entity: Entity) {
        let identity = entity.identity(self.model);
        match (entity, &identity.name, identity.parent) {
            (_, Name::VirtualTable, Parent::Record(record)) => {
                self.push("TV");
                self.class_type(Entity::Record(record));
            }
            (_, &Name::Plain(name), _) if has_c_name(identity) => self.identifier(name),
            (Entity::Function(function), name, parent) => {
                let outer = std::mem::replace(&mut self.scope, parent);
                self.name(entity);
                let prototype = self.prototype(function);
                if identity.instance.is_some() && matches!(name, Name::Plain(_)) {
                    self.ty(prototype.result);
                }
                self.params(&prototype.params, prototype.variadic);
                self.scope = outer;
            }
            _ => self.name(entity),
        }
    }

    pub(super) fn pattern(&self, entity: Entity) -> Option<&'x Pattern> {
        let (template, _) = entity.identity(self.model).instance.as_ref()?;
        self.model.templates[*template].pattern.as_deref().filter(|_| matches!(entity, Entity::Function(_)))
    }

    /// An instance is known by the declaration of its template.
    fn prototype(&self, function: FunctionId) -> &'x Prototype {
        let pattern = self.pattern(Entity::Function(function));
        pattern.map_or(&self.model.functions[function].prototype, |pattern| &pattern.prototype)
    }

    pub(super) fn class_type(&mut self, entity: Entity) {
        match self.abbreviation(entity) {
            Some(abbreviation) => self.push(abbreviation),
            None => self.substitutable(Component::Entity(entity), |mangler| mangler.name(entity)),
        }
    }

    fn name(&mut self, entity: Entity) {
        self.scoped(entity, |mangler| mangler.components(entity));
    }

    /// Wraps the components of a name in what its scope calls for.
    pub(super) fn scoped(&mut self, entity: Entity, components: impl FnOnce(&mut Self)) {
        let identity = entity.identity(self.model);
        let mut outermost = identity;
        while let Parent::Record(record) = outermost.parent {
            outermost = &self.model.records[record];
        }
        if let Parent::Function(function) = outermost.parent {
            self.push("Z");
            self.encoding(Entity::Function(function));
            self.push("E");
        }
        let is_nested = match identity.parent {
            Parent::Namespace(namespace) => namespace != NamespaceId::GLOBAL && !self.is_std(namespace),
            Parent::Record(_) => true,
            Parent::Function(_) => false,
        };
        if is_nested {
            self.push("N");
            if let Entity::Function(function) = entity
                && let Some(object) = self.model.functions[function].prototype.object
            {
                self.qualifiers(object.ty.quals - Quals::RESTRICT);
                self.push(object.ref_qualifier.map_or("", |rvalue| if rvalue { "O" } else { "R" }));
            }
        }
        components(self);
        if is_nested {
            self.push("E");
        }
        if let (Parent::Function(_), Name::Plain(_)) = (outermost.parent, &outermost.name) {
            match outermost.discriminator.checked_sub(1) {
                None => {}
                Some(number @ ..10) => self.push(&format!("_{number}")),
                Some(number) => self.push(&format!("__{number}_")),
            }
        }
    }

    fn components(&mut self, entity: Entity) {
        let identity = entity.identity(self.model);
        let Some((template, args)) = &identity.instance else { return self.qualified_name(entity) };
        self.template_prefix(*template, entity);
        // A lambda's call operator cannot be overloaded, so its parameters are not spelled out.
        let in_closure =
            matches!(identity.parent, Parent::Record(id) if matches!(self.model.records[id].name, Name::Closure(_)));
        let params = self.pattern(entity).filter(|_| !in_closure).map_or(&[][..], |pattern| &pattern.params);
        self.template_args(args, params);
    }

    /// `named` is the template itself or an instance, which knows the arity of an operator.
    pub(super) fn template_prefix(&mut self, template: TemplateId, named: Entity) {
        let entity = Entity::Template(template);
        match self.abbreviation(entity) {
            Some(abbreviation) => self.push(abbreviation),
            None => self.substitutable(Component::Entity(entity), |mangler| mangler.qualified_name(named)),
        }
    }

    /// A template as a template argument.
    pub(super) fn template_name(&mut self, template: TemplateId) {
        let entity = Entity::Template(template);
        if !self.refer_back(Component::Entity(entity)) {
            self.scoped(entity, |mangler| mangler.template_prefix(template, entity));
        }
    }

    pub(super) fn prefix(&mut self, parent: Parent) {
        match parent {
            Parent::Namespace(id) if self.is_std(id) => self.push("St"),
            Parent::Namespace(id) => {
                let Some((outer, name, _)) = self.naming.unit.namespace(id) else { return };
                self.substitutable(Component::Namespace(id), |mangler| {
                    mangler.prefix(Parent::Namespace(outer));
                    let name = mangler.naming.names.text(name);
                    mangler.source_name(if name.is_empty() { "_GLOBAL__N_1" } else { name });
                });
            }
            Parent::Record(record) => {
                let entity = Entity::Record(record);
                match self.abbreviation(entity) {
                    Some(abbreviation) => self.push(abbreviation),
                    None => self.substitutable(Component::Entity(entity), |mangler| mangler.components(entity)),
                }
            }
            Parent::Function(_) => {}
        }
    }

    fn qualified_name(&mut self, entity: Entity) {
        let identity = entity.identity(self.model);
        self.prefix(identity.parent);
        // Only the base-object variant is emitted, but what is local to one is named after the complete-object one.
        let variant = if self.subject == Some(entity) { "2" } else { "1" };
        match (&identity.name, entity) {
            (&Name::Plain(name), _) => self.plain_name(self.naming.names.text(name), entity),
            (Name::Closure(params), _) => {
                self.push("Ul");
                self.params(params, false);
                self.push("E");
                self.push_ordinal(identity.discriminator);
            }
            (Name::Constructor, _) => self.push(&format!("C{variant}")),
            (Name::Destructor, _) => self.push(&format!("D{variant}")),
            (Name::Conversion, Entity::Function(function)) => {
                self.push("cv");
                self.ty(self.prototype(function).result);
            }
            (Name::Unnamed, Entity::Record(_) | Entity::Enum(_)) if matches!(identity.parent, Parent::Record(_)) => {
                self.push("Ut");
                self.push_ordinal(identity.discriminator);
            }
            // clang numbers the other unnamed things in the order that it happens to mangle them.
            (_, Entity::Record(id)) => self.placeholder(&format!("$_{}", id.into_raw())),
            (_, Entity::Enum(id)) => self.placeholder(&format!("$_e{}", id.into_raw())),
            (_, Entity::Function(id)) => self.placeholder(&format!("$_f{}", id.into_raw())),
            (_, Entity::Global(id)) => self.placeholder(&format!("$_v{}", id.into_raw())),
            (_, Entity::Template(id)) => self.placeholder(&format!("$_t{}", id.into_raw())),
        }
    }

    fn plain_name(&mut self, name: &str, entity: Entity) {
        if let (Some(spelling), Entity::Function(function)) = (operators::in_name(name), entity) {
            let prototype = &self.model.functions[function].prototype;
            let is_unary = prototype.params.len() + usize::from(prototype.object.is_some()) == 1;
            if let Some(code) = operators::code(spelling, is_unary) {
                return self.push(code);
            }
            self.push("li");
            return self.source_name(spelling.trim_start_matches(['"', ' ']));
        }
        let identity = entity.identity(self.model);
        let is_anonymous = |id| self.naming.unit.namespace(id).is_some_and(|(_, name, _)| name == base::Symbol::EMPTY);
        if identity.file_local && !self.namespaces_around(identity.parent).any(is_anonymous) {
            self.push("L");
        }
        self.source_name(name);
    }

    /// Innermost first, without the global one.
    pub(super) fn namespaces_around(&self, mut parent: Parent) -> impl Iterator<Item = NamespaceId> {
        let innermost = loop {
            parent = match parent {
                Parent::Namespace(id) => break id,
                Parent::Record(id) => self.model.records[id].parent,
                Parent::Function(id) => self.model.functions[id].identity.parent,
            };
        };
        std::iter::successors(Some(innermost), |&id| Some(self.naming.unit.namespace(id)?.0))
            .filter(|&id| id != NamespaceId::GLOBAL)
    }

    fn is_std(&self, namespace: NamespaceId) -> bool {
        let found = self.naming.unit.namespace(namespace);
        found.is_some_and(|(outer, name, _)| outer == NamespaceId::GLOBAL && self.naming.names.text(name) == "std")
    }

    fn abbreviation(&self, entity: Entity) -> Option<&'static str> {
        let identity = entity.identity(self.model);
        let (Parent::Namespace(namespace), &Name::Plain(name)) = (identity.parent, &identity.name) else { return None };
        if !self.is_std(namespace) {
            return None;
        }
        let of_char = identity.instance.as_ref().is_some_and(|(_, args)| args.first() == Some(&Arg::Type(Ty::CHAR)));
        match (entity, self.naming.names.text(name)) {
            (Entity::Template(_), "allocator") => Some("Sa"),
            (Entity::Template(_), "basic_string") => Some("Sb"),
            (Entity::Record(_), "basic_istream") if of_char => Some("Si"),
            (Entity::Record(_), "basic_ostream") if of_char => Some("So"),
            (Entity::Record(_), "basic_iostream") if of_char => Some("Sd"),
            _ => None,
        }
    }
}
