//! The checks for LLVM IR. Names that may change from build to build become FileCheck variables: the first mention
//! captures, and later ones must agree. Each check is the text after the prefix.

use std::collections::{HashMap, HashSet};

use regex_lite::Captures;

use super::output::{Function, Output, literal};
use super::settings::Settings;

/// The attachments that give their name to the metadata that they first mention.
const STEMS: [(&str, &str); 8] = [
    ("dbg", "DBG"),
    ("prof", "PROF"),
    ("range", "RNG"),
    ("llvm.loop", "LOOP"),
    ("tbaa", "TBAA"),
    ("tbaa.struct", "TBAA_STRUCT"),
    ("llvm.access.group", "ACC_GRP"),
    ("DIAssignID", "DIASSIGNID"),
];

/// The variables for `#N`, `!N` and `@N`, which last for the file.
#[derive(Default)]
pub struct FileNames {
    variables: HashMap<String, String>,
    captured: HashSet<String>,
}

/// The variables for the values, blocks and types that one function mentions.
#[derive(Default)]
struct Locals<'a> {
    /// Whether each name occurs with a `%`, and whether as a block's label.
    spellings: HashMap<&'a str, (bool, bool)>,
    variables: HashMap<String, String>,
    taken: HashSet<String>,
}

pub struct Writer<'a> {
    pub output: &'a Output,
    pub settings: &'a Settings,
    pub names: &'a mut FileNames,
}

/// The groups are: `label ` before a local, the local, a block's label, an attachment, and a numbered global.
fn mention() -> &'static regex_lite::Regex {
    regex!(r#""[^"]*"|(label )?%([-\w.$]+)|^([-\w.$]+):|(?:!([A-Za-z][\w.]*) )?([!#@]\d+)\b"#)
}

/// The numbered globals that `line` mentions.
pub fn numbered_globals(line: &str) -> impl Iterator<Item = &str> {
    mention().captures_iter(line).filter_map(|found| Some(found.get(5)?.as_str()))
}

/// The text of `function`, without the names of its parameters.
pub fn shape(function: &Function) -> Vec<String> {
    let locals = mention().captures_iter(&function.heading).filter_map(|found| Some(found.get(2)?.as_str()));
    let is_parameter = |name: &&str| [',', ')'].iter().any(|end| function.heading.contains(&format!("%{name}{end}")));
    let parameters: Vec<_> = locals.filter(is_parameter).collect();
    let rename = |found: &Captures| {
        let position = found.get(2).and_then(|name| parameters.iter().position(|&known| known == name.as_str()));
        position.map_or_else(|| found[0].to_owned(), |position| format!("%<{position}>"))
    };
    let lines = std::iter::once(&function.heading).chain(&function.body);
    lines.map(|line| mention().replace_all(line, rename).into_owned()).collect()
}

impl FileNames {
    pub fn mentioned(&self) -> impl Iterator<Item = &str> {
        self.variables.keys().map(String::as_str)
    }

    /// `-enable-var-scope` makes FileCheck forget them at each function.
    pub fn forget_captures(&mut self) {
        self.captured.clear();
    }
}

impl Writer<'_> {
    pub fn function(&mut self, symbol: &str, function: &Function) -> Vec<String> {
        let settings = self.settings;
        let body: Vec<_> = function.body.iter().filter(|line| settings.keeps(line)).collect();
        let mut locals = Locals::default();
        for found in body.iter().flat_map(|line| mention().captures_iter(line)) {
            if let Some(name) = found.get(2).or(found.get(3)) {
                let (with_sigil, as_label) = locals.spellings.entry(name.as_str()).or_default();
                *(if found.get(2).is_some() { with_sigil } else { as_label }) = true;
            }
        }

        let attributes = function.attributes.iter().filter(|_| settings.check_attributes);
        let mut checks: Vec<_> = attributes.map(|attributes| format!(": {attributes}")).collect();
        checks.extend(self.heading(symbol, &function.heading, &mut locals));
        let mut follows_gap = false;
        for line in body {
            if !line.is_empty() {
                let directive = match (settings.is_filtered(), follows_gap) {
                    (true, _) => ":  ",
                    (_, true) => ":       ",
                    _ => "-NEXT:  ",
                };
                checks.push(format!("{directive}{}", self.line(line, Some(&mut locals))));
            }
            follows_gap = line.is_empty();
        }
        checks
    }

    /// A label can hold no variable, so whatever is captured goes on a second line.
    fn heading(&mut self, symbol: &str, heading: &str, locals: &mut Locals) -> Vec<String> {
        let name = format!("@{symbol}");
        let (before, signature) = heading.split_once(&name).expect("the symbol was read from this line");
        let label = match self.settings {
            settings if settings.is_from(2) => literal(before) + &name,
            settings if settings.function_signature => format!("define {{{{[^@]+}}}}{name}"),
            _ => return vec![format!("-LABEL: {name}(")],
        };
        let signature = self.line(signature, Some(locals));
        match signature.strip_prefix('(') {
            _ if !signature.contains("[[") => vec![format!("-LABEL: {label}{signature}")],
            Some(rest) if self.settings.is_from(3) => vec![format!("-LABEL: {label}("), format!("-SAME: {rest}")],
            _ => vec![format!("-LABEL: {label}"), format!("-SAME: {signature}")],
        }
    }

    /// What depends on the compiler's version or on where the test lies is left open.
    pub fn global(&mut self, definition: &str) -> String {
        let line = self.line(definition, None);
        let line = regex!(r#""[^"]*?(clang version |rhipcc )\d[^"]*""#).replace_all(&line, r#""{{.*}}${1}{{.*}}""#);
        let file = regex!(r#"filename: "(?:[^"]*/)?([^"/]*)", directory: .*\)"#);
        format!(": {}", file.replace(&line, r#"filename: "{{.*}}${1}", directory: {{.*}})"#))
    }

    fn line(&mut self, line: &str, mut locals: Option<&mut Locals>) -> String {
        let settings = self.settings;
        let pattern = |found: &Captures| match (found.get(5), found.get(2).or(found.get(3)), locals.as_deref_mut()) {
            (Some(global), ..) => {
                let before = &found[0][..found[0].len() - global.len()];
                before.to_owned() + &self.numbered(global.as_str(), found.get(4).map(|kind| kind.as_str()))
            }
            (_, Some(name), Some(locals)) if found.get(3).is_none() || settings.is_from(5) => {
                locals.mention(name.as_str(), found.get(1).is_some(), found.get(3).is_some(), settings)
            }
            _ => found[0].to_owned(),
        };
        mention().replace_all(&literal(line), pattern).into_owned()
    }

    fn numbered(&mut self, global: &str, attachment: Option<&str>) -> String {
        let (sigil, number) = global.split_at(1);
        let stem = match sigil {
            "#" => "ATTR",
            "@" => "GLOB",
            _ => STEMS.iter().find(|&&(kind, _)| Some(kind) == attachment).map_or("META", |&(_, stem)| stem),
        };
        let variable = self.names.variables.entry(global.to_owned()).or_insert_with(|| {
            let accessed = (stem == "TBAA" && self.settings.is_from(6)).then(|| accessed_type(self.output, global));
            format!("{}{stem}{number}", accessed.flatten().map(|name| name + "_").unwrap_or_default())
        });
        let (outside, inside) = if sigil == "!" { ("", sigil) } else { (sigil, "") };
        match self.names.captured.insert(global.to_owned()) {
            true => format!("{outside}[[{variable}:{inside}[0-9]+]]"),
            false => format!("{outside}[[{variable}]]"),
        }
    }
}

impl Locals<'_> {
    /// A `%` or `:` that all mentions share is part of the captured text.
    fn mention(&mut self, name: &str, is_target: bool, is_label: bool, settings: &Settings) -> String {
        let (before, pattern, after) = match self.spellings.get(name).filter(|_| settings.is_from(5)) {
            Some((true, true)) if is_label => ("", ".*", ":"),
            Some((true, true)) => ("%", ".*", ""),
            Some((false, true)) => ("", ".*:", ""),
            _ => ("", "%.*", ""),
        };
        let keyword = if is_target { "label " } else { "" };
        if let Some(variable) = self.variables.get(name) {
            return format!("{keyword}{before}[[{variable}]]{after}");
        }
        let is_block = (is_target || is_label) && settings.is_from(5);
        let mut variable = match name.strip_prefix('.') {
            _ if name.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("{}{name}", if is_block { "BB" } else { "TMP" })
            }
            Some(rest) => identifier(&format!("DOT{rest}")),
            None if regex!(r"(?i)^(tmp|bb)\d+$").is_match(name) => {
                identifier(&format!("{}{name}", settings.prefix_filecheck_ir_name.as_deref().unwrap_or("")))
            }
            None => identifier(name),
        };
        // Two names must never share a variable, nor take that of a numbered global.
        while regex!(r"^(ATTR|META|GLOB|DBG|PROF|RNG|LOOP|TBAA)\d+$").is_match(&variable)
            || !self.taken.insert(variable.clone())
        {
            variable.push('_');
        }
        let text = format!("{keyword}{before}[[{variable}:{pattern}]]{after}");
        self.variables.insert(name.to_owned(), variable);
        text
    }
}

fn identifier(name: &str) -> String {
    name.chars()
        .map(|character| if character.is_ascii_alphanumeric() { character.to_ascii_uppercase() } else { '_' })
        .collect()
}

/// The name of the type that the alias tag `tag` accesses, which is its second operand.
fn accessed_type(output: &Output, tag: &str) -> Option<String> {
    let ty = output.globals.get(numbered_globals(output.globals.get(tag)?).nth(2)?)?;
    let name = ty.split('"').nth(1)?.replace("omnipotent ", "");
    let pointer = regex!(r"^(?:p(\d) (.*)|any (?:p\d )?pointer)$").captures(&name);
    Some(match pointer.map(|found| found.get(1).zip(found.get(2))) {
        Some(Some((depth, pointee))) => identifier(pointee.as_str()) + &"PTR".repeat(depth.as_str().parse().ok()?),
        Some(None) => "ANYPTR".to_owned(),
        None => identifier(&name),
    })
}
