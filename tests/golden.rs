//! Runs each file under `tests/golden` as a test, with the code behind `rhipcc test`.

use std::path::Path;
use std::process::ExitCode;

use filetest::Outcome;
use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden");
    let trials = filetest::discover(&root).expect("the folder can be read").into_iter().map(|file| {
        let name = file.strip_prefix(&root).expect("the file is in the folder").display().to_string();
        Trial::test(name, move || match filetest::run(Path::new(env!("CARGO_BIN_EXE_rhipcc")), &file) {
            Outcome::Passed | Outcome::FailedAsExpected => Ok(()),
            Outcome::Unsupported(directive) => Err(format!("the test never runs: {directive}").into()),
            Outcome::Failed(explanation) => Err(explanation.into()),
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
