//! The walk that resolves names, instantiates templates and builds HIR.
//!
//! Nothing is checked until a root needs it. A declaration becomes an [`Entity`] when a lookup finds it, a class is
//! opened when it is looked into and laid out when its size matters, and a body is checked when it is reached or
//! evaluated. A template instance is the template's syntax checked again in a scope that binds its parameters.

mod access;
mod aggregate;
mod asm;
mod attributes;
mod body;
mod call;
mod cast;
mod class;
mod conditional;
mod constant;
mod construct;
mod control;
mod convert;
mod declare;
mod deduce;
mod editor;
mod emit;
mod enums;
mod expr;
mod fail;
mod fields;
mod frame;
mod function;
mod global;
mod heap;
mod host;
mod init;
mod instance;
mod intrinsic;
mod jumps;
mod lambda;
mod linkage;
mod local;
mod lookup;
mod member;
mod mentions;
mod operator;
mod ordering;
mod out_of_line;
mod overload;
mod packs;
mod primitive;
mod primitive_candidates;
mod roots;
mod scope;
mod signature;
mod special;
mod stmt;
mod suggest;
mod template;
mod terms;
mod traits;
mod types;
mod value;
mod virtuals;

pub use intrinsic::is_intrinsic;

use base::{Diagnostic, Names, Sources, Symbol};
use frontend::ast::DeclId;
use frontend::{NamespaceId, Unit};
use hir::{EnumId, FunctionId, GlobalId, Program, RecordId, Ty, TypeKind, Types};
use la_arena::{Arena, ArenaMap};
use rustc_hash::FxHashMap;

use self::frame::Frame;
use self::scope::{Entity, Scope, ScopeId};
use crate::Options;
use crate::model::{Model, Name, Parent, TemplateId};
use crate::rules::naming::Naming;

pub use suggest::closest;

pub struct Checker<'a> {
    unit: Unit<'a>,
    names: &'a Names,
    sources: &'a Sources,
    options: Options<'a>,
    words: Words,
    model: Model,

    scopes: Arena<Scope>,
    namespace_scopes: FxHashMap<NamespaceId, ScopeId>,
    /// What each declaration stands for in each scope that it was checked in.
    entities: FxHashMap<(DeclId, ScopeId), Entity>,
    /// Variables that only a block's `extern` declares.
    block_externs: FxHashMap<(NamespaceId, Symbol), GlobalId>,
    /// The operators that the user overloads at namespace level.
    user_operators: std::cell::OnceCell<rustc_hash::FxHashSet<Symbol>>,
    c_functions: FxHashMap<Symbol, scope::Overloads>,
    /// How many local or unnamed entities of each name a function or class has had.
    name_counts: FxHashMap<(Parent, Name), u32>,
    literals: FxHashMap<(Ty, Vec<u32>), GlobalId>,

    classes: ArenaMap<RecordId, class::Class<'a>>,
    enums: ArenaMap<EnumId, enums::Enumeration>,
    functions: ArenaMap<FunctionId, function::Function<'a>>,
    globals: ArenaMap<GlobalId, global::Variable<'a>>,
    templates: ArenaMap<TemplateId, template::Template<'a>>,
    locals: Arena<local::Variable>,
    misses: Vec<suggest::Miss<'a>>,

    frame: Frame,
    frames_made: u32,
    depth: u32,
    instances_made: u32,
    step_limit: crate::consteval::StepLimit,
    host: host::Launches,
    recorder: Option<Box<editor::Recorder<'a>>>,
}

/// Names that the language gives a meaning.
struct Words {
    constructor: Symbol,
    destructor: Symbol,
    conversion: Symbol,
    assign: Symbol,
    call: Symbol,
    std: Symbol,
    this: Symbol,
}

pub fn check<'a>(
    unit: Unit<'a>,
    names: &'a Names,
    sources: &'a Sources,
    options: Options<'a>,
) -> (Program, Vec<Diagnostic>) {
    let mut scopes = Arena::new();
    let global = scopes.alloc(Scope::of_namespace(NamespaceId::GLOBAL));
    let mut checker = Checker {
        unit,
        names,
        sources,
        options,
        words: Words {
            constructor: names.intern("{constructor}"),
            destructor: names.intern("~"),
            conversion: names.intern("operator"),
            assign: names.intern("operator="),
            call: names.intern("operator()"),
            std: names.intern("std"),
            this: names.intern("this"),
        },
        model: Model::default(),
        scopes,
        namespace_scopes: FxHashMap::from_iter([(NamespaceId::GLOBAL, global)]),
        entities: FxHashMap::default(),
        block_externs: FxHashMap::default(),
        user_operators: std::cell::OnceCell::new(),
        c_functions: FxHashMap::default(),
        name_counts: FxHashMap::default(),
        literals: FxHashMap::default(),
        classes: ArenaMap::new(),
        enums: ArenaMap::new(),
        functions: ArenaMap::new(),
        globals: ArenaMap::new(),
        templates: ArenaMap::new(),
        locals: Arena::new(),
        misses: Vec::new(),
        frame: Frame::new(global),
        frames_made: 0,
        depth: 0,
        instances_made: 0,
        step_limit: Default::default(),
        host: host::Launches::default(),
        recorder: options.editor.map(editor::Recorder::new),
    };
    checker.model.program.wide_pointers = options.target.gpu.vendor == hir::gpu::Vendor::Nvidia;
    let diagnostics = checker.check_unit();
    (checker.model.program, diagnostics)
}

impl<'a> Checker<'a> {
    fn program(&self) -> &Program {
        &self.model.program
    }

    fn types(&self) -> &Types {
        &self.model.program.types
    }

    fn types_mut(&mut self) -> &mut Types {
        &mut self.model.program.types
    }

    fn kind(&self, ty: Ty) -> TypeKind {
        self.types().kind(ty)
    }

    fn record_type(&mut self, record: RecordId) -> Ty {
        self.types_mut().intern(TypeKind::Record(record))
    }

    fn text(&self, symbol: Symbol) -> &'a str {
        self.names.text(symbol)
    }

    fn naming(&self) -> Naming<'_, 'a> {
        Naming { model: &self.model, unit: &self.unit, names: self.names }
    }

    fn show(&self, ty: Ty) -> String {
        self.naming().show_type(ty)
    }

    fn show_function(&self, function: FunctionId) -> String {
        self.naming().show_function(function)
    }

    fn show_record(&self, record: RecordId) -> String {
        self.naming().show_identity(&self.model.records[record])
    }
}
