//! The Language Server Protocol: the main loop, and the documents that the editor has open.
//!
//! One thread does all but the measuring of kernels. It reads every waiting message before it answers one, so that a
//! cancelled request is never started, and a burst of edits is analysed once.

mod capabilities;
mod convert;
mod lenses;
mod requests;

use std::collections::{BTreeMap, VecDeque};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use crossbeam_channel::{after, never, select};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{self as kinds, Notification as _};
use lsp_types::request::{CodeLensRequest, Request as _};
use lsp_types::{MessageType, NumberOrString, PublishDiagnosticsParams, ShowMessageParams, Uri};
use serde_json::{Value, json};

pub use self::lenses::{Meter, Usage};

use self::lenses::Lenses;
use crate::query;
use crate::text::Text;
use crate::workspace::{Disk, Workspace};

/// Only reserved. The checker's limits on depth assume it.
const STACK_SIZE: usize = 1 << 30;

/// How long typing must pause before kernels are measured.
const PAUSE: Duration = Duration::from_millis(300);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Protocol(#[from] lsp_server::ProtocolError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the editor left without asking the server to shut down")]
    NoShutdown,
}

/// What the server needs from the program around it.
pub struct Services {
    pub disk: Disk,
    pub meter: Arc<dyn Meter>,
    /// A folder of the server's own, for copies of the built-in headers.
    pub headers: PathBuf,
}

pub fn serve_stdio(services: Services) -> Result<(), Error> {
    let (connection, threads) = Connection::stdio();
    serve(connection, services)?;
    Ok(threads.join()?)
}

/// Returns when the editor says to exit, or goes away.
pub fn serve(connection: Connection, services: Services) -> Result<(), Error> {
    let server =
        thread::Builder::new().stack_size(STACK_SIZE).spawn(move || Server::start(connection, services)?.run())?;
    server.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}

struct Document {
    /// As the editor spells it.
    uri: Uri,
    version: i32,
    /// What its last analysis read.
    read: Vec<PathBuf>,
    is_stale: bool,
}

struct Server {
    connection: Connection,
    workspace: Workspace,
    documents: BTreeMap<PathBuf, Document>,
    queue: VecDeque<Message>,
    lenses: Lenses,
    sends_inactive_regions: bool,
    is_shut_down: bool,
}

/// Turns a panic into its message, so that it costs only the one answer.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        format!("internal error in rhipcc: {}", text.unwrap_or("no message"))
    })
}

fn flags_in(settings: &Value) -> Option<Vec<String>> {
    serde_json::from_value(settings.get("flags")?.clone()).ok()
}

impl Server {
    fn start(connection: Connection, services: Services) -> Result<Server, Error> {
        let (id, params) = connection.initialize_start()?;
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let roots =
            folders.chain([&params["rootUri"]]).filter_map(|uri| Some(convert::path(&uri.as_str()?.parse().ok()?)));
        let mut workspace = Workspace::new(services.disk, roots.collect(), &services.headers);
        workspace.set_flags(flags_in(&params["initializationOptions"]).unwrap_or_default());
        let info = json!({ "name": "rhipcc", "version": env!("CARGO_PKG_VERSION") });
        connection.initialize_finish(id, json!({ "capabilities": capabilities::all(), "serverInfo": info }))?;
        Ok(Server {
            connection,
            workspace,
            documents: BTreeMap::new(),
            queue: VecDeque::new(),
            lenses: Lenses::new(services.meter),
            sends_inactive_regions: params["capabilities"]["textDocument"]["inactiveRegionsCapabilities"].is_object(),
            is_shut_down: false,
        })
    }

    fn run(mut self) -> Result<(), Error> {
        loop {
            while let Ok(message) = self.connection.receiver.try_recv() {
                self.enqueue(message);
            }
            // Diagnostics come before an answer, but wait for the edits that have already arrived.
            let is_typing = self.queue.iter().any(|waiting| matches!(waiting, Message::Notification(_)));
            if !is_typing && self.publish_one() {
                continue;
            }
            match self.queue.pop_front() {
                Some(Message::Notification(notification)) if notification.method == kinds::Exit::METHOD => break,
                Some(Message::Notification(notification)) => match guarded(|| self.notice(notification)) {
                    Ok(Ok(())) => {}
                    Ok(Err(error)) => self.complain(format!("a notification could not be read: {error}")),
                    Err(message) => self.complain(message),
                },
                Some(Message::Request(request)) => self.answer(request),
                Some(Message::Response(_)) => {}
                None if self.wait() => {}
                None => break,
            }
        }
        if self.is_shut_down { Ok(()) } else { Err(Error::NoShutdown) }
    }

    /// Says whether the editor is still there.
    fn wait(&mut self) -> bool {
        let pause = if self.lenses.can_start() { after(PAUSE) } else { never() };
        select! {
            recv(self.connection.receiver) -> message => return message.map(|message| self.enqueue(message)).is_ok(),
            recv(self.lenses.results) -> result => result.into_iter().for_each(|result| self.lenses.finish(result)),
            recv(pause) -> _ => self.lenses.start(&self.workspace),
        }
        self.send_lenses();
        true
    }

    fn enqueue(&mut self, message: Message) {
        match message {
            Message::Notification(notification) if notification.method == kinds::Cancel::METHOD => {
                let Ok(lsp_types::CancelParams { id }) = serde_json::from_value(notification.params) else { return };
                self.cancel(match id {
                    NumberOrString::Number(number) => number.into(),
                    NumberOrString::String(text) => text.into(),
                });
            }
            message => self.queue.push_back(message),
        }
    }

    fn cancel(&mut self, id: RequestId) {
        let waiting =
            self.queue.iter().position(|message| matches!(message, Message::Request(request) if request.id == id));
        if waiting.and_then(|index| self.queue.remove(index)).is_some() || self.lenses.cancel(&id) {
            self.send(Response::new_err(id, ErrorCode::RequestCanceled as i32, "cancelled".to_owned()));
        }
    }

    /// If the editor has gone, the loop ends at its next read.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }

    fn complain(&self, message: String) {
        let params = ShowMessageParams { typ: MessageType::ERROR, message };
        self.send(Notification::new(kinds::LogMessage::METHOD.to_owned(), params));
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let result = match method.as_str() {
            _ if self.is_shut_down => Err((ErrorCode::InvalidRequest, "the server has been shut down".to_owned())),
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            CodeLensRequest::METHOD => match serde_json::from_value::<lsp_types::CodeLensParams>(params) {
                Ok(params) => {
                    self.lenses.request(id, convert::path(&params.text_document.uri));
                    return self.send_lenses();
                }
                Err(error) => Err((ErrorCode::InvalidParams, error.to_string())),
            },
            _ => guarded(|| requests::answer(self, &method, params))
                .unwrap_or_else(|message| Err((ErrorCode::InternalError, message))),
        };
        self.send(match result {
            Ok(value) => Response::new_ok(id, value),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn send_lenses(&mut self) {
        for response in self.lenses.ready() {
            self.send(response);
        }
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        match method.as_str() {
            kinds::DidOpenTextDocument::METHOD => {
                let item = serde_json::from_value::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
                let path = convert::path(&item.uri);
                self.workspace.open(&path, &item.text);
                self.documents
                    .insert(path, Document { uri: item.uri, version: item.version, read: Vec::new(), is_stale: true });
            }
            kinds::DidChangeTextDocument::METHOD => {
                self.change(serde_json::from_value(params)?);
                return Ok(());
            }
            kinds::DidCloseTextDocument::METHOD => {
                let uri = serde_json::from_value::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.workspace.close(&convert::path(&uri));
                self.documents.remove(&convert::path(&uri));
                self.publish(PublishDiagnosticsParams::new(uri, Vec::new(), None));
            }
            kinds::DidChangeConfiguration::METHOD => {
                flags_in(&params["settings"]["rhipcc"]).into_iter().for_each(|flags| self.workspace.set_flags(flags));
            }
            kinds::DidSaveTextDocument::METHOD | kinds::DidChangeWatchedFiles::METHOD => {
                self.workspace.forget_includers()
            }
            _ => return Ok(()),
        }
        self.outdate(None);
        Ok(())
    }

    fn change(&mut self, params: lsp_types::DidChangeTextDocumentParams) {
        let path = convert::path(&params.text_document.uri);
        let Some(document) = self.documents.get_mut(&path) else { return };
        (document.version, document.is_stale) = (params.text_document.version, true);
        for change in params.content_changes {
            let changed = match (change.range, self.workspace.files.text(&path)) {
                (Some(range), Some(text)) => {
                    let start = text.offset(range.start);
                    text.replaced(start..text.offset(range.end).max(start), &change.text)
                }
                _ => Text::new(change.text),
            };
            self.workspace.files.set(path.clone(), changed);
        }
        self.outdate(Some(&path));
    }

    /// Marks the documents that read `edited`, or all.
    fn outdate(&mut self, edited: Option<&Path>) {
        for document in self.documents.values_mut() {
            document.is_stale |= edited.is_none_or(|edited| document.read.iter().any(|read| read == edited));
        }
        self.lenses.outdate();
    }

    /// Says whether any document was stale.
    fn publish_one(&mut self) -> bool {
        let Some((path, document)) = self.documents.iter_mut().find(|(_, document)| document.is_stale) else {
            return false;
        };
        document.is_stale = false;
        let (path, uri, version) = (path.clone(), document.uri.clone(), document.version);
        let text = self.workspace.files.text(&path).unwrap_or_default();
        let diagnostics = match guarded(|| query::diagnose(&self.workspace, &path)) {
            Ok(report) => {
                if self.sends_inactive_regions {
                    let regions: Vec<_> = report.inactive.iter().map(|range| text.range(range)).collect();
                    let params = json!({ "textDocument": { "uri": uri }, "regions": regions });
                    self.send(Notification::new("textDocument/inactiveRegions".to_owned(), params));
                }
                self.documents.entry(path).and_modify(|document| document.read = report.read);
                report.problems.iter().map(|problem| self.diagnostic(&text, problem)).collect()
            }
            Err(message) => vec![lsp_types::Diagnostic::new_simple(lsp_types::Range::default(), message)],
        };
        self.publish(PublishDiagnosticsParams::new(uri, diagnostics, Some(version)));
        true
    }

    fn publish(&self, params: PublishDiagnosticsParams) {
        self.send(Notification::new(kinds::PublishDiagnostics::METHOD.to_owned(), params));
    }
}
