//! Finds where a namespace-level declaration ends and which names it declares, without parsing it.
//!
//! Brackets and attributes are passed over whole. A name is declared if what follows it can only follow a declarator:
//! `(`, `[`, `{`, `=`, `,` or `;`. One name too many only makes a lookup load more than it needs.

/// Words that are followed by parentheses which hold no declarator.
const WITH_OPERAND: &[&str] = &[
    "__attribute__",
    "__declspec",
    "alignas",
    "decltype",
    "__typeof__",
    "typeof",
    "explicit",
    "asm",
    "__asm__",
    "_Atomic",
];

/// The tokens of one or more declarations, by spelling.
pub(super) struct Cursor<'t> {
    words: &'t [&'t str],
    pub position: usize,
    names: Vec<String>,
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_') && !word.ends_with(['"', '\''])
}

impl<'t> Cursor<'t> {
    pub fn new(words: &'t [&'t str]) -> Self {
        Cursor { words, position: 0, names: Vec::new() }
    }

    /// Passes one declaration, and returns the names to index it under. `namespace` is the innermost one around it.
    pub fn declaration(&mut self, namespace: Option<&str>) -> Result<Vec<String>, &'static str> {
        match self.rest() {
            ["using", "namespace", ..] => {
                self.names.push(namespace.ok_or("a using-directive must be inside a namespace")?.to_owned());
                self.skip_past(";")?;
            }
            ["static_assert", ..] => self.skip_past(";")?,
            _ => self.declarators()?,
        }
        Ok(std::mem::take(&mut self.names))
    }

    fn rest(&self) -> &'t [&'t str] {
        &self.words[self.position..]
    }

    fn peek(&self) -> Result<&'t str, &'static str> {
        self.rest().first().copied().ok_or("the declaration does not end before the next directive or `}`")
    }

    /// Passes a word, or a whole group if the word opens one.
    fn skip(&mut self) -> Result<(), &'static str> {
        let mut depth = 0usize;
        loop {
            match self.peek()? {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            self.position += 1;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn skip_until(&mut self, ends: &[&str]) -> Result<(), &'static str> {
        while !ends.contains(&self.peek()?) {
            let named = is_name(self.peek()?);
            self.skip()?;
            if named {
                self.skip_template_arguments();
            }
        }
        Ok(())
    }

    fn skip_past(&mut self, end: &str) -> Result<(), &'static str> {
        self.skip_until(&[end])?;
        self.skip()
    }

    /// Passes `<...>` if that comes next and closes within the declaration.
    fn skip_template_arguments(&mut self) {
        let start = self.position;
        let mut depth = 0;
        while let Ok(word) = self.peek()
            && (depth > 0 || word == "<")
            && word != ";"
        {
            match word {
                // After a number or a parenthesis, it compares.
                "<" if depth == 0 || is_name(self.words[self.position - 1]) => depth += 1,
                ">" | ">>" | ">>>" => depth -= word.len() as isize,
                _ => {}
            }
            if self.skip().is_ok() && depth <= 0 {
                return;
            }
        }
        self.position = start;
    }

    /// Passes an attribute or a specifier with an operand, and says whether there was one.
    fn skip_attribute(&mut self) -> Result<bool, &'static str> {
        match self.rest() {
            [word, "(", ..] if WITH_OPERAND.contains(word) => self.position += 1,
            ["[", "[", ..] => {}
            _ => return Ok(false),
        }
        self.skip().map(|()| true)
    }

    /// Passes a qualified name, and returns its last two parts.
    fn name(&mut self) -> Result<Vec<String>, &'static str> {
        let mut parts = Vec::new();
        loop {
            let part = if self.peek()? == "operator" { self.operator()? } else { self.peek()?.to_owned() };
            parts.push(part);
            self.position += 1;
            self.skip_template_arguments();
            match self.rest() {
                ["::", "~" | "template", ..] => self.position += 2,
                ["::", next, ..] if is_name(next) => self.position += 1,
                _ => return Ok(parts.split_off(parts.len().saturating_sub(2))),
            }
        }
    }

    /// Stops at the last word of the operator's name.
    fn operator(&mut self) -> Result<String, &'static str> {
        let (name, length) = match self.rest()[1..] {
            [word @ ("new" | "delete"), "[", "]", ..] => (format!("operator {word}[]"), 3),
            [open @ ("(" | "[" | "\"\""), close, ..] if close != "(" => (format!("operator{open}{close}"), 2),
            [word, ..] if is_name(word) => (format!("operator {word}"), 1),
            [word, ..] => (format!("operator{word}"), 1),
            [] => return Err("`operator` has no name"),
        };
        self.position += length;
        Ok(name)
    }

    fn declarators(&mut self) -> Result<(), &'static str> {
        let mut last = Vec::new();
        loop {
            if self.skip_attribute()? {
                continue;
            }
            match (self.peek()?, &self.rest()[1..]) {
                ("struct" | "class" | "union" | "enum", _) => self.class_or_enum()?,
                ("(", ["*" | "&" | "&&", ..]) => {
                    let inside = self.position;
                    self.skip()?;
                    let is_declared = |word: &&&str| is_name(word) && !matches!(**word, "const" | "volatile");
                    self.names.extend(
                        self.words[inside..self.position].iter().find(is_declared).map(|&name| name.to_owned()),
                    );
                    last.clear();
                    self.skip_until(&[",", ";"])?;
                }
                ("(", _) => {
                    self.names.append(&mut last);
                    if self.finish_function()? {
                        return Ok(());
                    }
                }
                (word @ ("=" | "[" | "{" | "," | ";"), _) => {
                    self.names.append(&mut last);
                    match word {
                        ";" => return self.skip(),
                        "," => self.skip()?,
                        _ => self.skip_until(&[",", ";"])?,
                    }
                }
                ("template" | "using", _) => {
                    self.skip()?;
                    self.skip_template_arguments();
                }
                (word, _) if is_name(word) => last = self.name()?,
                _ => self.skip()?,
            }
        }
    }

    /// Goes from the parameters to the next `,` or `;`, or past the body, and says whether there was a body.
    fn finish_function(&mut self) -> Result<bool, &'static str> {
        self.skip_until(&[",", ";", "{", ":"])?;
        while self.peek()? == ":" {
            // Member initializers: each is a name and a group.
            while self.peek()? != "{" {
                self.skip_until(&["(", "{"])?;
                self.skip()?;
            }
        }
        let has_body = self.peek()? == "{";
        if has_body {
            self.skip()?;
        }
        Ok(has_body)
    }

    fn class_or_enum(&mut self) -> Result<(), &'static str> {
        let scoped = matches!(self.rest(), ["enum", "class" | "struct", ..]);
        let has_enumerators = self.peek()? == "enum" && !scoped;
        self.position += 1 + usize::from(scoped);
        while self.skip_attribute()? {}
        if is_name(self.peek()?) {
            let name = self.name()?;
            self.names.extend(name);
        }
        if matches!(self.peek()?, ":" | "final") {
            self.skip_until(&["{", ";"])?;
        }
        if self.peek()? != "{" {
            return Ok(());
        }
        if !has_enumerators {
            return self.skip();
        }
        while self.peek()? != "}" {
            self.position += 1;
            self.names.extend(Some(self.peek()?).filter(|word| is_name(word)).map(str::to_owned));
            self.skip_until(&[",", "}"])?;
        }
        self.skip()
    }
}
