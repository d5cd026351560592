//! One input for each kind of panic or invalid IR that `./x fuzz` has found. Each is now an ordinary error.

use crate::sandbox::{KEYWORDS, Sandbox};

/// Each with a part of its message.
const PROGRAMS: &[(&str, &str)] = &[("struct A; __device__ ~A() {}", "must be a non-static member")];

#[test]
fn each_is_a_located_error() {
    let sandbox = Sandbox::new();
    for (program, message) in PROGRAMS {
        sandbox.write("k.hip", format!("{KEYWORDS}{program}"));
        let log = sandbox.log("rhipcc -fcuda-is-device -S -emit-llvm -o /dev/null k.hip", 1);
        assert!(log.starts_with("k.hip:5:") && log.contains(message), "{program}\n{log}");
    }
}
