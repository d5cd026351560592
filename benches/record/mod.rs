//! Saves a benchmark's times for `./x plot`.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Record {
    /// Append a line for each input to this file, for `./x plot`: the peer, its CPU ms and ours, between tabs
    #[arg(long)]
    record: Option<PathBuf>,
}

impl Record {
    pub fn add(&self, peer: &str, theirs: f64, ours: f64) -> io::Result<()> {
        let Some(path) = &self.record else { return Ok(()) };
        writeln!(File::options().create(true).append(true).open(path)?, "{peer}\t{theirs:.2}\t{ours:.2}")
    }
}
