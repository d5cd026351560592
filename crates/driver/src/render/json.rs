//! A diagnostic as one JSON object.

use serde_json::{Value, json};

use crate::record::{Fix, Message, Place, Record};

pub fn diagnostic(record: &Record) -> Value {
    let note = |note: &Message| json!({ "message": note.text, "location": note.place.as_ref().map(place) });
    let fix = |Fix { title, edits }: &Fix| {
        let edits = edits.iter().map(|(at, text)| json!({ "location": place(at), "text": text }));
        json!({ "title": title, "edits": Value::from_iter(edits) })
    };
    json!({
        "severity": record.kind.word(),
        "name": record.name,
        "message": record.message.text,
        "location": record.message.place.as_ref().map(place),
        "notes": Value::from_iter(record.notes.iter().map(note)),
        "help": record.help,
        "fixes": Value::from_iter(record.fixes.iter().map(fix)),
    })
}

pub fn place(place: &Place) -> Value {
    json!({
        "file": place.file,
        "line": place.start.line,
        "column": place.start.column,
        "end_line": place.end.line,
        "end_column": place.end.column,
        "offset": place.bytes.start,
        "length": place.bytes.len(),
    })
}
