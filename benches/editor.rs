//! Times the language server beside clangd, through the protocol, and watches its memory over many edits.

use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

/// Times `rhipcc lsp` beside clangd. Both read the compile_commands.json in or above each file's folder.
#[derive(Parser)]
#[command(bin_name = "./x bench-editor")]
struct Arguments {
    /// Source files
    #[arg(default_value = "examples/saxpy.hip")]
    files: Vec<PathBuf>,
    /// The clangd to run
    #[arg(long, default_value = "clangd-22")]
    clangd: PathBuf,
    /// A ROCm installation for clangd, for files that no compile_commands.json covers. Without it, clangd reads
    /// rhipcc's much smaller headers
    #[arg(long)]
    rocm_path: Option<PathBuf>,
    /// Run clangd on only every Nth file
    #[arg(long, default_value = "1")]
    clangd_every: std::num::NonZeroUsize,
    /// Timed edits to each file
    #[arg(long, default_value = "10")]
    edits: std::num::NonZeroUsize,
    /// Edits to the first file while memory is watched
    #[arg(long, default_value = "10000")]
    soak: usize,
    /// Cargo adds this
    #[arg(long, hide = true)]
    bench: bool,
}

/// Milliseconds by the clock, and of the server's threads, which a busy machine disturbs far less.
#[derive(Clone, Copy)]
struct Time {
    wall: f64,
    cpu: f64,
}

struct Session {
    server: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    version: i32,
}

impl Session {
    fn start(command: &mut Command, file: &Path, options: Value) -> Result<Session> {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = spawned.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let output = BufReader::new(server.stdout.take().context("no pipe")?);
        let escape = |byte: &u8| {
            if byte.is_ascii_alphanumeric() || b"/.-_".contains(byte) {
                char::from(*byte).to_string()
            } else {
                format!("%{byte:02X}")
            }
        };
        let path: String = file.canonicalize()?.as_os_str().as_encoded_bytes().iter().map(escape).collect();
        let mut session = Session { server, output, uri: format!("file://{path}"), version: 0 };
        session.ask("initialize", json!({ "capabilities": {}, "initializationOptions": options }))?;
        session.tell("initialized", json!({}))?;
        Ok(session)
    }

    fn send(&mut self, message: Message) -> Result<()> {
        Ok(message.write(self.server.stdin.as_mut().context("no pipe")?)?)
    }

    fn receive(&mut self) -> Result<Message> {
        Message::read(&mut self.output)?.context("the server has ended")
    }

    fn tell(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(Notification::new(method.to_owned(), params).into())
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<()> {
        self.send(Request::new(self.version.into(), method.to_owned(), params).into())?;
        while !matches!(self.receive()?, Message::Response(_)) {}
        Ok(())
    }

    fn cpu(&self) -> Result<f64> {
        let nanoseconds = |task: fs::DirEntry| {
            fs::read_to_string(task.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
        };
        Ok(fs::read_dir(format!("/proc/{}/task", self.server.id()))?.flatten().filter_map(nanoseconds).sum::<f64>()
            / 1e6)
    }

    fn resident_megabytes(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.server.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("no VmRSS")?;
        Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
    }

    /// Sends a notification and waits for the diagnostics. Also gives the errors among them.
    fn until_diagnostics(&mut self, method: &str, params: Value) -> Result<(Time, Vec<String>)> {
        let (cpu, start) = (self.cpu()?, Instant::now());
        self.tell(method, params)?;
        loop {
            if let Message::Notification(Notification { params, .. }) = self.receive()?
                && let (Some(found), true) = (params["diagnostics"].as_array(), params["version"] == self.version)
            {
                let time = Time { wall: start.elapsed().as_secs_f64() * 1e3, cpu: self.cpu()? - cpu };
                let errors = found.iter().filter(|diagnostic| diagnostic["severity"] == 1);
                return Ok((time, errors.map(|error| error["message"].to_string()).collect()));
            }
        }
    }

    fn open(&mut self, text: &str) -> Result<(Time, Vec<String>)> {
        let document = json!({ "uri": self.uri, "languageId": "cpp", "version": self.version, "text": text });
        self.until_diagnostics("textDocument/didOpen", json!({ "textDocument": document }))
    }

    /// Writes a declaration with a name never seen before on the line after the text.
    fn edit(&mut self, line: usize) -> Result<Time> {
        self.version += 1;
        let range = json!({ "start": { "line": line, "character": 0 }, "end": { "line": line + 1, "character": 0 } });
        let changes = json!([{ "range": range, "text": format!("__device__ int edit_{};\n", self.version) }]);
        let params = json!({ "textDocument": { "uri": self.uri, "version": self.version }, "contentChanges": changes });
        Ok(self.until_diagnostics("textDocument/didChange", params)?.0)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn rhipcc(file: &Path) -> Result<Session> {
    Session::start(Command::new(env!("CARGO_BIN_EXE_rhipcc")).arg("lsp"), file, Value::Null)
}

fn clangd(arguments: &Arguments, file: &Path) -> Result<Session> {
    let own = format!("-isystem{}/runtime-headers", env!("CARGO_MANIFEST_DIR"));
    let mut flags = Vec::from(["-xhip", "--offload-arch=gfx942", "-nogpulib"].map(str::to_owned));
    match &arguments.rocm_path {
        Some(rocm) => {
            flags.extend([format!("--rocm-path={}", rocm.display()), format!("-isystem{}/include", rocm.display())])
        }
        None => flags.extend(
            ["--cuda-device-only", "-nogpuinc", "-nostdinc", "-includerhipcc/prelude.h", &own].map(str::to_owned),
        ),
    }
    let options = ["--background-index=false", "--clang-tidy=false", "--pch-storage=memory"];
    Session::start(Command::new(&arguments.clangd).args(options), file, json!({ "fallbackFlags": flags }))
}

/// The text, and the number of the empty line that is added after it.
fn read(file: &Path) -> Result<(String, usize)> {
    let bytes = fs::read(file).with_context(|| format!("cannot read '{}'", file.display()))?;
    let text = String::from_utf8_lossy(&bytes).into_owned() + "\n\n\n";
    let line = text.matches('\n').count() - 1;
    Ok((text, line))
}

fn percentile(times: &[Time], percent: usize) -> Time {
    let of = |field: fn(&Time) -> f64| {
        let mut values: Vec<_> = times.iter().map(field).collect();
        values.sort_by(f64::total_cmp);
        values[(values.len() - 1) * percent / 100]
    };
    Time { wall: of(|time| time.wall), cpu: of(|time| time.cpu) }
}

fn summarize(what: &str, times: &[Time]) {
    let [least, median, high, most] = [0, 50, 90, 100].map(|percent| percentile(times, percent));
    for (clock, field) in [("wall", (|time| time.wall) as fn(Time) -> f64), ("CPU", |time| time.cpu)] {
        let [least, median, high, most] = [least, median, high, most].map(field);
        println!(
            "{what}, {clock}, {} files: median {median:.1}, least {least:.1}, 90% {high:.1}, most {most:.1}",
            times.len()
        );
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let (mut opens, mut edits, mut peers, mut ratios, mut faulty) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), [0, 0]);
    println!("{:>10} {:>10} {:>10}  file (CPU ms)", "clangd", "open", "edit");
    for (index, file) in arguments.files.iter().enumerate() {
        let ((text, line), mut session) = (read(file)?, rhipcc(file)?);
        let (open, errors) = session.open(&text)?;
        let edit = percentile(&(0..arguments.edits.get()).map(|_| session.edit(line)).collect::<Result<Vec<_>>>()?, 50);
        let mut peer = "-".to_owned();
        if index % arguments.clangd_every == 0 {
            let (time, errors) = clangd(&arguments, file)?.open(&text)?;
            peer = format!("{:.1}", time.cpu);
            faulty[1] += usize::from(!errors.is_empty());
            peers.push(time);
            ratios.push(Time { wall: time.wall / open.wall, cpu: time.cpu / open.cpu });
        }
        println!("{peer:>10} {:10.1} {:10.1}  {} {}", open.cpu, edit.cpu, file.display(), errors.join(" "));
        faulty[0] += usize::from(!errors.is_empty());
        opens.push(open);
        edits.push(edit);
    }
    ensure!(!opens.is_empty(), "no files");
    summarize("open to diagnostics (ms)", &opens);
    summarize("edit to diagnostics (ms)", &edits);
    summarize("clangd's open to diagnostics (ms)", &peers);
    summarize("times faster than clangd", &ratios);
    println!("files with errors: {} in rhipcc, {} in clangd", faulty[0], faulty[1]);
    soak(&arguments.files[0], arguments.soak)
}

/// Every tenth edit is followed by a hover and a completion.
fn soak(file: &Path, count: usize) -> Result<()> {
    let ((text, line), mut session) = (read(file)?, rhipcc(file)?);
    session.open(&text)?;
    let at = json!({ "textDocument": { "uri": session.uri }, "position": { "line": line, "character": 17 } });
    for done in 1..=count {
        session.edit(line)?;
        for method in ["textDocument/hover", "textDocument/completion"].iter().filter(|_| done % 10 == 0) {
            session.ask(method, at.clone())?;
        }
        if done % count.div_ceil(5) == 0 || done == 100 {
            println!("resident after {done} edits: {:.1} MB", session.resident_megabytes()?);
        }
    }
    Ok(())
}
