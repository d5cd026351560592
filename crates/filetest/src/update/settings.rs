//! The options that shape the assertions. A file keeps them in its note, after `UTC_ARGS:`.

use clap::{Parser, ValueEnum};
use regex_lite::Regex;

pub(super) const NEWEST_VERSION: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Globals {
    None,
    Smart,
    All,
}

#[derive(Clone, Debug, Default, Parser)]
#[command(args_override_self = true, about = None, long_about = None)]
#[command(next_help_heading = "Options that the file's note records")]
pub struct Settings {
    /// Check only the functions whose names match
    #[arg(long, alias = "function", value_name = "REGEX", num_args = 1.., value_parser = Regex::new)]
    pub(super) functions: Vec<Regex>,
    /// Check signatures in version 1 too
    #[arg(long)]
    pub(super) function_signature: bool,
    /// Check the attributes of functions
    #[arg(long)]
    pub(super) check_attributes: bool,
    /// Which variables, attribute sets and metadata to check [default: smart; none before version 4]
    #[arg(long, value_name = "WHICH", num_args = 0..=1, default_missing_value = "all")]
    check_globals: Option<Globals>,
    /// Check every function in the output, at the end of the file
    #[arg(long)]
    pub(super) include_generated_funcs: bool,
    /// Check only the lines that match
    #[arg(long, value_name = "REGEX", value_parser = Regex::new)]
    filter: Vec<Regex>,
    /// Do not check the lines that match
    #[arg(long, value_name = "REGEX", value_parser = Regex::new)]
    filter_out: Vec<Regex>,
    /// Check only the variables whose names match
    #[arg(long, value_name = "REGEX", num_args = 1.., value_parser = Regex::new)]
    pub(super) global_value_regex: Vec<Regex>,
    /// Put PREFIX before a captured name that looks like a made-up one, such as that of %tmp1
    #[arg(long, value_name = "PREFIX")]
    pub(super) prefix_filecheck_ir_name: Option<String>,
    /// The format [default: the note's, or 1 if it gives none; 6 for a new file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(NEWEST_VERSION)))]
    pub(super) version: Option<u8>,
    #[arg(long, hide = true, overrides_with = "enable")]
    pub(super) disable: bool,
    #[arg(long, hide = true, overrides_with = "disable")]
    enable: bool,
}

impl Settings {
    /// These settings, changed by the options in `text`.
    pub(super) fn then(&self, text: &str) -> Result<Settings, String> {
        let words =
            shlex::split(&format!("UTC_ARGS {} {text}", self.spell())).ok_or("UTC_ARGS has an unclosed quote")?;
        let mut settings = Settings::try_parse_from(words).map_err(|error| {
            format!(
                "in UTC_ARGS: {}",
                error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ")
            )
        })?;
        let Settings { functions, filter, filter_out, global_value_regex, .. } = &mut settings;
        for list in [functions, filter, filter_out, global_value_regex] {
            let mut seen = std::collections::HashSet::new();
            list.retain(|regex| seen.insert(regex.to_string()));
        }
        Ok(settings)
    }

    /// As options, without the defaults.
    pub(super) fn spell(&self) -> String {
        let quote = |regex: &Regex| format!("\"{}\"", regex.as_str().replace(r"\\", r"\\\\").replace('"', "\\\""));
        let each =
            |flag: &str, list: &[Regex]| list.iter().map(|regex| format!(" --{flag} {}", quote(regex))).collect();
        let switch = |flag: &str, on: bool| if on { format!(" --{flag}") } else { String::new() };
        let valued =
            |flag: &str, value: Option<String>| value.map(|value| format!(" --{flag} {value}")).unwrap_or_default();
        let parts: [String; 11] = [
            each("functions", &self.functions),
            switch("function-signature", self.function_signature),
            switch("check-attributes", self.check_attributes),
            valued("check-globals", self.check_globals.map(|which| format!("{which:?}").to_lowercase())),
            switch("include-generated-funcs", self.include_generated_funcs),
            each("filter", &self.filter),
            each("filter-out", &self.filter_out),
            each("global-value-regex", &self.global_value_regex),
            valued("prefix-filecheck-ir-name", self.prefix_filecheck_ir_name.clone()),
            switch("disable", self.disable),
            valued("version", self.version.map(|version| version.to_string())),
        ];
        parts.concat().trim_start().to_owned()
    }

    pub(super) fn is_from(&self, version: u8) -> bool {
        self.version.unwrap_or(1) >= version
    }

    pub(super) fn globals(&self) -> Globals {
        self.check_globals.unwrap_or(if self.is_from(4) { Globals::Smart } else { Globals::None })
    }

    pub(super) fn is_filtered(&self) -> bool {
        !self.filter.is_empty() || !self.filter_out.is_empty()
    }

    pub(super) fn keeps(&self, line: &str) -> bool {
        !self.is_filtered()
            || (!line.trim().is_empty()
                && selects(&self.filter, line)
                && !self.filter_out.iter().any(|regex| regex.is_match(line)))
    }
}

/// An empty list selects everything.
pub(super) fn selects(list: &[Regex], text: &str) -> bool {
    list.is_empty() || list.iter().any(|regex| regex.is_match(text))
}
