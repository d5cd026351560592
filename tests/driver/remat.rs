//! Rematerialisation keeps the meaning of random programs, which LLVM evaluates by folding constants.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::sandbox::Sandbox;

/// Each step makes `%vN` from earlier values and conditions, and begins a block.
fn program(steps: &[(usize, usize, usize)], argument: i32) -> String {
    let mut body = "  %c0 = icmp slt i32 %v0, 0\n  %sum0 = add i32 %v0, 0\n".to_owned();
    for (new, &(kind, left, right)) in (1..).zip(steps) {
        let (left, right, last) = (left % new, right % new, new - 1);
        let value = match ["add", "sub", "mul", "xor", "or"].get(kind) {
            Some(operator) => format!("{operator} i32 %v{left}, %v{right}"),
            None => format!("select i1 %c{left}, i32 %v{right}, i32 {new}"),
        };
        body += &format!(
            "  br label %b{new}\nb{new}:\n  %v{new} = {value}\n  %c{new} = icmp ult i32 %v{new}, %v{left}\n  \
             %scaled{new} = mul i32 %sum{last}, 31\n  %sum{new} = select i1 %c{right}, i32 %scaled{new}, i32 %v{new}\n"
        );
    }
    format!(
        "define internal i32 @f(i32 %v0) {{\n{body}  ret i32 %sum{}\n}}\n\
         define i32 @main() {{\n  %result = call i32 @f(i32 {argument})\n  ret i32 %result\n}}\n",
        steps.len()
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn results_are_unchanged(
        steps in prop::collection::vec((0..7usize, any::<usize>(), any::<usize>()), 1..40),
        argument: i32,
        threshold in 0..=100,
    ) {
        let sandbox = Sandbox::new();
        sandbox.write("a.ll", program(&steps, argument));
        let fold = |passes: &str| sandbox.run(&format!("rhipcc opt -S a.ll -passes={passes},ipsccp,globaldce,strip"));
        let result = |passes: &str| fold(passes).lines().rfind(|line| line.contains("ret i32")).unwrap().to_owned();
        let expected = result("verify");
        prop_assert!(!expected.contains('%'), "{expected}");
        for rest in ["", ";only-if-lower"] {
            prop_assert_eq!(&result(&format!("remat<flow-threshold={threshold};pressure-limit=0{rest}>,verify")), &expected);
        }
    }
}
