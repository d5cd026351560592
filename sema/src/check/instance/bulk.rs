//! How large template arguments are when written out. Types share their parts, so a recursion that doubles them at each
//! step stays cheap until something has to spell or walk them.

use base::Span;
use hir::{Ty, TypeKind};

use crate::check::Checker;
use crate::check::fail::{Checked, bail};
use crate::model::{Arg, Identity, Parent};

const MAX_PARTS: u32 = 1 << 18;
const MAX_DEPTH: u32 = 2048;

#[derive(Clone, Copy, Default)]
pub struct Bulk {
    parts: u32,
    depth: u32,
}

impl Bulk {
    fn around(inner: impl IntoIterator<Item = Bulk>) -> Bulk {
        inner.into_iter().fold(Bulk { parts: 1, depth: 1 }, |all, next| Bulk {
            parts: all.parts.saturating_add(next.parts),
            depth: all.depth.max(next.depth + 1),
        })
    }
}

impl Checker<'_> {
    pub(super) fn check_bulk(&self, args: &[Arg], span: Span) -> Checked<()> {
        let Bulk { parts, depth } = self.bulk_of_args(args);
        if depth > MAX_DEPTH {
            bail!(span, "the arguments of this template nest more than {MAX_DEPTH} deep");
        }
        if parts > MAX_PARTS {
            bail!(span, "the arguments of this template have more than {MAX_PARTS} parts");
        }
        Ok(())
    }

    pub(in crate::check) fn bulk_of(&self, identity: &Identity) -> Bulk {
        let outer = match identity.parent {
            Parent::Namespace(_) => None,
            Parent::Record(record) => Some(self.classes[record].bulk),
            Parent::Function(function) => Some(self.bulk_of(&self.model.functions[function].identity)),
        };
        let args = identity.instance.iter().flat_map(|(_, args)| args.iter());
        Bulk::around(args.map(|arg| self.bulk_of_arg(arg)).chain(outer))
    }

    fn bulk_of_args(&self, args: &[Arg]) -> Bulk {
        Bulk::around(args.iter().map(|arg| self.bulk_of_arg(arg)))
    }

    fn bulk_of_arg(&self, arg: &Arg) -> Bulk {
        match arg {
            Arg::Type(ty) => self.bulk_of_type(*ty),
            Arg::Pack(args) => self.bulk_of_args(args),
            _ => Bulk::around([]),
        }
    }

    fn bulk_of_type(&self, ty: Ty) -> Bulk {
        match self.kind(ty) {
            TypeKind::Pointer(inner)
            | TypeKind::Reference { to: inner, .. }
            | TypeKind::Array { element: inner, .. } => Bulk::around([self.bulk_of_type(inner)]),
            TypeKind::Function(signature) => {
                let signature = self.types().signature(signature);
                Bulk::around(signature.params.iter().chain([&signature.result]).map(|&ty| self.bulk_of_type(ty)))
            }
            TypeKind::Record(record) => self.classes[record].bulk,
            _ => Bulk::around([]),
        }
    }
}
