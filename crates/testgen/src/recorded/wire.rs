//! Numbers and texts as they travel between the judge and a validator. `wire.hpp` in C++'s folder is the other end.

/// No read of a validator's gives a number further from zero. Holding all to it keeps sums from overflowing.
const LARGEST: i128 = 1 << 64;

#[derive(Default)]
pub(super) struct Packer(pub(super) Vec<u8>);

impl Packer {
    pub(super) fn number(&mut self, number: i128) {
        let number = number.clamp(-LARGEST, LARGEST);
        let mut bits = (number << 1 ^ number >> 127) as u128;
        while bits >= 128 {
            self.0.push(bits as u8 | 128);
            bits >>= 7;
        }
        self.0.push(bits as u8);
    }

    pub(super) fn count(&mut self, count: usize) {
        self.number(count as i128);
    }

    pub(super) fn text(&mut self, text: &[u8]) {
        self.count(text.len());
        self.0.extend_from_slice(text);
    }

    pub(super) fn list<T>(&mut self, items: &[T], mut pack: impl FnMut(&mut Self, &T)) {
        self.count(items.len());
        for item in items {
            pack(self, item);
        }
    }
}

/// A validator is untrusted, and may have sent anything. Each method gives `None` for what makes no sense.
pub(super) struct Unpacker<'a>(pub(super) &'a [u8]);

impl<'a> Unpacker<'a> {
    pub(super) fn number(&mut self) -> Option<i128> {
        let mut bits: u128 = 0;
        for shift in (0..126).step_by(7) {
            let byte = *self.0.split_off_first()?;
            bits |= u128::from(byte & 127) << shift;
            if byte < 128 {
                return Some(((bits >> 1) as i128 ^ -((bits & 1) as i128)).clamp(-LARGEST, LARGEST));
            }
        }
        None
    }

    pub(super) fn count(&mut self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    pub(super) fn flag(&mut self) -> Option<bool> {
        Some(self.number()? != 0)
    }

    pub(super) fn text(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        self.0.split_off(..length)
    }

    pub(super) fn list<T>(&mut self, mut unpack: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = self.count().filter(|count| *count <= self.0.len())?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(unpack(self)?);
        }
        Some(items)
    }
}
