//! Diagnostics as a SARIF 2.1.0 log, which code-scanning services read.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::record::{Fix, Kind, Place, Record};

/// What the path of a URI cannot hold as it is.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log(records: &[Record]) -> Value {
    let rules = BTreeSet::from_iter(records.iter().map(rule)).into_iter().map(|name| {
        let mut rule = json!({ "id": name });
        if let Some(check) = analysis::checks::find(name) {
            rule["shortDescription"] = json!({ "text": check.summary() });
            rule["help"] = json!({ "text": check.text, "markdown": check.text });
        }
        rule
    });
    let driver = json!({ "name": "rhipcc", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules) });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "columnKind": "utf16CodeUnits",
            "results": Value::from_iter(records.iter().map(result)),
        }],
    })
}

fn rule(record: &Record) -> &'static str {
    record.name.unwrap_or(record.kind.word())
}

fn result(record: &Record) -> Value {
    let help = record.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    let notes = record.notes.iter().enumerate().map(|(id, note)| {
        let mut related = note.place.as_ref().filter(|place| !place.built_in).map_or(json!({}), location);
        (related["id"], related["message"]) = (id.into(), json!({ "text": note.text }));
        related
    });
    json!({
        "ruleId": rule(record),
        "level": if record.kind == Kind::Remark { "note" } else { record.kind.word() },
        "message": { "text": record.message.text.clone() + &help },
        "locations": Value::from_iter(record.message.place.iter().map(location)),
        "relatedLocations": Value::from_iter(notes),
        "fixes": Value::from_iter(record.fixes.iter().map(fix)),
    })
}

fn fix(Fix { title, edits }: &Fix) -> Value {
    let changes = edits.chunk_by(|(a, _), (b, _)| a.file == b.file).map(|edits| {
        let replacements = edits
            .iter()
            .map(|(place, text)| json!({ "deletedRegion": region(place), "insertedContent": { "text": text } }));
        json!({ "artifactLocation": artifact(&edits[0].0), "replacements": Value::from_iter(replacements) })
    });
    json!({ "description": { "text": title }, "artifactChanges": Value::from_iter(changes) })
}

fn location(place: &Place) -> Value {
    json!({ "physicalLocation": { "artifactLocation": artifact(place), "region": region(place) } })
}

fn artifact(place: &Place) -> Value {
    let scheme = if place.file.starts_with('/') { "file://" } else { "" };
    json!({ "uri": format!("{scheme}{}", utf8_percent_encode(&place.file, ESCAPED)) })
}

fn region(place: &Place) -> Value {
    let [start, end] = place.utf16_columns;
    json!({ "startLine": place.start.line, "startColumn": start, "endLine": place.end.line, "endColumn": end })
}
