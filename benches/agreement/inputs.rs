//! Guesses inputs on which an unknown kernel runs to its end and does some work.
//!
//! Integers are small, so that they serve as sizes and indices. Each pointer points well inside a large buffer, since
//! stencils look backwards. Everything follows from the seed, so two programs get the same inputs at the same addresses.

use std::ops::Range;

use fastrand::Rng;
use half::{bf16, f16};
use runner::{Arg, Buffer, Error, Field, Kernel, Kind, Launch, Program, Variable};

const BLOCKS: &[[u32; 3]] = &[
    [64, 1, 1],
    [8, 8, 1],
    [256, 1, 1],
    [16, 16, 1],
    [32, 1, 1],
    [128, 1, 1],
    [4, 4, 4],
    [1, 1, 1],
    [16, 1, 1],
    [32, 4, 1],
    [1024, 1, 1],
    [512, 1, 1],
    [4, 4, 1],
];
const GRIDS: &[[u32; 3]] = &[[2, 1, 1], [2, 2, 1], [1, 1, 1], [3, 1, 1], [2, 2, 2]];

/// A buffer repeats a tile. A prime number of elements keeps the usual strides from seeing one value.
const TILE: usize = 8 * 509;

#[derive(Clone, Copy)]
enum Element {
    Number(Kind, usize),
    Pointer,
    Zero,
}

/// For the first of these words that a pointer's type has.
const ELEMENTS: &[(&str, Element)] = &[
    ("bfloat16", Element::Number(Kind::BFloat, 2)),
    ("half", Element::Number(Kind::Float, 2)),
    ("_Float16", Element::Number(Kind::Float, 2)),
    ("double", Element::Number(Kind::Float, 8)),
    ("float", Element::Number(Kind::Float, 4)),
    ("bool", Element::Number(Kind::Bool, 1)),
    ("char", Element::Number(Kind::Int, 1)),
    ("short", Element::Number(Kind::Int, 2)),
    ("long", Element::Number(Kind::Int, 8)),
    ("int", Element::Number(Kind::Int, 4)),
];
const GUESSES: &[Element] = &[
    Element::Number(Kind::Float, 4),
    Element::Number(Kind::Int, 4),
    Element::Number(Kind::Float, 8),
    Element::Number(Kind::Int, 4),
    Element::Number(Kind::Int, 8),
    Element::Pointer,
    Element::Zero,
];

pub struct Inputs {
    pub launch: Launch,
    pub args: Vec<Arg>,
    /// Each with the tile that fills it.
    pub buffers: Vec<(Buffer, Vec<u8>)>,
}

struct Generator<'a> {
    program: &'a mut Program,
    rng: Rng,
    buffers: Vec<(Buffer, Vec<u8>)>,
    buffer_size: usize,
    /// The choices for an integer that is not in a buffer.
    scalars: &'static [u64],
    /// An integer in a buffer is in this range.
    elements: Range<u64>,
    /// The least floating-point number; the greatest is 2 above.
    least: f64,
}

/// Resets `program`, and fills its memory for `kernel`. Of its variables, those in `unset` get values.
pub fn prepare(program: &mut Program, kernel: &Kernel, unset: &[Variable], seed: u64) -> Result<Inputs, Error> {
    program.reset()?;
    skip_own_memory(program)?;
    let mut rng = Rng::with_seed(seed);
    let fitting: Vec<_> = BLOCKS.iter().filter(|block| block.iter().product::<u32>() <= kernel.max_threads).collect();
    let (block, grid) = (*fitting[seed as usize % fitting.len()], pick(&mut rng, GRIDS));
    let launch = Launch { grid, block, shared: 64 << 10, parallel: false };
    let scalars: &[&[u64]] =
        &[&[16], &[4, 8, 16, 32], &[64], &[1, 2, 3, 5, 8], &[2], &[0, 1, 4, 64], &[1], &[4], &[256], &[1, 32, 1024]];
    let mut generator = Generator {
        program,
        buffers: Vec::new(),
        buffer_size: if seed < 16 {
            256 << 10
        } else if seed % 8 == 7 {
            32 << 20
        } else {
            2 << 20
        },
        scalars: scalars[seed as usize % scalars.len()],
        elements: pick(&mut rng, &[0..16, 0..16, 0..2, 1..5, 0..128, 1..2, 0..1, 0..4]),
        least: pick(&mut rng, &[0.0, 0.0, -1.0]),
        rng,
    };
    let mut args = Vec::new();
    for param in &kernel.params {
        let spelled = param.source_type.as_deref().filter(|ty| ty.contains('*')).unwrap_or_default();
        args.push(Arg::Bytes(generator.value(&param.fields, param.size, spelled)?));
    }
    for variable in unset {
        generator.fill_variable(variable)?;
    }
    Ok(Inputs { launch, args, buffers: generator.buffers })
}

/// Makes the next buffer's address independent of the module's variables, as a kernel may store or hash a pointer.
fn skip_own_memory(program: &mut Program) -> Result<(), Error> {
    loop {
        let address = program.allocate(1)?.address;
        if address % 4096 == 0 {
            return program.allocate((address.next_multiple_of(1 << 34) - address) as usize).map(drop);
        }
    }
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn repeat(tile: &[u8], bytes: &mut [u8]) {
    bytes.chunks_mut(tile.len()).for_each(|chunk| chunk.copy_from_slice(&tile[..chunk.len()]));
}

impl Generator<'_> {
    /// The bytes of a number, pointer or struct whose type is `spelled`.
    fn value(&mut self, fields: &[Field], size: usize, spelled: &str) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; size];
        for field in fields.iter().filter(|field| field.size <= 8) {
            let bits = match field.kind {
                Kind::Pointer => self.pointer(spelled, 0)?,
                Kind::Int => pick(&mut self.rng, self.scalars),
                kind => self.number(kind, field.size),
            };
            bytes[field.offset..][..field.size].copy_from_slice(&bits.to_le_bytes()[..field.size]);
        }
        Ok(bytes)
    }

    fn number(&mut self, kind: Kind, size: usize) -> u64 {
        let real = self.least + 2.0 * self.rng.f64();
        match (kind, size) {
            (Kind::Bool, _) => self.rng.u64(..2),
            (Kind::BFloat, _) => bf16::from_f64(real).to_bits().into(),
            (Kind::Float, 2) => f16::from_f64(real).to_bits().into(),
            (Kind::Float, 4) => (real as f32).to_bits().into(),
            (Kind::Float, _) => real.to_bits(),
            _ => self.rng.u64(self.elements.clone()),
        }
    }

    /// The address of a new buffer, which is `depth` pointers away from an argument.
    fn pointer(&mut self, spelled: &str, depth: usize) -> Result<u64, Error> {
        let known = ELEMENTS.iter().find(|(word, _)| spelled.contains(word)).map(|&(_, element)| element);
        // A struct may have a number's name in its own, and hold anything.
        let known = known.filter(|_| !spelled.contains(|c: char| c.is_uppercase() || c == '<') || self.rng.bool());
        let element = match known {
            _ if spelled.matches('*').count() > depth + 1 => Element::Pointer,
            Some(element) => element,
            None => pick(&mut self.rng, GUESSES),
        };
        let mut tile = vec![0; TILE];
        match element {
            Element::Number(kind, size) => {
                for place in tile.chunks_mut(size) {
                    place.copy_from_slice(&self.number(kind, size).to_le_bytes()[..size]);
                }
            }
            Element::Pointer if depth < 2 => {
                let targets = [self.pointer(spelled, depth + 1)?, self.pointer(spelled, depth + 1)?];
                tile.chunks_mut(8)
                    .for_each(|place| place.copy_from_slice(&pick(&mut self.rng, &targets).to_le_bytes()));
            }
            Element::Pointer | Element::Zero => {}
        }
        let buffer = self.program.allocate(self.buffer_size)?;
        repeat(&tile, self.program.view_mut(buffer));
        self.buffers.push((buffer, tile));
        Ok(buffer.address + self.buffer_size as u64 / 4)
    }

    fn fill_variable(&mut self, variable: &Variable) -> Result<(), Error> {
        let Variable { element, element_size, .. } = variable;
        let has_pointers = element.iter().any(|field| field.kind == Kind::Pointer);
        let count = if has_pointers { 1 } else { (variable.buffer.size / element_size).min(61) };
        let elements = (0..count).map(|_| self.value(element, *element_size, ""));
        let tile = elements.collect::<Result<Vec<_>, _>>()?.concat();
        let buffer = self.program.variable(&variable.symbol)?.buffer;
        repeat(&tile, self.program.view_mut(buffer));
        Ok(())
    }
}
