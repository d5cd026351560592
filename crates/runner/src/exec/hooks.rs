//! The functions that compiled code calls. Each gets the running block first.

// These are called with Rust's own references and function pointers, which compiled code only passes along.
#![allow(improper_ctypes_definitions)]

use super::block::State;
use super::wave::{Meeting, Wave};
use super::{Block, Operands};
use crate::check::{Access, Local};
use crate::error::{Error, Fault, Remark, finding};

/// An odd number with evenly spread bits, for hashing.
pub const MIX: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Failure {
    Trap,
    Unreachable,
    DivisionByZero,
    StackOverflow,
    OutOfSteps,
    BadCall,
    Unsupported,
}

pub extern "C" fn fail(block: &mut Block, failure: Failure, site: u32, x: u32, y: u32, z: u32) -> ! {
    let [width, height, _] = block.run.launch.block;
    (block.current, block.site) = (((z * height + y) * width + x) as usize, site);
    let image = block.run.image;
    let (fault, deed) = match failure {
        Failure::Unsupported => {
            let text = format!("cannot run {} on the CPU", image.sites[site as usize].subject);
            block.abort(Error::Unsupported(image.remark(site, text)))
        }
        Failure::Trap if !block.complaint.is_empty() => {
            let text = String::from_utf8_lossy(&block.complaint).trim_end().to_owned();
            let summary = image.remark(site, format!("{} failed an assertion", block.name(block.current)));
            block.abort(finding(Fault::Trap, summary, vec![Remark { location: None, text }]))
        }
        Failure::Trap => (Fault::Trap, "trapped"),
        Failure::Unreachable => (Fault::Unreachable, "reached a point that no correct program reaches"),
        Failure::DivisionByZero => (Fault::DivisionByZero, "divided an integer by zero"),
        Failure::StackOverflow => (Fault::StackOverflow, "needs more than 512 KiB for its calls and local variables"),
        Failure::OutOfSteps => (Fault::OutOfSteps, "was still running when its block ran out of steps"),
        Failure::BadCall => (Fault::BadCall, "called through a pointer that is not a function's"),
    };
    block.fault(fault, deed)
}

/// Checks an access to `address`, which was computed from `root`, and gives the host's pointer.
#[inline(never)]
pub extern "C" fn access(block: &mut Block, root: u64, address: u64, size: u64, access: Access) -> *mut u8 {
    block.access(root, address, size, access)
}

/// The same, for a plain access to four bytes that need no more than that alignment.
pub extern "C" fn word<const WRITES: bool>(block: &mut Block, root: u64, address: u64, _: u64, how: Access) -> *mut u8 {
    block.access_alone::<WRITES>(root, address, how).unwrap_or_else(|| access(block, root, address, 4, how))
}

pub extern "C" fn declare_local(block: &mut Block, start: u32, size: u32, site: u32) {
    let owner = block.stack_owner();
    let locals = &mut block.threads[owner].locals;
    // Those that reach this far belong to calls that have returned.
    while locals.pop_if(|local| local.start + local.size >= start).is_some() {}
    locals.push(Local { start, size, site });
}

pub extern "C" fn release(block: &mut Block, is_device_wide: u32) {
    block.release(is_device_wide != 0);
}

/// Before a call in which the thread may wait.
pub extern "C" fn enter(block: &mut Block, site: u32) {
    block.threads[block.current].path.push(site);
}

pub extern "C" fn leave(block: &mut Block) {
    block.threads[block.current].path.pop();
}

pub extern "C" fn poll(block: &mut Block, state: u64, site: u32) {
    block.poll(state, site);
}

fn meet(block: &mut Block, meeting: Meeting, site: u32) -> u64 {
    block.site = site;
    block.wait(State::Meeting(meeting))
}

pub extern "C" fn reconverge(block: &mut Block, site: u32) {
    meet(block, Meeting { operation: None, is_masked: false }, site);
}

/// Before a volatile access, which is how code relies on its lanes running in step.
pub extern "C" fn keep_in_step(block: &mut Block, site: u32) {
    meet(block, Meeting { operation: Some(|_| 0), is_masked: false }, site);
}

pub extern "C" fn wave(block: &mut Block, operation: fn(&Wave) -> u64, operands: &Operands, site: u32) -> u64 {
    block.threads[block.current].operands = *operands;
    meet(block, Meeting { operation: Some(operation), is_masked: false }, site)
}

pub extern "C" fn masked_wave(block: &mut Block, operation: fn(&Wave) -> u64, operands: &Operands, site: u32) -> u64 {
    block.threads[block.current].operands = *operands;
    meet(block, Meeting { operation: Some(operation), is_masked: true }, site)
}

pub extern "C" fn service(
    block: &mut Block,
    serve: fn(&mut Block, &Operands) -> u64,
    operands: &Operands,
    site: u32,
    thread: u32,
) -> u64 {
    (block.site, block.current) = (site, thread as usize);
    serve(block, operands)
}

pub extern "C" fn bits(_: &mut Block, function: fn(&Operands) -> u64, operands: &Operands) -> u64 {
    function(operands)
}

pub extern "C" fn real(function: fn(f64, f64) -> f64, x: f64, y: f64) -> f64 {
    function(x, y)
}
