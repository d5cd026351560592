//! Answers each request with a query.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_server::ErrorCode;
use lsp_types::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Server, capabilities, convert};
use crate::query::{self, Symbol};
use crate::text::Text;
use crate::unit::Place;

type Answer<T = Value> = Result<T, (ErrorCode, String)>;

fn read<T: DeserializeOwned>(params: &Value) -> Answer<T> {
    T::deserialize(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn refused(why: String) -> (ErrorCode, String) {
    (ErrorCode::RequestFailed, why)
}

fn document(server: &Server, params: &Value) -> Answer<(PathBuf, Arc<Text>)> {
    let path = convert::path(&read::<TextDocumentIdentifier>(&params["textDocument"])?.uri);
    let text =
        server.workspace.files.text(&path).ok_or_else(|| refused(format!("cannot read '{}'", path.display())))?;
    Ok((path, text))
}

pub fn answer(server: &Server, method: &str, params: Value) -> Answer {
    let workspace = &server.workspace;
    let at = || {
        let (path, text) = document(server, &params)?;
        Ok((path, text.offset(read(&params["position"])?), text))
    };
    let places = |find: &dyn Fn(&Path, usize) -> Vec<Place>| -> Answer {
        let (path, offset, _) = at()?;
        Ok(json!(server.locations(&find(&path, offset))))
    };
    Ok(match method {
        "textDocument/hover" => {
            let (path, offset, text) = at()?;
            json!(query::hover(workspace, &path, offset).map(|(range, value)| Hover {
                contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }),
                range: Some(text.range(&range)),
            }))
        }
        "textDocument/completion" => {
            let (path, offset, text) = at()?;
            // `>` and `:` trigger it too, but only as the ends of `->` and `::`.
            let before = &text.as_str()[..offset];
            let is_stray = before.ends_with(['>', ':']) && !before.ends_with("->") && !before.ends_with("::");
            let found = (!is_stray).then(|| query::complete(workspace, &path, offset)).flatten();
            json!(found.map(|found| completions(found, &text)))
        }
        "textDocument/signatureHelp" => {
            let (path, offset, _) = at()?;
            json!(query::signatures(workspace, &path, offset).map(signature_help))
        }
        "textDocument/declaration" => places(&|path, offset| query::declaration(workspace, path, offset))?,
        "textDocument/definition" => places(&|path, offset| query::definition(workspace, path, offset))?,
        "textDocument/references" => {
            let with_declarations = params["context"]["includeDeclaration"] != false;
            places(&|path, offset| query::references(workspace, path, offset, with_declarations))?
        }
        "textDocument/documentHighlight" => {
            let (path, offset, text) = at()?;
            let ranges = query::occurrences(workspace, &path, offset);
            ranges.iter().map(|range| json!({ "range": text.range(range) })).collect()
        }
        "textDocument/prepareRename" => {
            let (path, offset, text) = at()?;
            json!(text.range(&query::prepare_rename(workspace, &path, offset).map_err(refused)?))
        }
        "textDocument/rename" => {
            let ((path, offset, _), new) = (at()?, read::<String>(&params["newName"])?);
            let places = query::rename(workspace, &path, offset, &new).map_err(refused)?;
            let edits: Vec<_> = places.into_iter().map(|place| (place, new.clone())).collect();
            json!(server.workspace_edit(&edits).ok_or_else(|| refused("a file cannot be read".to_owned()))?)
        }
        "textDocument/documentSymbol" => {
            let (path, text) = document(server, &params)?;
            query::symbols(workspace, &path).iter().map(|symbol| outline(symbol, &text)).collect()
        }
        "workspace/symbol" => workspace_symbols(server, &read::<String>(&params["query"])?),
        "textDocument/semanticTokens/full" => {
            let (path, text) = document(server, &params)?;
            json!({ "data": semantic_tokens(&query::highlight(workspace, &path), &text) })
        }
        "textDocument/codeAction" => {
            let (path, text) = document(server, &params)?;
            json!(quick_fixes(server, &path, &text, Range::deserialize(&params["range"]).unwrap_or_default()))
        }
        _ => return Err((ErrorCode::MethodNotFound, format!("rhipcc does not answer '{method}'"))),
    })
}

/// The list is always incomplete, because reserved names join it only once `_` is typed.
fn completions(found: query::Completions, text: &Text) -> CompletionList {
    let items = found.offers.into_iter().enumerate().map(|(rank, offer)| CompletionItem {
        kind: Some(offer.kind.map_or(CompletionItemKind::KEYWORD, |kind| convert::kinds(kind).1)),
        detail: Some(offer.detail),
        sort_text: Some(format!("{rank:04}")),
        text_edit: Some(TextEdit::new(text.range(&found.range), offer.name.clone()).into()),
        label: offer.name,
        ..CompletionItem::default()
    });
    CompletionList { is_incomplete: true, items: items.collect() }
}

fn signature_help(query::Signatures { signatures, argument }: query::Signatures) -> SignatureHelp {
    let active = signatures.iter().position(|signature| argument < signature.parameters.len());
    let signatures = signatures.into_iter().map(|query::Signature { label, parameters }| {
        // They end the label, after which only `)` comes.
        let units = |text: &str| text.encode_utf16().count() as u32;
        let mut next = units(&label) - units(&parameters.join(", ")) - 1;
        let parameters = parameters.iter().map(|parameter| {
            let offsets = [next, next + units(parameter)];
            next = offsets[1] + units(", ");
            ParameterInformation { label: ParameterLabel::LabelOffsets(offsets), documentation: None }
        });
        SignatureInformation {
            parameters: Some(parameters.collect()),
            label,
            documentation: None,
            active_parameter: None,
        }
    });
    SignatureHelp {
        signatures: signatures.collect(),
        active_signature: Some(active.unwrap_or(0) as u32),
        active_parameter: Some(argument as u32),
    }
}

fn outline(symbol: &Symbol, text: &Text) -> Value {
    json!({
        "name": symbol.name,
        "detail": symbol.detail,
        "kind": convert::kinds(symbol.kind).0,
        "range": text.range(&symbol.range),
        "selectionRange": text.range(&symbol.name_range),
        "children": symbol.members.iter().map(|member| outline(member, text)).collect::<Value>(),
    })
}

/// Searches the open files.
fn workspace_symbols(server: &Server, wanted: &str) -> Value {
    let (wanted, mut found) = (wanted.to_lowercase(), Vec::new());
    for (path, document) in &server.documents {
        let text = server.workspace.files.text(path).unwrap_or_default();
        let mut pending = std::collections::VecDeque::from(query::symbols(&server.workspace, path));
        while let Some(symbol) = pending.pop_front() {
            if symbol.name.to_lowercase().contains(&wanted) {
                let location = Location::new(document.uri.clone(), text.range(&symbol.name_range));
                found.push(json!({ "name": symbol.name, "kind": convert::kinds(symbol.kind).0, "location": location }));
            }
            pending.extend(symbol.members);
        }
    }
    found.into()
}

/// Five numbers a token, each placed relative to the one before. A token may not span lines.
fn semantic_tokens(highlights: &query::Highlights, text: &Text) -> Vec<u32> {
    let names = highlights.names.iter().map(|name| {
        let modifiers =
            u32::from(name.is_declaration) | u32::from(name.is_constant) << 1 | u32::from(name.is_built_in) << 2;
        (name.range.clone(), capabilities::token_type(Some(name.kind)), modifiers)
    });
    let mut tokens: Vec<_> = names.collect();
    for region in &highlights.inactive {
        let mut start = region.start;
        for line in text.as_str()[region.clone()].split_inclusive('\n') {
            tokens.push((start..start + line.trim_end().len(), capabilities::token_type(None), 0));
            start += line.len();
        }
    }
    tokens.sort_by_key(|(range, ..)| range.start);
    tokens.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    let (mut data, mut last) = (Vec::new(), Position::default());
    for (range, kind, modifiers) in tokens {
        let Range { start, end } = text.range(&range);
        if start.line == end.line && start != end {
            let column = if start.line == last.line { start.character - last.character } else { start.character };
            data.extend([start.line - last.line, column, end.character - start.character, kind, modifiers]);
            last = start;
        }
    }
    data
}

/// Those of the problems on the lines of `range`.
fn quick_fixes(server: &Server, path: &Path, text: &Text, range: Range) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    for problem in query::diagnose(&server.workspace, path).problems {
        let own = text.range(&problem.range);
        if own.start.line > range.end.line || own.end.line < range.start.line {
            continue;
        }
        actions.extend(problem.fixes.iter().enumerate().map(|(rank, fix)| CodeAction {
            title: fix.title.clone(),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![server.diagnostic(text, &problem)]),
            edit: server.workspace_edit(&fix.edits),
            is_preferred: Some(rank == 0),
            ..CodeAction::default()
        }));
    }
    actions
}
