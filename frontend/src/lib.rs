//! Text to syntax tree: lexer, preprocessor and parser.

pub mod ast;
mod lex;
pub mod library;
mod parse;
pub mod preprocess;
pub mod token;

pub use parse::{Lazy, Member, NamespaceId, Unit};
