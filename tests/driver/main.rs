//! End-to-end tests of the command line, the back end and the files that it writes.

mod backend;
mod builtins;
mod code_objects;
mod command_line;
mod cuda;
mod diagnostics;
mod editor;
mod errors;
mod files;
mod generated;
mod gpus;
mod large_modules;
mod launches;
mod layering;
mod limits;
mod malformed;
mod programs;
mod remat;
mod resource_usage;
mod sandbox;
mod sources;
