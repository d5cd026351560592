//! The identifiers that the parser gives a meaning of their own.

use base::{Names, Symbol};

use crate::ast::{Access, BuiltinType, CastKind, ClassKey, Quals, Specifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Keyword {
    Qual(Quals), Specifier(Specifiers), Typedef,
    /// A specifier without effect on device code.
    Inert,
    Type(BuiltinType), Signed, Unsigned, Auto, Decltype, Typeof, Underlying, Typename, Class(ClassKey), Enum,
    Attribute, Declspec, Alignas, Noinline, Extension,
    Access(Access), Namespace, Using, Template, StaticAssert, Operator, Asm,
    If, Else, For, While, Do, Switch, Case, Default, Break, Continue, Return, Goto, Try, Catch,
    Cast(CastKind), Sizeof, Alignof, Noexcept, Typeid, New, Delete, Throw, This, Bool(bool), NullPtr, GnuNull,
    /// Starts a feature that we lack, named in the plural.
    Unsupported(&'static str),
}

impl Keyword {
    /// Whether it can begin the specifiers of a declaration or type.
    pub fn is_specifier(self) -> bool {
        use Keyword::*;
        matches!(self, Qual(_) | Specifier(_) | Typedef | Inert | Type(_) | Signed | Unsigned | Auto)
            || matches!(self, Decltype | Typeof | Underlying | Typename | Class(_) | Enum)
    }
}

const KEYWORDS: &[(&str, Keyword)] = {
    use Keyword::*;
    &[
        ("const __const __const__", Qual(Quals::CONST)),
        ("volatile __volatile __volatile__", Qual(Quals::VOLATILE)),
        ("__restrict __restrict__", Qual(Quals::RESTRICT)),
        ("_Nonnull _Nullable _Null_unspecified", Qual(Quals::empty())),
        ("static", Specifier(Specifiers::STATIC)),
        ("extern", Specifier(Specifiers::EXTERN)),
        ("inline __inline __inline__", Specifier(Specifiers::INLINE)),
        ("constexpr", Specifier(Specifiers::CONSTEXPR)),
        ("virtual", Specifier(Specifiers::VIRTUAL)),
        ("explicit", Specifier(Specifiers::EXPLICIT)),
        ("friend", Specifier(Specifiers::FRIEND)),
        ("mutable", Specifier(Specifiers::MUTABLE)),
        ("thread_local _Thread_local __thread", Specifier(Specifiers::THREAD_LOCAL)),
        ("typedef", Typedef),
        ("register _Noreturn __cdecl", Inert),
        ("void", Type(BuiltinType::Void)),
        ("bool", Type(BuiltinType::Bool)),
        ("char", Type(BuiltinType::Char)),
        ("short", Type(BuiltinType::Short)),
        ("int", Type(BuiltinType::Int)),
        ("long", Type(BuiltinType::Long)),
        ("__int128 __int128_t", Type(BuiltinType::Int128)),
        ("__amdgpu_buffer_rsrc_t", Type(BuiltinType::BufferResource)),
        ("__amdgpu_texture_t", Type(BuiltinType::Texture)),
        ("__uint128_t", Type(BuiltinType::UnsignedInt128)),
        ("wchar_t", Type(BuiltinType::WideChar)),
        ("char16_t", Type(BuiltinType::Char16)),
        ("char32_t", Type(BuiltinType::Char32)),
        ("__bf16", Type(BuiltinType::BFloat16)),
        ("_Float16", Type(BuiltinType::Float16)),
        ("__fp16", Type(BuiltinType::Fp16)),
        ("float", Type(BuiltinType::Float)),
        ("double", Type(BuiltinType::Double)),
        ("_Complex __complex__", Type(BuiltinType::Unsupported("_Complex"))),
        ("__float128", Type(BuiltinType::Unsupported("__float128"))),
        ("_BitInt _ExtInt", Type(BuiltinType::Unsupported("_BitInt"))),
        ("_Atomic", Type(BuiltinType::Unsupported("_Atomic"))),
        ("signed __signed __signed__", Signed),
        ("unsigned", Unsigned),
        ("auto __auto_type", Auto),
        ("decltype __decltype", Decltype),
        ("typeof __typeof __typeof__", Typeof),
        ("__underlying_type", Underlying),
        ("typename", Typename),
        ("struct", Class(ClassKey::Struct)),
        ("class", Class(ClassKey::Class)),
        ("union", Class(ClassKey::Union)),
        ("enum", Enum),
        ("__attribute__ __attribute", Attribute),
        ("__declspec", Declspec),
        ("alignas _Alignas", Alignas),
        ("__noinline__", Noinline),
        ("__extension__", Extension),
        ("public", Access(self::Access::Public)),
        ("protected", Access(self::Access::Protected)),
        ("private", Access(self::Access::Private)),
        ("namespace", Namespace),
        ("using", Using),
        ("template", Template),
        ("static_assert _Static_assert", StaticAssert),
        ("operator", Operator),
        ("asm __asm __asm__", Asm),
        ("if", If),
        ("else", Else),
        ("for", For),
        ("while", While),
        ("do", Do),
        ("switch", Switch),
        ("case", Case),
        ("default", Default),
        ("break", Break),
        ("continue", Continue),
        ("return", Return),
        ("goto", Goto),
        ("try", Try),
        ("catch", Catch),
        ("static_cast", Cast(CastKind::Static)),
        ("const_cast", Cast(CastKind::Const)),
        ("reinterpret_cast", Cast(CastKind::Reinterpret)),
        ("dynamic_cast", Cast(CastKind::Dynamic)),
        ("sizeof", Sizeof),
        ("alignof _Alignof __alignof __alignof__", Alignof),
        ("noexcept", Noexcept),
        ("typeid", Typeid),
        ("new", New),
        ("delete", Delete),
        ("throw", Throw),
        ("this", This),
        ("true", Bool(true)),
        ("false", Bool(false)),
        ("nullptr", NullPtr),
        ("__null", GnuNull),
        ("_Generic", Unsupported("'_Generic' selections")),
        ("__real__ __imag__", Unsupported("'_Complex' numbers")),
    ]
};

const SINCE_CXX20: &[(&str, Keyword)] = &[
    ("char8_t", Keyword::Type(BuiltinType::Char8)),
    ("consteval", Keyword::Specifier(Specifiers::CONSTEXPR)),
    ("constinit", Keyword::Inert),
    ("concept", Keyword::Unsupported("concepts")),
    ("requires", Keyword::Unsupported("'requires' clauses")),
    ("co_await co_yield co_return", Keyword::Unsupported("coroutines")),
];

/// Of all standards.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().chain(SINCE_CXX20).flat_map(|(spellings, _)| spellings.split(' '))
}

/// Indexed by symbol; each keyword's row of its table.
pub struct Keywords(Vec<Option<&'static Keyword>>);

impl Keywords {
    pub fn new(names: &Names, standard: u32) -> Self {
        let mut table = Vec::new();
        for (spellings, keyword) in KEYWORDS.iter().chain(if standard >= 20 { SINCE_CXX20 } else { &[] }) {
            for spelling in spellings.split(' ') {
                let index = names.intern(spelling).index();
                table.resize(table.len().max(index + 1), None);
                table[index] = Some(keyword);
            }
        }
        Keywords(table)
    }

    pub fn get(&self, name: Symbol) -> Option<Keyword> {
        self.0.get(name.index()).copied().flatten().copied()
    }
}
