//! Between the queries' values and the protocol's.

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use base::Severity;
use lsp_types::{
    CompletionItemKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    SymbolKind, TextEdit, Uri, WorkspaceEdit,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::Server;
use crate::query::{Kind, Problem};
use crate::text::Text;
use crate::unit::Place;
use crate::workspace::canonical;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// A document that is no file, such as `untitled:1`, gets a path that no file has.
pub fn path(uri: &Uri) -> PathBuf {
    let path = PathBuf::from(OsString::from_vec(percent_decode_str(uri.path().as_str()).collect()));
    match uri.scheme().map(|scheme| scheme.as_str()) {
        Some(scheme) if scheme != "file" => PathBuf::from(format!("/{scheme}:/{}", path.display())),
        _ => canonical(&path),
    }
}

impl Server {
    fn uri(&self, path: &Path) -> Option<Uri> {
        let encoded =
            || format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED)).parse().ok();
        self.documents.get(path).map(|document| document.uri.clone()).or_else(encoded)
    }

    /// `None` for each place whose file cannot be read.
    fn each_location<'p>(&self, places: impl IntoIterator<Item = &'p Place>) -> impl Iterator<Item = Option<Location>> {
        let mut texts = HashMap::new();
        places.into_iter().map(move |place| {
            let text = texts.entry(&place.path).or_insert_with(|| self.workspace.publish(&place.path)).as_ref()?;
            Some(Location::new(self.uri(&place.path)?, text.range(&place.range)))
        })
    }

    pub(super) fn locations(&self, places: &[Place]) -> Vec<Location> {
        self.each_location(places).flatten().collect()
    }

    /// `None` unless every edit can be placed.
    #[expect(clippy::mutable_key_type, reason = "the protocol's own type, whose cell only caches")]
    pub(super) fn workspace_edit(&self, edits: &[(Place, String)]) -> Option<WorkspaceEdit> {
        let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
        for (location, (_, text)) in self.each_location(edits.iter().map(|(place, _)| place)).zip(edits) {
            let Location { uri, range } = location?;
            changes.entry(uri).or_default().push(TextEdit::new(range, text.clone()));
        }
        Some(WorkspaceEdit::new(changes))
    }

    pub(super) fn diagnostic(&self, text: &Text, problem: &Problem) -> Diagnostic {
        let notes = self.each_location(problem.notes.iter().map(|(place, _)| place)).zip(&problem.notes);
        let notes = notes.filter_map(|(location, (_, message))| {
            Some(DiagnosticRelatedInformation { location: location?, message: message.clone() })
        });
        Diagnostic {
            range: text.range(&problem.range),
            severity: Some(match problem.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning(_) => DiagnosticSeverity::WARNING,
                Severity::Remark => DiagnosticSeverity::INFORMATION,
            }),
            code: problem.name.map(|name| NumberOrString::String(name.to_owned())),
            source: Some("rhipcc".to_owned()),
            message: problem.message.clone(),
            related_information: Some(notes.collect()),
            ..Diagnostic::default()
        }
    }
}

pub fn kinds(kind: Kind) -> (SymbolKind, CompletionItemKind) {
    match kind {
        Kind::Namespace => (SymbolKind::NAMESPACE, CompletionItemKind::MODULE),
        Kind::Class => (SymbolKind::STRUCT, CompletionItemKind::STRUCT),
        Kind::Alias => (SymbolKind::CLASS, CompletionItemKind::CLASS),
        Kind::Enum => (SymbolKind::ENUM, CompletionItemKind::ENUM),
        Kind::TemplateParameter => (SymbolKind::TYPE_PARAMETER, CompletionItemKind::TYPE_PARAMETER),
        Kind::Enumerator => (SymbolKind::ENUM_MEMBER, CompletionItemKind::ENUM_MEMBER),
        Kind::Kernel | Kind::Function => (SymbolKind::FUNCTION, CompletionItemKind::FUNCTION),
        Kind::Method => (SymbolKind::METHOD, CompletionItemKind::METHOD),
        Kind::Field => (SymbolKind::FIELD, CompletionItemKind::FIELD),
        Kind::Variable | Kind::Parameter => (SymbolKind::VARIABLE, CompletionItemKind::VARIABLE),
        Kind::Macro => (SymbolKind::CONSTANT, CompletionItemKind::CONSTANT),
    }
}
