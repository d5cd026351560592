use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use analysis::options::Options;
use crossbeam_channel::{Receiver, Sender, unbounded};
use lsp_server::{Connection, Message, Notification, Request};
use rhipcc_lsp::{Error, Meter, Services, Usage};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Disk, assert_has};

/// Reports the length of the text that it was given, once it is told to.
struct SlowMeter {
    started: Sender<()>,
    release: Receiver<()>,
}

impl Meter for SlowMeter {
    fn measure(&self, _: &Path, text: Vec<u8>, _: &Options, _: rhipcc_lsp::Disk) -> Vec<Usage> {
        self.started.send(()).unwrap();
        self.release.recv().unwrap();
        vec![Usage { symbol: "_Z1kv".to_owned(), name: "k".to_owned(), summary: format!("{} bytes", text.len()) }]
    }
}

struct Client {
    connection: Connection,
    server: JoinHandle<Result<(), Error>>,
    folder: TempDir,
    started: Receiver<()>,
    release: Sender<()>,
}

impl Client {
    /// `first` sends what is to be waiting when the server starts.
    fn start(first: impl FnOnce(&Client)) -> Client {
        let ((connection, served), folder) = (Connection::memory(), tempfile::tempdir().unwrap());
        let ((started_sender, started), (release, released), (go, wait)) = (unbounded(), unbounded(), unbounded());
        let meter = Arc::new(SlowMeter { started: started_sender, release: released });
        let services = Services { disk: Arc::new(Disk), meter, headers: folder.path().join("built in") };
        let server = thread::spawn(move || wait.recv().map_or(Ok(()), |()| rhipcc_lsp::serve(served, services)));
        let client = Client { connection, server, folder, started, release };
        client.ask(0, "initialize", json!({ "capabilities": {} }));
        client.tell("initialized", json!({}));
        first(&client);
        go.send(()).unwrap();
        assert_eq!(client.next()["result"]["serverInfo"]["name"], "rhipcc");
        client
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}/{name}", self.folder.path().display())
    }

    fn tell(&self, method: &str, params: Value) {
        self.connection.sender.send(Notification::new(method.to_owned(), params).into()).unwrap();
    }

    fn ask(&self, id: i32, method: &str, params: Value) {
        self.connection.sender.send(Request::new(id.into(), method.to_owned(), params).into()).unwrap();
    }

    fn ask_at(&self, id: i32, method: &str, line: u32, character: u32) {
        let position = json!({ "line": line, "character": character });
        let range = json!({ "start": position, "end": position });
        self.ask(
            id,
            method,
            json!({ "textDocument": { "uri": self.uri("a.hip") }, "position": position, "range": range }),
        );
    }

    fn open(&self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "cpp", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn edit(&self, name: &str, version: i32, line: u32, columns: [u32; 2], text: &str) {
        let [start, end] = columns.map(|character| json!({ "line": line, "character": character }));
        let changes = json!([{ "range": { "start": start, "end": end }, "text": text }]);
        let document = json!({ "uri": self.uri(name), "version": version });
        self.tell("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }

    fn next(&self) -> Value {
        let message: Message = self.connection.receiver.recv_timeout(Duration::from_secs(120)).unwrap();
        json!(message)
    }

    fn diagnostics(&self) -> Value {
        self.next()["params"]["diagnostics"].take()
    }
}

#[test]
fn positions_count_utf16_units_and_a_burst_of_edits_is_analysed_once() {
    let client = Client::start(|client| {
        client.open("a.hip", "\r\n/* 😀é */ __global__ void k(int* p) { *p = 1; }");
        client.edit("a.hip", 2, 1, [43, 44], "oo");
        client.edit("a.hip", 3, 1, [45, 45], "ps");
    });
    let published = client.next()["params"].take();
    assert_eq!(published["version"], 3);
    let range = json!({ "start": { "line": 1, "character": 43 }, "end": { "line": 1, "character": 47 } });
    assert_eq!(published["diagnostics"][0]["range"], range);
    client.ask_at(1, "textDocument/definition", 1, 39);
    assert_eq!(client.next()["result"][0]["range"]["start"]["character"], 33);
    client.ask_at(2, "textDocument/semanticTokens/full", 0, 0);
    assert_eq!(client.next()["result"]["data"].as_array().unwrap()[..3], [1, 10, 10]);
}

#[test]
fn editing_an_unsaved_header_updates_its_includer() {
    let client = Client::start(|client| {
        client.open("a.hip", "#include \"new h.h\"\n__global__ void k(int* p) { *p = N; }");
        client.open("new%20h.h", "#define N 1");
    });
    assert_eq!([client.diagnostics(), client.diagnostics()], [json!([]), json!([])]);
    client.edit("new%20h.h", 2, 0, [8, 9], "M");
    assert_has(client.diagnostics()[0]["message"].as_str().unwrap(), &["`N`"]);
}

#[test]
fn definitions_in_built_in_headers_are_files() {
    let client = Client::start(|client| {
        client.open("a.hip", "#include <hip/hip_runtime.h>\n__global__ void k() { __syncthreads(); }")
    });
    client.diagnostics();
    client.ask_at(1, "textDocument/definition", 1, 25);
    let location = client.next()["result"][0].take();
    let text =
        std::fs::read_to_string(location["uri"].as_str().unwrap()["file://".len()..].replace("%20", " ")).unwrap();
    assert_has(
        text.lines().nth(location["range"]["start"]["line"].as_u64().unwrap() as usize).unwrap(),
        &["__syncthreads"],
    );
}

#[test]
fn a_quick_fix_edits_the_text() {
    let client = Client::start(|client| client.open("a.hip", "__global__ void k(int* p) {\n    *p = (1 + 2;\n}"));
    client.diagnostics();
    client.ask_at(1, "textDocument/codeAction", 1, 0);
    let edit = client.next()["result"][0]["edit"]["changes"][client.uri("a.hip")][0].take();
    assert_eq!((&edit["newText"], &edit["range"]["start"]["character"]), (&json!(")"), &json!(15)));
}

#[test]
fn cancellation_bad_requests_and_a_panic_each_cost_one_answer() {
    let client = Client::start(|client| {
        client.open("a.hip", "#include \"panics.h\"\nint a;");
        client.ask_at(1, "textDocument/hover", 1, 4);
        client.tell("$/cancelRequest", json!({ "id": 1 }));
    });
    assert_eq!(client.next()["error"]["code"], -32800);
    assert_has(client.diagnostics()[0]["message"].as_str().unwrap(), &["internal error", "the disk has failed"]);
    client.ask_at(2, "textDocument/hover", 1, 4);
    client.ask(3, "textDocument/hover", json!({ "position": 7 }));
    client.ask(4, "no/such", Value::Null);
    assert_eq!([(); 3].map(|()| client.next()["error"]["code"].take()), [-32603, -32602, -32601]);
    client.edit("a.hip", 2, 0, [0, 999], "");
    assert_eq!(client.diagnostics(), json!([]));
    client.ask_at(5, "textDocument/hover", 1, 4);
    assert_has(client.next()["result"]["contents"]["value"].as_str().unwrap(), &["int a"]);
    client.ask(6, "shutdown", Value::Null);
    client.tell("exit", Value::Null);
    assert!(client.server.join().unwrap().is_ok());
}

#[test]
fn kernels_are_measured_beside_the_typing_and_for_the_newest_text() {
    let client = Client::start(|client| client.open("a.hip", "__global__ void k() {}"));
    client.diagnostics();
    client.ask_at(1, "textDocument/codeLens", 0, 0);
    client.started.recv().unwrap();
    client.edit("a.hip", 2, 0, [0, 0], "\n");
    assert_eq!(client.diagnostics(), json!([]));
    (0..2).for_each(|_| client.release.send(()).unwrap());
    let lens = client.next()["result"][0].take();
    assert_eq!((&lens["command"]["title"], &lens["range"]["start"]["line"]), (&json!("23 bytes"), &json!(1)));
}
