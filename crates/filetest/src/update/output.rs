//! Cuts what a RUN line printed into functions and globals.

use indexmap::IndexMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Ir,
    Assembly,
    MachineIr,
}

#[derive(Default)]
pub struct Function {
    /// The `define` line; empty in other formats than IR.
    pub heading: String,
    /// The comment that lists the attributes.
    pub attributes: Option<String>,
    pub body: Vec<String>,
}

pub struct Output {
    pub format: Format,
    /// By symbol, as the format spells it.
    pub functions: IndexMap<String, Function>,
    /// The lines that define `@variable`, `#set` and `!node`, by those names.
    pub globals: IndexMap<String, String>,
}

impl Output {
    pub fn parse(text: &str) -> Output {
        let has_line = |start: &str| text.lines().any(|line| line.starts_with(start));
        let format = match (has_line("body:"), has_line("\t.type\t")) {
            (true, _) => Format::MachineIr,
            (_, true) => Format::Assembly,
            _ => Format::Ir,
        };
        let mut output = Output { format, functions: IndexMap::new(), globals: IndexMap::new() };
        match format {
            Format::Ir => output.read_ir(text),
            Format::Assembly => output.read_assembly(text),
            Format::MachineIr => output.read_machine_ir(text),
        }
        output
    }

    fn read_ir(&mut self, text: &str) {
        let (mut lines, mut attributes) = (text.lines(), None);
        while let Some(line) = lines.next() {
            if let Some(symbol) = defined_symbol(line) {
                let body = lines.by_ref().take_while(|&line| line != "}").map(tidy_ir).collect();
                self.functions.insert(symbol.to_owned(), Function { heading: tidy_ir(line), attributes, body });
            } else if let Some(found) = regex!(r#"^(?:attributes )?(@"[^"]*"|@\S+|[#!]\d+) = "#).captures(line) {
                self.globals.insert(found[1].to_owned(), tidy_ir(line));
            }
            attributes = line.strip_prefix("; ").filter(|rest| rest.starts_with("Function Attrs:")).map(str::to_owned);
        }
    }

    fn read_assembly(&mut self, text: &str) {
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let Some(symbol) = line.strip_prefix("\t.type\t").and_then(|rest| rest.strip_suffix(",@function")) else {
                continue;
            };
            let label = format!("{symbol}:");
            let rest = lines.by_ref().skip_while(|line| !line.starts_with(&label)).skip(1);
            let body = rest.take_while(|line| !line.starts_with(".Lfunc_end") && !line.starts_with("\t.section"));
            let tidy = |line: &str| {
                let indent = if line.starts_with([' ', '\t']) { "  " } else { "" };
                (indent.to_owned() + &line.split_whitespace().collect::<Vec<_>>().join(" ")).trim_end().to_owned()
            };
            self.add(symbol, body.map(tidy).collect());
        }
    }

    fn read_machine_ir(&mut self, text: &str) {
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if let Some(symbol) = line.strip_prefix("name:") {
                let rest = lines.by_ref().skip_while(|line| !line.starts_with("body:")).skip(1);
                let body = rest.take_while(|&line| line != "...").map(|line| line.get(2..).unwrap_or("").trim_end());
                self.add(symbol.trim(), body.map(str::to_owned).collect());
            }
        }
    }

    fn add(&mut self, symbol: &str, mut body: Vec<String>) {
        while body.pop_if(|line| line.is_empty()).is_some() {}
        self.functions.insert(symbol.to_owned(), Function { body, ..Function::default() });
    }
}

/// The name after the `@`, if `line` begins a function of IR.
pub fn defined_symbol(line: &str) -> Option<&str> {
    let line = line.trim_start().strip_prefix("define")?;
    Some(regex!(r#"^\s[^@]*@("[^"]*"|[-\w.$]+)\s*\("#).captures(line)?.get(1)?.as_str())
}

/// Drops the comment, and makes each inner run of spaces one.
fn tidy_ir(line: &str) -> String {
    let code = line.trim_start();
    let mut tidy = line[..line.len() - code.len()].to_owned();
    let mut quoted = false;
    for character in code.chars() {
        quoted ^= character == '"';
        match character {
            ';' if !quoted => break,
            ' ' if !quoted && tidy.ends_with(' ') => {}
            _ => tidy.push(character),
        }
    }
    tidy.trim_end().to_owned()
}

/// Keeps FileCheck from reading anything in `text` as a pattern.
pub fn literal(text: &str) -> String {
    text.replace("{{", r"{{\{\{}}").replace("[[", r"{{\[\[}}")
}
