//! Messages for the user, as values. They are rendered only at the edge.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Remark,
    /// Carries the name that `-W` flags know it by.
    Warning(&'static str),
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// An empty span inserts, and an empty text deletes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// One way to put a fault right. Its edits do not overlap, and are made together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The stable name of the check, which `rhipcc explain` takes. Every warning has one.
    pub name: Option<&'static str>,
    /// [`Span::NONE`] for a fault that has no place in the source.
    pub span: Span,
    pub message: String,
    /// Related places, nearest cause first.
    pub notes: Vec<Label>,
    pub help: Option<String>,
    /// Alternatives, the likeliest first.
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        let name = if let Severity::Warning(name) = severity { Some(name) } else { None };
        Diagnostic { severity, name, span, message: message.into(), notes: Vec::new(), help: None, fixes: Vec::new() }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub fn warning(name: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning(name), span, message)
    }

    pub fn note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Label { span, message: message.into() });
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn named(mut self, name: &'static str) -> Self {
        self.name = Some(name);
        self
    }

    /// Offers to replace each span with its text.
    pub fn fix<T: Into<String>>(
        mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = (Span, T)>,
    ) -> Self {
        let edits = edits.into_iter().map(|(span, text)| Edit { span, text: text.into() }).collect();
        self.fixes.push(Fix { title: title.into(), edits });
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
