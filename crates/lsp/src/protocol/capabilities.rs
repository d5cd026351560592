//! What the server tells the editor that it can do.

use serde_json::{Value, json};

use crate::query::Kind;

/// A semantic token's type is an index into these.
pub const TOKEN_TYPES: [&str; 13] = [
    "namespace",
    "class",
    "enum",
    "type",
    "typeParameter",
    "enumMember",
    "function",
    "method",
    "property",
    "variable",
    "parameter",
    "macro",
    "comment",
];

/// `None` is an inactive line.
pub fn token_type(kind: Option<Kind>) -> u32 {
    let name = match kind {
        Some(Kind::Namespace) => "namespace",
        Some(Kind::Class) => "class",
        Some(Kind::Enum) => "enum",
        Some(Kind::Alias) => "type",
        Some(Kind::TemplateParameter) => "typeParameter",
        Some(Kind::Enumerator) => "enumMember",
        Some(Kind::Kernel | Kind::Function) => "function",
        Some(Kind::Method) => "method",
        Some(Kind::Field) => "property",
        Some(Kind::Variable) => "variable",
        Some(Kind::Parameter) => "parameter",
        Some(Kind::Macro) => "macro",
        None => "comment",
    };
    TOKEN_TYPES.iter().take_while(|&&known| known != name).count() as u32
}

pub fn all() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "hoverProvider": true,
        "completionProvider": { "triggerCharacters": [".", ">", ":"] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "declarationProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "codeLensProvider": { "resolveProvider": false },
        "semanticTokensProvider": {
            "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": ["declaration", "readonly", "defaultLibrary"] },
            "full": true,
        },
        "inactiveRegionsProvider": true,
    })
}
