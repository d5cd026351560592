//! Writes random Triton programs on integers, and works out what they store.

use std::iter::zip;

use fastrand::Rng;

/// The kernel's parameters are the output, an input of this length, and [`ALIGNED`] and [`ODD`].
pub const INPUT_LENGTH: usize = 1 << 17;
pub const ALIGNED: i32 = 48;
pub const ODD: i32 = 21;

type Operator = (&'static str, fn(i32, i32) -> i32);

const ADD: Operator = ("addi", i32::wrapping_add);
const SUB: Operator = ("subi", i32::wrapping_sub);
const MUL: Operator = ("muli", i32::wrapping_mul);
const AND: Operator = ("andi", |a, b| a & b);
const COMMUTATIVE: [Operator; 4] = [ADD, ("xori", |a, b| a ^ b), ("maxsi", i32::max), ("minsi", i32::min)];
const INDEXING: [Operator; 6] =
    [("divsi", |a, b| a / b), ("remsi", |a, b| a % b), AND, ("minsi", i32::min), ("ori", |a, b| a | b), ADD];

#[derive(Clone)]
struct Tensor {
    name: String,
    shape: Vec<usize>,
    data: Vec<i32>,
}

pub struct Generator {
    rng: Rng,
    pub input: Vec<i32>,
    pub output: Vec<i32>,
    text: String,
    names: usize,
    pool: Vec<Tensor>,
    /// Small scalars to start indices from.
    bases: Vec<Tensor>,
}

fn ty(shape: &[usize], element: &str) -> String {
    let sizes: String = shape.iter().map(|size| format!("{size}x")).collect();
    if shape.is_empty() { element.to_owned() } else { format!("tensor<{sizes}{element}>") }
}

fn places(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>();
    (0..shape.iter().product())
        .map(move |flat: usize| (0..shape.len()).map(|axis| flat / stride(axis) % shape[axis]).collect())
}

impl Tensor {
    fn ty(&self) -> String {
        ty(&self.shape, "i32")
    }

    /// A dimension of size 1 has any index.
    fn at(&self, place: &[usize]) -> i32 {
        self.data[zip(&self.shape, place).fold(0, |flat, (size, index)| flat * size + index % size)]
    }

    /// The elements along `axis` through `place`.
    fn line(&self, place: &[usize], axis: usize) -> Vec<i32> {
        (0..self.shape[axis]).map(|index| self.at(&[&place[..axis], &[index], &place[axis + 1..]].concat())).collect()
    }
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let input = (0..INPUT_LENGTH).map(|_| rng.i32(-99..99)).collect();
        let bases = [("%aligned", ALIGNED), ("%odd", ODD)];
        let bases = bases.map(|(name, value)| Tensor { name: name.into(), shape: vec![], data: vec![value] }).into();
        Generator { rng, input, output: Vec::new(), text: String::new(), names: 0, pool: Vec::new(), bases }
    }

    pub fn program(&mut self, steps: usize) -> String {
        let shape = self.shape();
        self.pool = vec![self.load(&shape)];
        for _ in 0..steps {
            let value = self.step(2);
            self.store(&value);
        }
        let aligned = "{tt.divisibility = 16 : i32}";
        let params =
            format!("%out: !tt.ptr<i32> {aligned}, %in: !tt.ptr<i32> {aligned}, %aligned: i32 {aligned}, %odd: i32");
        format!("tt.func @k({params}) {{\n{}tt.return\n}}\n", self.text)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn shape(&mut self) -> Vec<usize> {
        let mut shape = vec![1; self.rng.usize(1..=3)];
        for _ in 0..self.rng.usize(..=11) {
            let axis = self.rng.usize(..shape.len());
            shape[axis] *= 2;
        }
        shape
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn emit(&mut self, op: String) -> String {
        let name = self.name();
        self.text += &format!("{name} = {op}\n");
        name
    }

    fn tensor(&mut self, op: String, shape: &[usize], element: impl Fn(&[usize]) -> i32) -> Tensor {
        Tensor {
            name: self.emit(op),
            shape: shape.to_vec(),
            data: places(shape).map(|place| element(&place)).collect(),
        }
    }

    fn constant(&mut self, value: i32, shape: &[usize]) -> Tensor {
        let literal = if shape.is_empty() { value.to_string() } else { format!("dense<{value}>") };
        self.tensor(format!("arith.constant {literal} : {}", ty(shape, "i32")), shape, |_| value)
    }

    fn binary(&mut self, (name, apply): Operator, left: &Tensor, right: &Tensor) -> Tensor {
        let op = format!("arith.{name} {}, {} : {}", left.name, right.name, left.ty());
        self.tensor(op, &left.shape, |place| apply(left.at(place), right.at(place)))
    }

    fn with(&mut self, operator: Operator, left: &Tensor, right: i32) -> Tensor {
        let right = self.constant(right, &left.shape);
        self.binary(operator, left, &right)
    }

    fn reshape(&mut self, from: &Tensor, shape: &[usize]) -> Tensor {
        let name = self.emit(format!("tt.reshape {} : {} -> {}", from.name, from.ty(), ty(shape, "i32")));
        Tensor { name, shape: shape.to_vec(), data: from.data.clone() }
    }

    fn broadcast(&mut self, from: &Tensor, shape: &[usize]) -> Tensor {
        self.tensor(format!("tt.broadcast {} : {} -> {}", from.name, from.ty(), ty(shape, "i32")), shape, |place| {
            from.at(place)
        })
    }

    fn compare(&mut self, left: &Tensor, right: &Tensor) -> Tensor {
        let predicates: [Operator; 5] = [
            ("slt", |a, b| (a < b).into()),
            ("sle", |a, b| (a <= b).into()),
            ("sgt", |a, b| (a > b).into()),
            ("uge", |a, b| (a as u32 >= b as u32).into()),
            ("ne", |a, b| (a != b).into()),
        ];
        let (name, holds) = self.pick(&predicates);
        let op = format!("arith.cmpi {name}, {}, {} : {}", left.name, right.name, left.ty());
        self.tensor(op, &left.shape, |place| holds(left.at(place), right.at(place)))
    }

    /// A sum of one term for each axis, in any order of the axes. Without `is_bent`, a permutation of `0..size`.
    fn index(&mut self, shape: &[usize], is_bent: bool) -> Tensor {
        let (mut axes, mut stride, mut sum) = (Vec::from_iter((0..shape.len()).rev()), 1, self.constant(0, shape));
        if self.rng.u8(..3) == 0 {
            self.rng.shuffle(&mut axes);
        }
        for axis in axes {
            let (size, start) = (shape[axis] as i32, if is_bent { self.pick(&[0, 0, 0, 3, 8, -16]) } else { 0 });
            let op =
                format!("tt.make_range {{end = {} : i32, start = {start} : i32}} : tensor<{size}xi32>", start + size);
            let mut term = self.tensor(op, &[shape[axis]], |place| start + place[0] as i32);
            if self.rng.u8(..8) == 0 {
                let last = self.constant(size - 1, &term.shape);
                term = self.binary(SUB, &last, &term);
            }
            if is_bent && self.rng.u8(..3) == 0 {
                let (operator, operand) = (self.pick(&INDEXING), self.pick(&[2, 4, 7, 12, 16, 24]));
                term = self.with(operator, &term, operand);
            }
            let along: Vec<_> = (0..shape.len()).map(|other| if other == axis { shape[axis] } else { 1 }).collect();
            let term = self.with(MUL, &term, stride);
            let term = self.reshape(&term, &along);
            let term = self.broadcast(&term, shape);
            (sum, stride) = (self.binary(ADD, &sum, &term), stride * size);
        }
        sum
    }

    fn base(&mut self, shape: &[usize]) -> Tensor {
        let base = self.pick(&self.bases.clone());
        self.broadcast(&base, shape)
    }

    fn pointers(&mut self, param: &str, index: &Tensor) -> String {
        let pointers = ty(&index.shape, "!tt.ptr<i32>");
        let base = if index.shape.is_empty() {
            param.to_owned()
        } else {
            self.emit(format!("tt.splat {param} : !tt.ptr<i32> -> {pointers}"))
        };
        self.emit(format!("tt.addptr {base}, {} : {pointers}, {}", index.name, index.ty()))
    }

    fn load(&mut self, shape: &[usize]) -> Tensor {
        let (own, base, limit) = (self.index(shape, true), self.base(shape), self.base(shape));
        let index = self.binary(ADD, &own, &base);
        let index = self.with(ADD, &index, INPUT_LENGTH as i32 / 2);
        let (pointers, pointer_type) = (self.pointers("%in", &index), ty(shape, "!tt.ptr<i32>"));
        let loaded = Tensor { data: index.data.iter().map(|&at| self.input[at as usize]).collect(), ..index };
        if self.rng.bool() {
            return self.tensor(format!("tt.load {pointers} : {pointer_type}"), shape, |place| loaded.at(place));
        }
        let (mask, other) = (self.compare(&own, &limit), self.constant(7, shape));
        let op = format!("tt.load {pointers}, {}, {} : {pointer_type}", mask.name, other.name);
        self.tensor(op, shape, |place| if mask.at(place) != 0 { loaded.at(place) } else { 7 })
    }

    fn store(&mut self, value: &Tensor) {
        let (start, index) =
            (self.output.len().next_multiple_of(self.pick(&[1, 4, 4])), self.index(&value.shape, false));
        let index = self.with(ADD, &index, start as i32);
        let pointers = self.pointers("%out", &index);
        self.text += &format!("tt.store {pointers}, {} : {}\n", value.name, ty(&value.shape, "!tt.ptr<i32>"));
        self.output.resize(start + value.data.len(), 0);
        zip(&index.data, &value.data).for_each(|(&at, &element)| self.output[at as usize] = element);
    }

    /// An earlier value if one can be given this shape.
    fn operand(&mut self, shape: &[usize]) -> Tensor {
        let count: usize = shape.iter().product();
        let stretches =
            |from: &Tensor| from.shape.len() == shape.len() && zip(&from.shape, shape).all(|(a, b)| a == b || *a == 1);
        let fits = |from: &&Tensor| from.shape.is_empty() || from.data.len() == count || stretches(from);
        match self.rng.choice(self.pool.iter().filter(fits).cloned().collect::<Vec<_>>()) {
            Some(from) if from.shape.is_empty() || stretches(&from) => self.broadcast(&from, shape),
            Some(from) => self.reshape(&from, shape),
            None => self.load(shape),
        }
    }

    fn step(&mut self, depth: usize) -> Tensor {
        let recent = self.pool[self.pool.len().saturating_sub(2)..].to_vec();
        let source = self.pick(&recent);
        let source = if source.shape.is_empty() { self.broadcast(&source, &[4]) } else { source };
        let (shape, axis) = (source.shape.clone(), self.rng.usize(..source.shape.len()));
        let value = match self.rng.u8(..if depth > 0 { 13 } else { 11 }) {
            0 => {
                let shape = self.shape();
                self.load(&shape)
            }
            1 => {
                let shape = self.shape();
                let (left, right, operator) = (self.operand(&shape), self.load(&shape), self.pick(&COMMUTATIVE));
                self.binary(operator, &left, &right)
            }
            2 => {
                let (other, index) = (self.operand(&shape), self.index(&shape, true));
                let test = self.compare(&other, &index);
                let op = format!(
                    "arith.select {}, {}, {} : {}, {}",
                    test.name,
                    source.name,
                    index.name,
                    ty(&shape, "i1"),
                    source.ty()
                );
                self.tensor(op, &shape, |place| if test.at(place) != 0 { source.at(place) } else { index.at(place) })
            }
            3 => self.transpose(&source),
            4 | 5 => self.reduce(&source, axis),
            6 => self.scan(&source, axis),
            7 => self.join_or_split(&source),
            8 => self.gather(&source, axis),
            9 | 10 => self.dot(),
            11 => self.repeat(&source, depth - 1),
            _ => self.branch(&source, depth - 1),
        };
        self.pool.push(value.clone());
        value
    }

    fn transpose(&mut self, source: &Tensor) -> Tensor {
        let mut order = Vec::from_iter(0..source.shape.len());
        self.rng.shuffle(&mut order);
        let (shape, list): (Vec<_>, Vec<_>) = order.iter().map(|&axis| (source.shape[axis], axis.to_string())).unzip();
        let op = format!(
            "tt.trans {} {{order = array<i32: {}>}} : {} -> {}",
            source.name,
            list.join(", "),
            source.ty(),
            ty(&shape, "i32")
        );
        let back = |place: &[usize]| {
            Vec::from_iter((0..order.len()).map(|axis| place[order.iter().position(|&from| from == axis).unwrap()]))
        };
        self.tensor(op, &shape, |place| source.at(&back(place)))
    }

    fn reduce(&mut self, source: &Tensor, axis: usize) -> Tensor {
        let ((name, apply), mut shape) = (self.pick(&COMMUTATIVE), source.shape.clone());
        shape.remove(axis);
        let region = format!("^bb0(%a: i32, %b: i32):\n%c = arith.{name} %a, %b : i32\ntt.reduce.return %c : i32");
        let op = format!(
            "\"tt.reduce\"({}) <{{axis = {axis} : i32}}> ({{\n{region}\n}}) : ({}) -> {}",
            source.name,
            source.ty(),
            ty(&shape, "i32")
        );
        self.tensor(op, &shape, |place| {
            source.line(&[&place[..axis], &[0], &place[axis..]].concat(), axis).into_iter().reduce(apply).unwrap()
        })
    }

    /// Composes the maps `x -> 3 * x + element`, which do not commute.
    fn scan(&mut self, source: &Tensor, axis: usize) -> Tensor {
        let (is_reversed, threes, both, ty) =
            (self.rng.bool(), self.constant(3, &source.shape), self.name(), source.ty());
        self.text += &format!(
            "{both}:2 = \"tt.scan\"({}, {}) <{{axis = {axis} : i32, reverse = {is_reversed}}}> ({{
             ^bb0(%a: i32, %b: i32, %c: i32, %d: i32):
               %factor = arith.muli %a, %c : i32
               %scaled = arith.muli %b, %c : i32
               %term = arith.addi %scaled, %d : i32
               tt.scan.return %factor, %term : i32, i32
             }}) : ({ty}, {ty}) -> ({ty}, {ty})\n",
            threes.name, source.name
        );
        let compose = |sum: i32, &element: &i32| sum.wrapping_mul(3).wrapping_add(element);
        let element = |place: Vec<usize>| match source.line(&place, axis) {
            line if is_reversed => line[place[axis]..].iter().rev().fold(0, compose),
            line => line[..=place[axis]].iter().fold(0, compose),
        };
        Tensor {
            name: format!("{both}#1"),
            shape: source.shape.clone(),
            data: places(&source.shape).map(element).collect(),
        }
    }

    fn join_or_split(&mut self, source: &Tensor) -> Tensor {
        if source.data.len() < 4 || source.data.len() <= 512 && self.rng.bool() {
            let (other, shape) = (self.operand(&source.shape), [&source.shape[..], &[2]].concat());
            let op = format!("tt.join {}, {} : {} -> {}", source.name, other.name, source.ty(), ty(&shape, "i32"));
            return self.tensor(op, &shape, |place| [source, &other][place[place.len() - 1]].at(place));
        }
        let (half, side, both) = (source.data.len() / 2, self.rng.usize(..2), self.name());
        let pairs = self.reshape(source, &[half, 2]);
        self.text += &format!("{both}:2 = tt.split {} : {} -> {}\n", pairs.name, pairs.ty(), ty(&[half], "i32"));
        Tensor {
            name: format!("{both}#{side}"),
            shape: vec![half],
            data: pairs.data.into_iter().skip(side).step_by(2).collect(),
        }
    }

    fn gather(&mut self, source: &Tensor, axis: usize) -> Tensor {
        let mut shape = source.shape.clone();
        shape[axis] = shape[axis].min(self.pick(&[1, 4, 64]));
        let indices = self.operand(&shape);
        let indices = self.with(AND, &indices, source.shape[axis] as i32 - 1);
        let op = format!(
            "tt.gather {}[{}] {{axis = {axis} : i32}} : ({}, {3}) -> {3}",
            source.name,
            indices.name,
            source.ty(),
            indices.ty()
        );
        self.tensor(op, &shape, |place| source.line(place, axis)[indices.at(place) as usize])
    }

    /// On numbers so small that every type is exact.
    fn dot(&mut self) -> Tensor {
        let ([m, n, k], element) = (
            [(); 3].map(|()| self.pick(&[2, 16, 16, 32, 32, 64])),
            self.pick(&["f16", "f16", "bf16", "f32", "i8", "f64"]),
        );
        let (sum_element, to, from) = match element {
            "i8" => ("i32", "trunci", "bitcast"),
            "f64" => ("f64", "sitofp", "fptosi"),
            _ => ("f32", "sitofp", "fptosi"),
        };
        let [left, right, sum] =
            [([m, k], element, to), ([k, n], element, to), ([m, n], sum_element, to)].map(|(shape, element, to)| {
                let whole = self.operand(&shape);
                let small = self.with(INDEXING[1], &whole, 5);
                let to = if element == "i32" { "bitcast" } else { to };
                Tensor {
                    name: self.emit(format!("arith.{to} {} : {} to {}", small.name, small.ty(), ty(&shape, element))),
                    ..small
                }
            });
        let (types, result) =
            ([&left, &right].map(|factor| ty(&factor.shape, element)).join(" * "), ty(&sum.shape, sum_element));
        let product = self.emit(format!("tt.dot {}, {}, {} : {types} -> {result}", left.name, right.name, sum.name));
        self.tensor(format!("arith.{from} {product} : {result} to {}", sum.ty()), &sum.shape, |place| {
            sum.at(place) + zip(left.line(place, 1), right.line(place, 0)).map(|(a, b)| a * b).sum::<i32>()
        })
    }

    /// The operations of a region that turns `source` into another tensor of its type.
    fn region(&mut self, source: &Tensor, depth: usize) -> Tensor {
        let known = self.pool.len();
        self.pool.push(source.clone());
        self.step(depth);
        let (earlier, loaded) = (self.operand(&source.shape), self.load(&source.shape));
        self.pool.truncate(known);
        let sum = self.binary(SUB, &earlier, source);
        self.binary(ADD, &sum, &loaded)
    }

    /// The body is generated again from the same seed for each iteration, and once more for its text.
    fn repeat(&mut self, source: &Tensor, depth: usize) -> Tensor {
        let (trips, first, stride) = (self.rng.i32(0..5), self.pick(&[0, 16, 5]), self.pick(&[16, 3]));
        let [low, high, step] = [first, first + trips * stride - 1, stride].map(|bound| self.constant(bound, &[]).name);
        let [result, counter, carried, offset] = [(); 4].map(|()| self.name());
        let carries = format!("iter_args({carried} = {}, {offset} = %aligned) -> ({}, i32)", source.name, source.ty());
        self.text += &format!("{result}:2 = scf.for {counter} = {low} to {high} step {step} {carries} : i32 {{\n");
        let (start, seed, mut data) = (self.text.len(), self.rng.u64(..), source.data.clone());
        for trip in 0..=trips {
            self.text.truncate(start);
            self.rng.seed(seed);
            let scalar = |name: &String, value| Tensor { name: name.clone(), shape: vec![], data: vec![value] };
            let moving = scalar(&offset, ALIGNED + trip * stride);
            self.bases.extend([scalar(&counter, first + trip * stride), moving.clone()]);
            let next =
                self.region(&Tensor { name: carried.clone(), shape: source.shape.clone(), data: data.clone() }, depth);
            self.bases.truncate(self.bases.len() - 2);
            let moved = self.with(ADD, &moving, stride);
            self.text += &format!("scf.yield {}, {} : {}, i32\n}}\n", next.name, moved.name, next.ty());
            if trip < trips {
                data = next.data;
            }
        }
        Tensor { name: format!("{result}#0"), shape: source.shape.clone(), data }
    }

    fn branch(&mut self, source: &Tensor, depth: usize) -> Tensor {
        let (base, limit) = (self.pick(&self.bases.clone()), self.constant(30, &[]));
        let (test, name) = (self.compare(&base, &limit), self.name());
        self.text += &format!("{name} = scf.if {} -> ({}) {{\n", test.name, source.ty());
        let [then, otherwise] = ["} else {", "}"].map(|end| {
            let value = self.region(source, depth);
            self.text += &format!("scf.yield {} : {}\n{end}\n", value.name, value.ty());
            value
        });
        Tensor { name, ..if test.data[0] != 0 { then } else { otherwise } }
    }
}
