//! `rhipcc completions SHELL`.

use std::ffi::OsString;

use anyhow::Result;

use crate::{Status, disk};

/// Prints a script that completes rhipcc's flags, GPUs and tools. Try `source <(rhipcc completions bash)`.
#[derive(clap::Parser)]
struct Arguments {
    shell: Shell,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shell {
    Bash,
    Zsh,
    Fish,
}

/// clap's generators would give every flag two dashes.
pub fn main(arguments: Vec<OsString>) -> Result<Status> {
    let Arguments { shell } = super::parse("completions", arguments)?;
    let flags = analysis::options::spellings();
    let tools: Vec<_> = super::TOOLS.iter().map(|tool| tool.name).chain(["explain"]).collect();
    let (tools, words) = (tools.join(" "), flags.iter().map(|(flag, _)| &flag[..]).collect::<Vec<_>>().join(" "));
    let script = match shell {
        // bash cuts words at `=`, and replaces only the last part.
        Shell::Bash => format!(
            r#"_rhipcc() {{
  local word=${{COMP_LINE:0:COMP_POINT}}
  word=${{word##* }}
  if [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W '{words}' -- "$word")
    [[ $word != *=* ]] || COMPREPLY=("${{COMPREPLY[@]#*=}}")
  elif ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W '{tools}' -f -- "$word")
    compopt -o filenames 2>/dev/null
  fi
}}
complete -o default -F _rhipcc rhipcc
"#
        ),
        Shell::Zsh => format!(
            r#"#compdef rhipcc
if [[ $PREFIX == -* ]]; then
  compadd -- {words}
else
  ((CURRENT == 2)) && compadd -- {tools}
  _files
fi
"#
        ),
        Shell::Fish => {
            let line = |(flag, help): &(String, &str)| {
                let help = help.replace('\'', "\\'");
                format!("complete -c rhipcc -n 'string match -q -- \"-*\" (commandline -ct)' -a '{flag}' -d '{help}'\n")
            };
            format!("complete -c rhipcc -n __fish_is_first_arg -a '{tools}'\n")
                + &flags.iter().map(line).collect::<String>()
        }
    };
    disk::write(None, script.as_bytes()).map(|()| Status::Success)
}
