//! Resident memory over many compiles.

use std::{fs, thread};

use anyhow::{Context, Result};

use crate::Interface;
use crate::client::Library;

/// Each batch has a new thread, as in a pool that lets idle ones go.
const BATCH: usize = 50;

/// The interfaces take turns, every kernel has a name of its own, and one compile in seven fails.
pub fn measure(library: &Library, compiles: usize) -> Result<()> {
    let compile = |number: usize| {
        let (interface, fails) = (Interface::ALL[number % 3], number.is_multiple_of(7));
        let value = if fails { "missing" } else { "__builtin_expf(in[i])" };
        let source = interface.kernel(&format!("k{number}"), &format!("out[i] = {number} * {value};"));
        assert_eq!(interface.build(library, interface.usual_gpu(), &[], source.as_bytes()).is_none(), fails);
    };
    let batches = compiles.div_ceil(BATCH);
    println!("{:>9} {:>13}", "compiles", "resident MiB");
    for batch in 1..=batches {
        thread::scope(|scope| drop(scope.spawn(|| ((batch - 1) * BATCH..batch * BATCH).for_each(compile))));
        if batch % batches.div_ceil(10) == 0 {
            println!("{:9} {:13.1}", batch * BATCH, resident_kib()? / 1024.0);
        }
    }
    Ok(())
}

fn resident_kib() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).context("the kernel gives no VmRSS")?;
    Ok(line.trim_end_matches("kB").trim().parse()?)
}
