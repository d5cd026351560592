//! Makes a kernel's arguments and variables from their specs, and saves the results.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use runner::{Arg, Buffer, Kind, Program};

use super::npy::{self, Element, Header};
use super::spec::Spec;

/// The files to write after a run.
#[derive(Default)]
pub struct Outputs(Vec<(PathBuf, Header, Buffer)>);

impl Outputs {
    pub fn save(&self, program: &Program) -> Result<()> {
        self.0.iter().try_for_each(|(path, header, buffer)| npy::write(path, header, program.view(*buffer)))
    }
}

pub fn for_kernel(program: &mut Program, name: &str, specs: &[&Spec], outputs: &mut Outputs) -> Result<Vec<Arg>> {
    let kernel = program.kernel(name)?.clone();
    kernel.check_count(specs.len()).map_err(|error| anyhow!(error))?;
    let convert = |(index, spec): (usize, &&Spec)| {
        let pointee = kernel.params[index].source_type.as_deref().and_then(Element::of_pointer);
        value(program, spec, pointee, outputs).map_err(|why| anyhow!(kernel.wrong_argument(index, &format!("{why:#}"))))
    };
    specs.iter().enumerate().map(convert).collect()
}

fn read(path: &Path, wanted: Option<Element>) -> Result<(Header, Vec<u8>)> {
    let (header, data) = npy::read(path)?;
    if let Some((wanted, found)) = wanted.zip(header.element) {
        ensure!(wanted.accepts(found), "'{}' holds {found}, not {wanted}", path.display());
    }
    Ok((header, data))
}

fn value(program: &mut Program, spec: &Spec, pointee: Option<(Element, usize)>, outputs: &mut Outputs) -> Result<Arg> {
    Ok(match spec {
        Spec::Number(number) => number.clone(),
        Spec::Bytes(path) => Arg::Bytes(npy::read(path)?.1),
        Spec::Fields(members) => {
            Arg::Fields(members.iter().map(|member| value(program, member, None, outputs)).collect::<Result<_>>()?)
        }
        Spec::Array(path, result) => {
            let (header, data) = read(path, pointee.map(|(element, _)| element))?;
            let buffer = program.upload(&data)?;
            outputs.0.extend(result.clone().map(|result| (result, header, buffer)));
            buffer.into()
        }
        Spec::Output(path, count, given) => {
            let count = count.with_context(|| format!("write out:{}:COUNT", path.display()))?;
            if let Some((given, (wanted, _))) = given.zip(pointee) {
                ensure!(wanted.accepts(given), "it points to {wanted}, not {given}");
            }
            let (element, lanes) = given.map(|element| (element, 1)).or(pointee).with_context(|| {
                format!("its type of number is not known; write it as in out:{}:{count}:float32", path.display())
            })?;
            let buffer = program.allocate(count.saturating_mul(lanes * element.size))?;
            let shape = [count as u64].into_iter().chain((lanes > 1).then_some(lanes as u64)).collect();
            outputs.0.push((path.clone(), Header::new(element, shape), buffer));
            buffer.into()
        }
    })
}

/// For a variable that is not a pointer, a file stands for the variable's own contents.
pub fn set_variable(program: &mut Program, name: &str, spec: &Spec, outputs: &mut Outputs) -> Result<()> {
    let variable = program.variable(name)?.clone();
    let (buffer, element) = (variable.buffer, Element::of_fields(&variable.element));
    let is_pointer =
        matches!(variable.element[..], [field] if field.kind == Kind::Pointer && field.size == buffer.size);
    let mut set = || {
        let arg = match spec {
            Spec::Output(path, count, given) if !is_pointer => {
                let element = given.or(element).unwrap_or(Element::BYTE);
                let length = buffer.size / element.size;
                if length * element.size != buffer.size || count.is_some_and(|count| count != length) {
                    bail!("it has {} bytes, which is {length} of {element}", buffer.size);
                }
                outputs.0.push((path.clone(), Header::new(element, vec![length as u64]), buffer));
                return Ok(());
            }
            Spec::Array(path, result) if !is_pointer => {
                let (header, data) = read(path, element)?;
                outputs.0.extend(result.clone().map(|result| (result, header, buffer)));
                Arg::Bytes(data)
            }
            _ => value(program, spec, None, outputs)?,
        };
        Ok(program.set_variable(name, &arg)?)
    };
    set().with_context(|| format!("the value for '{name}' is wrong"))
}
