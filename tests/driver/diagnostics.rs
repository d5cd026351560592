//! The guide's examples, `rhipcc explain`, and the formats of diagnostics.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

const COMPILE: &str = "rhipcc -fcuda-is-device --offload-arch=gfx906 -include hip/hip_runtime.h";

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

#[test]
fn each_example_of_the_guide_trips_its_check_alone() {
    let sandbox = Sandbox::new();
    for check in analysis::checks::all() {
        let Some(example) = check.text.split("```hip\n").nth(1) else { continue };
        sandbox.write("a.hip", example.split("```").next().unwrap());
        let status = i32::from(check.group == "Errors");
        let log = |flags: &str| sandbox.log(&format!("{COMPILE} a.hip -fdiagnostics-format=json {flags}"), status);
        let found = json_lines(&log("-Wperformance"));
        assert!(!found.is_empty(), "{}", check.name);
        for diagnostic in found {
            assert_eq!((&diagnostic["name"], &diagnostic["location"]["file"]), (&json!(check.name), &json!("a.hip")));
        }
        match check.group {
            "Warnings" => assert_eq!(log(&format!("-Wno-{}", check.name)), ""),
            "Advice" => assert_eq!(log("-Wall -Wextra"), ""),
            _ => {}
        }
    }
}

#[test]
fn explain_takes_a_name_as_messages_show_it() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.run("rhipcc explain"), "  spill  ");
    for name in ["array-bounds", "-Warray-bounds", "[-Werror,-Warray-bounds]"] {
        assert_has(&sandbox.run(&format!("rhipcc explain {name}")), "A constant index is outside its array.");
    }
    assert_has(&sandbox.log("rhipcc explain uninitialised", 2), "did you mean 'uninitialized'?");
}

#[test]
fn every_format_gives_the_place_and_the_name() {
    let sandbox = Sandbox::new();
    sandbox.write("é.hip", "__global__ void k(int *v) {\n  /*é*/ int x; *v = x;\n}\n");
    let log = |flags: &str, status| sandbox.log(&format!("rhipcc -fsyntax-only é.hip {flags}"), status);
    let message = "`x` is read before it is given a value";
    let short = format!("é.hip:2:22: warning: {message} [-Wuninitialized]\né.hip:2:14: note: it is declared here\n");
    assert_eq!(log("-fdiagnostics-format=short", 0), short);
    assert_eq!(log("-fno-caret-diagnostics", 0), short);
    assert_has(&log("", 0), "  = fix: initialise `x` to zero\n");

    let found = &json_lines(&log("-fdiagnostics-format=json -Werror", 1))[0];
    assert_eq!((&found["severity"], &found["message"]), (&json!("error"), &json!(message)));
    let place =
        json!({ "file": "é.hip", "line": 2, "column": 15, "end_line": 2, "end_column": 15, "offset": 42, "length": 0 });
    assert_eq!(found["fixes"][0]["edits"], json!([{ "location": place, "text": " = 0" }]));

    let run = &json_lines(&log("-fdiagnostics-format=sarif", 0))[0]["runs"][0];
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], run["results"][0]["ruleId"]);
    let region = json!({ "startLine": 2, "startColumn": 21, "endLine": 2, "endColumn": 22 });
    let location = json!({ "artifactLocation": { "uri": "%C3%A9.hip" }, "region": region });
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], location);
    assert_eq!(json_lines(&log("-fdiagnostics-format=sarif -w", 0))[0]["runs"][0]["results"], json!([]));
}

#[test]
fn atomics_are_reported_exactly_when_the_back_end_makes_a_loop() {
    let sandbox = Sandbox::new();
    let kernels = [
        "void k0(float *p) { atomicAdd(p + threadIdx.x, 1.f); }",
        "void k1(double *p) { atomicAdd(p + threadIdx.x, 1.); }",
        "void k2(float *p) { __shared__ float s[64]; *p = atomicAdd(&s[threadIdx.x], 1.f); }",
        "void k3(double *p) { __shared__ double s[64]; *p = atomicAdd(s + threadIdx.x, 1.); }",
        "void k4(float *p) { atomicMax(p + threadIdx.x, 1.f); }",
        "void k5(float *p) { *p = atomicAdd(p + threadIdx.x, 1.f); }",
    ];
    sandbox.write("a.hip", kernels.map(|kernel| format!("extern \"C\" __global__ {kernel}\n")).concat());
    let unsafe_atomics = ["gfx908 -munsafe-fp-atomics", "gfx90a -munsafe-fp-atomics"];
    let fine_grained = ["gfx942 -fatomic-fine-grained-memory", "gfx1100 -fatomic-fine-grained-memory"];
    let plain = ["gfx906", "gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200", "gfx1250"];
    for flags in plain.into_iter().chain(unsafe_atomics).chain(fine_grained) {
        let log = sandbox.log(
            &format!(
                "rhipcc -fcuda-is-device -include hip/hip_runtime.h -S -Watomic-loop a.hip --offload-arch={flags}"
            ),
            0,
        );
        let assembly = String::from_utf8(sandbox.read("a.s")).unwrap();
        for (index, code) in assembly.split("-- Begin function k").skip(1).enumerate() {
            let loops = ["cmpswap", "cmpst"].iter().any(|instruction| code.contains(instruction));
            assert_eq!(log.contains(&format!("a.hip:{}:", index + 1)), loops, "{flags}: {}", kernels[index]);
        }
    }
}
