//! What the `-W` flags make of each warning.

use std::collections::HashMap;

use base::Severity;

#[derive(Clone, Debug, Default)]
pub struct Warnings {
    /// `-w`, which no later flag undoes.
    pub(super) silenced: bool,
    off_by_default: bool,
    errors_by_default: bool,
    enabled: HashMap<String, bool>,
    errors: HashMap<String, bool>,
}

impl Warnings {
    /// Takes what follows `-W`. Names that no warning has are accepted, since makefiles list those of many compilers.
    pub(super) fn set(&mut self, flag: &str) {
        let (name, on) = flag.strip_prefix("no-").map_or((flag, true), |name| (name, false));
        match (name, name.strip_prefix("error=")) {
            ("error", _) => self.errors_by_default = on,
            ("everything", _) => {
                self.off_by_default = !on;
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

    /// `None` for a warning that is turned off.
    pub fn apply(&self, severity: Severity) -> Option<Severity> {
        let Severity::Warning(name) = severity else { return Some(severity) };
        let enabled = !self.silenced && self.enabled.get(name).copied().unwrap_or(!self.off_by_default);
        let is_error = self.errors.get(name).copied().unwrap_or(self.errors_by_default);
        enabled.then_some(if is_error { Severity::Error } else { severity })
    }
}
