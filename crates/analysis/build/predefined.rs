//! The predefined macros that depend on no option but the language standard, as a built-in header.
//!
//! They are clang 22's for device code with an x86-64 Linux host, less the language features that rhipcc lacks.

/// Macros whose value is 1.
const FLAGS: &str = "__RHIPCC__ __clang__ __llvm__ __STDC__ \
    __STDC_HOSTED__ __STDC_UTF_16__ __STDC_UTF_32__ __STDCPP_THREADS__ _GNU_SOURCE _LP64 __LP64__ __LITTLE_ENDIAN__ \
    __ELF__ __linux __linux__ __gnu_linux__ __unix __unix__ __amd64 __amd64__ __x86_64 __x86_64__ __k8 __k8__ \
    __tune_k8__ __code_model___ __FXSR__ __MMX__ __SSE__ __SSE2__ __SSE_MATH__ __SSE2_MATH__ __SEG_FS __SEG_GS \
    __FLOAT128__ __NO_MATH_ERRNO__ __NO_MATH_INLINES __CONSTANT_CFSTRINGS__ __DEPRECATED __EXCEPTIONS \
    __PRAGMA_REDEFINE_EXTNAME __GNUC_GNU_INLINE__ __GXX_EXPERIMENTAL_CXX0X__ __GXX_RTTI __GXX_WEAK__ \
    __GCC_ASM_FLAG_OUTPUTS__ __GCC_ATOMIC_TEST_AND_SET_TRUEVAL __GCC_HAVE_DWARF2_CFI_ASM __WINT_UNSIGNED__ \
    __GCC_HAVE_SYNC_COMPARE_AND_SWAP_1 __GCC_HAVE_SYNC_COMPARE_AND_SWAP_2 __GCC_HAVE_SYNC_COMPARE_AND_SWAP_4 \
    __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8";

#[rustfmt::skip]
const VALUES: &[(&str, &str)] = &[
    ("__clang_major__", "22"), ("__clang_minor__", "1"), ("__clang_patchlevel__", "0"),
    ("__clang_version__", "\"22.1.0\""), ("__VERSION__", concat!("\"rhipcc ", env!("CARGO_PKG_VERSION"), "\"")),
    ("__clang_literal_encoding__", "\"UTF-8\""), ("__clang_wide_literal_encoding__", "\"UTF-32\""),
    ("__GNUC__", "4"), ("__GNUC_MINOR__", "2"), ("__GNUC_PATCHLEVEL__", "1"), ("__GNUG__", "4"),
    ("__GXX_ABI_VERSION", "1002"), ("__PIC__", "2"), ("__pic__", "2"), ("__OBJC_BOOL_IS_BOOL", "0"),
    ("__REGISTER_PREFIX__", ""), ("__USER_LABEL_PREFIX__", ""), ("__private_extern__", "extern"),
    ("__ORDER_LITTLE_ENDIAN__", "1234"), ("__ORDER_BIG_ENDIAN__", "4321"), ("__ORDER_PDP_ENDIAN__", "3412"),
    ("__BYTE_ORDER__", "__ORDER_LITTLE_ENDIAN__"), ("__BIGGEST_ALIGNMENT__", "16"),
    ("__STDCPP_DEFAULT_NEW_ALIGNMENT__", "16UL"), ("__GCC_CONSTRUCTIVE_SIZE", "128"), ("__GCC_DESTRUCTIVE_SIZE", "128"),
    ("__CHAR_BIT__", "8"), ("__BOOL_WIDTH__", "1"), ("__LLONG_WIDTH__", "64"), ("__POINTER_WIDTH__", "64"),
    ("__BITINT_MAXWIDTH__", "128"), ("__SCHAR_MAX__", "127"), ("__LONG_LONG_MAX__", "9223372036854775807LL"),
    ("__CHAR16_TYPE__", "unsigned short"), ("__CHAR32_TYPE__", "unsigned int"), ("__WCHAR_TYPE__", "int"),
    ("__WINT_TYPE__", "unsigned int"), ("__FLT_RADIX__", "2"), ("__DECIMAL_DIG__", "__LDBL_DECIMAL_DIG__"),
];

/// A prefix, the first value, and the rest of each name.
const ENUMERATIONS: &[(&str, u32, &str)] = &[
    ("__ATOMIC_", 0, "RELAXED CONSUME ACQUIRE RELEASE ACQ_REL SEQ_CST"),
    ("__MEMORY_SCOPE_", 0, "SYSTEM DEVICE WRKGRP WVFRNT SINGLE CLUSTR"),
    ("__HIP_MEMORY_SCOPE_", 1, "SINGLETHREAD WAVEFRONT WORKGROUP AGENT SYSTEM CLUSTER"),
    ("__OPENCL_MEMORY_SCOPE_", 0, "WORK_ITEM WORK_GROUP DEVICE ALL_SVM_DEVICES SUB_GROUP"),
];

const FLOAT_CLASSES: &str = "SNAN QNAN NEGINF NEGNORMAL NEGSUBNORMAL NEGZERO POSZERO POSSUBNORMAL POSNORMAL POSINF";

#[rustfmt::skip]
const SIZES: &[(&str, u32)] = &[
    ("SHORT", 2), ("INT", 4), ("LONG", 8), ("LONG_LONG", 8), ("INT128", 16), ("FLOAT", 4), ("DOUBLE", 8),
    ("LONG_DOUBLE", 8), ("FLOAT128", 16), ("POINTER", 8), ("PTRDIFF_T", 8), ("SIZE_T", 8), ("WCHAR_T", 4), ("WINT_T", 4),
];

const FLOAT_LIMITS: [&str; 5] = ["MIN", "MAX", "NORM_MAX", "EPSILON", "DENORM_MIN"];
const FLOAT_COUNTS: [&str; 7] = ["MANT_DIG", "DIG", "DECIMAL_DIG", "MIN_EXP", "MAX_EXP", "MIN_10_EXP", "MAX_10_EXP"];

struct Format {
    limits: [&'static str; 5],
    counts: [i32; 7],
}

const HALF: Format = Format {
    limits: ["6.103515625e-5", "6.5504e+4", "6.5504e+4", "9.765625e-4", "5.9604644775390625e-8"],
    counts: [11, 3, 5, -13, 16, -4, 4],
};
const SINGLE: Format = Format {
    limits: ["1.17549435e-38", "3.40282347e+38", "3.40282347e+38", "1.19209290e-7", "1.40129846e-45"],
    counts: [24, 6, 9, -125, 128, -37, 38],
};
const DOUBLE: Format = Format {
    limits: [
        "2.2250738585072014e-308",
        "1.7976931348623157e+308",
        "1.7976931348623157e+308",
        "2.2204460492503131e-16",
        "4.9406564584124654e-324",
    ],
    counts: [53, 15, 17, -1021, 1024, -307, 308],
};

/// For each standard, the `__cpp_` macros that it adds or raises.
const LANGUAGE_FEATURES: &[(u32, &str)] = &[
    (
        201103,
        "alias_templates=200704 attributes=200809 constexpr=200704 constexpr_in_decltype=201711 decltype=200707 \
         delegating_constructors=200604 exceptions=199711 inheriting_constructors=201511 initializer_lists=200806 \
         lambdas=200907 nsdmi=200809 range_based_for=200907 raw_strings=200710 ref_qualifiers=200710 rtti=199711 \
         rvalue_references=200610 static_assert=201411 unicode_characters=200704 unicode_literals=200710 \
         user_defined_literals=200809 variadic_templates=200704",
    ),
    (
        201402,
        "aggregate_nsdmi=201304 binary_literals=201304 constexpr=201304 decltype_auto=201304 digit_separators=201309 \
         generic_lambdas=201304 init_captures=201304 return_type_deduction=201304 sized_deallocation=201309 \
         variable_templates=201304",
    ),
    (
        201703,
        "aggregate_bases=201603 aligned_new=201606 capture_star_this=201603 constexpr=201603 deduction_guides=201703 \
         enumerator_attributes=201411 fold_expressions=201603 guaranteed_copy_elision=201606 hex_float=201603 \
         if_constexpr=201606 inline_variables=201606 namespace_attributes=201411 nested_namespace_definitions=201411 \
         noexcept_function_type=201510 nontype_template_args=201411 nontype_template_parameter_auto=201606 \
         range_based_for=201603 structured_bindings=201606 template_auto=201606 template_template_args=201611 \
         variadic_using=201611",
    ),
    (202002, "designated_initializers=201707 generic_lambdas=201707"),
];

struct Header(String);

pub fn header() -> String {
    let mut header = Header(String::new());
    FLAGS.split(' ').for_each(|name| header.define(name, 1));
    VALUES.iter().for_each(|(name, value)| header.define(name, value));
    SIZES.iter().for_each(|(name, size)| header.define(&format!("__SIZEOF_{name}__"), size));
    for &(prefix, first, names) in ENUMERATIONS {
        names.split(' ').zip(first..).for_each(|(name, value)| header.define(&format!("{prefix}{name}"), value));
    }
    for (name, bit) in FLOAT_CLASSES.split(' ').zip(0..) {
        header.define(&format!("__FPCLASS_{name}"), format!("{:#06x}", 1 << bit));
    }
    for name in "BOOL CHAR CHAR16_T CHAR32_T WCHAR_T SHORT INT LONG LLONG POINTER".split(' ') {
        header.define(&format!("__CLANG_ATOMIC_{name}_LOCK_FREE"), 2);
        header.define(&format!("__GCC_ATOMIC_{name}_LOCK_FREE"), 2);
    }
    header.integers();
    for (name, format, suffix) in
        [("FLT16", HALF, "F16"), ("FLT", SINGLE, "F"), ("DBL", DOUBLE, ""), ("LDBL", DOUBLE, "L")]
    {
        header.float(name, &format, suffix);
    }
    for (standard, features) in LANGUAGE_FEATURES {
        header.0 += &format!("#if __cplusplus >= {standard}L\n");
        for (name, date) in features.split(' ').filter_map(|feature| feature.split_once('=')) {
            header.define(&format!("__cpp_{name}"), format!("{date}L"));
        }
        header.0 += "#endif\n";
    }
    header.0
}

#[derive(Clone, Copy)]
struct Integer {
    bits: u32,
    signed: bool,
}

impl Integer {
    fn suffix(self) -> String {
        format!("{}{}", if self.signed || self.bits < 32 { "" } else { "U" }, if self.bits == 64 { "L" } else { "" })
    }

    /// The type's name, and its length modifier in `printf`.
    fn spelling(self) -> (&'static str, &'static str) {
        let (signed, unsigned, length) = match self.bits {
            8 => ("signed char", "unsigned char", "hh"),
            16 => ("short", "unsigned short", "h"),
            32 => ("int", "unsigned int", ""),
            _ => ("long int", "long unsigned int", "l"),
        };
        (if self.signed { signed } else { unsigned }, length)
    }
}

impl Header {
    fn define(&mut self, name: &str, value: impl std::fmt::Display) {
        self.0 += &format!("#define {name} {value}\n");
    }

    fn integers(&mut self) {
        for (sign, signed) in [("", true), ("U", false)] {
            for bits in [8, 16, 32, 64] {
                self.literal(&format!("{sign}INT{bits}"), Integer { bits, signed });
                for family in ["LEAST", "FAST"] {
                    self.typedef(&format!("{sign}INT_{family}{bits}"), Integer { bits, signed });
                    if signed {
                        self.define(&format!("__INT_{family}{bits}_WIDTH__"), bits);
                    }
                }
            }
            let widest = Integer { bits: 64, signed };
            self.literal(&format!("{sign}INTMAX"), widest);
            self.define(&format!("__{sign}INTMAX_WIDTH__"), 64);
            for name in [format!("{sign}INTPTR").as_str(), if signed { "PTRDIFF" } else { "SIZE" }] {
                self.typedef(name, widest);
                self.define(&format!("__{name}_WIDTH__"), 64);
            }
        }
        for (name, bits) in [("SHRT", 16), ("INT", 32), ("LONG", 64), ("WCHAR", 32), ("WINT", 32), ("SIG_ATOMIC", 32)] {
            self.maximum(name, Integer { bits, signed: name != "WINT" });
            self.define(&format!("__{name}_WIDTH__"), bits);
        }
    }

    fn maximum(&mut self, name: &str, integer: Integer) {
        let maximum = u64::MAX >> (64 - integer.bits + u32::from(integer.signed));
        self.define(&format!("__{name}_MAX__"), format!("{maximum}{}", integer.suffix()));
    }

    fn typedef(&mut self, name: &str, integer: Integer) {
        let (spelling, length) = integer.spelling();
        self.maximum(name, integer);
        self.define(&format!("__{name}_TYPE__"), spelling);
        for conversion in if integer.signed { "di" } else { "ouxX" }.chars() {
            self.define(&format!("__{name}_FMT{conversion}__"), format!("\"{length}{conversion}\""));
        }
    }

    /// A typedef that also has a macro for its literals.
    fn literal(&mut self, name: &str, integer: Integer) {
        let suffix = integer.suffix();
        self.typedef(name, integer);
        self.define(&format!("__{name}_C(c)"), if suffix.is_empty() { "c".to_owned() } else { format!("c##{suffix}") });
        self.define(&format!("__{name}_C_SUFFIX__"), suffix);
    }

    fn float(&mut self, name: &str, format: &Format, suffix: &str) {
        for (limit, value) in FLOAT_LIMITS.iter().zip(format.limits) {
            self.define(&format!("__{name}_{limit}__"), format!("{value}{suffix}"));
        }
        for (count, value) in FLOAT_COUNTS.iter().zip(format.counts) {
            self.define(
                &format!("__{name}_{count}__"),
                if value < 0 { format!("({value})") } else { value.to_string() },
            );
        }
        for property in ["DENORM", "INFINITY", "QUIET_NAN"] {
            self.define(&format!("__{name}_HAS_{property}__"), 1);
        }
    }
}
