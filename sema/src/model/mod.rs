//! What C++ knows about a declaration beyond its HIR: where it lives, and what it is an instance of.

mod args;

pub use args::*;

use std::rc::Rc;

use base::Symbol;
use frontend::NamespaceId;
use hir::{EnumId, FunctionId, GlobalId, Program, RecordId, Ty, TypeKind};
use indexmap::IndexSet;
use la_arena::{Arena, ArenaMap, Idx};
use rustc_hash::FxBuildHasher;

pub type TemplateId = Idx<Template>;

#[derive(Default)]
pub struct Model {
    pub program: Program,
    pub records: ArenaMap<RecordId, Identity>,
    pub enums: ArenaMap<EnumId, Identity>,
    /// String literals have no entry.
    pub globals: ArenaMap<GlobalId, Identity>,
    pub functions: ArenaMap<FunctionId, Callable>,
    pub templates: Arena<Template>,
    dependents: IndexSet<Dependent, FxBuildHasher>,
}

impl Model {
    pub fn dependent_type(&mut self, dependent: Dependent) -> Ty {
        let index = self.dependents.insert_full(dependent).0;
        self.program.types.intern(TypeKind::Dependent(index as u32))
    }

    pub fn dependent(&self, ty: Ty) -> Option<&Dependent> {
        match self.program.types.kind(ty) {
            TypeKind::Dependent(index) => Some(&self.dependents[index as usize]),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parent {
    Namespace(NamespaceId),
    Record(RecordId),
    Function(FunctionId),
}

/// All that tells one entity from another.
#[derive(Clone, Debug)]
pub struct Identity {
    pub parent: Parent,
    pub name: Name,
    /// A parameter pack's arguments are one [`Arg::Pack`].
    pub instance: Option<(TemplateId, Args)>,
    /// Counts from zero among the entities of one function or class that have this name, or closure signature.
    pub discriminator: u32,
    /// Declared `static` in a namespace, or a `const` variable there that is not `extern`, `inline` or a template.
    pub file_local: bool,
    /// `extern "C"`, or `main`.
    pub c_linkage: bool,
}

impl Identity {
    /// The first of its name, with C++ linkage, and no template's instance.
    pub fn new(parent: Parent, name: Name) -> Self {
        Identity { parent, name, instance: None, discriminator: 0, file_local: false, c_linkage: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// Operators too, as `operator+`. A class or enum that only a typedef names has the typedef's name.
    Plain(Symbol),
    Unnamed,
    /// A lambda's class, by its parameter types; a generic lambda's are patterns.
    Closure(Rc<[Ty]>),
    Constructor,
    Destructor,
    /// To the function's result type.
    Conversion,
    /// The virtual table of the parent record.
    VirtualTable,
}

/// A function as overloading sees it.
#[derive(Clone, Debug)]
pub struct Callable {
    pub identity: Identity,
    pub prototype: Prototype,
    pub side: Side,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Prototype {
    pub result: Ty,
    /// Decayed and unqualified, without `this`.
    pub params: Rc<[Ty]>,
    pub variadic: bool,
    /// Of a non-static member function.
    pub object: Option<Object>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    /// The class, with the function's `const` and `volatile`.
    pub ty: Ty,
    /// `Some(true)` for `&&`.
    pub ref_qualifier: Option<bool>,
}

/// Where a function can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Host,
    Device,
    Both,
    Kernel,
}

#[derive(Debug)]
pub struct Template {
    pub identity: Identity,
    pub kind: TemplateKind,
    /// Set for a function template before it has any instance.
    pub pattern: Option<Rc<Pattern>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateKind {
    Class,
    Alias,
    Variable,
    Function,
}

/// A function template's declaration with [`Dependent::Param`] and [`Term::Param`] for its own parameters. Those of
/// enclosing templates are already replaced by their arguments.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub params: Vec<PatternParam>,
    pub prototype: Prototype,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PatternParam {
    pub kind: ParamKind,
    pub is_pack: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParamKind {
    Type,
    Value(Ty),
    Template,
}
