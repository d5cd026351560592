//! Sources, spans, names and diagnostics: what every phase shares.

mod diagnostic;
mod files;
mod names;
mod prefix_map;
mod source;

pub use diagnostic::{Diagnostic, Edit, Fix, Label, Severity};
pub use files::Files;
pub use names::{Names, Symbol};
pub use prefix_map::PrefixMap;
pub use source::{Expansion, ExpansionId, Location, SourceFile, Sources, Span};
