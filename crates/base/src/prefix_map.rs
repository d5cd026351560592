//! `-ffile-prefix-map` and its kin, which keep the build's folder out of the output.

use std::borrow::Cow;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrefixMap(Vec<(String, String)>);

impl PrefixMap {
    /// `pair` is `OLD=NEW`.
    pub fn add(&mut self, pair: &str) -> Result<(), String> {
        let (old, new) = pair.split_once('=').ok_or("expected OLD=NEW")?;
        self.0.push((old.to_owned(), new.to_owned()));
        Ok(())
    }

    /// The last pair that matches applies.
    pub fn apply<'a>(&self, path: &'a str) -> Cow<'a, str> {
        let renamed = self.0.iter().rev().find_map(|(old, new)| Some([new, path.strip_prefix(old)?].concat()));
        renamed.map_or(path.into(), Cow::Owned)
    }
}
