//! The conditions of REQUIRES, UNSUPPORTED and XFAIL lines: features joined by `!`, `&&`, `||` and brackets.

use std::iter::Peekable;

use regex_lite::Regex;

const FEATURES: [&str; 6] =
    ["true", "amdgpu-registered-target", "shell", "system-linux", "rhipcc", "target=amdgcn-amd-amdhsa"];

const DEPTH_LIMIT: usize = 100;

pub fn holds(condition: &str) -> Result<bool, String> {
    let token = regex!(r"&&|\|\||(?:[-+=.\w]|\{\{.+?\}\})+|\S");
    let mut tokens = token.find_iter(condition).map(|token| token.as_str()).peekable();
    let value = any(&mut tokens, 0).filter(|_| tokens.next().is_none());
    value.ok_or_else(|| format!("cannot read the condition '{condition}'"))
}

fn any<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>, depth: usize) -> Option<bool> {
    let (mut earlier, mut current) = (false, operand(tokens, depth)?);
    while let Some(operator) = tokens.next_if(|&token| token == "&&" || token == "||") {
        let next = operand(tokens, depth)?;
        (earlier, current) = if operator == "&&" { (earlier, current && next) } else { (earlier || current, next) };
    }
    Some(earlier || current)
}

fn operand<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>, depth: usize) -> Option<bool> {
    match tokens.next().filter(|_| depth < DEPTH_LIMIT)? {
        "!" => operand(tokens, depth + 1).map(|value| !value),
        "(" => any(tokens, depth + 1).filter(|_| tokens.next() == Some(")")),
        name if name.starts_with(|c: char| c.is_alphanumeric() || c == '{') => is_feature(name),
        _ => None,
    }
}

/// A name may hold `{{regex}}` parts.
fn is_feature(name: &str) -> Option<bool> {
    let pattern = Regex::new(&format!("^{}$", crate::verify::embedded_regex(name))).ok()?;
    Some(FEATURES.iter().any(|feature| pattern.is_match(feature)))
}

#[cfg(test)]
mod tests {
    use super::holds;

    #[test]
    fn conjunction_binds_tighter_than_disjunction() {
        assert_eq!(holds("shell || asserts && x"), Ok(true));
        assert_eq!(holds("(shell || asserts) && x"), Ok(false));
        assert_eq!(holds("!asserts && target={{amdgcn-.*}}"), Ok(true));
    }

    #[test]
    fn malformed_conditions_are_errors() {
        for text in ["", "a b", "(a", "a &&", "a & b", &"(".repeat(100_000)] {
            assert!(holds(text).is_err(), "{text}");
        }
    }
}
