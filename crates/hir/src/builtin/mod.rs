//! The compiler's builtin functions, as rows.

use crate::gpu::Target;
use crate::{Constant, Program, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Builtin(u16);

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
        todo!()
    }

    pub fn name(self) -> &'static str {
        todo!()
    }

    /// `args` are the argument types after arrays decay and qualifiers drop. The error is a message for the user.
    pub fn signature(self, program: &mut Program, args: &[Ty]) -> Result<BuiltinSignature, String> {
        todo!()
    }

    /// Whether the GPU has this builtin and accepts its constant arguments (`None` for the others).
    pub fn validate(self, program: &Program, target: &Target, args: &[Option<&Constant>]) -> Result<(), String> {
        todo!()
    }

    /// The answer to `__has_builtin`.
    pub fn is_available(self, target: &Target) -> bool {
        todo!()
    }
}
