//! The C interfaces of hipRTC, NVRTC and comgr, over `rhipcc-jit`. The headers in `include/` describe each function.
//!
//! Every function is unsafe in the same way: a pointer is null, or valid for what the header says of it. Handles are
//! numbers that are looked up, so a stale or made-up one is an error.

#![allow(unsafe_code, non_snake_case)]

mod boundary;
mod comgr;
mod device;
mod handles;
mod hiprtc;
mod hiprtc_link;
mod nvrtc;
mod program;
