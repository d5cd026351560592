//! What it takes to name an entity, for the linker or for the user.

use base::Names;
use frontend::Unit;

use crate::model::Model;

#[derive(Clone, Copy)]
pub struct Naming<'x, 'a> {
    pub model: &'x Model,
    pub unit: &'x Unit<'a>,
    pub names: &'x Names,
}

pub struct Symbolic {
    /// Unique even when it is not exact.
    pub text: String,
    /// Whether clang gives the same name.
    pub exact: bool,
}
