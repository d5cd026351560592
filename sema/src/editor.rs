//! What an editor asks of the checker beyond a compile, and the index that it gets back.

use std::cell::RefCell;

use base::{Span, Symbol};

pub struct Editor {
    pub task: Task,
    /// Filled in by [`Task::Index`] and [`Task::Probe`].
    pub index: RefCell<Index>,
}

pub enum Task {
    /// Also look for errors in the device code that nothing calls or instantiates, in the files so named.
    Diagnose(Box<dyn Fn(&str) -> bool>),
    /// Resolve every name in the user's files, host code included.
    Index,
    Probe(Probe),
}

/// Asks what could be written where the identifier [`Probe::MARKER`] stands.
pub struct Probe {
    /// The names to try in namespaces, besides those that the user's files spell.
    pub built_in_names: Vec<&'static str>,
    pub accepts: Box<dyn Fn(&str) -> bool>,
    /// A class stands for its constructors.
    pub is_call: bool,
}

impl Probe {
    pub const MARKER: &'static str = "__rhipcc_cursor";
}

#[derive(Default)]
pub struct Index {
    pub items: Vec<Item>,
    /// Every identifier that the parser was given and the user spelled, in order.
    pub mentions: Vec<Mention>,
    /// The declarations outside functions.
    pub outline: Vec<Heading>,
    /// The answer to a probe, as indices of `items`. `None` if the marker was never looked up.
    pub offers: Option<Vec<usize>>,
}

pub struct Mention {
    pub span: Span,
    pub name: Symbol,
    /// None if it could not be resolved; several if template instances differ, or no overload was chosen.
    pub items: Vec<usize>,
}

pub struct Heading {
    pub item: usize,
    pub name: Span,
    /// From the first token to the last, as written.
    pub extent: Span,
    pub members: Vec<Heading>,
}

/// Something that has a name. All instances of a template, and of what it declares, are one item.
#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub kind: Kind,
    /// Of its name. A namespace has none.
    pub declarations: Vec<Span>,
    pub definition: Option<Span>,
    /// As C++.
    pub signature: String,
    /// Each is a part of `signature`.
    pub parameters: Vec<String>,
    /// Paragraphs of Markdown.
    pub facts: Vec<String>,
    /// For what is declared in a function or template head, the declaration outside which it cannot be named.
    pub confines: Option<Span>,
    /// Equal in all files that declare it, if they can share it without a header.
    pub link_name: Option<String>,
    pub is_constant: bool,
    /// A virtual function, or one that the language calls by its name.
    pub is_called_implicitly: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Namespace,
    Class,
    Enum,
    Alias,
    TemplateParameter,
    Enumerator,
    Kernel,
    Function,
    Method,
    Field,
    Variable,
    Parameter,
    Macro,
}

impl Item {
    pub fn new(name: &str, kind: Kind, signature: String) -> Self {
        Item {
            name: name.to_owned(),
            kind,
            declarations: Vec::new(),
            definition: None,
            signature,
            parameters: Vec::new(),
            facts: Vec::new(),
            confines: None,
            link_name: None,
            is_constant: false,
            is_called_implicitly: false,
        }
    }
}
