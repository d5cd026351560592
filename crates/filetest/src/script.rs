//! The directives of a test file.

use crate::condition;

pub struct RunLine {
    /// From 1.
    pub line: usize,
    pub command: String,
}

#[derive(Default)]
pub struct Script {
    pub runs: Vec<RunLine>,
    /// The directive that rules the test out.
    pub unsupported: Option<String>,
    pub expects_failure: bool,
}

impl Script {
    /// An error is a line and a message.
    pub fn parse(text: &str) -> Result<Script, (usize, String)> {
        let mut script = Script::default();
        let mut continued = false;
        for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| text.contains([':', '.'])) {
            if text.trim_end().ends_with(" END.") && regex!(r"^\W*END\.").is_match(text) {
                break;
            }
            let Some(found) = regex!(r"\b(RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|REDEFINE):(.*)").captures(text) else {
                continue;
            };
            let (keyword, rest) = (&found[1], found[2].trim());
            let conditions = || {
                let each = rest.split(',').map(str::trim).filter(|condition| !condition.is_empty());
                each.map(condition::holds).collect::<Result<Vec<_>, _>>().map_err(|error| (line, error))
            };
            match keyword {
                "RUN" => {
                    let command = rest.strip_suffix('\\').unwrap_or(rest);
                    match script.runs.last_mut().filter(|_| continued) {
                        Some(run) => run.command += &format!(" {command}"),
                        None => script.runs.push(RunLine { line, command: command.to_owned() }),
                    }
                    continued = rest.ends_with('\\');
                }
                "XFAIL" => script.expects_failure |= rest == "*" || conditions()?.contains(&true),
                "REQUIRES" | "UNSUPPORTED" => {
                    if conditions()?.contains(&(keyword == "UNSUPPORTED")) {
                        script.unsupported = Some(format!("{keyword}: {rest}"));
                    }
                }
                _ => return Err((line, format!("{keyword} lines are not supported; use a shell variable"))),
            }
        }
        match script.runs.last() {
            None => Err((1, "there is no RUN line".to_owned())),
            Some(run) if continued => Err((run.line, "this RUN line ends with '\\', but no other follows".to_owned())),
            Some(_) => Ok(script),
        }
    }
}
