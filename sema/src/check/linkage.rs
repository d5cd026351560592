//! The symbol, linkage and attributes that each emitted function and variable gets.

use std::hash::BuildHasher;

use base::{Diagnostic, Symbol};
use frontend::ast::{Attribute, Decl, DeclKind, Position, Specifiers};
use frontend::token::TokenKind;
use hir::{FunctionFlags, FunctionId, GlobalId, KernelLimits, Linkage, Storage, Ty, TypeKind};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Checker;
use super::emit::Emission;
use super::fail::{Checked, bail};
use super::fields::Traits;
use super::function::Origin;
use super::packs::flatten;
use super::scope::Declared;
use crate::model::{Arg, Identity, Name, Parent, Side};
use crate::rules::naming::Symbolic;

/// The host's ABI aligns arrays of this many bytes to as many, and device code follows it.
const LARGE_ARRAY: u64 = 16;
/// LLVM's time and memory grow with the square of their number.
const MAX_PARAMETERS: usize = 4096;

impl<'a> Checker<'a> {
    /// No other file can name it.
    fn is_internal(&self, identity: &Identity) -> bool {
        let mut namespaces = std::iter::successors(self.unit.namespace(self.namespace_of(identity)), |&(outer, ..)| {
            self.unit.namespace(outer)
        });
        !identity.c_linkage
            && (namespaces.any(|(_, name, _)| name == Symbol::EMPTY)
                || self.lineage(identity).any(|identity| {
                    let mut args = identity.instance.iter().flat_map(|(_, args)| flatten(args));
                    identity.file_local || args.any(|arg| matches!(*arg, Arg::Type(ty) if self.is_internal_type(ty)))
                }))
    }

    fn is_internal_type(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            TypeKind::Pointer(inner)
            | TypeKind::Reference { to: inner, .. }
            | TypeKind::Array { element: inner, .. } => self.is_internal_type(inner),
            TypeKind::Record(record) => self.is_private(&self.model.records[record]),
            TypeKind::Enum(id) => self.is_private(&self.model.enums[id]),
            _ => false,
        }
    }

    /// Files share a function's local types only if each may define the function.
    fn is_private(&self, ty: &Identity) -> bool {
        let outermost = self.lineage(ty).filter_map(|identity| match identity.parent {
            Parent::Function(function) => Some(function),
            _ => None,
        });
        self.is_internal(ty)
            || outermost.last().is_some_and(|function| self.function_linkage(function) == Linkage::External)
    }

    fn find_attribute(&self, decls: &[Declared<'a>], name: &str) -> Option<&'a Attribute<'a>> {
        decls.iter().find_map(|declared| self.attribute(declared.decl.attributes, name))
    }

    pub(super) fn function_linkage(&self, id: FunctionId) -> Linkage {
        let (callable, function) = (&self.model.functions[id], &self.functions[id]);
        let in_class = function.definition().is_some_and(|Declared { decl, .. }| {
            decl.specifiers.contains(Specifiers::FRIEND)
                || (matches!(callable.identity.parent, Parent::Record(_))
                    && decl.path.is_none_or(|path| !path.is_qualified()))
        });
        let is_inline = in_class || function.has(Specifiers::INLINE | Specifiers::CONSTEXPR);
        let is_shared = match function.origin {
            Origin::Written => is_inline || self.is_templated(&callable.identity),
            Origin::ExplicitSpecialization => is_inline,
            _ => true,
        };
        if self.find_attribute(&function.decls, "weak").is_some() {
            Linkage::Weak
        } else if function.definition().is_none()
            && matches!(function.origin, Origin::Written | Origin::ExplicitSpecialization)
        {
            Linkage::External
        } else if callable.side == Side::Kernel {
            if is_shared || self.is_internal(&callable.identity) { Linkage::WeakOdr } else { Linkage::External }
        } else if self.is_internal(&callable.identity) {
            Linkage::Internal
        } else if is_shared {
            if function.is_instantiated_explicitly { Linkage::WeakOdr } else { Linkage::LinkOnce }
        } else {
            Linkage::External
        }
    }

    pub(super) fn finish_function(&mut self, id: FunctionId) -> Checked<()> {
        let (decls, span) = (self.functions[id].decls.clone(), self.program().functions[id].span);
        let is_kernel = self.model.functions[id].side == Side::Kernel;
        let mut limits = KernelLimits::default();
        for &Declared { decl, scope } in &decls {
            self.check_attributes(decl.attributes)?;
            if is_kernel {
                self.detached(scope, span, |this| this.kernel_limits(decl.attributes, &mut limits))?;
                self.grid_constants(id, decl, &mut limits);
            }
        }
        if is_kernel
            && (self.result_of(id, span)?.bare() != Ty::VOID
                || self.prototype(id).object.is_some()
                || self.prototype(id).variadic)
        {
            bail!(span, "a kernel must be a free or static function that returns `void` and has no `...`");
        }
        if self.program().functions[id].params.len() > MAX_PARAMETERS {
            bail!(span, "this function has more than {MAX_PARAMETERS} parameters");
        }
        // A call needs its operands' sizes even if this file has no body for it.
        for ty in self.program().functions[id].params.clone().into_iter().chain([self.program().functions[id].result]) {
            if self.is_record(ty)
                && self.program().functions[id].body.is_none()
                && self.functions[id].diagnostics.is_empty()
            {
                self.layout_of(ty, span)?;
            }
        }
        let symbolic = self.naming().function_symbol(id);
        let symbol = self.symbol(symbolic, &decls, &self.model.functions[id].identity, is_kernel)?;
        let (name, linkage) = (self.show_function(id), self.function_linkage(id));
        let built_in =
            self.functions[id].definition().is_some_and(|definition| definition.decl.position == Position::BUILT_IN);
        let function = &mut self.model.program.functions[id];
        (function.symbol, function.name, function.linkage, function.limits) = (symbol, name, linkage, limits);
        function.flags.set(FunctionFlags::BUILT_IN, built_in);
        Ok(())
    }

    fn symbol(
        &self,
        Symbolic { text, exact }: Symbolic,
        decls: &[Declared<'a>],
        identity: &Identity,
        host_visible: bool,
    ) -> Checked<String> {
        if let Some(&[label]) = self.find_attribute(decls, "asm").map(|attribute| attribute.args) {
            return self.string_text(label);
        }
        if let (true, false, Some(first)) = (host_visible, exact, decls.first()) {
            let error = Diagnostic::error(first.decl.span, "cannot give this the name that host code will look for");
            return Err(error.help("its signature has an expression, or an unnamed type, that is too complex to mangle; name it with an alias").into());
        }
        if host_visible && self.options.relocatable && self.is_internal(identity) {
            // Other files may export their own under the same name.
            let files: Vec<_> = self.sources.files().filter(|file| !file.built_in).map(|file| &file.name).collect();
            let is_variable = decls.first().is_some_and(|first| matches!(first.decl.kind, DeclKind::Variable { .. }));
            let unit = self.options.unit_id.unwrap_or_else(|| FxBuildHasher.hash_one(files));
            return Ok(format!("{text}.{}.{unit:x}", if is_variable { "static" } else { "intern" }));
        }
        Ok(text)
    }

    /// A `static` variable is exported only if host code may use it, so that otherwise its value can be folded.
    pub(super) fn is_host_visible(&self, global: GlobalId, emission: &mut Emission) -> bool {
        let (placement, identity) = (self.globals[global].placement, &self.model.globals[global]);
        let is_local = self.lineage(identity).any(|identity| matches!(identity.parent, Parent::Function(_)));
        match identity.name {
            _ if is_local || placement.shared => false,
            // A constant that other files can name counts as `__constant__`.
            Name::Plain(_) if !placement.on_device() => !self.is_internal(identity) && !self.is_shared_variable(global),
            _ if !placement.on_device() => false,
            Name::Plain(name) if self.is_internal(identity) && !placement.managed => {
                emission.host_names.get_or_insert_with(|| self.host_names()).contains(&name)
            }
            _ => true,
        }
    }

    /// Each file that uses it has its own definition.
    fn is_shared_variable(&self, global: GlobalId) -> bool {
        let (variable, identity) = (&self.globals[global], &self.model.globals[global]);
        let only_in_class = matches!(identity.parent, Parent::Record(_)) && variable.decls.len() <= 1;
        let is_inline_member = matches!(identity.parent, Parent::Record(_)) && variable.has(Specifiers::CONSTEXPR);
        self.is_templated(identity) || variable.has(Specifiers::INLINE) || only_in_class || is_inline_member
    }

    fn host_names(&self) -> FxHashSet<Symbol> {
        let mut names = FxHashSet::default();
        self.unit.declarations().iter().for_each(|decl| self.add_host_names(decl, &mut names));
        names
    }

    fn add_host_names(&self, decl: &'a Decl<'a>, names: &mut FxHashSet<Symbol>) {
        let placement = self.placement(decl);
        match decl.kind {
            DeclKind::Class(class) => {
                let members = class.members.map(|members| self.unit.class_members(members)).unwrap_or_default();
                members.iter().for_each(|member| self.add_host_names(member, names));
            }
            _ if placement.on_device() && !placement.host => {}
            _ => names.extend(
                self.tokens_of(decl.tokens)
                    .iter()
                    .filter(|token| token.kind == TokenKind::Identifier)
                    .map(|token| token.text),
            ),
        }
    }

    pub(super) fn finish_global(&mut self, id: GlobalId, emission: &mut Emission) -> Checked<()> {
        let hir::Global { ty, span, storage, .. } = self.program().globals[id];
        let (decls, host_visible) = (self.globals[id].decls.clone(), self.is_host_visible(id, emission));
        let mut asked = None;
        for &Declared { decl, scope } in &decls {
            asked = asked.max(self.detached(scope, span, |this| {
                let aliased =
                    if let DeclKind::Variable { ty, .. } = decl.kind { this.alias_alignment(ty) } else { None };
                Ok(this.alignment(decl.attributes)?.max(aliased))
            })?);
        }
        let align = match self.kind(ty) {
            TypeKind::Array { element, length: None } => self.layout_of(element, span)?.align,
            TypeKind::Array { .. }
                if asked.is_none()
                    && self.options.target.gpu.aligns_large_arrays()
                    && self.layout_of(ty, span)?.size >= LARGE_ARRAY =>
            {
                self.layout_of(ty, span)?.align.max(LARGE_ARRAY)
            }
            _ => self.layout_of(ty, span)?.align,
        };
        let identity = &self.model.globals[id];
        let is_defined = self.program().globals[id].init.is_some();
        let linkage = match identity.parent {
            _ if !is_defined => Linkage::External,
            _ if self.is_internal(identity) => Linkage::Internal,
            Parent::Function(function) => match self.function_linkage(function) {
                Linkage::LinkOnce => Linkage::LinkOnce,
                Linkage::WeakOdr if self.options.relocatable => Linkage::LinkOnce,
                _ => Linkage::Internal,
            },
            _ if self.find_attribute(&decls, "weak").is_some() => Linkage::Weak,
            _ if !self.is_shared_variable(id) || (host_visible && !self.options.relocatable) => Linkage::External,
            _ if host_visible => Linkage::WeakOdr,
            _ => Linkage::LinkOnce,
        };
        let symbol = self.symbol(self.naming().global_symbol(id), &decls, identity, host_visible)?;
        let read_only = ty.is_const() && storage != Storage::Shared && !self.traits(ty).contains(Traits::HAS_MUTABLE);
        let name = self.naming().show_identity(identity);
        let global = &mut self.model.program.globals[id];
        (global.symbol, global.name, global.align) = (symbol, name, align.max(asked.unwrap_or(1)));
        (global.linkage, global.host_visible, global.read_only) = (linkage, host_visible, read_only);
        Ok(())
    }

    /// Gives records and enums the names that the IR's types and alias information use.
    pub(super) fn name_types(&mut self) {
        for record in self.model.program.records.iter().map(|(record, _)| record).collect::<Vec<_>>() {
            let ty = self.record_type(record);
            let (name, mangled) = (self.plain_name(&self.model.records[record]), self.naming().type_encoding(ty));
            (self.model.program.records[record].name, self.model.program.records[record].mangled) = (name, mangled);
        }
        for id in self.model.program.enums.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            let ty = self.types_mut().intern(TypeKind::Enum(id));
            let (name, mangled) = (self.plain_name(&self.model.enums[id]), self.naming().type_encoding(ty));
            (self.model.program.enums[id].name, self.model.program.enums[id].mangled) = (name, mangled);
        }
    }

    fn plain_name(&self, identity: &Identity) -> String {
        match identity.name {
            Name::Plain(_) => self.naming().show_identity(&Identity { instance: None, ..identity.clone() }),
            _ => "anon".into(),
        }
    }
}
