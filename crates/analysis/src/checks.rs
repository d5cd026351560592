//! What each named check means. The guide is the one copy of that text, and tests compile its examples.

const GUIDE: &str = include_str!("../../../docs/diagnostics.md");

#[derive(Clone, Copy, Debug)]
pub struct Check {
    pub name: &'static str,
    /// The heading that the guide has it under, such as "Errors".
    pub group: &'static str,
    /// Markdown.
    pub text: &'static str,
}

impl Check {
    /// The first line of the text.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default()
    }
}

pub fn all() -> impl Iterator<Item = Check> {
    GUIDE.split("\n## ").flat_map(|section| {
        let group = section.lines().next().unwrap_or_default();
        section.split("\n### `").skip(1).filter_map(move |entry| {
            let (name, text) = entry.split_once('`')?;
            Some(Check { name, group, text: text.trim() })
        })
    })
}

pub fn find(name: &str) -> Option<Check> {
    all().find(|check| check.name == name)
}

/// The answer to `rhipcc explain`. `name` may be written as a message shows it; without one, every check is listed.
pub fn explain(name: Option<&str>) -> Result<String, String> {
    let Some(written) = name else { return Ok(list()) };
    let name = written.trim_matches(['[', ']']);
    let name = name.rsplit_once("-W").map_or(name, |(_, name)| name);
    let check = find(name).ok_or_else(|| {
        let similar = sema::closest(name, all().map(|check| check.name));
        let similar = similar.map(|similar| format!(" did you mean '{similar}'?")).unwrap_or_default();
        format!("no check is named '{written}';{similar} `rhipcc explain` lists them")
    })?;
    Ok(format!("{} ({})\n\n{}\n", check.name, check.group.to_lowercase(), check.text))
}

fn list() -> String {
    let checks: Vec<_> = all().collect();
    let groups = checks.chunk_by(|a, b| a.group == b.group).map(|checks| {
        let lines = checks.iter().map(|check| format!("  {:<24}{}\n", check.name, check.summary()));
        format!("{}:\n{}\n", checks[0].group, String::from_iter(lines))
    });
    String::from_iter(groups) + "`rhipcc explain NAME` says more about one.\n"
}
