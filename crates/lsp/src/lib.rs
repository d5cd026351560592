//! The language server. [`query`] answers an editor's questions as plain functions of a [`Workspace`], in byte
//! offsets; `protocol` speaks the Language Server Protocol over them.
//!
//! A whole analysis takes milliseconds, so none is kept: each edit and each question starts from the text.

mod protocol;
pub mod query;
mod text;
mod unit;
mod workspace;

pub use protocol::{Error, Meter, Services, Usage, serve, serve_stdio};
pub use unit::Place;
pub use workspace::{Disk, Workspace};
