//! Names and attributes.

use base::{Span, Symbol};

use super::{Expr, Position, Type};

/// `a`, `::a::b<int>::c`, `decltype(x)::y`.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    pub global: bool,
    /// Never empty.
    pub segments: &'a [Segment<'a>],
    pub span: Span,
}

impl<'a> Path<'a> {
    pub fn last(&self) -> &'a Segment<'a> {
        &self.segments[self.segments.len() - 1]
    }

    pub fn qualifier(&self) -> &'a [Segment<'a>] {
        &self.segments[..self.segments.len() - 1]
    }

    pub fn is_qualified(&self) -> bool {
        self.global || self.segments.len() > 1
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    /// Operators are spelled `operator+`, `operator()`, `operator new[]`, `operator""_x`. Every destructor is `~`,
    /// every conversion function `operator`, and a `decltype(...)` qualifier `decltype`. A constructor has its class's name.
    pub name: Symbol,
    /// The type that a conversion function, destructor or `decltype` qualifier names.
    pub ty: Option<&'a Type<'a>>,
    pub args: Option<&'a [TemplateArg<'a>]>,
    pub position: Position,
    pub span: Span,
}

/// A lone name may arrive as either kind, and so may the name of a template; the checker decides.
#[derive(Clone, Copy, Debug)]
pub enum TemplateArg<'a> {
    Type(&'a Type<'a>),
    Expr(&'a Expr<'a>),
}

/// `__attribute__((name(args)))`, `[[scope::name(args)]]` or `__declspec(name(args))`.
///
/// `alignas(x)` is `aligned`, and `asm("symbol")` after a declarator is `asm`. `property(get = f)` has the one argument `f`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    /// Without a scope, and without the `__` that may surround it.
    pub name: Symbol,
    /// Arguments that do not parse as expressions or types give one `Error`.
    pub args: &'a [&'a Expr<'a>],
    pub span: Span,
}
