//! What can go wrong in loading or running a kernel.

use std::fmt;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The IR, the arguments or the launch is wrong, or is past a limit.
    #[error("{0}")]
    Invalid(String),
    /// A thread reached something that only a GPU can do.
    #[error("{0}")]
    Unsupported(Remark),
    /// The kernel has a bug.
    #[error("{0}")]
    Fault(Box<Finding>),
}

impl Error {
    pub fn fault(&self) -> Option<Fault> {
        if let Error::Fault(finding) = self { Some(finding.fault) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    OutOfBounds,
    Misaligned,
    WriteToConstant,
    Uninitialized,
    Race,
    DivergentBarrier,
    Deadlock,
    BadFree,
    BadCall,
    DivisionByZero,
    /// A failed `assert` or a call to `abort`, for instance.
    Trap,
    Unreachable,
    StackOverflow,
    OutOfSteps,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub fault: Fault,
    pub summary: Remark,
    pub notes: Vec<Remark>,
}

/// A sentence about a place in the source. IR without line tables has no places.
#[derive(Clone, Debug)]
pub struct Remark {
    pub location: Option<Location>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl Remark {
    /// As a compiler would print it; `level` is `error` or `note`.
    pub fn labelled(&self, level: &str) -> String {
        match &self.location {
            Some(Location { file, line, column }) => format!("{file}:{line}:{column}: {level}: {}", self.text),
            None => format!("{level}: {}", self.text),
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.labelled("error"))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary.fmt(out)?;
        self.notes.iter().try_for_each(|note| write!(out, "\n{}", note.labelled("note")))
    }
}

pub(crate) fn finding(fault: Fault, summary: Remark, notes: Vec<Remark>) -> Error {
    Error::Fault(Box::new(Finding { fault, summary, notes }))
}

pub(crate) fn out_of_memory(error: std::io::Error) -> Error {
    Error::Invalid(format!("cannot get memory to run the kernel: {error}"))
}
