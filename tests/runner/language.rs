//! Runs the kernels of `tests/language/`, which check their own results.

use std::path::Path;
use std::process::Command;

use runner::{Checks, Launch};

use crate::support::{ir, load, optimized_ir};

fn check(name: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language");
    let file = folder.join(name).with_extension("hip");
    let [header, text] = [folder.join("check.h"), file.clone()].map(|path| std::fs::read_to_string(path).unwrap());
    let source = text.replacen("#include \"check.h\"", &format!("{header}\n#line 1"), 1);
    for (level, ir, checks) in
        [("-O0", ir(&source, "-O0"), Checks::All), ("-O3", optimized_ir(&source, "-O3"), Checks::None)]
    {
        let mut program = load(&ir, checks);
        let kernels: Vec<_> = program.kernels().iter().map(|kernel| kernel.symbol.clone()).collect();
        assert_eq!(kernels.len(), text.matches("TEST(").count());
        for kernel in kernels {
            let line = program.allocate(4).unwrap();
            program
                .launch(&kernel, &Launch::linear(1, 1), &[line.into()])
                .unwrap_or_else(|error| panic!("{kernel} at {level}: {error}"));
            assert_eq!(program.view::<i32>(line), [0], "{kernel} fails at {level} on this line of {}", file.display());
        }
    }
    check_on_host(&file);
}

/// The same checks must hold as plain C++, where clang is installed.
fn check_on_host(file: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let Ok(built) =
        Command::new("clang++-22").args(["-w", "-std=c++17", "-x", "c++", "-o"]).arg(&program).arg(file).status()
    else {
        return;
    };
    assert!(built.success() && Command::new(program).status().unwrap().success());
}

macro_rules! files {
    ($($name:ident),*) => { $(#[test] fn $name() { check(stringify!($name)) })* };
}

files!(arithmetic, classes, constants, data, lambdas, library, overloads, statements, templates);
