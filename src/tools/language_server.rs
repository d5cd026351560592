//! `rhipcc lsp`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, panic};

use analysis::options::{Action, Format, Input, Options, UsageFormat};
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

impl Meter for BackEnd {
    fn measure(&self, main: &Path, text: Vec<u8>, options: &Options, files: lsp::Disk) -> Vec<Usage> {
        let options =
            Options { action: Action::SyntaxOnly, resource_usage: Some(UsageFormat::Text), ..options.clone() };
        let (input, host) =
            (Input { path: main.to_owned(), format: Format::Source }, Host { files: &*files, exits_next: false });
        let compile = || driver::compile(&options, &[Loaded { input: &input, bytes: text }], host).kernels;
        let kernels = driver::catching_crashes(|| panic::catch_unwind(panic::AssertUnwindSafe(compile)));
        let usages = kernels.unwrap_or_default().into_iter();
        usages.map(|usage| Usage { summary: usage.summary(), symbol: usage.symbol, name: usage.name }).collect()
    }
}
