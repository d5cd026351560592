//! The syntax of sizes and argument values.

use std::path::PathBuf;

use runner::Arg;

use super::npy::Element;

#[derive(Clone, Debug)]
pub enum Spec {
    Number(Arg),
    /// The file to read, and the one to write afterwards.
    Array(PathBuf, Option<PathBuf>),
    /// A variable knows its own count.
    Output(PathBuf, Option<usize>, Option<Element>),
    Bytes(PathBuf),
    Fields(Vec<Spec>),
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Some(list) = text.strip_prefix('{') {
            // Nesting does not matter.
            let members = list.strip_suffix('}').ok_or("a '{' has no '}'")?.split([',', '{', '}']).map(str::trim);
            return members
                .filter(|member| !member.is_empty())
                .map(Spec::parse)
                .collect::<Result<_, _>>()
                .map(Spec::Fields);
        }
        let count = |text: &str| text.parse().map(Some).map_err(|_| format!("'{text}' is not a count"));
        Ok(match text.split(':').collect::<Vec<_>>()[..] {
            ["in", path] => Spec::Array(path.into(), None),
            ["inout", path, result] => Spec::Array(path.into(), Some(result.into())),
            ["out", path] => Spec::Output(path.into(), None, None),
            ["out", path, length] => Spec::Output(path.into(), count(length)?, None),
            ["out", path, length, ty] => {
                let element = Element::named(ty).ok_or_else(|| format!("'{ty}' is not a type such as float32"))?;
                Spec::Output(path.into(), count(length)?, Some(element))
            }
            ["value", path] => Spec::Bytes(path.into()),
            _ => Spec::Number(number(text).ok_or(
                "expected a number, in:A.npy, out:C.npy:COUNT, inout:X.npy:RESULT.npy, value:S.npy or {SPEC,...}",
            )?),
        })
    }
}

fn number(text: &str) -> Option<Arg> {
    match text {
        "true" => Some(Arg::Int(1)),
        "false" | "null" => Some(Arg::Int(0)),
        _ => match text.strip_prefix("0x") {
            Some(digits) => i128::from_str_radix(digits, 16).ok().map(Arg::Int),
            None => text.parse().map(Arg::Int).ok().or_else(|| text.parse().map(Arg::Float).ok()),
        },
    }
}

pub fn assignment(text: &str) -> Result<(String, Spec), String> {
    let (name, spec) = text.split_once('=').ok_or("expected NAME=SPEC")?;
    Ok((name.to_owned(), Spec::parse(spec)?))
}

pub fn dimensions(text: &str) -> Result<[u32; 3], &'static str> {
    let sizes: Option<Vec<u32>> =
        text.split(',').map(|size| size.trim().parse().ok().filter(|&size| size > 0)).collect();
    let sizes = sizes.filter(|sizes| sizes.len() <= 3).ok_or("expected one to three positive numbers")?;
    Ok([0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)))
}
