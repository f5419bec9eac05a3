//! The streams of inputs that a search draws from, and how it shares its time among them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    Enumerated,
    Small,
    Guided,
    Stored,
    Middle,
    /// The [sweep](crate::largest), after which `Full` goes on with inputs of that size.
    Largest,
    Full,
    /// [Scouts](crate::scouting).
    Scouting,
    /// The [climb](crate::climbing) on counted work.
    Climbing,
    Costly,
    Generator,
}

pub(crate) const LANES: [Lane; 11] = [
    Lane::Enumerated,
    Lane::Small,
    Lane::Guided,
    Lane::Stored,
    Lane::Middle,
    Lane::Largest,
    Lane::Full,
    Lane::Scouting,
    Lane::Climbing,
    Lane::Costly,
    Lane::Generator,
];
impl Lane {
    /// Its share of the time: in the usual search, and in one for the costliest input.
    pub(crate) fn shares(self) -> (f64, f64) {
        match self {
            // Most wrong answers show on tiny inputs, and only enumeration proves that none is smaller.
            Self::Enumerated => (0.14, 0.0),
            Self::Small => (0.14, 0.0),
            // Coincidences and rare branches are found nowhere else.
            Self::Guided => (0.24, 0.0),
            // They soon run out, and their time then goes to the others.
            Self::Stored => (0.1, 0.02),
            // Large enough for overflows and short arrays, and still quick to run.
            Self::Middle => (0.14, 0.1),
            // As much as all the others together, for as long as it lasts. No search is complete without it.
            Self::Largest => (1.2, 0.0),
            // Each run is slow, so it takes a large share to vary the shapes.
            Self::Full => (0.24, 0.4),
            // Its trials are quick, but for the few that stand out.
            Self::Scouting => (0.2, 0.2),
            // It takes a few thousand quick trials to put several parts together.
            Self::Climbing => (0.25, 0.8),
            Self::Costly => (0.1, 0.5),
            // Beside a validator. Its author knows which inputs are interesting, and each of them costs a cold run.
            Self::Generator => (0.4, 0.02),
        }
    }

    /// Its share where all the inputs come from a generator.
    pub(crate) fn share_with_generator(self) -> f64 {
        match self {
            Self::Generator => 1.0,
            Self::Stored => 0.1,
            _ => 0.0,
        }
    }
}
