//! Reads the table of flags with clap.
//!
//! clap takes `-ffast-math` for a cluster of letters, so such words get a second dash on the way in, and lose it again
//! in help and errors.

use std::ffi::OsString;
use std::iter;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use base::Files;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::draft::Draft;
use super::flags::{Effect, Flag, GROUPS};
use super::{Request, inert, program};
use crate::checks;

const INPUT: &str = "INPUT";

/// Flags whose value may follow with nothing between, besides those of one letter.
const JOINED: [&str; 5] = ["-isystem", "-iquote", "-MF", "-MT", "-MQ"];

/// Flags whose value may be left out, and what they then mean.
const SHORTHANDS: [(&str, &str); 5] = [
    ("-W", "-Wextra"),
    ("--resource-usage", "--resource-usage=text"),
    ("-O", "-O1"),
    ("-verify", "--verify=expected"),
    ("-verify-ignore-unexpected", "--verify-ignore-unexpected=error,warning,note,remark"),
];

const RESPONSE_FILE_LIMIT: usize = 256;

const EXAMPLES: &str = "\
Every -fNAME or -mNAME switch has a negative, -fno-NAME or -mno-NAME. @FILE reads arguments from FILE.

Examples:
  rhipcc --offload-arch=gfx90a,gfx942 app.hip -o app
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
    let (arguments, for_host) = respell(expand_response_files(arguments, files)?);
    // Building it takes far longer than using it, which counts in a process that compiles many times.
    static COMMAND: LazyLock<Mutex<Command>> = LazyLock::new(|| Mutex::new(command()));
    let parsed = COMMAND.lock().unwrap_or_else(PoisonError::into_inner).try_get_matches_from_mut(arguments);
    let matches = match parsed {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => return Err(describe(&error)),
        Err(text) if text.kind() == ErrorKind::DisplayVersion => return Ok(Request::Print(text.to_string())),
        Err(text) => return Ok(Request::Help(restore_dashes(&text.to_string(), " -"))),
    };
    let mut draft = Draft::new();
    draft.host.words = for_host;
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
    if draft.licenses { Ok(Request::Licenses) } else { draft.finish(files) }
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
        .about("Compiles HIP programs, or HIP and CUDA device code alone. Takes clang's, hipcc's and nvcc's flags.")
        .version(concat!(env!("CARGO_PKG_VERSION"), " (LLVM 22)"))
        .override_usage("rhipcc [-fcuda-is-device] --offload-arch=GPU [OPTIONS] INPUT...")
        .after_help(EXAMPLES)
        .no_binary_name(true)
        .arg(
            repeatable(INPUT.to_owned())
                .help("HIP or CUDA source, Triton IR, LLVM IR, bitcode or object files; - is standard input"),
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
        let Some(name) = argument.as_encoded_bytes().strip_prefix(b"@") else {
            arguments.push(argument);
            continue;
        };
        let file = PathBuf::from(OsString::from_vec(name.to_vec()));
        let path = file.display();
        expanded += 1;
        if expanded > RESPONSE_FILE_LIMIT {
            return Err(format!("more than {RESPONSE_FILE_LIMIT} @FILE arguments; does '{path}' include itself?"));
        }
        let bytes = files.read(&file).map_err(|error| format!("cannot read '{path}': {error}"))?;
        let text = String::from_utf8(bytes).map_err(|_| format!("'{path}' is not UTF-8"))?.replace("\r\n", "\n");
        let text = text.replace('\r', "\n");
        let words = shlex::split(text.trim_start_matches('\u{feff}'));
        pending
            .extend(words.ok_or_else(|| format!("'{path}' has an unclosed quote"))?.into_iter().rev().map(Into::into));
    }
    Ok(arguments)
}

/// Spells the arguments as clap expects, without the inert ones. Also gives the host's share of them, as written.
fn respell(arguments: Vec<OsString>) -> (Vec<OsString>, Vec<Option<OsString>>) {
    let (mut arguments, mut respelled, mut for_host) = (arguments.into_iter(), Vec::new(), Vec::new());
    // What these pass along is for us anyway.
    let is_wrapper = |argument: &OsString| argument == "-Xclang" || argument == "-Xarch_device";
    let mut last_wrapper = None;
    while let Some(argument) = arguments.next() {
        if is_wrapper(&argument) {
            last_wrapper = Some(argument);
            continue;
        }
        let wrapper = last_wrapper.take();
        let reaches_host = wrapper.as_ref().is_none_or(|wrapper| wrapper == "-Xclang");
        let text = argument.to_string_lossy();
        if !text.starts_with('-') || text.len() == 1 {
            for_host.push(None);
            respelled.push(argument);
            continue;
        }
        if text == "--" {
            for_host.extend(iter::repeat_n(None, arguments.len()));
            respelled.extend(iter::once(argument).chain(arguments));
            break;
        }
        let name = text.split('=').next().unwrap_or(&text);
        let exact = find(name);
        let letter = text.get(..2).and_then(find).filter(|&flag| takes_value(flag));
        // The text after `length` bytes, which need not be UTF-8, follows `start`.
        let respelt = |start: &str, length| {
            OsString::from_vec([start.as_bytes(), &argument.as_encoded_bytes()[length..]].concat())
        };
        let mut value = || arguments.find(|argument| !is_wrapper(argument));
        let (flag, follower) = if let Some((_, meaning)) = SHORTHANDS.iter().find(|&&(short, _)| short == text) {
            respelled.push(meaning.into());
            (exact, None)
        } else if let Some(followers) = inert::followers(&text).filter(|_| exact.is_none()) {
            let words = iter::once(argument.clone()).chain(iter::from_fn(value).take(followers));
            let words = words.filter(|word| reaches_host && word != "-Xarch_host");
            for_host.extend(words.flat_map(|word| wrapper.clone().into_iter().chain([word])).map(Some));
            continue;
        } else if let Some(joined) = JOINED.iter().find(|&&joined| exact.is_none() && text.starts_with(joined)) {
            respelled.push(respelt(&format!("-{joined}="), joined.len()));
            (find(joined), None)
        } else {
            let is_letter = if exact.is_some() { name.len() == 2 } else { letter.is_some() || text.len() == 2 };
            respelled.push(if is_letter { argument.clone() } else { respelt("--", text.len() - bare(&text).len()) });
            let follower = (exact.is_some_and(takes_value) && name == text).then(&mut value).flatten();
            respelled.extend(follower.clone());
            (exact.or(letter).or_else(|| find(&name.replacen("no-", "", 1))), follower)
        };
        if reaches_host && flag.is_some_and(program::is_shared) {
            for_host.extend(iter::once(argument).chain(follower).map(Some));
        }
    }
    (respelled, for_host)
}

fn find(name: &str) -> Option<&'static Flag> {
    flags().find(|flag| flag.names.iter().any(|known| bare(known) == bare(name)))
}

/// Every flag as it is typed, with its help, for a shell to complete. One for each GPU follows `--offload-arch=`.
pub fn spellings() -> Vec<(String, &'static str)> {
    let mut spellings = Vec::new();
    for flag in flags() {
        spellings.extend(flag.names.iter().map(|&name| (name.to_owned(), flag.help)));
        spellings.extend(matches!(flag.effect, Effect::Toggle(_)).then(|| (negative(flag.names[0]), "")));
    }
    spellings.extend(hir::gpu::GPUS.iter().map(|gpu| (format!("--offload-arch={}", gpu.name), "")));
    spellings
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
