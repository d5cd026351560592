//! Reads the table of flags with clap.
//!
//! clap takes `-ffast-math` for a cluster of letters, so such words get a second dash on the way in, and lose it again
//! in help and errors.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use base::Files;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::draft::Draft;
use super::flags::{Effect, Flag, GROUPS};
use super::{Request, inert};
use crate::checks;

const INPUT: &str = "INPUT";

/// Flags whose value may follow with nothing between, besides those of one letter.
const JOINED: [&str; 4] = ["-isystem", "-iquote", "-MF", "-MT"];

/// Flags whose value may be left out, and what they then mean.
const SHORTHANDS: [(&str, &str); 4] = [
    ("--resource-usage", "--resource-usage=text"),
    ("-O", "-O1"),
    ("-verify", "--verify=expected"),
    ("-verify-ignore-unexpected", "--verify-ignore-unexpected=error,warning,note,remark"),
];

const RESPONSE_FILE_LIMIT: usize = 256;

const EXAMPLES: &str = "\
Every -fNAME or -mNAME switch has a negative, -fno-NAME or -mno-NAME. @FILE reads arguments from FILE.

Examples:
  rhipcc -fcuda-is-device --offload-arch=gfx942 main.hip -o main.hsaco
  rhipcc -fcuda-is-device --offload-arch=gfx1100 -S main.hip -o -
  rhipcc --genco --offload-arch=gfx90a,gfx942 -fgpu-rdc a.hip b.hip -o both.hipfb
  rhipcc --offload-arch=sm_90 main.cu -o main.ptx
  rhipcc explain divergent-barrier

Exit status: 0 success, 1 an error in the input, 2 wrong usage.";

fn flags() -> impl Iterator<Item = &'static Flag> {
    GROUPS.iter().flat_map(|&(_, flags)| flags)
}

fn bare(spelling: &str) -> &str {
    spelling.trim_start_matches('-')
}

/// `-fno-x` for `-fx`, and `--no-x` for `--x`.
fn negative(spelling: &str) -> String {
    format!("{}no-{}", &spelling[..2], &spelling[2..])
}

fn takes_value(flag: &Flag) -> bool {
    !matches!(flag.effect, Effect::Switch(_) | Effect::Toggle(_))
}

pub fn read(arguments: Vec<OsString>, files: &dyn Files) -> Result<Request, String> {
    if let [tool, rest @ ..] = &arguments[..]
        && tool == "explain"
    {
        return explain(rest).map(Request::Print);
    }
    let arguments = respell(expand_response_files(arguments, files)?);
    let matches = match command().try_get_matches_from(arguments) {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => return Err(describe(&error)),
        Err(text) if text.kind() == ErrorKind::DisplayVersion => return Ok(Request::Print(text.to_string())),
        Err(text) => return Ok(Request::Help(restore_dashes(&text.to_string(), " -"))),
    };
    let mut draft = Draft::new();
    for (_, flag, on, value) in occurrences(&matches) {
        let Some(flag) = flag else {
            draft.add_input(value.into());
            continue;
        };
        let invalid = |why: &str| format!("invalid value '{}' for {}: {why}", value.display(), flag.names[0]);
        let text = || value.to_str().ok_or_else(|| invalid("it is not UTF-8"));
        match flag.effect {
            Effect::Switch(apply) => apply(&mut draft),
            Effect::Toggle(apply) => apply(&mut draft, on),
            Effect::Text(_, apply) => apply(&mut draft, text()?).map_err(|why| invalid(&why))?,
            Effect::Word(_, apply) => apply(&mut draft, text()?.to_owned()),
            Effect::Path(_, apply) => apply(&mut draft, PathBuf::from(value)),
        }
    }
    Ok(if draft.licenses { Request::Licenses } else { Request::Compile(Box::new(draft.finish()?)) })
}

fn explain(arguments: &[OsString]) -> Result<String, String> {
    match arguments {
        [] => checks::explain(None),
        [help] if help == "--help" || help == "-h" => checks::explain(None),
        [name] => checks::explain(Some(&name.to_string_lossy())),
        _ => Err("`rhipcc explain` takes the name of one check".to_owned()),
    }
}

fn command() -> Command {
    let mut command = Command::new("rhipcc")
        .about(
            "Compiles HIP and CUDA device code to AMDGPU code objects or PTX. Takes clang's, hipcc's and nvcc's flags.",
        )
        .version(concat!(env!("CARGO_PKG_VERSION"), " (LLVM 22)"))
        .override_usage("rhipcc -fcuda-is-device --offload-arch=GPU [OPTIONS] INPUT...")
        .after_help(EXAMPLES)
        .no_binary_name(true)
        .arg(
            repeatable(INPUT.to_owned())
                .help("HIP or CUDA source, LLVM IR, bitcode or object files; - is standard input"),
        );
    for &(heading, flags) in GROUPS {
        for flag in flags {
            let (name, others) = (bare(flag.names[0]), &flag.names[1..]);
            let arg = repeatable(name.to_owned()).help(flag.help).help_heading(heading);
            let arg = match *name.as_bytes() {
                [letter] => arg.short(char::from(letter)),
                _ => arg.long(name),
            };
            let arg = arg.visible_aliases(others.iter().map(|other| bare(other)));
            command = command.arg(match flag.effect {
                Effect::Switch(_) | Effect::Toggle(_) => switch(arg),
                Effect::Text(value, _) | Effect::Word(value, _) | Effect::Path(value, _) => {
                    arg.value_name(value).allow_hyphen_values(true)
                }
            });
            if let Effect::Toggle(_) = flag.effect {
                let mut names = flag.names.iter().map(|name| bare(&negative(name)).to_owned());
                let name = names.next().expect("a flag has a name");
                command = command.arg(switch(repeatable(name.clone()).long(name).aliases(names).hide(true)));
            }
        }
    }
    command
}

fn repeatable(id: String) -> Arg {
    Arg::new(id).action(ArgAction::Append).value_parser(clap::value_parser!(OsString))
}

/// clap keeps a position only for each value, so a switch is given an empty one.
fn switch(arg: Arg) -> Arg {
    arg.num_args(0).default_missing_value("")
}

/// Position, flag (`None` for an input), whether it was the positive spelling, and value; in order.
fn occurrences(matches: &ArgMatches) -> Vec<(usize, Option<&'static Flag>, bool, &OsString)> {
    let mut found = Vec::new();
    for id in matches.ids().map(clap::Id::as_str) {
        let positive = flags().find(|flag| bare(flag.names[0]) == id);
        let negated = || flags().find(|flag| id.contains("no-") && bare(&negative(flag.names[0])) == id);
        let flag = positive.or_else(negated);
        let values = matches.indices_of(id).into_iter().flatten().zip(matches.get_many(id).into_iter().flatten());
        found.extend(values.map(|(position, value)| (position, flag, positive.is_some(), value)));
    }
    found.sort_by_key(|&(position, ..)| position);
    found
}

fn expand_response_files(mut pending: Vec<OsString>, files: &dyn Files) -> Result<Vec<OsString>, String> {
    pending.reverse();
    let (mut arguments, mut expanded) = (Vec::new(), 0);
    while let Some(argument) = pending.pop() {
        let Some(path) = argument.to_str().and_then(|text| text.strip_prefix('@')) else {
            arguments.push(argument);
            continue;
        };
        expanded += 1;
        if expanded > RESPONSE_FILE_LIMIT {
            return Err(format!("more than {RESPONSE_FILE_LIMIT} @FILE arguments; does '{path}' include itself?"));
        }
        let bytes = files.read(Path::new(path)).map_err(|error| format!("cannot read '{path}': {error}"))?;
        let text = String::from_utf8(bytes).map_err(|_| format!("'{path}' is not UTF-8"))?.replace("\r\n", "\n");
        let words = shlex::split(text.trim_start_matches('\u{feff}'));
        pending
            .extend(words.ok_or_else(|| format!("'{path}' has an unclosed quote"))?.into_iter().rev().map(Into::into));
    }
    Ok(arguments)
}

/// Drops the inert flags, and spells the others as clap expects.
fn respell(arguments: Vec<OsString>) -> Vec<OsString> {
    // What these pass along is for us anyway.
    let mut arguments = arguments.into_iter().filter(|argument| argument != "-Xclang" && argument != "-Xarch_device");
    let mut respelled = Vec::new();
    while let Some(argument) = arguments.next() {
        let Some(text) = argument.to_str().filter(|text| text.starts_with('-') && text.len() > 1) else {
            respelled.push(argument);
            continue;
        };
        let find = |name: &str| flags().find(|flag| flag.names.iter().any(|known| bare(known) == bare(name)));
        let name = text.split('=').next().unwrap_or(text);
        let flag = find(name);
        let begins_with_valued_letter = text.get(..2).and_then(find).is_some_and(takes_value);
        if text == "--" {
            respelled.push(argument);
            respelled.extend(&mut arguments);
        } else if let Some((_, meaning)) = SHORTHANDS.iter().find(|&&(short, _)| short == text) {
            respelled.push(meaning.into());
        } else if let Some(followers) = inert::followers(text).filter(|_| flag.is_none()) {
            arguments.by_ref().take(followers).for_each(drop);
        } else if let Some(joined) = JOINED.iter().find(|&&joined| flag.is_none() && text.starts_with(joined)) {
            respelled.push(format!("-{joined}={}", &text[joined.len()..]).into());
        } else {
            let is_letter = if flag.is_some() { name.len() == 2 } else { begins_with_valued_letter || text.len() == 2 };
            respelled.push(if is_letter { text.into() } else { format!("--{}", bare(text)).into() });
            if flag.is_some_and(takes_value) && name == text {
                respelled.extend(arguments.next());
            }
        }
    }
    respelled
}

/// Respells every `--name` in `text` that clang spells with one dash, with `dash` for its two.
fn restore_dashes(text: &str, dash: &str) -> String {
    let mut parts = text.split("--");
    let mut restored = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let name = part.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next().unwrap_or_default();
        let mut doubled = flags().flat_map(|flag| flag.names).filter(|known| known.starts_with("--"));
        let is_doubled = matches!(name, "help" | "version") || doubled.any(|known| name.ends_with(bare(known)));
        restored += if is_doubled { "--" } else { dash };
        restored += part;
    }
    restored.replace("aliases:  ", "aliases: ").replace("alias:  ", "alias: ").replace(",  -", ", -")
}

fn describe(error: &clap::Error) -> String {
    let context = |kind| error.get(kind).map(|value| restore_dashes(&value.to_string(), "-"));
    match (error.kind(), context(ContextKind::InvalidArg)) {
        (ErrorKind::UnknownArgument, Some(flag)) => {
            let suggestion = context(ContextKind::SuggestedArg).map(|similar| format!("; did you mean '{similar}'?"));
            format!("unknown or unsupported flag '{flag}'{}", suggestion.unwrap_or_default())
        }
        _ => {
            let text = restore_dashes(&error.to_string(), "-");
            text.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
        }
    }
}
