//! Runs the commands of a test in bash, where LLVM's tools are functions that call rhipcc.

use std::fs;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A crash, a missing program or rhipcc's own internal error (70) is not the failure that `not` waits for.
const PRELUDE: &str = r#"
set -o pipefail
rhipcc() { "$RHIPCC" "$@"; }
llc() { rhipcc llc "$@"; }
opt() { rhipcc opt "$@"; }
triton-opt() { rhipcc --emit=ttir -x ttir "$@"; }
FileCheck() { rhipcc FileCheck "$@"; }
not() {
  if [[ $1 == --crash ]]; then shift; "$@"; (($? > 128 || $? == 70)); return; fi
  "$@"
  local status=$?
  ((status == 0)) && echo "not: '$1' succeeded, but should have failed" >&2 && return 1
  ((status >= 126 || status == 70)) && return $status
  return 0
}
count() {
  local lines
  lines=$(wc -l)
  ((lines == $1)) || { echo "count: expected $1 lines, got $lines" >&2; return 1; }
}
"#;

/// The place where one test runs.
pub struct Shell {
    rhipcc: PathBuf,
    test: PathBuf,
    scratch: TempDir,
}

/// What one command did.
pub struct Step {
    pub output: Vec<u8>,
    pub errors: String,
    pub status: i32,
}

impl Shell {
    pub fn new(rhipcc: &Path, test: &Path) -> io::Result<Shell> {
        let scratch = tempfile::Builder::new().prefix("rhipcc-test-").tempdir()?;
        fs::create_dir(scratch.path().join("work"))?;
        Ok(Shell { rhipcc: std::path::absolute(rhipcc)?, test: std::path::absolute(test)?, scratch })
    }

    /// Runs `commands` in one shell, up to the first that fails.
    pub fn run(&self, commands: &[&str]) -> io::Result<Vec<Step>> {
        let mut script = PRELUDE.to_owned();
        for (index, command) in commands.iter().enumerate() {
            let (command, log) = (quote(&substitute(command)), format!("\"$RHIPCC_SCRATCH\"/{index}"));
            script += &format!("eval {command} >{log}.out 2>{log}.err || exit\n");
        }
        let (scratch, work) = (self.scratch.path(), self.scratch.path().join("work"));
        fs::write(scratch.join("script"), script)?;
        let mut bash = Command::new("bash");
        bash.arg(scratch.join("script")).current_dir(&work).stdin(Stdio::null());
        bash.env("RHIPCC", &self.rhipcc).env("RHIPCC_SCRATCH", scratch).env("RHIPCC_WORK", &work);
        bash.env("RHIPCC_TEST", &self.test).env("RHIPCC_TEST_FOLDER", self.test.parent().unwrap_or(&self.test));
        let status = bash.status().map_err(|error| io::Error::other(format!("cannot start bash: {error}")))?;

        let take = |index: usize, stream: &str| {
            let path = scratch.join(format!("{index}.{stream}"));
            fs::read(&path).and_then(|bytes| fs::remove_file(path).map(|()| bytes)).ok()
        };
        let step = |index| {
            let errors = String::from_utf8_lossy(&take(index, "err")?).into_owned();
            Some(Step { output: take(index, "out")?, errors, status: 0 })
        };
        let mut steps: Vec<_> = (0..commands.len()).map_while(step).collect();
        let last = steps.last_mut().ok_or_else(|| io::Error::other("bash ran no command"))?;
        last.status = status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0));
        Ok(steps)
    }
}

impl Step {
    /// Tells of the failure of `command`, which is on `line` of the file `path`.
    pub fn failure(&self, path: &Path, line: usize, command: &str) -> String {
        const SHOWN_LINES: usize = 100;
        let mut text = format!("{}:{line}: error: this RUN line ended with status {}\n", path.display(), self.status);
        text += &format!("  $ {command}\n");
        for stream in [&String::from_utf8_lossy(&self.output), self.errors.as_str()] {
            text.extend(stream.lines().take(SHOWN_LINES).map(|line| format!("{line}\n")));
            if let hidden @ 1.. = stream.lines().skip(SHOWN_LINES).count() {
                text += &format!("({hidden} more lines)\n");
            }
        }
        text
    }
}

fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Each byte offset and character of `command` that no backslash escapes, with the quote that is open there.
pub fn with_quotes(command: &str) -> impl Iterator<Item = (usize, char, Option<char>)> {
    let (mut open, mut escaped) = (None, false);
    command.char_indices().filter_map(move |(at, character)| {
        match (character, open) {
            _ if std::mem::take(&mut escaped) => return None,
            ('\\', None | Some('"')) => escaped = true,
            ('"' | '\'', None) => open = Some(character),
            _ if open == Some(character) => open = None,
            _ => {}
        }
        Some((at, character, open))
    })
}

/// Paths arrive through variables, so that no character in them means anything to the shell.
fn substitute(command: &str) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for (at, _, open) in with_quotes(command).filter(|&(_, character, _)| character == '%') {
        let name = regex!(r"^%(%|clang_cc1|clangxx|clang|rhipcc|/?[sSptT])").find(&command[at..]);
        let Some(name) = name.filter(|_| at >= copied) else { continue };
        let path = |variable: &str, rest: &str| match open {
            None => format!("\"${variable}\"{rest}"),
            Some('"') => format!("${{{variable}}}{rest}"),
            Some(_) => format!("'\"${variable}\"'{rest}"),
        };
        result += &command[copied..at];
        result += &match name.as_str()[1..].trim_start_matches('/') {
            "%" => "%".to_owned(),
            "clang_cc1" => path("RHIPCC", " -cc1"),
            "s" => path("RHIPCC_TEST", ""),
            "S" | "p" => path("RHIPCC_TEST_FOLDER", ""),
            "t" => path("RHIPCC_WORK", "/test.tmp"),
            "T" => path("RHIPCC_WORK", ""),
            _ => path("RHIPCC", ""),
        };
        copied = at + name.len();
    }
    result + &command[copied..]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_path_survives_any_quoting(name in r#"[a é'"$`\\*%;]{1,12}"#) {
            let path = format!("/{name}");
            let shell = Shell::new(Path::new("rhipcc"), Path::new(&path)).unwrap();
            let steps = shell.run(&[r#"printf '%%s\n' %s "<%s>" '<%s>' -D%s.x"#]).unwrap();
            let expected = format!("{path}\n<{path}>\n<{path}>\n-D{path}.x\n");
            prop_assert_eq!(String::from_utf8_lossy(&steps[0].output), expected);
        }
    }
}
