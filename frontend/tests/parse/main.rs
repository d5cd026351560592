//! The parser, from source text.

mod declarations;
mod errors;
mod lookup;
mod print;
mod statements;

use std::io;
use std::path::Path;

use base::{Files, Names, Sources};
use bumpalo::Bump;
use expect_test::Expect;
use rhipcc_frontend::Unit;
use rhipcc_frontend::ast::{DeclKind, Definition, Function};
use rhipcc_frontend::preprocess::{Config, Input, preprocess};
use rhipcc_frontend::token::{Library, LibraryChunk, Token};

use crate::print::Printer;

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// Each chunk under the one name that it declares.
struct Chunks(Vec<(base::Symbol, LibraryChunk)>);

impl Library for Chunks {
    fn take(&mut self, name: base::Symbol) -> Vec<LibraryChunk> {
        self.0.extract_if(.., |(declared, _)| *declared == name).map(|(_, chunk)| chunk).collect()
    }
}

fn tokens(text: &str, names: &Names) -> Vec<Token> {
    let inputs = vec![Input::Main(Path::new("test.hip"), text.into())];
    preprocess(inputs, Config::default(), &NoFiles, names, &Sources::default()).tokens
}

fn with_tokens<T>(names: &Names, tokens: Vec<Token>, library: Chunks, inspect: impl FnOnce(&Printer) -> T) -> T {
    let arena = Bump::new();
    let unit = Unit::parse(&arena, names, tokens, Box::new(library), 20, rhipcc_frontend::Replacing::Nothing);
    inspect(&Printer { unit: &unit, names, errors: Default::default() })
}

fn with_unit<T>(text: &str, inspect: impl FnOnce(&Printer) -> T) -> T {
    let names = Names::default();
    with_tokens(&names, tokens(text, &names), Chunks(Vec::new()), inspect)
}

fn print_unit(printer: &Printer) -> String {
    let diagnostics = printer.unit.diagnostics().into_iter().map(|diagnostic| format!("error: {}", diagnostic.message));
    let declarations = printer.unit.declarations().iter().map(|decl| printer.decl(decl));
    diagnostics.chain(declarations).map(|line| line + "\n").collect()
}

/// Compares the declarations, one to a line.
fn check(text: &str, expected: Expect) {
    expected.assert_eq(&with_unit(text, print_unit));
}

/// Compares the statements of a function that follows `context`, one to a line.
fn check_body(context: &str, body: &str, expected: Expect) {
    expected.assert_eq(&with_unit(&format!("{context}\nvoid test() {{\n{body}\n}}"), |printer| {
        let last = printer.unit.declarations().last().unwrap();
        let DeclKind::Function(Function { definition: Definition::Body(body), .. }) = last.kind else {
            panic!("not a function: {}", printer.decl(last))
        };
        printer.unit.body(body).block.stmts.iter().map(|stmt| printer.stmt(stmt) + "\n").collect::<String>()
    }));
}
