//! Virtual functions, with the Itanium ABI's tables. A class may have one polymorphic base, so no call adjusts `this`.

use base::Span;
use frontend::ast::{DeclKind, Specifiers};
use hir::{
    Address, Callee, Constant, ExprId, ExprKind, FunctionId, GlobalId, RecordId, Signature, Stmt, StmtKind, Storage, Ty,
};

use super::Checker;
use super::fail::{Checked, bail};
use super::scope::Overload;
use super::value::Value;
use crate::model::{Identity, Name, Parent, Side};

/// The offset to the top and the type information come before the functions.
const HEADER_SLOTS: usize = 2;

impl Checker<'_> {
    pub(super) fn check_virtual_bases(&self, record: RecordId, span: Span) -> Checked<()> {
        if self.classes[record].bases.iter().filter(|base| self.classes[base.record].polymorphic).count() > 1 {
            bail!(span, "more than one base with virtual functions is not supported");
        }
        Ok(())
    }

    fn polymorphic_base(&self, record: RecordId) -> Option<RecordId> {
        self.classes[record].bases.iter().map(|base| base.record).find(|&base| self.classes[base].polymorphic)
    }

    /// The final overrider for each slot. A destructor has two.
    pub(super) fn virtual_functions(&mut self, record: RecordId, span: Span) -> Vec<FunctionId> {
        let class = &self.classes[record];
        if class.virtual_slots.is_some() || !class.polymorphic {
            return class.virtual_slots.clone().unwrap_or_default();
        }
        let functions = class
            .member_decls
            .iter()
            .filter(|decl| matches!(decl.kind, DeclKind::Function(_)) && decl.templates.is_empty());
        let mut names: Vec<_> = functions
            .map(|decl| (self.member_key(decl), Some(decl.id)))
            .filter(|(name, _)| *name != self.words.constructor)
            .collect();
        if !class.members.contains_key(&self.words.destructor) {
            names.push((self.words.destructor, None));
        }
        let mut slots =
            self.polymorphic_base(record).map(|base| self.virtual_functions(base, span)).unwrap_or_default();
        for (name, decl) in names {
            let overloads = self.own_functions(record, name, span).unwrap_or_default();
            let declared =
                overloads.into_iter().find(|&overload| self.overload_decl(overload).map(|first| first.id) == decl);
            let Some(Overload::Function(function)) = declared else { continue };
            let overridden: Vec<_> = (0..slots.len()).filter(|&slot| self.overrides(function, slots[slot])).collect();
            if overridden.iter().any(|&slot| self.moves_result(function, slots[slot], span)) {
                let message = "an override whose result needs adjusting to the overridden function's is not supported";
                let error = base::Diagnostic::error(self.program().functions[function].span, message);
                self.functions[function].diagnostics.push(error);
            }
            overridden.iter().for_each(|&slot| slots[slot] = function);
            if overridden.is_empty() && self.functions[function].has(Specifiers::VIRTUAL) {
                slots.extend(std::iter::repeat_n(function, if name == self.words.destructor { 2 } else { 1 }));
            }
        }
        self.classes[record].virtual_slots.insert(slots).clone()
    }

    /// Whether a covariant result points to a class whose base does not start where it does.
    fn moves_result(&mut self, function: FunctionId, inherited: FunctionId, span: Span) -> bool {
        let class = |id| self.types().record(self.types().pointee(self.prototype(id).result)?);
        let (Some(derived), Some(base)) = (class(function), class(inherited)) else { return false };
        let offset = |this: &Self, (record, field): (RecordId, u32)| {
            this.program().records[record].fields[field as usize].offset_bits
        };
        derived != base
            && self.complete(derived, span).is_ok()
            && self.base_path(derived, base).into_iter().flatten().any(|step| offset(self, step) != 0)
    }

    fn overrides(&self, function: FunctionId, inherited: FunctionId) -> bool {
        let [own, other] = [function, inherited].map(|id| &self.model.functions[id].identity);
        own.name == other.name
            && own.parent != other.parent
            && (own.name != Name::Conversion || self.prototype(function).result == self.prototype(inherited).result)
            && self.same_parameters(Overload::Function(function), Overload::Function(inherited))
    }

    pub(super) fn virtual_slot(&mut self, function: FunctionId) -> Option<usize> {
        let Parent::Record(record) = self.model.functions[function].identity.parent else { return None };
        self.virtual_functions(record, self.program().functions[function].span)
            .iter()
            .position(|&slot| slot == function)
    }

    /// The place at the start of a polymorphic object.
    fn table_pointer(&mut self, object: Value, mut record: RecordId, span: Span) -> Checked<Value> {
        while let Some(base) = self.polymorphic_base(record) {
            record = base;
        }
        let root = self.as_base(object, record, span)?;
        Ok(self.field_at(root, record, 0, span))
    }

    pub(super) fn virtual_call(
        &mut self,
        function: FunctionId,
        slot: usize,
        this: Value,
        mut args: Vec<ExprId>,
        span: Span,
    ) -> Checked<Value> {
        let (saved, save) = self.saved(this, span);
        let (pointer, Some(record)) =
            (self.load(saved), self.types().pointee(this.ty).and_then(|class| self.types().record(class)))
        else {
            bail!(span, "a virtual call needs an object")
        };
        let object = self.deref(pointer, span)?;
        let table = self.table_pointer(object, record, span)?;
        let hir::Function { result, ref params, variadic, .. } = self.program().functions[function];
        let signature = Signature { result, params: params.iter().map(|param| param.bare()).collect(), variadic };
        let ty = self.types_mut().function(signature);
        let entry = self.types_mut().pointer(ty);
        let (table, entries) = (self.load(table), self.types_mut().pointer(entry));
        let (table, index) = (self.cast_scalar(table, entries), self.integer(Ty::LONG, slot as i128, span));
        let callee = self.primitive_index(table, index, span)?;
        let callee = Callee::Indirect(self.load(callee).id);
        args.insert(0, self.load(saved).id);
        if self.is_record(result) {
            self.require_complete(result, span)?;
        }
        let call = self.pure(ExprKind::Call { callee, args: args.into() }, result, span).id;
        let call = self.block_value(vec![save], Some(call), result, span).id;
        Ok(self.result(call, result))
    }

    pub(super) fn install_virtual_table(&mut self, object: Value, record: RecordId, span: Span) -> Option<Stmt> {
        if !self.classes[record].polymorphic || self.frame.lenient {
            return None;
        }
        let (place, table) = (self.table_pointer(object, record, span).ok()?, self.virtual_table(record, span));
        let address = Constant::Address { base: Address::Global(table), offset: 8 * HEADER_SLOTS as i64 };
        let value = self.pure(ExprKind::Constant(address), place.ty, span).id;
        Some(Stmt {
            kind: StmtKind::Expr(self.pure(ExprKind::Initialize { place: place.id, value }, Ty::VOID, span).id),
            span,
        })
    }

    fn virtual_table(&mut self, record: RecordId, span: Span) -> GlobalId {
        if let Some(table) = self.classes[record].virtual_table {
            return table;
        }
        let mut entries = vec![Constant::Zero; HEADER_SLOTS];
        for function in self.virtual_functions(record, span) {
            let absent = self.is_pure(function)
                || self.functions[function].is_deleted
                || self.model.functions[function].side == Side::Host;
            entries.push(if absent {
                Constant::Zero
            } else {
                Constant::Address { base: Address::Function(function), offset: 0 }
            });
        }
        let entry = self.types_mut().pointer(Ty::VOID);
        let entry = self.types_mut().qualified(entry, hir::Quals::CONST);
        let ty = self.types_mut().array(entry, Some(entries.len() as u64));
        let identity = Identity::new(Parent::Record(record), Name::VirtualTable);
        let table = self.unwritten_variable(identity, ty, Storage::Constant, Constant::Aggregate(entries.into()), span);
        *self.classes[record].virtual_table.insert(table)
    }

    /// Host code that makes an object may reach any of its virtual functions.
    pub(super) fn use_virtual_functions(&mut self, record: RecordId, span: Span) {
        let functions = self.virtual_functions(record, span);
        self.frame.uses.extend(functions.into_iter().map(|function| (function, span)));
    }
}
