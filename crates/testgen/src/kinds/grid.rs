//! `grid(n, m, "01")` for unspaced characters and `grid(n, m, 0..9)` for spaced numbers, perhaps with a `border`.

use crate::alphabet::{Alphabet, Spaces, wrong_length};
use crate::compile::declaration::{Declared, KindEntry};
use crate::cursor::{Cursor, Misread};
use crate::expr::{Expr, Type};
use crate::kind::{Cut, Frame, Kind, Reach};
use crate::picker::Picker;
use crate::shapes::{Style, grids};
use crate::size::Size;
use crate::syntax::Form;
use crate::value::{Table, Value};

pub(super) const ENTRY: KindEntry = KindEntry {
    name: "grid",
    usage: "grid(n, m, \".#\") or grid(n, m, 0..9)",
    declare: |arguments| {
        let sizes = vec![arguments.exact_size()?, arguments.exact_size()?];
        let cells = arguments.next("what the cells hold")?;
        let border = arguments.option("border");
        if !matches!(cells.form, Form::Text(_) | Form::Class(_)) {
            let range = arguments.range(cells)?;
            let border = border.map(|term| arguments.constant(term, i64::MIN.into(), i64::MAX.into())).transpose()?;
            let mut declared = Declared::new(Grid { alphabet: None, border }, sizes, range.clone());
            if let Some(border) = border.map(|border| Expr::int(border, &cells.span)) {
                declared.need(arguments, &range[0], &border, "the border is below the range of the cells");
                declared.need(arguments, &border, &range[1], "the border is above the range of the cells");
            }
            return Ok(declared);
        }
        let alphabet = arguments.alphabet(cells, Spaces::Allowed)?;
        let first = if border.is_none() { arguments.option("first") } else { None };
        let symbol = |term: &crate::syntax::Term| {
            let text = if let Form::Number(digit, 0) = term.form { digit.to_string() } else { arguments.text(term)? };
            let position = text.parse().ok().and_then(|symbol| alphabet.position(symbol));
            position.ok_or_else(|| arguments.error(&term.span, "the border must be one of the grid's characters"))
        };
        let border = border.map(symbol).transpose()?;
        let range = arguments.first_positions(alphabet.symbols.len(), first)?;
        Ok(Declared::new(Grid { alphabet: Some(alphabet), border }, sizes, range))
    },
};

struct Grid {
    alphabet: Option<Alphabet>,
    border: Option<i128>,
}

impl Grid {
    fn value(&self, [rows, columns]: [usize; 2], cells: Vec<i128>) -> Value {
        Table { rows, columns, cells, alphabet: self.alphabet.as_ref().map(|alphabet| alphabet.symbols.clone()) }.into()
    }

    /// A grid with its border, and each other cell from its row and column.
    fn filled(&self, frame: &Frame, mut cell: impl FnMut(usize, usize) -> i128) -> Value {
        let [rows, columns] = frame.sizes;
        let mut cells = Vec::with_capacity(rows * columns);
        for y in 0..rows {
            cells.extend((0..columns).map(|x| self.border_at(frame, y, x).unwrap_or_else(|| cell(y, x))));
        }
        self.value(frame.sizes, cells)
    }

    #[inline]
    fn border_at(&self, frame: &Frame, y: usize, x: usize) -> Option<i128> {
        let border = self.border?;
        (y == 0 || x == 0 || y + 1 == frame.sizes[0] || x + 1 == frame.sizes[1]).then_some(border)
    }

    fn read_row(&self, frame: &Frame, y: usize, cursor: &mut Cursor<'_>, cells: &mut Vec<i128>) -> Result<(), Misread> {
        let [rows, columns] = frame.sizes;
        let off_border = |x: usize, cell: i128| self.border_at(frame, y, x).is_some_and(|border| border != cell);
        let message = "this cell is on the border, and differs from what the border must be";
        let has_spaces = self.alphabet.as_ref().is_some_and(|alphabet| alphabet.position(' ').is_some());
        if cursor.only_blanks_left() && (!has_spaces || cursor.rest().is_empty()) {
            return Err(cursor.expected(&format!("row {} of {rows}", y + 1)));
        }
        let Some(alphabet) = &self.alphabet else {
            for x in 0..columns {
                cursor.gap();
                cells.push(cursor.whole_in(frame.range)?);
                if off_border(x, cells[cells.len() - 1]) {
                    return Err(cursor.reject(message));
                }
            }
            return Ok(());
        };
        if has_spaces {
            cursor.start_verbatim()
        } else {
            cursor.start_item("a row")?
        }
        let length = alphabet.read(cursor, columns, cells)?;
        if length != columns {
            return Err(cursor.reject(wrong_length(length, columns, columns)));
        }
        let row = &cells[y * columns..];
        alphabet.check_range(row, frame.range, cursor)?;
        let Some(x) = (0..columns).find(|x| off_border(*x, row[*x])) else { return Ok(()) };
        let at = cursor.item + row[..x].iter().map(|cell| alphabet.symbols[*cell as usize].len_utf8()).sum::<usize>();
        Err(Misread { span: at..at + 1, message: message.into() })
    }
}

impl Kind for Grid {
    fn portable(&self) -> Option<serde_json::Value> {
        let symbols = self.alphabet.as_ref().map(|alphabet| String::from_iter(&*alphabet.symbols));
        Some(serde_json::json!({ "is": "grid", "symbols": symbols, "border": self.border.map(|border| border as i64) }))
    }

    fn yields(&self) -> Type {
        if self.alphabet.is_some() { Type::Text } else { Type::Numbers }
    }

    fn values(&self, [rows, columns]: [u64; 2]) -> u64 {
        rows.saturating_mul(columns)
    }

    fn reach(&self, _: &[Size]) -> Reach {
        Reach::Lines
    }

    fn is_fixed(&self, frame: &Frame, cell: usize) -> bool {
        self.border.is_some() && self.border_at(frame, cell / frame.sizes[1], cell % frame.sizes[1]).is_some()
    }

    fn read(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Value, Misread> {
        let [rows, columns] = frame.sizes;
        let mut cells = Vec::with_capacity((rows * columns).min(cursor.rest().len()));
        for y in 0..rows.min(crate::MOST_VALUES as usize) {
            if columns > 0 {
                self.read_row(frame, y, cursor, &mut cells)?;
            }
            cursor.end_line()?;
        }
        Ok(self.value(frame.sizes, cells))
    }

    fn write(&self, value: &Value, text: &mut Vec<u8>) {
        let Some(table) = value.table() else { return };
        for row in (0..table.rows).map(|row| table.line(row)) {
            match &self.alphabet {
                Some(alphabet) => alphabet.write(row, text),
                None => crate::digits::numbers(row, text),
            }
            text.push(b'\n');
        }
    }

    fn shapes(&self) -> &'static [&'static str] {
        grids::SHAPES
    }

    fn generate(&self, frame: &Frame, style: &mut Style<'_>) -> Option<Value> {
        let margin = usize::from(self.border.is_some());
        let [rows, columns] = frame.sizes.map(|size| size.saturating_sub(2 * margin));
        let cells = grids::make(rows, columns, frame.range, style);
        Some(if margin == 0 {
            self.value(frame.sizes, cells)
        } else {
            self.filled(frame, |y, x| cells[(y - 1) * columns + x - 1])
        })
    }

    fn enumerate(&self, frame: &Frame, picker: &mut Picker) -> Option<Value> {
        Some(self.filled(frame, |_, _| picker.within(frame.range)))
    }

    fn fit(&self, frame: &Frame, old: &Value) -> Option<Value> {
        let old = old.table();
        let cell =
            |y: usize, x: usize| old.filter(|old| y < old.rows && x < old.columns).map_or(0, |old| old.line(y)[x]);
        Some(self.filled(frame, |y, x| frame.range.hold(cell(y, x))))
    }

    fn cut(&self, value: &Value, cut: &Cut) -> (Value, Option<usize>) {
        let Some(table) = value.table() else { return (Value::None, None) };
        let mut sizes = [table.rows, table.columns];
        sizes[cut.axis] -= cut.positions.len();
        let mut cells = Vec::with_capacity(sizes[0] * sizes[1]);
        for (y, row) in (0..table.rows).map(|y| (y, table.line(y))) {
            match cut.axis {
                0 if cut.positions.contains(&y) => {}
                0 => cells.extend(row),
                _ => cells.extend(row[..cut.positions.start].iter().chain(&row[cut.positions.end..])),
            }
        }
        (self.value(sizes, cells), None)
    }

    fn simpler(&self, value: &Value) -> Vec<Value> {
        let Some(table) = value.table() else { return Vec::new() };
        let upside_down = (0..table.rows).rev().flat_map(|y| table.line(y)).copied().collect();
        let mirrored = (0..table.rows).flat_map(|y| table.line(y).iter().rev()).copied().collect();
        [upside_down, mirrored].map(|cells| self.value([table.rows, table.columns], cells)).into()
    }
}
