//! Text to syntax tree: lexer, preprocessor and parser.

#[cfg(feature = "parser")]
pub mod ast;
mod lex;
pub mod library;
#[cfg(feature = "parser")]
mod parse;
pub mod preprocess;
pub mod token;

pub use lex::lexemes;
#[cfg(feature = "parser")]
pub use parse::{Lazy, Member, NamespaceId, Replacing, Unit, balance, keywords};
