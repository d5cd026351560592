//! Rewrites GNU inline assembly templates and constraints in LLVM's syntax. Errors are messages for the user.

use crate::gpu::AsmDialect;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Constraint {
    /// Without the `=` or `+` of an output.
    pub text: String,
    /// An output that is also read.
    pub is_read: bool,
    pub allows_register: bool,
    pub allows_memory: bool,
    /// The output whose register an input shares.
    pub tied_to: Option<usize>,
}

/// `outputs` has the name of each output, if `written` is an input's constraint.
pub(super) fn constraint(
    dialect: &AsmDialect,
    written: &str,
    outputs: Option<&[Option<&str>]>,
) -> Result<Constraint, String> {
    let role = if outputs.is_some() { "input" } else { "output" };
    let invalid = || format!("invalid {role} constraint `{written}` in `asm`");
    let mut rest = if outputs.is_some() { written } else { written.strip_prefix(['=', '+']).ok_or_else(invalid)? };
    let mut result = Constraint { is_read: written.starts_with('+'), ..Constraint::default() };
    let mut allows_constant = false;
    while let Some(letter) = rest.chars().next() {
        let mut length = letter.len_utf8();
        match (letter, outputs) {
            ('&', None) if !result.text.starts_with('&') => result.text.insert(0, '&'),
            ('%' | '*' | '?' | '!' | ' ', _) => {}
            ('r' | 'm' | 'g' | 'X', _) => {
                result.text += if letter == 'g' { "imr" } else { &rest[..1] };
                result.allows_register |= letter != 'm';
                result.allows_memory |= letter == 'm';
            }
            ('i' | 'n', Some(_)) => {
                result.text.push(letter);
                allows_constant = true;
            }
            ('0'..='9' | '[', Some(outputs)) => {
                let output;
                (output, length) = operand_number(rest, outputs).ok_or_else(invalid)?;
                if length != written.len() {
                    return Err(invalid());
                }
                (result.text, result.tied_to, result.allows_register) = (output.to_string(), Some(output), true);
            }
            _ => {
                let is_register;
                (length, is_register) = (dialect.constraint)(rest).ok_or_else(invalid)?;
                if length == 2 {
                    result.text.push('^');
                }
                result.text += &rest[..length];
                result.allows_register |= is_register;
                allows_constant |= !is_register;
            }
        }
        rest = &rest[length..];
    }
    let allows_any = result.allows_register || result.allows_memory || allows_constant && outputs.is_some();
    if allows_any { Ok(result) } else { Err(invalid()) }
}

/// Reads `12` or `[name]` from the start of `text`. Gives the operand's index and the length read.
fn operand_number(text: &str, names: &[Option<&str>]) -> Option<(usize, usize)> {
    if let Some(rest) = text.strip_prefix('[') {
        let (name, _) = rest.split_once(']')?;
        return Some((names.iter().position(|&other| other == Some(name))?, name.len() + 2));
    }
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    Some((text[..digits].parse().ok().filter(|&number| number < names.len())?, digits))
}

/// `names` has an entry for each operand.
pub(super) fn template(dialect: &AsmDialect, written: &str, names: &[Option<&str>]) -> Result<String, String> {
    let (mut result, mut rest, mut in_variants) = (String::new(), written.chars(), false);
    while let Some(character) = rest.next() {
        match character {
            '$' => result += "$$",
            '{' | '|' | '}' if !dialect.has_variants => result.push(character),
            '{' if in_variants => return Err("`{` is nested in `asm`; write `%{` for a brace".into()),
            '{' | '}' => {
                in_variants = character == '{';
                result += if in_variants { "$(" } else { "$)" };
            }
            '|' => result += "$|",
            '%' => {
                let after = rest.as_str();
                match rest.next() {
                    Some(plain @ ('%' | '{' | '|' | '}')) => result.push(plain),
                    Some('=') => result += "${:uid}",
                    first => {
                        let modifier = first.filter(char::is_ascii_alphabetic);
                        let operand = if modifier.is_some() { rest.as_str() } else { after };
                        let (number, length) = operand_number(operand, names).ok_or_else(|| {
                            let word = after.split([' ', ',', '\n', '\t']).next().unwrap_or_default();
                            format!("`%{word}` in `asm` names no operand; write `%%` for a percent sign")
                        })?;
                        rest = operand[length..].chars();
                        result +=
                            &modifier.map_or_else(|| format!("${number}"), |letter| format!("${{{number}:{letter}}}"));
                    }
                }
            }
            _ => result.push(character),
        }
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn amd() -> &'static AsmDialect {
        &crate::gpu::abi(&hir::gpu::Target::parse("gfx942").unwrap()).asm
    }

    #[test]
    fn templates_name_operands_by_number() {
        let names = [Some("sum"), None];
        assert_eq!(template(amd(), "add %[sum], %1, %c1 $ %% %=", &names).unwrap(), "add $0, $1, ${1:c} $$ % ${:uid}");
        for bad in ["%2", "%[other]", "%", "%é", "{{"] {
            assert!(template(amd(), bad, &names).is_err(), "{bad}");
        }
    }

    #[test]
    fn constraints_are_checked_for_their_role() {
        let outputs = [None, Some("sum")];
        assert_eq!(constraint(amd(), "=&v", None).unwrap().text, "&v");
        assert_eq!(constraint(amd(), "+{s[2:3]}", None).unwrap().text, "{s[2:3]}");
        assert_eq!(constraint(amd(), "DA", Some(&outputs)).unwrap().text, "^DA");
        assert_eq!(constraint(amd(), "[sum]", Some(&outputs)).unwrap().tied_to, Some(1));
        for bad in ["v", "=", "=f", "=n", "=I", "={v300}"] {
            assert!(constraint(amd(), bad, None).is_err(), "{bad}");
        }
        for bad in ["=v", "2", "", "l", "0v", "é"] {
            assert!(constraint(amd(), bad, Some(&outputs)).is_err(), "{bad}");
        }
    }
}
