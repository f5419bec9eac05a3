//! Grids. A variation of a shape may swap low with high, and add a frame, a frame with a gap, or a few changed cells.

use super::{Style, numbers};
use crate::dice::Dice;
use crate::interval::Interval;

pub(crate) const SHAPES: &[&str] = &[
    "random",
    "highest",
    "lowest",
    "checkerboard",
    "lowest-framed-gap",
    "narrow",
    "lowest-framed",
    "stripes",
    "rings",
    "snake",
    "spiral",
    "maze",
    "blobs",
    "gradient",
    "sparse",
    "dense",
    "highest-framed-gap",
    "highest-framed",
];

#[derive(Clone, Copy, PartialEq)]
enum Finish {
    Plain,
    Framed,
    FramedWithGap,
    Changed,
}

/// What the variations of a shape take in turn. Half are plain, since a finish may spoil what the shape is for.
const FINISHES: [Finish; 6] =
    [Finish::Plain, Finish::FramedWithGap, Finish::Changed, Finish::Plain, Finish::Framed, Finish::Plain];

/// A grid being drawn in two tones, where `true` is the high one.
struct Canvas<'a> {
    rows: usize,
    columns: usize,
    dice: &'a mut Dice,
}

pub(crate) fn make(rows: usize, columns: usize, range: Interval, style: &mut Style<'_>) -> Vec<i128> {
    if rows * columns == 0 {
        return Vec::new();
    }
    let name = style.named(SHAPES);
    let variation = style.shape / SHAPES.len();
    let (shape, finish) = match name.split_once('-') {
        Some((shape, "framed")) => (shape, Finish::Framed),
        Some((shape, _)) => (shape, Finish::FramedWithGap),
        None if name == "sparse" => ("lowest", Finish::Changed),
        None if name == "dense" => ("highest", Finish::Changed),
        None => (name, FINISHES[variation / 2 % FINISHES.len()]),
    };
    let mut tones = [range.low, range.high];
    if variation > 0 && style.dice.one_in(3) {
        tones = [style.dice.around(range.low, range), style.dice.around(range.low, range)];
    }
    tones.rotate_left(variation % 2);
    let mut canvas = Canvas { rows, columns, dice: style.dice };
    let mut cells = match shape {
        "random" if variation == 0 || range.width() > 1 => canvas.each(|_, _, dice| dice.within(range)),
        "gradient" => canvas.gradient(range, variation),
        _ => canvas.two_tone(shape, variation).into_iter().map(|high| tones[usize::from(high)]).collect(),
    };
    let [gap, frame] = if shape == "highest" { [tones[1], tones[0]] } else { tones };
    match finish {
        Finish::Plain => {}
        Finish::Framed | Finish::FramedWithGap => {
            canvas.frame(&mut cells, frame, (finish == Finish::FramedWithGap).then_some(gap), variation)
        }
        Finish::Changed => {
            for _ in 0..=canvas.dice.below(3.max(cells.len().isqrt() / 2)) {
                let at = canvas.dice.below(cells.len());
                cells[at] = if canvas.dice.one_in(3) {
                    canvas.dice.within(range)
                } else {
                    tones[usize::from(cells[at] == tones[0])]
                };
            }
        }
    }
    cells
}

impl Canvas<'_> {
    fn each<T>(&mut self, mut cell: impl FnMut(usize, usize, &mut Dice) -> T) -> Vec<T> {
        let mut cells = Vec::with_capacity(self.rows * self.columns);
        for y in 0..self.rows {
            cells.extend((0..self.columns).map(|x| cell(y, x, self.dice)));
        }
        cells
    }

    fn two_tone(&mut self, shape: &str, variation: usize) -> Vec<bool> {
        let rows = self.rows;
        let columns = self.columns;
        let depth = move |y: usize, x: usize| y.min(x).min(rows - 1 - y).min(columns - 1 - x);
        let upright = variation > 0 && self.dice.one_in(2);
        let thickness = if variation == 0 { 1 } else { self.dice.pick(&[1, 1, 2, 3]) };
        // Stripes and snakes run along lines, which are columns if they are upright, and otherwise rows.
        let line_and_place = move |y: usize, x: usize| if upright { (x, y) } else { (y, x) };
        let length = if upright { rows } else { columns };
        match shape {
            "highest" | "lowest" => vec![shape == "highest"; rows * columns],
            "checkerboard" => self.each(|y, x, _| (y / thickness + x / thickness) % 2 == 1),
            "stripes" => self.each(|y, x, _| line_and_place(y, x).0 / thickness % 2 == 1),
            "rings" => self.each(|y, x, _| depth(y, x) / thickness % 2 == 0),
            "snake" => self.each(|y, x, _| {
                let (line, along) = line_and_place(y, x);
                line % 2 == 1 && along != if line % 4 == 1 { length - 1 } else { 0 }
            }),
            // Rings, each cut open and joined to the next just below its top left corner.
            "spiral" => self.each(|y, x, _| (depth(y, x) % 2 == 1) != (y == x + 1 && x == depth(y, x))),
            "maze" => self.maze(),
            "blobs" => self.blobs(),
            _ => {
                let density = 1 + self.dice.below(15);
                self.each(|_, _, dice| dice.below(16) < density)
            }
        }
    }

    fn gradient(&mut self, range: Interval, variation: usize) -> Vec<i128> {
        let last_y = self.rows - 1;
        let last_x = self.columns - 1;
        let direction = if variation == 0 { 0 } else { self.dice.below(4) };
        let reversed = variation % 2 == 1;
        self.each(|y, x, _| {
            let (part, whole) = match direction {
                0 => (y + x, last_y + last_x),
                1 => (y.min(x).min(last_y - y).min(last_x - x), last_y.min(last_x) / 2),
                2 => (y * (last_x + 1) + if y % 2 == 0 { x } else { last_x - x }, (last_y + 1) * (last_x + 1) - 1),
                _ => (x, last_x),
            };
            numbers::along(range, if reversed { whole - part } else { part }, whole)
        })
    }

    /// Corridors dug depth first between the cells with even coordinates.
    fn maze(&mut self) -> Vec<bool> {
        let rows = self.rows;
        let columns = self.columns;
        let mut walls = vec![true; rows * columns];
        let mut path: Vec<(usize, usize)> = vec![(0, 0)];
        walls[0] = false;
        while let Some(&(y, x)) = path.last() {
            let mut steps = [(y.wrapping_sub(2), x), (y + 2, x), (y, x.wrapping_sub(2)), (y, x + 2)];
            self.dice.shuffle(&mut steps);
            match steps.into_iter().find(|(y, x)| *y < rows && *x < columns && walls[y * columns + x]) {
                Some((to_y, to_x)) => {
                    walls[to_y * columns + to_x] = false;
                    walls[(y + to_y) / 2 * columns + (x + to_x) / 2] = false;
                    path.push((to_y, to_x));
                }
                None => drop(path.pop()),
            }
        }
        walls
    }

    /// Coarse noise, smoothed.
    fn blobs(&mut self) -> Vec<bool> {
        let grain = 2 + self.dice.below(self.rows.max(self.columns).isqrt());
        let stride = self.columns / grain + 2;
        let noise: Vec<usize> = (0..(self.rows / grain + 2) * stride).map(|_| self.dice.below(256)).collect();
        // Near the middle of the noise's 0..256, so that both tones are there.
        let level = (90 + self.dice.below(76)) * grain * grain;
        self.each(|y, x, _| {
            let at = y / grain * stride + x / grain;
            let down = y % grain;
            let right = x % grain;
            let across = |at: usize| noise[at] * (grain - right) + noise[at + 1] * right;
            across(at) * (grain - down) + across(at + stride) * down > level
        })
    }

    fn frame(&mut self, cells: &mut [i128], tone: i128, gap: Option<i128>, variation: usize) {
        let rows = self.rows;
        let columns = self.columns;
        let sides = (0..rows).flat_map(|y| [y * columns, y * columns + columns - 1]);
        for at in sides.chain(0..columns).chain((rows - 1) * columns..rows * columns) {
            cells[at] = tone;
        }
        let Some(gap) = gap else { return };
        // Beside a corner is as far from everything as a gap can be.
        let mut along = |length: usize| match self.dice.below(4) {
            _ if variation == 0 => length.saturating_sub(2),
            0 => 1.min(length - 1),
            1 => length.saturating_sub(2),
            _ => self.dice.below(length),
        };
        let y = along(rows);
        let x = along(columns);
        let places = [(rows - 1) * columns + x, y * columns + columns - 1, x, y * columns];
        cells[places[if variation == 0 { 0 } else { self.dice.below(4) }]] = gap;
    }
}
