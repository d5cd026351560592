//! What the `-W` flags make of each warning.

use std::collections::HashMap;

use base::Severity;

/// Warnings about speed, which are off until asked for, alone or as the group [`ADVICE_GROUP`].
const ADVICE: [&str; 5] = ["atomic-loop", "bank-conflict", "double-promotion", "spill", "strided-access"];
const ADVICE_GROUP: &str = "performance";

#[derive(Clone, Debug, Default)]
pub struct Warnings {
    /// `-w`, which no later flag undoes.
    pub(super) silenced: bool,
    /// From `-Weverything` or its negative.
    everything: Option<bool>,
    errors_by_default: bool,
    enabled: HashMap<String, bool>,
    errors: HashMap<String, bool>,
}

impl Warnings {
    /// Takes what follows `-W`. Names that no warning has are accepted, since makefiles list those of many compilers.
    pub(super) fn set(&mut self, flag: &str) {
        let (name, on) = flag.strip_prefix("no-").map_or((flag, true), |name| (name, false));
        if let Some(prefix @ ("" | "no-" | "error=" | "no-error=")) = flag.strip_suffix(ADVICE_GROUP) {
            return ADVICE.iter().for_each(|name| self.set(&format!("{prefix}{name}")));
        }
        match (name, name.strip_prefix("error=")) {
            ("error", _) => self.errors_by_default = on,
            ("everything", _) => {
                self.everything = Some(on);
                self.enabled.clear();
            }
            (_, Some(name)) => {
                self.errors.insert(name.to_owned(), on);
                self.enabled.extend(on.then(|| (name.to_owned(), true)));
            }
            (_, None) => {
                self.enabled.insert(name.to_owned(), on);
            }
        }
    }

    pub fn is_enabled(&self, name: &str) -> bool {
        !self.silenced && self.enabled.get(name).copied().or(self.everything).unwrap_or(!ADVICE.contains(&name))
    }

    /// `None` for a warning that is turned off.
    pub fn apply(&self, severity: Severity) -> Option<Severity> {
        let Severity::Warning(name) = severity else { return Some(severity) };
        let is_error = self.errors.get(name).copied().unwrap_or(self.errors_by_default);
        self.is_enabled(name).then_some(if is_error { Severity::Error } else { severity })
    }
}
