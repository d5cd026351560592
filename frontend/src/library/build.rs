//! Makes the index from the headers' text.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use base::{Files, Names, Sources};

use super::declarations::Cursor;
use super::outline::{Fault, Outline, Run};
use super::{Chunk, Extent, Header, Index, Named, Place};
use crate::lex::Lexer;
use crate::preprocess::{Config, Preprocessor};
use crate::token::Token;

/// Indexes `headers`, by name. `host_headers` has a line `name[<TAB>macros]` for each header that counts as empty.
///
/// The tables are leaked, because the compiler's own are static. The error says which header breaks which rule.
pub fn build(headers: &BTreeMap<String, String>, host_headers: &str) -> Result<Index, String> {
    let mut pool = Pool::default();
    let mut index = Index { host_headers: host_table(host_headers, &mut pool), ..Index::default() };
    let rows = headers.keys().scan(0, |start, name| {
        let text = *start..*start + headers[name].len();
        *start = text.end;
        Some(Header { name: pool.add(name), text: Extent::of(text), steps: Extent::default(), once: false })
    });
    let mut rows: Vec<Header> = rows.collect();
    index.text = headers.values().flat_map(|text| text.bytes()).collect::<Vec<u8>>().leak();
    index.headers = rows.clone().leak();
    index.names = pool.text.clone().leak();

    let mut outline = Outline::default();
    for ((id, (name, text)), row) in (0..).zip(headers).zip(&mut rows) {
        let first_step = outline.steps.len();
        let once = outline.read(id, text, &|included| resolve(&index, name, included));
        row.once = once.map_err(|fault| describe(&index, id, fault))?;
        row.steps = Extent::of(first_step..outline.steps.len());
    }
    index.headers = rows.leak();
    index.steps = outline.steps.leak();
    index.segment_count = outline.segment_count;
    index.macros = pool.table(outline.macros);
    index.names = pool.text.clone().leak();

    let mut chunks = Chunks::default();
    let mut opened = BTreeSet::new();
    for opening in &outline.namespaces {
        if opened.insert((opening.place.segment, &opening.namespace)) {
            let name = opening.namespace.last().map(|&(name, _)| name.to_owned());
            chunks.add(opening, opening.place.text, name, &mut pool);
        }
    }
    cut_runs(index, &outline.runs, &mut chunks, &mut pool)?;
    index.chunks = chunks.chunks.leak();
    index.namespaces = chunks.namespaces.leak();
    index.declarations = pool.table(chunks.declarations);
    index.names = pool.text.leak();
    Ok(index)
}

/// All names, each stored once.
#[derive(Default)]
struct Pool {
    text: String,
    known: BTreeMap<String, Extent>,
}

impl Pool {
    fn add(&mut self, name: &str) -> Extent {
        *self.known.entry(name.to_owned()).or_insert_with(|| {
            self.text += name;
            Extent::of(self.text.len() - name.len()..self.text.len())
        })
    }

    /// Rows with one name keep their order.
    fn table<T>(&mut self, mut rows: Vec<(impl AsRef<str>, T)>) -> &'static [Named<T>] {
        rows.sort_by(|a, b| a.0.as_ref().cmp(b.0.as_ref()));
        rows.into_iter().map(|(name, value)| Named(self.add(name.as_ref()), value)).collect::<Vec<_>>().leak()
    }
}

fn host_table(list: &str, pool: &mut Pool) -> &'static [Named<Extent>] {
    let lines = list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let fields = lines.map(|line| line.split_once('\t').unwrap_or((line, "")));
    let rows = fields.map(|(name, macros)| (name, pool.add(macros))).collect();
    pool.table(rows)
}

fn resolve(index: &Index, includer: &str, included: &str) -> Result<Option<u32>, String> {
    let beside = || index.header(&format!("{}/{included}", includer.rsplit_once('/')?.0));
    match index.header(included).or_else(beside) {
        None if index.host_header(included).is_none() => Err(format!("`{included}` is not a built-in or host header")),
        header => Ok(header),
    }
}

fn text_of(index: &Index, header: u32) -> &'static [u8] {
    &index.text[index.headers[header as usize].text.range()]
}

fn describe(index: &Index, header: u32, (offset, message): Fault) -> String {
    let line = 1 + memchr::memchr_iter(b'\n', &text_of(index, header)[..offset]).count();
    format!("{}:{line}: {message}", index.name(index.headers[header as usize].name))
}

#[derive(Default)]
struct Chunks {
    chunks: Vec<Chunk>,
    declarations: Vec<(String, u32)>,
    namespaces: Vec<Named<bool>>,
    paths: BTreeMap<Vec<(String, bool)>, Extent>,
}

impl Chunks {
    fn add(&mut self, run: &Run, text: Extent, names: impl IntoIterator<Item = String>, pool: &mut Pool) {
        let path = run.namespace.iter().map(|&(name, inline)| (name.to_owned(), inline)).collect();
        let namespace = *self.paths.entry(path).or_insert_with(|| {
            let start = self.namespaces.len();
            self.namespaces.extend(run.namespace.iter().map(|&(name, inline)| Named(pool.add(name), inline)));
            Extent::of(start..self.namespaces.len())
        });
        self.declarations.extend(names.into_iter().map(|name| (name, self.chunks.len() as u32)));
        self.chunks.push(Chunk { place: Place { text, ..run.place }, namespace, extern_c: run.extern_c });
    }
}

struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// Cuts each run into chunks. Runs are expanded with the macros of every branch of every header, the nearest winning,
/// so the names that a macro declares must not depend on the branch that defined it, unless the name is the whole macro.
fn cut_runs(index: Index, runs: &[Run], chunks: &mut Chunks, pool: &mut Pool) -> Result<(), String> {
    let (names, sources) = (Names::default(), Sources::default());
    let mut preprocessor = Preprocessor::new(Config { index, ..Config::default() }, &NoFiles, &names, &sources);
    (0..index.segment_count).for_each(|segment| preprocessor.reach(segment));
    let (mut reached, alternatives) = (0, alternative_names(&index));
    for run in runs {
        (reached..=run.place.segment).for_each(|segment| preprocessor.reach(segment));
        reached = run.place.segment;
        let (tokens, _) = preprocessor.expand_built_in(run.place);
        let text = text_of(&index, run.place.header);
        let found =
            cut_run(run, text, &tokens, &names, &sources).map_err(|fault| describe(&index, run.place.header, fault))?;
        for (text, declared) in found.into_iter().filter(|(_, declared)| !declared.is_empty()) {
            let others = alternatives.iter().filter(|names| names.iter().any(|&name| declared.contains(name)));
            let others: BTreeSet<_> = others.flatten().map(|&name| name.to_owned()).collect();
            chunks.add(run, text, &declared | &others, pool);
        }
    }
    Ok(())
}

/// For each macro that stands for one name in one branch and for another in the next, those names.
fn alternative_names(index: &Index) -> Vec<Vec<&'static str>> {
    let name = |&Named(_, place): &Named<Place>| {
        let definition = str::from_utf8(&text_of(index, place.header)[place.text.range()]).ok()?;
        let (_, body) = definition.trim_end().split_once(' ')?;
        body.chars().all(|c| c.is_ascii_alphanumeric() || c == '_').then_some(body)
    };
    let definitions = index.macros.chunk_by(|a, b| a.0 == b.0).filter(|rows| rows.len() > 1);
    definitions.filter_map(|rows| rows.iter().map(name).collect()).collect()
}

/// A chunk ends where a declaration ends with a token that is written in the run, outside any macro call.
fn cut_run(
    run: &Run,
    text: &[u8],
    tokens: &[Token],
    names: &Names,
    sources: &Sources,
) -> Result<Vec<(Extent, BTreeSet<String>)>, Fault> {
    let words: Vec<&str> = tokens.iter().map(|token| names.text(token.text)).collect();
    let end_of = |token: &Token| {
        let end = sources.written(token.span).end;
        (end - sources.file_at(end).map_or(0, |file| file.start)) as usize
    };
    let mut cursor = Cursor::new(&words);
    let (mut chunks, mut declared) = (Vec::new(), BTreeSet::new());
    let Extent(start, run_end) = run.place.text;
    let (mut start, mut end) = (start as usize, start as usize);
    while cursor.position < tokens.len() {
        let first = cursor.position;
        let found = cursor.declaration(run.namespace.last().map(|&(name, _)| name));
        declared.extend(found.map_err(|message| (end_of(&tokens[first]), message.to_owned()))?);
        end = tokens[first..cursor.position].iter().map(end_of).fold(end, usize::max);
        let last = &tokens[cursor.position - 1];
        if cursor.position == tokens.len() {
            end = run_end as usize;
        } else if last.span.expansion.is_some() || end_of(last) < end {
            continue;
        }
        let comments = Lexer::new(&text[start..end], 0).scan(true).map_or(0, |lexeme| lexeme.range.start);
        chunks.push((Extent::of(start + comments..end), std::mem::take(&mut declared)));
        start = end;
    }
    Ok(chunks)
}
