//! Takes Triton IR as far as the action needs: checked, printed again, or lowered to HIR.

use analysis::options::{Action, Options};
use analysis::{Analysis, Origin};
use base::{Diagnostic, Span};
use hir::Program;
use hir::gpu::Target;

/// What is printed goes to `printed`.
pub fn analyze(name: &str, text: &[u8], options: &Options, target: &Target, printed: &mut Vec<u8>) -> Analysis {
    let origin = Origin::default();
    let mut compile = || -> Result<Option<Program>, Vec<Diagnostic>> {
        let file = origin.sources.add(name.to_owned(), text.to_vec().into(), false);
        let module = triton::read(file.ok_or_else(|| vec![Diagnostic::error(Span::NONE, "the file is over 4 GiB")])?)?;
        if options.action == Action::SyntaxOnly && options.resource_usage.is_none() {
            return Ok(None);
        }
        let module = triton::pipeline(module, options.triton.stages).map_err(|error| vec![error])?;
        if options.action == Action::TritonIr {
            printed.extend(triton::print(&module).into_bytes());
            return Ok(None);
        }
        triton::lower(&module, options.triton.warps(), target, &origin.names).map(Some).map_err(|error| vec![error])
    };
    let (program, diagnostics) = compile().map_or_else(|errors| (None, errors), |program| (program, Vec::new()));
    Analysis { origin, program, diagnostics }
}
