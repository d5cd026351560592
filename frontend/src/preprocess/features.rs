//! The answers to `__has_attribute`, `__has_feature` and their kin.

const ATTRIBUTES: &str = "address_space aligned alloc_align alloc_size always_inline amdgpu_flat_work_group_size \
    amdgpu_max_num_work_groups amdgpu_num_sgpr amdgpu_num_vgpr amdgpu_waves_per_eu artificial cold const constant \
    convergent deprecated device ext_vector_type fallthrough flatten format global grid_constant host hot launch_bounds malloc \
    managed may_alias nodebug noinline nonnull noreturn nothrow packed pure returns_nonnull shared unused used \
    vector_size visibility warn_unused_result weak";

const FEATURES: &str = "attribute_deprecated_with_message attribute_ext_vector_type attribute_unused_on_fields \
    cxx_access_control_sfinae cxx_aggregate_nsdmi cxx_alias_templates cxx_alignas cxx_alignof cxx_atomic \
    cxx_attributes cxx_auto_type cxx_binary_literals cxx_constexpr cxx_contextual_conversions cxx_decltype \
    cxx_decltype_auto cxx_decltype_incomplete_return_types cxx_default_function_template_args \
    cxx_defaulted_functions cxx_delegating_constructors cxx_deleted_functions cxx_exceptions \
    cxx_explicit_conversions cxx_generalized_initializers cxx_generic_lambdas cxx_implicit_moves \
    cxx_inheriting_constructors cxx_init_captures cxx_inline_namespaces cxx_lambdas cxx_local_type_template_args \
    cxx_noexcept cxx_nonstatic_member_init cxx_nullptr cxx_override_control cxx_range_for cxx_raw_string_literals \
    cxx_reference_qualified_functions cxx_relaxed_constexpr cxx_return_type_deduction cxx_rtti \
    cxx_rvalue_references cxx_static_assert cxx_strong_enums cxx_trailing_return cxx_unicode_literals \
    cxx_unrestricted_unions cxx_user_literals cxx_variable_templates cxx_variadic_templates enumerator_attributes \
    is_base_of is_class is_empty is_enum is_pod is_standard_layout is_trivial is_trivially_copyable is_union \
    underlying_type";

const KEYWORDS: &str = "_Alignas _Alignof _Atomic _BitInt _Complex _Float16 _Generic _Noreturn _Static_assert \
    __alignof __alignof__ __asm __asm__ __attribute __attribute__ __bf16 __const __const__ __declspec __decltype \
    __extension__ __float128 __fp16 __func__ __inline __inline__ __int128 __null __restrict __restrict__ __signed__ \
    __thread __typeof __typeof__ __volatile __volatile__ alignas alignof asm auto bool break case catch char \
    char16_t char32_t class const const_cast constexpr continue decltype default delete do double dynamic_cast else \
    enum explicit export extern false float for friend goto if inline int long mutable namespace new noexcept \
    nullptr operator private protected public register reinterpret_cast return short signed sizeof static \
    static_assert static_cast struct switch template this thread_local throw true try typedef typeid typename union \
    unsigned using virtual void volatile wchar_t while";

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// `__name__` is another spelling of `name`.
fn plain(name: &str) -> &str {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name)
}

pub(super) fn has_attribute(name: &str) -> bool {
    lists(ATTRIBUTES, plain(name))
}

pub(super) fn has_scoped_attribute(scope: &str, name: &str) -> bool {
    matches!(plain(scope), "gnu" | "clang" | "_Clang") && has_attribute(name)
}

/// The date of the attribute's latest wording, or zero.
pub(super) fn standard_attribute(name: &str) -> u32 {
    match plain(name) {
        "noreturn" => 200809,
        "deprecated" => 201309,
        "fallthrough" | "maybe_unused" => 201603,
        "likely" | "unlikely" => 201803,
        "nodiscard" => 201907,
        _ => 0,
    }
}

pub(super) fn has_feature(name: &str) -> bool {
    lists(FEATURES, plain(name))
}

pub(super) fn is_keyword(word: &str) -> bool {
    lists(KEYWORDS, word)
}
