//! Errors as values.
//!
//! A failure is reported only when it reaches code that the GPU runs. On the way, overload resolution may drop it
//! (SFINAE), and host code may turn it into an opaque value.

use std::rc::Rc;

use base::{Diagnostic, Span};
use frontend::ast::SyntaxError;

/// Longer chains of instances lose their middle: the outermost is the user's line.
const MAX_NOTES: usize = 12;

/// Shared, because a failed declaration gives the same failure to each of its uses.
#[derive(Clone, Debug)]
pub struct Fail(Rc<Diagnostic>);

pub type Checked<T> = Result<T, Fail>;

impl Fail {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Diagnostic::error(span, message).into()
    }

    pub fn note(mut self, span: Span, message: impl FnOnce() -> String) -> Self {
        let notes = &mut Rc::make_mut(&mut self.0).notes;
        notes.truncate(MAX_NOTES - 1);
        notes.push(base::Label { span, message: message() });
        self
    }

    pub fn named(mut self, name: &'static str) -> Self {
        Rc::make_mut(&mut self.0).name = Some(name);
        self
    }

    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0
    }
}

impl From<Diagnostic> for Fail {
    fn from(diagnostic: Diagnostic) -> Self {
        Fail(Rc::new(diagnostic))
    }
}

impl From<SyntaxError<'_>> for Fail {
    fn from(error: SyntaxError) -> Self {
        Fail::new(error.span, error.message)
    }
}

/// Returns an error at a span.
macro_rules! bail {
    ($span:expr, $($message:tt)*) => {
        return Err($crate::check::fail::Fail::new($span, format!($($message)*)))
    };
}
pub(super) use bail;
