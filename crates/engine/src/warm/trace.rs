//! What a run did inside: the places that it reached, and how its comparisons came out.
//!
//! Every server writes it alike, in the machine's byte order: the number of sites and whether the run was cut short, as
//! 32 bits each, and then the fields of each [`Site`].

/// A statement, a block or a comparison that was reached.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// Its line times 4,096 plus its number or, for the fork server's own coverage, its address.
    pub id: u32,
    /// For a comparison, a bit each for less, equal and greater.
    pub relations: u32,
    /// Or else the time or the memory, if the request was for that.
    pub hits: u64,
    /// The nearest that its operands came without being equal, or twice 0.
    pub operands: [i64; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub sites: Vec<Site>,
    /// Whether the run was stopped for taking too many steps.
    pub is_cut: bool,
}

impl Site {
    /// The bit of [`Self::relations`] for equal operands.
    pub const EQUAL: u32 = 2;

    /// Only for a site that is no address.
    pub fn line(&self) -> usize {
        self.id as usize >> 12
    }
}

impl Trace {
    /// The program under test may have written anything here. `None` if there are no sites.
    pub(super) fn read(notes: &[u8]) -> Option<Self> {
        let halves = |word: &[u8; 8]| {
            let (halves, _) = word.as_chunks();
            [halves[0], halves[1]].map(u32::from_ne_bytes)
        };
        let (header, rest) = notes.as_chunks().0.split_first()?;
        let site = |[first, hits, left, right]: &[[u8; 8]; 4]| {
            let [id, relations] = halves(first);
            Site { id, relations, hits: u64::from_ne_bytes(*hits), operands: [*left, *right].map(i64::from_ne_bytes) }
        };
        let [count, is_cut] = halves(header);
        (count > 0).then(|| Self {
            sites: rest.as_chunks().0.iter().take(count as usize).map(site).collect(),
            is_cut: is_cut != 0,
        })
    }
}
