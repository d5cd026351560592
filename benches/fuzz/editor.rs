//! Fuzzes the language server: edits a document, and asks about each edit. At the end, the diagnostics must be those of
//! the same text sent whole.

use std::io::BufReader;
use std::process::{ChildStdin, ChildStdout, Stdio};

use anyhow::{Result, bail, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::Fuzzer;
use crate::mutate::{Style, Token};

const EDITS: usize = 12;

const QUESTIONS: &str = "hover completion signatureHelp declaration definition references documentHighlight \
    prepareRename rename documentSymbol semanticTokens/full codeAction";

struct Session {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    diagnostics: Value,
}

/// Says how many edits it made.
pub fn round(fuzzer: &mut Fuzzer) -> Result<usize> {
    let mut server =
        fuzzer.command(120).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (input, output) = (server.stdin.take().expect("it is piped"), server.stdout.take().expect("it is piped"));
    let uri = format!("file://{}/main.hip", fuzzer.scratch.path().display());
    let mut session = Session { input, output: BufReader::new(output), uri, diagnostics: Value::Null };
    let (mut text, mut asked, mut edits) = (fuzzer.seed(), String::new(), 0);
    let outcome = session.edit(fuzzer, &mut text, &mut asked, &mut edits);
    drop(session);
    server.kill()?;
    let log = String::from_utf8_lossy(&server.wait_with_output()?.stderr).into_owned();
    if let Err(fault) = outcome {
        let fault = format!("{fault} {}", log.lines().take(2).collect::<Vec<_>>().join(" "));
        if fuzzer.known.insert(crate::compiler::kind(&fault)) {
            fuzzer.save(&format!("{fault} after {asked}"), string(&text).as_bytes())?;
        }
    }
    Ok(edits)
}

fn string(tokens: &[Token]) -> String {
    // Token by token, so that every edit falls between characters.
    tokens.iter().map(|token| String::from_utf8_lossy(token)).collect::<String>().replace('\r', " ")
}

fn end_of(text: &str) -> Value {
    let last = text.rsplit('\n').next().unwrap_or_default();
    json!({ "line": text.matches('\n').count(), "character": last.encode_utf16().count() })
}

impl Session {
    fn edit(
        &mut self,
        fuzzer: &mut Fuzzer,
        text: &mut Vec<Token>,
        asked: &mut String,
        edits: &mut usize,
    ) -> Result<()> {
        self.ask("initialize", json!({ "capabilities": {} }))?;
        self.tell("initialized", json!({}))?;
        let document = json!({ "uri": self.uri, "languageId": "cpp", "version": 0, "text": string(text) });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }))?;
        let (questions, donor): (Vec<_>, _) = (QUESTIONS.split_whitespace().collect(), fuzzer.seed());
        while *edits < EDITS {
            *edits += 1;
            let style = *fuzzer.mutator.pick(&[
                Style::Directives,
                Style::Tokens,
                Style::Tokens,
                Style::Meaning,
                Style::Meaning,
            ]);
            let (range, tokens) = fuzzer.mutator.edit(style, text, &donor);
            let [start, end] = [range.start, range.end].map(|at| end_of(&string(&text[..at])));
            self.change(*edits, json!({ "range": { "start": start, "end": end }, "text": string(&tokens) }))?;
            text.splice(range, tokens);
            // It may be past the line's end, or inside a character.
            let character = start["character"].as_u64().unwrap_or(0) + fuzzer.mutator.rng.u64(..4);
            let position = json!({ "line": start["line"], "character": character });
            let question = fuzzer.mutator.pick(&questions);
            *asked = format!("{question} at {position}");
            let context =
                json!({ "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false });
            self.ask(
                &format!("textDocument/{question}"),
                json!({ "textDocument": { "uri": self.uri }, "position": position, "newName": "renamed",
                    "range": { "start": start, "end": position }, "context": context }),
            )?;
        }
        let edited = self.diagnostics.take();
        self.change(EDITS + 1, json!({ "text": string(text) }))?;
        self.ask("shutdown", Value::Null)?;
        ensure!(edited == self.diagnostics, "the edits gave another text");
        Ok(())
    }

    fn change(&mut self, version: usize, change: Value) -> Result<()> {
        let document = json!({ "uri": self.uri, "version": version });
        self.tell("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }))
    }

    fn tell(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input)?)
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<()> {
        Message::from(Request::new(1.into(), method.to_owned(), params)).write(&mut self.input)?;
        loop {
            let Some(message) = Message::read(&mut self.output)? else { bail!("the server ended") };
            let mut message = json!(message);
            let texts = [&message["error"], &message["params"], &message["params"]["diagnostics"][0]];
            if let Some(fault) =
                texts.iter().filter_map(|text| text["message"].as_str()).find(|text| text.contains("internal error"))
            {
                bail!("{fault}");
            }
            match message["method"].as_str() {
                None => return Ok(()),
                Some("textDocument/publishDiagnostics") => self.diagnostics = message["params"]["diagnostics"].take(),
                Some(_) => {}
            }
        }
    }
}
