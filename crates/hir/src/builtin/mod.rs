//! The compiler's builtin functions, as rows.

pub mod amdgpu;
pub mod atomic;
pub mod generic;
pub mod listed;
mod literal;
pub mod nvptx;
mod operands;
mod table;
#[cfg(test)]
mod tests;

pub use literal::{integer_argument, nan_bits, string_argument};

use crate::gpu::Target;
use crate::{Constant, Program, Ty};

/// An index into the generic rows, or [`AMDGPU`] or [`NVPTX`] plus the offset of a row in that table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Builtin(u32);

const AMDGPU: u32 = 1 << 30;
const NVPTX: u32 = 1 << 31;

pub enum Row {
    Generic(&'static generic::Row),
    Amdgpu(listed::Row),
    Nvptx(listed::Row),
}

/// The types of one call. There is a parameter for every argument.
pub struct BuiltinSignature {
    pub result: Ty,
    pub params: Vec<BuiltinParam>,
}

pub struct BuiltinParam {
    pub ty: Ty,
    /// The argument must be a constant expression: an integer, or a pointer to a string literal.
    pub constant: bool,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        if name.starts_with(amdgpu::PREFIX) {
            listed::find(amdgpu::TABLE, name).map(|offset| Builtin(AMDGPU | offset as u32))
        } else if nvptx::PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            listed::find(nvptx::TABLE, name).map(|offset| Builtin(NVPTX | offset as u32))
        } else if table::PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            table::rows().position(|row| row.name == name).map(|index| Builtin(index as u32))
        } else {
            None
        }
    }

    pub fn all() -> impl Iterator<Item = Builtin> {
        let listed = [amdgpu::TABLE, nvptx::TABLE].into_iter().flat_map(listed::rows).map(|row| row.name);
        table::rows().map(|row| row.name).chain(listed).filter_map(Builtin::named)
    }

    pub fn row(self) -> Row {
        match self.0 {
            NVPTX.. => Row::Nvptx(listed::Row::first(&nvptx::TABLE[(self.0 - NVPTX) as usize..])),
            AMDGPU.. => Row::Amdgpu(listed::Row::first(&amdgpu::TABLE[(self.0 - AMDGPU) as usize..])),
            index => Row::Generic(table::rows().nth(index as usize).expect("`named` found this row")),
        }
    }

    pub fn name(self) -> &'static str {
        match self.row() {
            Row::Generic(row) => row.name,
            Row::Amdgpu(row) | Row::Nvptx(row) => row.name,
        }
    }

    /// `args` are the argument types after arrays decay and qualifiers drop. The error is a message for the user.
    pub fn signature(self, program: &mut Program, args: &[Ty]) -> Result<BuiltinSignature, String> {
        let signature = match self.row() {
            Row::Generic(row) => row.signature(program, args),
            Row::Amdgpu(row) => amdgpu::signature(&row, program, args),
            Row::Nvptx(row) => Ok(nvptx::signature(&row, program, args)),
        };
        let signature = signature.map_err(|fault| self.message(&fault))?;
        let (expected, given) = (signature.params.len(), args.len());
        if expected != given {
            let plural = if expected == 1 { "" } else { "s" };
            return Err(self.message(&format!("takes {expected} argument{plural}, but the call has {given}")));
        }
        Ok(signature)
    }

    /// Whether the GPU has this builtin and accepts its constant arguments (`None` for the others).
    pub fn validate(self, program: &Program, target: &Target, args: &[Option<&Constant>]) -> Result<(), String> {
        let verdict = self.availability(target).and_then(|()| match self.row() {
            Row::Generic(row) => row.validate(program, args),
            Row::Amdgpu(row) => amdgpu::validate(&row, program, target, args),
            Row::Nvptx(row) => nvptx::validate(&row, program, args),
        });
        verdict.map_err(|fault| self.message(&fault))
    }

    /// Whether it reads or writes what an argument points to as an object of that type, like `*pointer`.
    pub fn has_typed_access(self) -> bool {
        use generic::{Memory, Operation};
        let Row::Generic(row) = self.row() else { return false };
        matches!(
            row.operation,
            Operation::Math(..) | Operation::Memory(Memory::NontemporalLoad | Memory::NontemporalStore)
        )
    }

    /// The answer to `__has_builtin`.
    pub fn is_available(self, target: &Target) -> bool {
        self.availability(target).is_ok()
    }

    fn availability(self, target: &Target) -> Result<(), String> {
        match self.row() {
            Row::Generic(_) => Ok(()),
            Row::Amdgpu(row) => amdgpu::availability(&row, target),
            Row::Nvptx(row) => nvptx::availability(&row, target),
        }
    }

    /// The rows word a fault as what follows the builtin's name.
    fn message(self, fault: &str) -> String {
        format!("`{}` {fault}", self.name())
    }
}

impl std::fmt::Debug for Builtin {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

impl BuiltinSignature {
    fn new(result: Ty, params: &[Ty]) -> Self {
        BuiltinSignature { result, params: params.iter().map(|&ty| BuiltinParam { ty, constant: false }).collect() }
    }

    fn with_constants(mut self, ty: Ty, count: usize) -> Self {
        self.params.extend((0..count).map(|_| BuiltinParam { ty, constant: true }));
        self
    }
}
