//! Type-based alias analysis: which accesses cannot touch the same memory, C++17 [basic.lval].

use hir::{FieldRole, FloatKind, IntKind, RecordId, RecordKind, Ty, TypeKind};
use llvm::ir::{Metadata, Value};

use super::{Memo, ModuleCx};

/// What is known of the object that a place is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Alias {
    /// Accesses carry no tag.
    Unknown,
    /// In a union, or of a type that may alias any other.
    Any,
    /// Only the place's own type.
    Typed,
    /// At this offset in a struct.
    Member(RecordId, u64),
}

impl Alias {
    /// For an element or base, where the path from the enclosing struct is lost.
    pub fn subobject(self) -> Alias {
        if self == Alias::Any { Alias::Any } else { Alias::Typed }
    }
}

#[derive(Default)]
pub(super) struct AliasTree<'ctx> {
    scalars: Memo<Ty, Metadata<'ctx>>,
    structs: Memo<RecordId, Option<Metadata<'ctx>>>,
    tags: Memo<(Ty, Alias), Metadata<'ctx>>,
    copies: Memo<Ty, Option<Metadata<'ctx>>>,
}

impl<'ctx> ModuleCx<'_, 'ctx> {
    fn uses_types(&self) -> bool {
        self.optimizing() && self.options.strict_aliasing && !self.program.aliases_freely
    }

    pub(super) fn tag_access(&self, access: Value<'ctx>, ty: Ty, alias: Alias) {
        if let Some(tag) = self.access_tag(ty, alias) {
            self.ir.attach(access, self.kinds.tbaa, tag);
        }
    }

    pub(super) fn access_tag(&self, ty: Ty, alias: Alias) -> Option<Metadata<'ctx>> {
        (self.uses_types() && alias != Alias::Unknown).then(|| self.tag(ty, alias))
    }

    pub(super) fn tag_copy(&self, copy: Value<'ctx>, ty: Ty) {
        if !self.uses_types() {
            return;
        }
        let node = self.alias.copies.get(ty.bare(), || {
            let mut parts = Vec::new();
            self.list_parts(ty, 0, Alias::Typed, &mut parts).map(|()| self.ir.node(&parts))
        });
        if let Some(node) = node {
            self.ir.attach(copy, self.kinds.tbaa_struct, node);
        }
    }

    pub(super) fn describe_errno(&self) {
        if self.uses_types() {
            self.ir.add_named_metadata("llvm.errno.tbaa", self.tag(Ty::INT, Alias::Typed));
        }
    }

    pub(super) fn member_alias(&self, outer: Alias, id: RecordId, field: u32) -> Alias {
        let record = &self.program.records[id];
        let field = &record.fields[field as usize];
        let offset = field.offset_bits / 8;
        if record.may_alias || record.kind == RecordKind::Union || self.lanes(field.ty).is_some() {
            return Alias::Any;
        }
        match outer {
            _ if field.role != FieldRole::Member => outer.subobject(),
            Alias::Any => Alias::Any,
            Alias::Member(base, start) => Alias::Member(base, start + offset),
            Alias::Unknown | Alias::Typed => Alias::Member(id, offset),
        }
    }

    fn tag(&self, ty: Ty, alias: Alias) -> Metadata<'ctx> {
        self.alias.tags.get((ty.bare(), alias), || {
            let access = self.scalar_node(if alias == Alias::Any { Ty::CHAR } else { ty });
            let path = match alias {
                Alias::Member(record, offset) => self.struct_node(record).map(|base| (base, offset)),
                _ => None,
            };
            let (base, offset) = path.unwrap_or((access, 0));
            self.ir.node(&[base, access, self.number(offset)])
        })
    }

    fn number(&self, value: u64) -> Metadata<'ctx> {
        self.ir.int(64, value).metadata()
    }

    fn child_node(&self, name: &str, parent: Metadata<'ctx>) -> Metadata<'ctx> {
        self.ir.node(&[self.ir.text(name), parent, self.number(0)])
    }

    fn scalar_node(&self, ty: Ty) -> Metadata<'ctx> {
        self.alias.scalars.get(ty.bare(), || match self.kind(ty) {
            _ if ty.bare() == Ty::CHAR => self.child_node(CHAR, self.ir.node(&[self.ir.text("Simple C++ TBAA")])),
            TypeKind::Pointer(to) | TypeKind::Reference { to, .. } => self.pointer_node(to),
            TypeKind::Enum(id) if self.program.enums[id].mangled != "St4byte" => {
                self.child_node(&format!("_ZTS{}", self.program.enums[id].mangled), self.scalar_node(Ty::CHAR))
            }
            kind => match builtin_name(kind) {
                None | Some(CHAR) => self.scalar_node(Ty::CHAR),
                Some(name) => self.child_node(name, self.scalar_node(Ty::CHAR)),
            },
        })
    }

    /// Pointers differ by their depth and by what they finally point to.
    fn pointer_node(&self, mut to: Ty) -> Metadata<'ctx> {
        let types = &self.program.types;
        let (mut any, mut depth) = (self.child_node("any pointer", self.scalar_node(Ty::CHAR)), 1);
        while let TypeKind::Pointer(inner) = types.kind(types.innermost(to)) {
            (to, depth) = (inner, depth + 1);
            any = self.child_node(&format!("any p{depth} pointer"), any);
        }
        let to = types.innermost(to);
        let name = match self.record(to) {
            Some(record) if record.name == "anon" => None,
            Some(record) => Some(format!("p{depth} _ZTS{}", record.mangled)),
            None => builtin_name(types.kind(to)).map(|name| format!("p{depth} {name}")),
        };
        name.map_or(any, |name| self.child_node(&name, any))
    }

    fn struct_node(&self, id: RecordId) -> Option<Metadata<'ctx>> {
        let record = &self.program.records[id];
        self.alias.structs.get(id, || {
            let is_flexible = |ty| matches!(self.kind(ty), TypeKind::Array { length: None, .. });
            if record.kind == RecordKind::Union || record.fields.iter().any(|field| is_flexible(field.ty)) {
                return None;
            }
            let described = record.fields.iter().filter(|field| match field.role {
                FieldRole::VirtualTable => false,
                FieldRole::Base => !self.is_empty_record(field.ty),
                FieldRole::Member => field.bit_width.is_none() || !field.name.is_empty(),
            });
            let mut fields: Vec<_> = described.collect();
            // LLVM follows the last field at an offset, so one that overlaps an empty member must come after it.
            fields.sort_by_key(|field| (field.offset_bits, self.size(field.ty) != 0 && !self.takes_no_room(field)));
            let mut operands = vec![self.ir.text(&format!("_ZTS{}", record.mangled))];
            for field in fields {
                let nested = self.program.types.record(field.ty).and_then(|record| self.struct_node(record));
                operands.push(nested.unwrap_or_else(|| self.scalar_node(field.ty)));
                operands.push(self.number(field.offset_bits / 8));
            }
            Some(self.ir.node(&operands))
        })
    }

    /// Adds the offset, size and tag of each scalar in an object. A class with bases has no such list.
    fn list_parts(&self, ty: Ty, offset: u64, alias: Alias, parts: &mut Vec<Metadata<'ctx>>) -> Option<()> {
        let part = |offset, size, tag| [self.number(offset), self.number(size), tag];
        let Some(id) = self.program.types.record(ty).filter(|&id| self.program.records[id].kind != RecordKind::Union)
        else {
            parts.extend(part(offset, self.size(ty), self.tag(ty, alias)));
            return Some(());
        };
        let record = &self.program.records[id];
        let alias = if record.may_alias { Alias::Any } else { alias };
        for (field, shape) in record.fields.iter().zip(&self.shape(id).fields) {
            match shape.bits {
                _ if field.role != FieldRole::Member => return None,
                _ if self.takes_no_room(field) => {}
                Some(bits) if bits.shift == 0 => {
                    parts.extend(part(offset + shape.offset, u64::from(bits.unit_bits / 8), self.tag(ty, Alias::Any)));
                }
                Some(_) => {}
                None if self.size(field.ty) == 0 => return None,
                None => self.list_parts(field.ty, offset + shape.offset, alias, parts)?,
            }
        }
        Some(())
    }
}

const CHAR: &str = "omnipotent char";

/// A signed type and its unsigned one may alias, so they share a name.
fn builtin_name(kind: TypeKind) -> Option<&'static str> {
    use IntKind::*;
    Some(match kind {
        TypeKind::Bool => "bool",
        TypeKind::NullPtr => "std::nullptr_t",
        TypeKind::Handle(handle) => handle.name(),
        TypeKind::Int(Char | SignedChar | UnsignedChar) => CHAR,
        TypeKind::Int(Short | UnsignedShort) => "short",
        TypeKind::Int(Int | UnsignedInt) => "int",
        TypeKind::Int(Long | UnsignedLong) => "long",
        TypeKind::Int(LongLong | UnsignedLongLong) => "long long",
        TypeKind::Int(Int128 | UnsignedInt128) => "__int128",
        TypeKind::Int(WideChar) => "wchar_t",
        TypeKind::Int(Char8) => "char8_t",
        TypeKind::Int(Char16) => "char16_t",
        TypeKind::Int(Char32) => "char32_t",
        TypeKind::Float(FloatKind::BFloat16) => "__bf16",
        TypeKind::Float(FloatKind::Float16) => "_Float16",
        TypeKind::Float(FloatKind::Fp16) => "__fp16",
        TypeKind::Float(FloatKind::Float) => "float",
        TypeKind::Float(FloatKind::Double) => "double",
        TypeKind::Float(FloatKind::LongDouble) => "long double",
        _ => return None,
    })
}
