//! What an editor asks. Offsets count bytes of the text that the workspace holds.

mod builtins;
mod completion;
mod cursor;
mod diagnostics;
mod highlight;
mod hover;
mod references;
mod rename;
mod signature;
mod symbols;

pub use analysis::editor::Kind;
pub use completion::{Completions, Offer, complete};
pub use diagnostics::{Fix, Problem, Report, diagnose, kernels};
pub use highlight::{Highlight, Highlights, highlight};
pub use hover::hover;
pub use references::{declaration, definition, occurrences, references};
pub use rename::{prepare_rename, rename};
pub use signature::{Signature, Signatures, signatures};
pub use symbols::{Symbol, symbols};
