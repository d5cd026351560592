//! Types as written.

use base::Span;

use super::{Attribute, ClassKey, Decl, Expr, Path};

#[derive(Clone, Copy, Debug)]
pub struct Type<'a> {
    pub kind: TypeKind<'a>,
    pub quals: Quals,
    pub span: Span,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Quals: u8 {
        const CONST = 1;
        const VOLATILE = 2;
        const RESTRICT = 4;
    }
}

#[derive(Clone, Copy, Debug)]
pub enum TypeKind<'a> {
    Builtin(BuiltinType),
    Auto,
    DecltypeAuto,
    /// With or without `typename`.
    Named(&'a Path<'a>),
    /// `struct S`, or `enum E` if the key is `None`.
    Elaborated(Option<ClassKey>, &'a Path<'a>),
    /// A class or enum defined in these specifiers. Its declaration also stands just before the one that holds this.
    Defined(&'a Decl<'a>),
    Decltype(&'a Expr<'a>),
    /// `typeof(x)`; the operand may be an [`ExprKind::Type`](super::ExprKind::Type).
    Typeof(&'a Expr<'a>),
    /// `__underlying_type(T)`.
    Underlying(&'a Type<'a>),
    Pointer(&'a Type<'a>),
    Reference {
        to: &'a Type<'a>,
        rvalue: bool,
    },
    MemberPointer {
        class: &'a Path<'a>,
        to: &'a Type<'a>,
    },
    Array {
        element: &'a Type<'a>,
        length: Option<&'a Expr<'a>>,
    },
    Function(&'a FunctionType<'a>),
    /// `vector_size`, `ext_vector_type` or `address_space`, around the type that it changes. Other attributes belong
    /// to the declaration.
    Attributed(&'a Type<'a>, &'a Attribute<'a>),
    /// `T...` as a template argument or base, and the whole type of a function parameter pack.
    Expansion(&'a Type<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum BuiltinType {
    Void, Bool, Char, SignedChar, UnsignedChar, Short, UnsignedShort, Int, UnsignedInt, Long, UnsignedLong, LongLong,
    UnsignedLongLong, Int128, UnsignedInt128, WideChar, Char8, Char16, Char32,
    BFloat16, Float16, Fp16, Float, Double, LongDouble, BufferResource, Texture,
    /// `_Complex`, `__float128`, `_BitInt` and the like, by name.
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub struct FunctionType<'a> {
    /// The trailing type if there is one; `void` for constructors and destructors; `auto` for a lambda without one.
    pub result: &'a Type<'a>,
    pub trailing: bool,
    /// Each is a `Variable`, whose initialiser is the default argument. `(void)` gives none.
    pub params: &'a [&'a Decl<'a>],
    pub variadic: bool,
    pub quals: Quals,
    /// `Some(true)` for `&&`.
    pub ref_qualifier: Option<bool>,
}
