//! Vendor-neutral translation of HIR.
//!
//! The IR follows clang's instruction for instruction wherever it can, because LLVM's optimiser is sensitive to shape
//! and order: equal input is the only way to equal machine code.

mod access;
mod aggregate;
mod alias;
mod arithmetic;
mod asm;
mod asm_syntax;
mod body;
mod call;
mod cast;
mod cleanup;
mod coerce;
mod condition;
mod constant;
mod frame;
mod function;
mod global;
mod labels;
mod local;
mod loops;
mod param_types;
mod place;
mod printf;
mod record;
mod scalar;
mod signature;
mod stmt;
mod switch;
mod types;

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use base::{Diagnostic, Names, Sources, Span};
use hir::{FunctionId, GlobalId, Program, RecordId, Ty};
use inkwell::module::Module;
use llvm::ir::{Attribute, Builder, LineTables, MetadataKind, Type, Value};
use rustc_hash::FxHashMap;

use crate::{LowerOptions, gpu};
pub(crate) use body::BodyCx;

const PRODUCER: &str = concat!("rhipcc ", env!("CARGO_PKG_VERSION"));

/// Fills `module`, which is empty and already has the target's triple and data layout.
pub fn lower(
    module: &Module<'_>,
    program: &Program,
    names: &Names,
    sources: &Sources,
    options: &LowerOptions,
) -> Result<(), Vec<Diagnostic>> {
    let errors = Builder::with(module, options.value_names, |ir| {
        Builder::with(module, options.value_names, |aside| {
            let lines = options.line_tables.then(|| {
                let file = module.get_source_file_name().to_string_lossy();
                LineTables::new(ir, &options.debug_prefixes.apply(&file), PRODUCER, options.opt_level > 0)
            });
            let cx = ModuleCx {
                ir,
                aside,
                module,
                program,
                names,
                sources,
                options,
                abi: gpu::abi(&options.target),
                lines: lines.as_ref(),
                kinds: Kinds::new(ir),
                common_attributes: function::common_attributes(ir, options),
                convergent_call: ["convergent", "nounwind"].map(|name| ir.flag_attribute(name)),
                alias: alias::AliasTree::default(),
                types: Memo::default(),
                records: Memo::default(),
                functions: Memo::default(),
                variables: RefCell::default(),
                kept: RefCell::default(),
                errors: RefCell::default(),
            };
            cx.lower_program();
            cx.errors.into_inner()
        })
    });
    if errors.is_empty() { check_named_intrinsics(module, program).map_err(|error| vec![error]) } else { Err(errors) }
}

/// A declaration can name an intrinsic with `asm("llvm.…")`, and only LLVM knows whether its use is right.
fn check_named_intrinsics(module: &Module<'_>, program: &Program) -> Result<(), Diagnostic> {
    let functions = program.emitted_functions.iter().map(|&id| &program.functions[id]);
    let functions = functions.filter(|function| !function.flags.contains(hir::FunctionFlags::BUILT_IN));
    let globals = program.emitted_globals.iter().map(|&id| &program.globals[id]);
    let all = functions.map(|f| (&f.symbol, f.span)).chain(globals.map(|global| (&global.symbol, global.span)));
    let named: Vec<_> = all.filter(|(symbol, _)| symbol.starts_with("llvm.")).collect();
    let Some(first) = named.first() else { return Ok(()) };
    module.verify().map_err(|fault| {
        let fault = fault.to_string();
        let (symbol, span) = named.iter().find(|(symbol, _)| fault.contains(*symbol)).unwrap_or(first);
        let why = fault.lines().next().unwrap_or_default();
        Diagnostic::error(*span, format!("LLVM refuses this use of the name `{symbol}`: {why}"))
    })
}

/// What all the functions of a module share.
pub(crate) struct ModuleCx<'a, 'ctx> {
    pub ir: &'a Builder<'ctx>,
    /// For the few instructions that go somewhere other than the current place.
    aside: &'a Builder<'ctx>,
    module: &'a Module<'ctx>,
    pub program: &'a Program,
    names: &'a Names,
    sources: &'a Sources,
    options: &'a LowerOptions,
    abi: &'static gpu::Abi,
    lines: Option<&'a LineTables<'a, 'ctx>>,
    kinds: Kinds,
    common_attributes: Vec<Attribute<'ctx>>,
    convergent_call: [Attribute<'ctx>; 2],
    alias: alias::AliasTree<'ctx>,
    types: Memo<Ty, Type<'ctx>>,
    records: Memo<RecordId, Rc<record::RecordShape<'ctx>>>,
    functions: Memo<FunctionId, (Value<'ctx>, Rc<signature::Signature<'ctx>>)>,
    variables: RefCell<FxHashMap<GlobalId, global::Variable<'ctx>>>,
    /// What the optimiser must keep though nothing uses it.
    kept: RefCell<Vec<Value<'ctx>>>,
    errors: RefCell<Vec<Diagnostic>>,
}

impl ModuleCx<'_, '_> {
    fn lower_program(&self) {
        // Definitions come first, so that a declaration with the same symbol finds them.
        for &id in &self.program.emitted_functions {
            if self.program.functions[id].body.is_some() {
                self.function(id);
            }
        }
        for &id in &self.program.emitted_globals {
            self.variable(id);
        }
        for &id in &self.program.emitted_functions {
            self.define_function(id);
        }
        self.list_kept();
        (self.abi.add_module_flags)(self.ir, self.options);
        self.ir.add_module_flag("wchar_size", self.ir.int(32, 4).metadata());
        if self.options.hidden_visibility {
            self.ir.add_min_module_flag("PIC Level", 2);
        }
        self.ir.add_named_metadata("llvm.ident", self.ir.node(&[self.ir.text(PRODUCER)]));
        self.describe_errno();
    }

    fn optimizing(&self) -> bool {
        self.options.opt_level > 0
    }

    fn error(&self, span: Span, message: impl Into<String>) {
        self.errors.borrow_mut().push(Diagnostic::error(span, message));
    }

    /// Joins the parts of a value's name, unless names are dropped.
    fn name(&self, stem: &str, suffix: impl std::fmt::Display) -> String {
        if self.options.value_names { format!("{stem}{suffix}") } else { String::new() }
    }
}

struct Kinds {
    tbaa: MetadataKind,
    tbaa_struct: MetadataKind,
    range: MetadataKind,
    noundef: MetadataKind,
    nonnull: MetadataKind,
    align: MetadataKind,
    fpmath: MetadataKind,
    loops: MetadataKind,
}

impl Kinds {
    fn new(ir: &Builder<'_>) -> Self {
        Kinds {
            tbaa: ir.metadata_kind("tbaa"),
            tbaa_struct: ir.metadata_kind("tbaa.struct"),
            range: ir.metadata_kind("range"),
            noundef: ir.metadata_kind("noundef"),
            nonnull: ir.metadata_kind("nonnull"),
            align: ir.metadata_kind("align"),
            fpmath: ir.metadata_kind("fpmath"),
            loops: ir.metadata_kind("llvm.loop"),
        }
    }
}

/// A cache whose entries may be computed from other entries.
struct Memo<Key, Entry>(RefCell<FxHashMap<Key, Entry>>);

impl<Key, Entry> Default for Memo<Key, Entry> {
    fn default() -> Self {
        Memo(RefCell::default())
    }
}

impl<Key: Eq + Hash, Entry: Clone> Memo<Key, Entry> {
    fn get(&self, key: Key, compute: impl FnOnce() -> Entry) -> Entry {
        if let Some(entry) = self.0.borrow().get(&key) {
            return entry.clone();
        }
        let entry = compute();
        self.0.borrow_mut().insert(key, entry.clone());
        entry
    }
}

/// The alignment of what lies `offset` bytes from something aligned to `align`.
fn align_at(align: u64, offset: u64) -> u64 {
    1 << (align | offset).trailing_zeros()
}
