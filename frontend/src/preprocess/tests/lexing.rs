use super::{assert_reports, assert_tokens, run};

#[test]
fn the_longest_token_wins() {
    assert_tokens("a+++b<<<c>>>=d->*e...f..g", "a ++ + b <<< c >>> = d ->* e ... f . . g");
    assert_tokens("1'000 0x1p-3f 1e+5+2 .5.x 1'a' '", "1'000 0x1p-3f 1e+5 + 2 .5.x 1'a ' '");
    assert_tokens("A<::B> a<::> android", "A < :: B > a <: :> android");
}

#[test]
fn alternative_tokens_are_operators() {
    assert_tokens("%:if not 0 and (1 bitor 0)\nyes\n%:endif", "yes");
}

#[test]
fn only_some_suffixes_belong_to_a_string() {
    assert_tokens(r#""a"_x "a"sv "%"PRId64 u8"a" L'\'' "\\""#, r#""a"_x "a"sv "%" PRId64 u8"a" L'\'' "\\""#);
}

#[test]
fn splices_vanish_anywhere() {
    assert_tokens(
        "ab\\\ncd +\\ \r\n= \"x\\\ny\" 1\\\n2 /\\\n* c *\\\n/ z // c \\\n hidden\nend",
        "abcd += \"xy\" 12 z end",
    );
    assert_tokens("#def\\\nine A 1\\\n\nA", "1");
}

#[test]
fn raw_strings_keep_their_lines_and_backslashes() {
    assert_tokens("R\"x(a)\"\\\r\n#if\n)x\" b", "R\"x(a)\"\\\n#if\n)x\" b");
    assert_tokens("#if 0\nR\"(\n#endif\n)\"\n#endif\nb", "b");
}

#[test]
fn every_line_ending_ends_a_directive() {
    for ending in ["\n", "\r\n", "\r"] {
        assert_tokens(["\u{feff}#define A 1", "// comment", "A __LINE__", ""].join(ending), "1 3");
    }
}

#[test]
fn latin_1_is_kept_in_literals() {
    assert_tokens(b"/* \xe9 */ \"caf\xe91\" R\"(\xe9\\)\" // \xe9", r#""caf\3511" "\351\\""#);
}

#[test]
fn identifiers_may_be_unicode() {
    assert_tokens("#define größe 1\ngr\\u00f6ße π2\u{a0}x “y”", "1 π2 x “ y ”");
}

#[test]
fn utf_16_is_named() {
    for text in [&b"\xff\xfei\0n\0t\0"[..], b"i\0n\0t\0", b"\0i\0n\0t"] {
        assert_eq!(run(text).diagnostics, ["`src/main.hip` is encoded as UTF-16 or UTF-32"]);
    }
}

#[test]
fn unclosed_text_is_reported_where_it_opens() {
    assert_reports("a\n/* b\n", 2, "unterminated `/*` comment");
    assert_reports("a\nR\"(b\n", 2, "unterminated raw string");
    assert_tokens("#if 0\ndon't\n#endif\na", "a");
}

#[test]
fn long_tokens_need_no_stack() {
    let text = format!("\"{}\" 1{}", "a\\n".repeat(100_000), "e+1".repeat(100_000));
    assert_tokens(&text, &text);
}
