//! `rhipcc lsp`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::{env, panic, thread};

use analysis::options::{Action, Input, Options, UsageFormat};
use anyhow::{Context, Result};
use driver::{Host, Loaded};
use lsp::{Meter, Services, Usage};

use crate::disk::Disk;
use crate::{Status, log};

/// The language server. An editor starts it, and speaks the Language Server Protocol on its standard input and output.
#[derive(clap::Parser)]
struct Arguments {
    /// Some editors pass this; there is no other way to connect
    #[arg(long)]
    stdio: bool,
}

pub fn main(arguments: Vec<OsString>) -> Result<Status> {
    super::parse::<Arguments>("lsp", arguments)?;
    // The server outlives a panic, so this must not end the process as the compiler's hook does.
    panic::set_hook(Box::new(|info| log(&format!("rhipcc: internal error: {info}\n"))));
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache"))).context("there is no home folder")?;
    let headers = cache.join(concat!("rhipcc/headers-", env!("CARGO_PKG_VERSION")));
    // Without the folder, all works but going to a definition in those headers.
    let _ = std::fs::create_dir_all(&headers);
    lsp::serve_stdio(Services { disk: Arc::new(Disk::default()), meter: Arc::new(BackEnd), headers })?;
    Ok(Status::Success)
}

struct BackEnd;

/// Where the one running compile sends its result.
static RESULT: Mutex<Option<mpsc::Sender<Vec<Usage>>>> = Mutex::new(None);

fn deliver(usages: Vec<Usage>) {
    let sender = RESULT.lock().unwrap_or_else(PoisonError::into_inner).take();
    sender.into_iter().zip([usages]).for_each(|(sender, usages)| drop(sender.send(usages)));
}

/// LLVM cannot come back from a fatal error, so its thread is left asleep and the server goes on.
fn abandon(text: &str) -> ! {
    log(text);
    deliver(Vec::new());
    loop {
        thread::park();
    }
}

impl Meter for BackEnd {
    fn measure(&self, main: &Path, text: Vec<u8>, options: &Options, files: lsp::Disk) -> Vec<Usage> {
        let options =
            Options { action: Action::SyntaxOnly, resource_usage: Some(UsageFormat::Text), ..options.clone() };
        let (input, (sender, result)) = (Input { path: main.to_owned(), is_ir: false }, mpsc::channel());
        *RESULT.lock().unwrap_or_else(PoisonError::into_inner) = Some(sender);
        thread::spawn(move || {
            let host = Host { files: &*files, fatal: abandon, exits_next: false };
            let compile = || driver::compile(&options, &[Loaded { input: &input, bytes: text }], host).kernels;
            let kernels = panic::catch_unwind(panic::AssertUnwindSafe(compile)).unwrap_or_default().into_iter();
            deliver(
                kernels
                    .map(|usage| Usage { summary: usage.summary(), symbol: usage.symbol, name: usage.name })
                    .collect(),
            );
        });
        result.recv().unwrap_or_default()
    }
}
