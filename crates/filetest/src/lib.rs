//! Golden tests in the style of LLVM's: runs their RUN lines, checks expected diagnostics and rewrites assertions.

/// A regular expression that is compiled on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("the pattern is valid"));
        &*REGEX
    }};
}

mod condition;
mod run;
mod script;
mod shell;
pub mod update;
pub mod verify;

pub use run::{Outcome, discover, in_parallel, run};
