use base::{Names, Sources};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::super::{Config, preprocess};
use super::{Memory, main_file, run};

const DEFINITIONS: &str = "#define id(x) x\n#define cat(a, b) a ## b\n#define q(...) #__VA_ARGS__\n#define none\n\
                           #define opt(a, ...) a __VA_OPT__(- __VA_ARGS__ +) a\n#define self +self\n";

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "id(", "cat(", "q(", "opt(", "none", "self", "(", ")", ")", ",", " ", "\n", "a", "u8", "1", "e", ".", "+", "-", "<",
    ">", ":", "=", "/", "*", "\"s\\n\"", "'c'", "/*c*/", "//c\n", "é",
];

#[rustfmt::skip]
const HAZARDS: &[&str] = &[
    "\n#define ", "\n#undef ", "\n#if ", "\n#elif ", "\n#else", "\n#endif", "\n#include ", "\n#line ", "\n#pragma ", "#",
    "##", "...", "__VA_OPT__", "__VA_ARGS__", "defined", "_Pragma(", "__has_include(", "__LINE__", "unroll ", "\"", "'",
    "R\"(", ")\"", "\\", "\\\n", "\r", "\0", "\\u00e9", "?", "0",
];

fn text(pieces: Vec<&'static str>) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_splice_changes_no_token(text in text(PIECES.to_vec()), at: Index) {
        let (before, after) = text.split_at(text.floor_char_boundary(at.index(text.len() + 1)));
        let spliced = run(format!("{DEFINITIONS}{before}\\\n{after}"));
        prop_assert_eq!(spliced.tokens, run(format!("{DEFINITIONS}{text}")).tokens);
    }

    #[test]
    fn printed_text_reads_back_as_the_same_tokens(text in text(PIECES.to_vec()), line_markers: bool) {
        let (text, names, sources) = (format!("{DEFINITIONS}{text}"), Names::default(), Sources::default());
        let printed = preprocess(main_file(&text), Config::default(), &Memory(&[]), &names, &sources).print_tokens(line_markers);
        prop_assert_eq!(run(printed).tokens, run(text).tokens);
    }

    #[test]
    fn every_fault_in_any_text_has_a_place(text in text([PIECES, HAZARDS].concat()), byte: u8, at: Index) {
        let mut bytes = text.into_bytes();
        bytes.insert(at.index(bytes.len() + 1), byte);
        for diagnostic in run([DEFINITIONS.as_bytes(), &bytes].concat()).diagnostics {
            prop_assert!(diagnostic.starts_with("src/main.hip:"), "{diagnostic}");
        }
    }
}
