//! The compiler's builtin functions, which no header declares.

use analysis::editor::{Item, Kind};
use hir::builtin::{Builtin, Row};
use hir::gpu::{GPUS, Target};

pub fn item(builtin: Builtin) -> Item {
    let name = builtin.name();
    let mut item = Item::new(name, Kind::Function, format!("{name}(...)"));
    if let Row::Amdgpu(row) | Row::Nvptx(row) = builtin.row()
        && !row.types.is_empty()
    {
        let mut types = row.types.split(' ').map(|notation| notation.replace('#', "constexpr "));
        let result = types.next().unwrap_or_default();
        item.parameters = types.collect();
        item.signature = format!("{result} {name}({})", item.parameters.join(", "));
    }
    item
}

/// Which GPUs have the builtin, in any of their wave sizes.
pub fn availability(builtin: Builtin, current: &Target) -> String {
    let has = |target: Target| {
        target.gpu.wave_sizes.iter().any(|&wave_size| builtin.is_available(&Target { wave_size, ..target.clone() }))
    };
    let names = GPUS.iter().map(|gpu| gpu.name);
    let having: Vec<_> = names.filter(|name| Target::parse(name).is_ok_and(has)).collect();
    let list = match having.len() {
        0 => "rhipcc does not support it on any GPU.".to_owned(),
        count if count == GPUS.len() => return "Available on every GPU.".to_owned(),
        _ => format!("Available on: {}", having.join(", ")),
    };
    if builtin.is_available(current) { list } else { format!("**Not available on {}.** {list}", current.id()) }
}
