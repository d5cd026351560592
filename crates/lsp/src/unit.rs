//! One analysis of a file with its headers, in terms of files and offsets.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use analysis::editor::{Item, Kind, Study};
use base::Span;

use crate::workspace::canonical;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub path: PathBuf,
    /// In bytes.
    pub range: Range<usize>,
}

impl Place {
    pub(crate) fn key(&self) -> (PathBuf, usize) {
        (self.path.clone(), self.range.start)
    }
}

/// A name as it is spelled in a file. In a macro's body it stands for all its expansions.
#[derive(Default)]
pub struct Occurrence {
    pub range: Range<usize>,
    pub items: Vec<usize>,
    /// Some expansion of it was not resolved.
    pub is_unsure: bool,
}

pub struct Unit {
    pub study: Study,
    /// By the offset at which each source starts. Text that is in no file is left out.
    paths: HashMap<u32, PathBuf>,
    occurrences: HashMap<PathBuf, BTreeMap<usize, Occurrence>>,
    /// The items that `##` has named, each with a place where it did.
    pub pasted: HashMap<usize, Span>,
}

impl Unit {
    pub fn new(study: Study, headers: &Path) -> Self {
        let files = study.origin.sources.files().filter(|file| !file.name.starts_with('<'));
        let path = |name: &str, built_in| if built_in { headers.join(name) } else { canonical(Path::new(name)) };
        let paths = files.map(|file| (file.start, path(&file.name, file.built_in))).collect();
        Unit { study, paths, occurrences: HashMap::new(), pasted: HashMap::new() }
    }

    pub fn gather_occurrences(&mut self) {
        let mut mentions: Vec<_> =
            self.study.index.mentions.drain(..).map(|mention| (mention.name, mention.span, mention.items)).collect();
        let mut macros = HashMap::new();
        for mention in std::mem::take(&mut self.study.record.macro_mentions) {
            let item = *macros.entry(mention.definition).or_insert_with(|| {
                let item = self.macro_item(mention.definition);
                self.study.index.items.push(item);
                self.study.index.items.len() - 1
            });
            mentions.push((mention.name, mention.span, vec![item]));
        }
        for (name, span, items) in mentions {
            let Some(Place { path, range }) = self.place(span) else { continue };
            if self.spelling(span) != self.study.origin.names.text(name) {
                self.pasted.extend(items.into_iter().map(|item| (item, span)));
                continue;
            }
            let occurrence = self.occurrences.entry(path).or_default().entry(range.start).or_default();
            occurrence.range = range;
            occurrence.is_unsure |= items.is_empty();
            for item in items {
                if !occurrence.items.contains(&item) {
                    occurrence.items.push(item);
                }
            }
        }
    }

    /// `name` is the one in the `#define`.
    pub fn macro_item(&self, name: Span) -> Item {
        let rest = self.text_from(name.start);
        let mut continues = true;
        let lines = rest.lines().take_while(|line| std::mem::replace(&mut continues, line.trim_end().ends_with('\\')));
        let (definition, spelled) = (lines.collect::<Vec<_>>().join("\n"), self.spelling(name));
        let mut item = Item::new(spelled, Kind::Macro, format!("#define {}", definition.trim_end()));
        if let Some((list, _)) =
            definition.get(spelled.len()..).and_then(|rest| rest.strip_prefix('(')?.split_once(')'))
        {
            let trimmed = |name: &str| name.trim_matches(|c: char| c.is_whitespace() || c == '\\').to_owned();
            item.parameters = list.split_terminator(',').map(trimmed).collect();
        }
        (item.declarations, item.definition) = (vec![name], Some(name));
        item
    }

    fn bytes_from(&self, offset: u32) -> &[u8] {
        let file = self.study.origin.sources.file_at(offset);
        file.and_then(|file| file.text.get((offset - file.start) as usize..)).unwrap_or_default()
    }

    /// As much as a macro's definition is shown of.
    fn text_from(&self, offset: u32) -> &str {
        let bytes = self.bytes_from(offset);
        bytes[..bytes.len().min(2048)].utf8_chunks().next().map_or("", |chunk| chunk.valid())
    }

    fn spelling(&self, span: Span) -> &str {
        let bytes = self.bytes_from(span.start).get(..(span.end - span.start) as usize);
        bytes.and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default()
    }

    /// The lines of `//` or `/* */` comment directly above the line of `span`.
    pub fn comment_above(&self, span: Span) -> Option<String> {
        let at = self.study.origin.sources.locate(span.start)?;
        let before = String::from_utf8_lossy(&at.file.text[..at.file.line_starts()[at.line as usize - 1] as usize]);
        let lines =
            before.lines().rev().map(str::trim).skip_while(|line| line.starts_with("template") && line.ends_with('>'));
        let is_comment =
            |line: &&str| ["//", "/*", "* ", "*/"].iter().any(|mark| line.starts_with(mark)) || *line == "*";
        let mut lines: Vec<_> =
            lines.take_while(is_comment).map(|line| line.trim_matches(['/', '*', '!', ' '])).collect();
        lines.reverse();
        Some(lines.join("\n").trim().to_owned()).filter(|comment| !comment.is_empty())
    }

    /// Where `span` is spelled.
    pub fn place(&self, span: Span) -> Option<Place> {
        let file = self.study.origin.sources.file_at(span.start)?;
        let offset = |offset: u32| ((offset - file.start) as usize).min(file.text.len());
        Some(Place { path: self.paths.get(&file.start)?.clone(), range: offset(span.start)..offset(span.end) })
    }

    pub fn range_in(&self, path: &Path, span: Span) -> Option<Range<usize>> {
        self.place(span).filter(|place| place.path == path).map(|place| place.range)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.values()
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.paths().any(|read| read == path)
    }

    pub fn item(&self, item: usize) -> &Item {
        &self.study.index.items[item]
    }

    pub fn occurrences(&self, path: &Path) -> impl Iterator<Item = &Occurrence> {
        self.occurrences.get(path).into_iter().flat_map(BTreeMap::values)
    }

    /// The cursor may be at either end of it.
    pub fn occurrence_at(&self, path: &Path, offset: usize) -> Option<&Occurrence> {
        let (_, occurrence) = self.occurrences.get(path)?.range(..=offset).next_back()?;
        (offset <= occurrence.range.end).then_some(occurrence)
    }

    /// The file that the `#include` at `offset` names.
    pub fn included_at(&self, path: &Path, offset: usize) -> Option<&PathBuf> {
        let mut includes = self.study.record.includes.iter();
        let (_, start) =
            includes.find(|&&(span, _)| self.range_in(path, span).is_some_and(|name| name.contains(&offset)))?;
        self.paths.get(start)
    }
}
