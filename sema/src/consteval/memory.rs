//! Objects, and reading and writing their parts.

use hir::{Address, Program, Storage, Ty, TypeKind};
use smallvec::SmallVec;

use super::value::{Base, Pointer, Step, Value, is_empty_record, is_union, sequence, size_of};
use super::{Machine, Outcome, UNSUPPORTED};

pub const OUT_OF_BOUNDS: &str = "it goes outside the bounds of an object";
pub const NOT_CONSTANT_VARIABLE: &str = "it reads a variable that is not a constant";
const REINTERPRETED: &str = "it accesses an object as another type, or outside its bounds";
const NO_OBJECT: &str = "it goes through a pointer that points to no object";

type Path = SmallVec<[Step; 3]>;

/// A slot is reused once its object ends; the generation tells a dangling pointer from a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjectId {
    slot: u32,
    generation: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// A variable from outside the evaluation: only its address may be used.
    None,
    Read,
    Write,
}

struct Object {
    ty: Ty,
    value: Value,
    access: Access,
    generation: u32,
}

#[derive(Default)]
pub struct Memory {
    objects: Vec<Object>,
    free: Vec<u32>,
}

impl Memory {
    pub fn create(&mut self, ty: Ty, value: Value, access: Access) -> Pointer {
        let slot = self.free.pop().unwrap_or(self.objects.len() as u32);
        let generation = self.objects.get(slot as usize).map_or(0, |ended| ended.generation);
        let object = Object { ty, value, access, generation };
        match self.objects.get_mut(slot as usize) {
            Some(ended) => *ended = object,
            None => self.objects.push(object),
        }
        Pointer::to(Base::Object(ObjectId { slot, generation }))
    }

    /// Ends the object that `pointer` points to, and returns its last value.
    pub fn end(&mut self, pointer: Pointer) -> Outcome<Value> {
        let Base::Object(id) = pointer.base else { return Err(UNSUPPORTED) };
        let object = self.object(id)?;
        object.generation += 1;
        let value = std::mem::replace(&mut object.value, Value::Uninit);
        self.free.push(id.slot);
        Ok(value)
    }

    fn object(&mut self, id: ObjectId) -> Outcome<&mut Object> {
        let object = &mut self.objects[id.slot as usize];
        if object.generation == id.generation { Ok(object) } else { Err("it uses an object whose lifetime has ended") }
    }
}

/// A pointer to an object of a known type, and the parts that were then named. Naming them is what reaches
/// bit-fields and inactive members of unions.
#[derive(Clone)]
pub struct Place {
    anchor: Pointer,
    anchor_ty: Ty,
    path: Path,
    pub address: Pointer,
    pub ty: Ty,
    bit_width: Option<u32>,
}

impl Place {
    pub fn new(address: Pointer, ty: Ty) -> Place {
        Place { anchor: address, anchor_ty: ty, path: Path::new(), address, ty, bit_width: None }
    }

    pub fn field(mut self, program: &Program, index: u32) -> Outcome<Place> {
        let record = program.types.record(self.ty).ok_or(UNSUPPORTED)?;
        let field = program.records[record].fields.get(index as usize).ok_or(UNSUPPORTED)?;
        self.path.push(if is_union(program, self.ty) { Step::Variant(index) } else { Step::Element(index.into()) });
        self.address.offset = self.address.offset.wrapping_add_unsigned(field.offset_bits / 8);
        Ok(Place { ty: field.ty, bit_width: field.bit_width, ..self })
    }

    pub fn element(mut self, program: &Program, index: i128) -> Outcome<Place> {
        let (element, length) = sequence(program, self.ty).ok_or(UNSUPPORTED)?;
        let index = u64::try_from(index).ok().filter(|&index| index < length).ok_or(OUT_OF_BOUNDS)?;
        self.path.push(Step::Element(index));
        self.address.offset = self.address.offset.wrapping_add_unsigned(index.wrapping_mul(size_of(program, element)?));
        Ok(Place { ty: element, ..self })
    }

    /// What the place holds after `value` is stored: a bit-field keeps only its low bits.
    pub fn truncated(&self, program: &Program, value: Value) -> Value {
        let (Some(width @ 1..128), Some(kind), Ok(int)) = (self.bit_width, program.int_kind(self.ty), value.as_int())
        else {
            return value;
        };
        let unused = 128 - width;
        Value::int(if kind.is_signed() { int << unused >> unused } else { int & (i128::MAX >> (unused - 1)) })
    }
}

impl Machine<'_> {
    pub fn read(&mut self, place: &Place) -> Outcome<Value> {
        if is_empty_record(self.cx.program(), place.ty) && place.anchor.base != Base::Nothing {
            return Ok(Value::ZERO);
        }
        let (ty, mut value) = self.whole(place.anchor.base)?;
        for &step in locate(self.cx.program(), ty, &value, place)?.iter().chain(&place.path) {
            value = value.part(step)?;
        }
        Ok(value)
    }

    pub fn write(&mut self, place: &Place, value: Value) -> Outcome<()> {
        let object = match place.anchor.base {
            Base::Object(id) => Some(self.memory.object(id)?).filter(|object| object.access == Access::Write),
            Base::Static(_) => None,
            Base::Nothing => return Err(NO_OBJECT),
        };
        let object = object.ok_or("it changes an object that exists outside it")?;
        let program = self.cx.program();
        // An empty class shares its offset with others, and has nothing to store.
        if is_empty_record(program, place.anchor_ty) {
            return Ok(());
        }
        let path = locate(program, object.ty, &object.value, place)?;
        let mut part = &mut object.value;
        for &step in path.iter().chain(&place.path) {
            part = part.part_mut(step, &mut self.steps)?;
        }
        *part = place.truncated(program, value);
        Ok(())
    }

    fn whole(&mut self, base: Base) -> Outcome<(Ty, Value)> {
        match base {
            Base::Object(id) => match self.memory.object(id)? {
                Object { access: Access::None, .. } => Err(NOT_CONSTANT_VARIABLE),
                object => Ok((object.ty, object.value.clone())),
            },
            Base::Static(Address::Global(id)) => {
                let global = &self.cx.program().globals[id];
                let value = if global.storage == Storage::Literal { global.init.clone() } else { self.cx.value(id) };
                Ok((self.cx.program().globals[id].ty, Value::Constant(value.ok_or(NOT_CONSTANT_VARIABLE)?)))
            }
            Base::Static(Address::Function(_)) | Base::Nothing => Err(NO_OBJECT),
        }
    }

    /// The size of the whole object that `pointer` points into, if that is known.
    pub fn extent(&mut self, pointer: Pointer) -> Option<u64> {
        let ty = match pointer.base {
            Base::Object(id) => self.memory.object(id).ok()?.ty,
            Base::Static(Address::Global(id)) => self.cx.program().globals[id].ty,
            Base::Static(Address::Function(_)) | Base::Nothing => return None,
        };
        Some(self.cx.program().layout(ty)?.size)
    }
}

/// The way from a whole object to the anchor of `place`.
fn locate(program: &Program, mut ty: Ty, whole: &Value, place: &Place) -> Outcome<Path> {
    let mut offset = u64::try_from(place.anchor.offset).map_err(|_| OUT_OF_BOUNDS)?;
    let mut path = Path::new();
    while offset != 0 || !similar(program, ty, place.anchor_ty) {
        if let Some((element, length)) = sequence(program, ty) {
            let stride = size_of(program, element)?;
            let index = offset.checked_div(stride).filter(|&index| index < length).ok_or(OUT_OF_BOUNDS)?;
            path.push(Step::Element(index));
            (ty, offset) = (element, offset - index * stride);
            continue;
        }
        let fields = &program.records[program.types.record(ty).ok_or(REINTERPRETED)?].fields;
        let field = if is_union(program, ty) {
            let (active, _) = path.iter().try_fold(whole.clone(), |value, &step| value.part(step))?.variant()?;
            path.push(Step::Variant(active));
            fields.get(active as usize).ok_or(REINTERPRETED)?
        } else {
            let candidates = fields.iter().zip(0..).filter(|(field, _)| {
                field.offset_bits / 8 <= offset && field.bit_width.is_none() && !is_empty_record(program, field.ty)
            });
            let (field, index) = candidates.max_by_key(|(field, _)| field.offset_bits).ok_or(REINTERPRETED)?;
            path.push(Step::Element(index));
            field
        };
        (ty, offset) = (field.ty, offset - field.offset_bits / 8);
    }
    Ok(path)
}

/// The same but for qualifiers at any level, C++17 [conv.qual].
fn similar(program: &Program, left: Ty, right: Ty) -> bool {
    left.bare() == right.bare()
        || match (program.types.kind(left), program.types.kind(right)) {
            (TypeKind::Pointer(left), TypeKind::Pointer(right)) => similar(program, left, right),
            (TypeKind::Array { element: left, length }, TypeKind::Array { element: right, length: other }) => {
                length == other && similar(program, left, right)
            }
            _ => false,
        }
}
