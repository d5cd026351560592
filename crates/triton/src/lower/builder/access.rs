//! Addresses, loads and stores, and the vectors that they move.

use hir::{Address, Constant, ExprId, ExprKind, Linkage, Quals, Storage, Ty, TypeKind};
use smallvec::SmallVec;

use super::{Builder, Pure, Scalar, U8};

impl Builder<'_> {
    /// `pointer`, moved by `count` objects of type `unit`.
    pub fn offset(&mut self, pointer: Scalar, unit: Ty, count: Scalar) -> Scalar {
        if count.bits() == Some(0) {
            return pointer;
        }
        let typed = self.pointing_to(pointer, unit);
        let moved = self.pure(Pure::Offset, typed.ty, &[typed, count], |args| ExprKind::Offset {
            pointer: args[0],
            index: args[1],
            subtract: false,
        });
        Scalar { ty: pointer.ty, ..moved }
    }

    pub fn pointing_to(&mut self, pointer: Scalar, ty: Ty) -> Scalar {
        let space = self.program.types.pointee(pointer.ty).map_or(0, |old| old.address_space);
        Scalar { ty: self.pointer(ty, space), ..pointer }
    }

    fn pointee(&mut self, pointer: Scalar, ty: Ty) -> ExprId {
        let typed = self.pointing_to(pointer, ty);
        let (pointer, ty) = (self.expr(typed), self.program.types.pointee(typed.ty).unwrap_or(ty));
        self.place(ExprKind::Deref(pointer), ty)
    }

    pub fn load(&mut self, pointer: Scalar, ty: Ty) -> Scalar {
        self.load_if(Scalar::TRUE, pointer, Scalar::constant(ty, 0), Quals::empty())
    }

    /// Each access is a pointer, and what it gives if `condition` does not hold.
    pub fn load_all(&mut self, condition: Scalar, accesses: &[(Scalar, Scalar)], quals: Quals) -> Vec<Scalar> {
        if accesses.len() == 1 || condition.bits().is_some() {
            return accesses.iter().map(|&(pointer, other)| self.load_if(condition, pointer, other, quals)).collect();
        }
        let variables: Vec<_> = accesses.iter().map(|&(_, other)| self.variable_from(other)).collect();
        self.when(condition, |code| {
            for (&variable, &(pointer, other)) in variables.iter().zip(accesses) {
                let value = code.load_if(Scalar::TRUE, pointer, other, quals);
                code.write(variable, value);
            }
        });
        variables.into_iter().map(|variable| self.read(variable)).collect()
    }

    fn load_if(&mut self, condition: Scalar, pointer: Scalar, otherwise: Scalar, quals: Quals) -> Scalar {
        let ty = self.program.types.qualified(otherwise.ty, quals);
        let place = self.pointee(pointer, ty);
        self.bind_if(condition, ExprKind::Load(place), otherwise)
    }

    pub fn store(&mut self, pointer: Scalar, value: Scalar) {
        let place = self.pointee(pointer, value.ty);
        self.assign(place, value);
    }

    /// A vector of the values as they are in memory, or the one value.
    pub fn pack(&mut self, values: &[Scalar]) -> Scalar {
        let element = self.stored_type(values[0].ty);
        let lanes: SmallVec<[_; 8]> = values.iter().map(|&value| self.convert(value, element)).collect();
        let ty = self.vector_type(element, lanes.len());
        match lanes[..] {
            [only] => only,
            _ if lanes.iter().all(|lane| lane.bits() == Some(0)) => Scalar::constant(ty, 0),
            _ => self.pure(Pure::Vector, ty, &lanes, |elements| ExprKind::Aggregate { elements, filler: None }),
        }
    }

    /// Undoes [`Self::pack`] for values of type `ty`.
    pub fn unpack(&mut self, packed: Scalar, ty: Ty) -> Vec<Scalar> {
        let TypeKind::Vector { element, lanes, .. } = self.kind(packed.ty) else {
            return vec![self.convert(packed, ty)];
        };
        let lane = |index| {
            let operands = [packed, Scalar::word(index)];
            let lane =
                self.pure(Pure::Lane, element, &operands, |args| ExprKind::Lane { base: args[0], index: args[1] });
            self.convert(lane, ty)
        };
        (0..lanes).map(lane).collect()
    }

    pub fn address_of_global(&mut self, global: hir::GlobalId, space: u16) -> Scalar {
        let ty = self.pointer(U8, space);
        self.bind(ExprKind::Constant(Constant::Address { base: Address::Global(global), offset: 0 }), ty)
    }

    /// A pointer to an array of constants, given by their bits.
    pub fn table(&mut self, element: Ty, values: impl IntoIterator<Item = u64>) -> Scalar {
        let values: std::rc::Rc<[_]> = values.into_iter().map(|bits| self.constant(element, bits)).collect();
        let global = hir::Global {
            symbol: String::new(),
            name: String::new(),
            span: self.span,
            ty: self.program.types.array(element, Some(values.len() as u64)),
            align: self.size_of(element).into(),
            storage: Storage::Literal,
            linkage: Linkage::Internal,
            init: Some(Constant::Aggregate(values)),
            host_visible: false,
            read_only: true,
        };
        let global = self.program.globals.alloc(global);
        self.address_of_global(global, 0)
    }
}
