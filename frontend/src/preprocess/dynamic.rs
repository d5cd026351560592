//! Macros that the preprocessor computes, such as `__LINE__` and `__has_include`.

use super::substitute::quote;
use super::{Preprocessor, features};
use crate::token::{Token, TokenKind};

#[derive(Clone, Copy)]
pub(super) enum Dynamic {
    Line,
    File,
    FileName,
    BaseFile,
    IncludeLevel,
    Counter,
    Date,
    Time,
    Timestamp,
    /// `_Pragma` counts as defined, but runs only once it is outside all macro arguments.
    Pragma,
    Query(Query),
}

/// A macro that answers a question about its operand.
#[derive(Clone, Copy)]
pub(super) enum Query {
    Include,
    IncludeNext,
    Builtin,
    Attribute,
    CppAttribute,
    Declspec,
    Feature,
    Extension,
    Warning,
    Identifier,
}

impl Dynamic {
    pub fn named(name: &str) -> Option<Dynamic> {
        Some(match name.strip_prefix('_')? {
            "_LINE__" => Dynamic::Line,
            "_FILE__" => Dynamic::File,
            "_FILE_NAME__" => Dynamic::FileName,
            "_BASE_FILE__" => Dynamic::BaseFile,
            "_INCLUDE_LEVEL__" => Dynamic::IncludeLevel,
            "_COUNTER__" => Dynamic::Counter,
            "_DATE__" => Dynamic::Date,
            "_TIME__" => Dynamic::Time,
            "_TIMESTAMP__" => Dynamic::Timestamp,
            "Pragma" => Dynamic::Pragma,
            "_has_include" => Dynamic::Query(Query::Include),
            "_has_include_next" => Dynamic::Query(Query::IncludeNext),
            "_has_builtin" => Dynamic::Query(Query::Builtin),
            "_has_attribute" => Dynamic::Query(Query::Attribute),
            "_has_cpp_attribute" => Dynamic::Query(Query::CppAttribute),
            "_has_declspec_attribute" => Dynamic::Query(Query::Declspec),
            "_has_feature" => Dynamic::Query(Query::Feature),
            "_has_extension" => Dynamic::Query(Query::Extension),
            "_has_warning" => Dynamic::Query(Query::Warning),
            "_is_identifier" => Dynamic::Query(Query::Identifier),
            _ => return None,
        })
    }
}

impl Preprocessor<'_> {
    pub(super) fn expand_dynamic(&mut self, name: Token, dynamic: Dynamic) -> Token {
        let number = |value: i64| (TokenKind::Number, value.to_string());
        let string = |text: &str| (TokenKind::String, quote(text));
        let (kind, text) = match dynamic {
            Dynamic::Line => {
                // Like clang, a call that spans lines counts as on its last.
                let location = self.sources.locate(self.sources.written(name.span).end.saturating_sub(1));
                number(location.map_or(0, |location| i64::from(location.line)) + self.frame().line_shift)
            }
            Dynamic::File => (TokenKind::String, self.quoted_file_name()),
            Dynamic::FileName => {
                let path = self.quoted_file_name();
                (TokenKind::String, path.rsplit_once('/').map_or(path.clone(), |(_, name)| format!("\"{name}")))
            }
            Dynamic::BaseFile => {
                string(&self.config.file_prefixes.apply(self.frames.first().map_or("", |frame| &frame.source.name)))
            }
            Dynamic::IncludeLevel => number(self.frames.len() as i64 - 1),
            Dynamic::Counter => {
                self.counter += 1;
                number(i64::from(self.counter - 1))
            }
            Dynamic::Date => string("Jan  1 1970"),
            Dynamic::Time => string("00:00:00"),
            Dynamic::Timestamp => string("Thu Jan  1 00:00:00 1970"),
            Dynamic::Pragma => return name,
            Dynamic::Query(query) => number(self.query(name, query).into()),
        };
        self.make(kind, &text, name)
    }

    fn quoted_file_name(&mut self) -> String {
        let names = self.names;
        // clang takes the folder of a bare name to be ".", which shows in the files that it finds from there.
        let has_dot = matches!(&self.frames[..], [main, included @ ..] if !main.source.name.contains('/')
            && !included.is_empty()
            && included.iter().all(|frame| frame.file.is_some_and(|found| found.is_beside_includer())));
        let frame = self.frame();
        let path = [if has_dot { "./" } else { "" }, &frame.source.name].concat();
        frame
            .presumed_name
            .map_or_else(|| quote(&self.config.file_prefixes.apply(&path)), |name| names.text(name).to_owned())
    }

    /// The tokens between the parentheses that come next.
    pub(super) fn read_operand(&mut self, operator: Token) -> Option<Vec<Token>> {
        let mut operand = Vec::new();
        let mut depth = 0usize;
        let opened = self.next_is_left_paren() && self.next_unexpanded().is_some();
        while opened && let Some(token) = self.next_unexpanded() {
            match token.kind {
                TokenKind::RightParen if depth == 0 => return Some(operand),
                TokenKind::RightParen => depth -= 1,
                TokenKind::LeftParen => depth += 1,
                _ => {}
            }
            operand.push(token);
        }
        self.error(operator.span, format!("`{}` takes an operand in parentheses", self.text(operator)));
        None
    }

    fn query(&mut self, operator: Token, query: Query) -> u32 {
        let Some(mut operand) = self.read_operand(operator) else { return 0 };
        let expands = match query {
            Query::Include | Query::IncludeNext => operand.first().is_some_and(|first| first.kind != TokenKind::Less),
            Query::Attribute | Query::CppAttribute | Query::Declspec => true,
            _ => false,
        };
        if expands {
            operand = self.expand_alone(&operand);
        }
        let words: Vec<&str> = operand.iter().map(|&token| self.text(token)).collect();
        match (query, &words[..]) {
            (Query::Include, _) => self.has_include(operator, &operand, false).into(),
            (Query::IncludeNext, _) => self.has_include(operator, &operand, true).into(),
            (Query::Builtin, [name]) => (self.config.has_builtin)(name).into(),
            (Query::Attribute, [name]) => features::has_attribute(name).into(),
            (Query::CppAttribute, [name]) => features::standard_attribute(name),
            (Query::CppAttribute, [scope, "::", name]) => features::has_scoped_attribute(scope, name).into(),
            // As in clang, `__declspec` is a keyword in HIP, but its attributes belong to Microsoft's extensions.
            (Query::Declspec, [_]) => 0,
            (Query::Feature | Query::Extension, [name]) => features::has_feature(name).into(),
            // Programs ask before they silence a warning with a pragma, and those pragmas are dropped.
            (Query::Warning, [_, ..]) => 0,
            (Query::Identifier, [word]) => {
                (operand[0].kind == TokenKind::Identifier && !features::is_keyword(word)).into()
            }
            _ => {
                self.error(operator.span, format!("`{}` takes one name", self.text(operator)));
                0
            }
        }
    }
}
