//! The text of a file, and the editor's way of counting in it.

use std::ops::Range;
use std::sync::OnceLock;

use line_index::{LineCol, LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::Position;

#[derive(Default)]
pub struct Text {
    content: String,
    lines: OnceLock<LineIndex>,
}

impl Text {
    /// A lone carriage return ends a line too, and becomes the line feed that [`LineIndex`] knows.
    pub fn new(mut content: String) -> Self {
        let lone = |&(at, _): &(usize, &str)| content.as_bytes().get(at + 1) != Some(&b'\n');
        for at in content.match_indices('\r').filter(lone).map(|(at, _)| at).collect::<Vec<_>>() {
            content.replace_range(at..=at, "\n");
        }
        Text { content, lines: OnceLock::new() }
    }

    /// As an editor shows a file: without a byte order mark, and with one character for a byte that is not UTF-8.
    pub fn decode(bytes: Vec<u8>) -> Self {
        let lossy = |error: std::string::FromUtf8Error| String::from_utf8_lossy(error.as_bytes()).into_owned();
        let content = String::from_utf8(bytes).unwrap_or_else(lossy);
        Text::new(content.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(content))
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    pub fn replaced(&self, range: Range<usize>, new: &str) -> Text {
        self.all_replaced([range], new)
    }

    /// The ranges are in order, and do not overlap.
    pub fn all_replaced(&self, ranges: impl IntoIterator<Item = Range<usize>>, new: &str) -> Text {
        let (mut content, mut copied) = (String::new(), 0);
        for range in ranges {
            content.extend([&self.content[copied..range.start], new]);
            copied = range.end;
        }
        Text::new(content + &self.content[copied..])
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.content))
    }

    /// A position past the end of its line or of the text means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.lines().line(position.line) else { return self.content.len() };
        let start = usize::from(line.start());
        let length = self.content[line].trim_end_matches(['\r', '\n']).len();
        let wide = WideLineCol { line: position.line, col: position.character.min(length as u32) };
        let column = self.lines().to_utf8(WideEncoding::Utf16, wide).map_or(0, |found| found.col as usize);
        self.content.floor_char_boundary(start + column.min(length))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = TextSize::new(self.content.floor_char_boundary(offset) as u32);
        let at: LineCol = self.lines().line_col(offset);
        Position::new(at.line, self.lines().to_wide(WideEncoding::Utf16, at).map_or(at.col, |wide| wide.col))
    }

    pub fn range(&self, range: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// The identifier that touches `offset`, which may be empty.
pub fn word_at(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].trim_end_matches(is_word_character).len();
    start..text.len() - text[offset..].trim_start_matches(is_word_character).len()
}

/// Where `word` stands whole in `text`, in comments and strings too.
pub fn find_word<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> + 't {
    text.match_indices(word).map(|(at, _)| at).filter(move |&at| word_at(text, at) == (at..at + word.len()))
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

pub fn is_include_line(text: &str, offset: usize) -> bool {
    let line = text[line_start(text, offset)..].trim_start();
    line.strip_prefix('#').is_some_and(|directive| directive.trim_start().starts_with("include"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn positions_count_utf16_units(content in "[a é€😀\n]{0,30}", line in 0..40u32, character in 0..40u32) {
            let text = Text::new(content.clone());
            for (offset, _) in content.char_indices() {
                let units = content[line_start(&content, offset)..offset].encode_utf16().count();
                prop_assert_eq!(text.position(offset).character as usize, units);
                prop_assert_eq!(text.offset(text.position(offset)), offset);
            }
            prop_assert!(content.is_char_boundary(text.offset(Position::new(line, character))));
        }
    }
}
