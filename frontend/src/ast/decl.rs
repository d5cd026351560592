//! Declarations. `int a, b;` is two of them.

use base::{Span, Symbol};

use super::{Attribute, Block, Expr, FunctionType, Path, Position, SyntaxError, TemplateArg, TokenRange, Type};
use crate::{Lazy, NamespaceId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeclId(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct Decl<'a> {
    pub id: DeclId,
    pub kind: DeclKind<'a>,
    /// The last segment's name, or [`Symbol::EMPTY`].
    pub name: Symbol,
    /// The declared name as written, if there is one.
    pub path: Option<&'a Path<'a>>,
    pub specifiers: Specifiers,
    /// From before, within and after the declaration.
    pub attributes: &'a [Attribute<'a>],
    /// The `template<...>` heads, outermost first. `template<>` is an empty one. Each `auto` parameter of a lambda
    /// or function adds an invented type parameter, which the parameter's type then names.
    pub templates: &'a [&'a [TemplateParam<'a>]],
    /// The innermost namespace around the text.
    pub namespace: NamespaceId,
    pub access: Access,
    /// Of the name, or of the first token.
    pub span: Span,
    /// Of the name, or [`Position::BUILT_IN`].
    pub position: Position,
    /// The whole declaration, from its template head to the end of its body or last declarator.
    pub tokens: TokenRange,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Specifiers: u16 {
        const STATIC = 1;
        /// Also set by `extern "C"` without braces.
        const EXTERN = 1 << 1;
        const EXTERN_C = 1 << 2;
        const INLINE = 1 << 3;
        /// Also set by `consteval`.
        const CONSTEXPR = 1 << 4;
        const VIRTUAL = 1 << 5;
        const EXPLICIT = 1 << 6;
        const FRIEND = 1 << 7;
        const MUTABLE = 1 << 8;
        const THREAD_LOCAL = 1 << 9;
        /// `template` without `<`: an explicit instantiation, or with `EXTERN` its declaration.
        const INSTANTIATION = 1 << 10;
        /// Between `#pragma clang force_cuda_host_device begin` and `end`.
        const FORCE_HOST_DEVICE = 1 << 11;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind<'a> {
    /// Also fields and parameters. A function declared through a typedef looks like one too.
    Variable {
        ty: &'a Type<'a>,
        init: Option<&'a Lazy<Init<'a>>>,
        bit_width: Option<&'a Expr<'a>>,
    },
    Function(&'a Function<'a>),
    /// `typedef`, or `using name = type`.
    Alias(&'a Type<'a>),
    /// Also `struct S;` and `friend class S;`.
    Class(&'a Class<'a>),
    Enum(&'a Enum<'a>),
    /// `using a::b;`, by `path`.
    Using,
    /// `using namespace a;` by `path`. Only in blocks: the namespace table holds the others.
    UsingNamespace,
    /// Only in blocks, likewise.
    NamespaceAlias(&'a Path<'a>),
    StaticAssert {
        condition: &'a Expr<'a>,
        message: Option<&'a Expr<'a>>,
    },
    /// `auto [a, b] = init;`. A range-for's has no initialiser.
    Bindings {
        ty: &'a Type<'a>,
        names: &'a [(Symbol, Span)],
        init: Option<Init<'a>>,
    },
    /// `name` is a guess at what it would have declared, and `attributes` holds those found in its head.
    Error(SyntaxError<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum Init<'a> {
    /// `= x` or `= {x}`.
    Copy(&'a Expr<'a>),
    /// `(x, y)`.
    Parens(&'a [&'a Expr<'a>]),
    /// `{x, y}`, as an [`ExprKind::Braced`](super::ExprKind::Braced).
    Braces(&'a Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub kind: FunctionKind,
    pub ty: &'a FunctionType<'a>,
    pub definition: Definition<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Ordinary,
    Constructor,
    Destructor,
    Conversion,
    DeductionGuide,
}

#[derive(Clone, Copy, Debug)]
pub enum Definition<'a> {
    None,
    Body(&'a Lazy<&'a FunctionBody<'a>>),
    Default,
    Delete,
    /// `= 0`.
    Pure,
}

#[derive(Clone, Copy, Debug)]
pub struct FunctionBody<'a> {
    pub member_inits: &'a [MemberInit<'a>],
    pub block: Block<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct MemberInit<'a> {
    pub name: &'a Path<'a>,
    pub init: Init<'a>,
    pub is_expansion: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKey {
    Struct,
    Class,
    Union,
}

#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    pub key: ClassKey,
    pub bases: &'a [Base<'a>],
    /// `None` if this is not a definition.
    pub members: Option<&'a Lazy<&'a [&'a Decl<'a>]>>,
    /// From `#pragma pack`.
    pub pack: Option<u32>,
    /// It has no name and no declarator: its members are those of the enclosing scope.
    pub is_anonymous: bool,
    /// The first typedef that names a class without a name of its own, which then links under it.
    pub typedef_name: Option<Symbol>,
}

#[derive(Clone, Copy, Debug)]
pub struct Base<'a> {
    pub ty: &'a Type<'a>,
    pub access: Access,
    pub is_virtual: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum<'a> {
    pub scoped: bool,
    pub underlying: Option<&'a Type<'a>>,
    /// `None` if this is not a definition.
    pub enumerators: Option<&'a [Enumerator<'a>]>,
    /// As for [`Class::typedef_name`].
    pub typedef_name: Option<Symbol>,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator<'a> {
    pub name: Symbol,
    pub value: Option<&'a Expr<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParam<'a> {
    pub name: Symbol,
    pub kind: TemplateParamKind<'a>,
    pub is_pack: bool,
    pub default: Option<TemplateArg<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParamKind<'a> {
    Type,
    Value(&'a Type<'a>),
    Template(&'a [TemplateParam<'a>]),
}
