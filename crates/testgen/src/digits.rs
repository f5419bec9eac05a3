//! Writes numbers as text.

#[inline]
pub(crate) fn number(number: i128, text: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    text.extend_from_slice(match i64::try_from(number) {
        Ok(short) => digits.format(short).as_bytes(),
        Err(_) => digits.format(number).as_bytes(),
    });
}

pub(crate) fn numbers(cells: &[i128], text: &mut Vec<u8>) {
    for (at, cell) in cells.iter().enumerate() {
        if at > 0 {
            text.push(b' ');
        }
        number(*cell, text);
    }
}
