//! Something of a problem's that is built when it is first needed, and then shared.

use std::sync::{Arc, Mutex};

use judge_model::{Blame, Error, Fault, lock};

/// A failure is kept too, unless another try could end otherwise: a broken checker stays broken, but a full disk may not stay full.
pub struct Prepared<T>(Mutex<Option<Result<Arc<T>, Error>>>);

impl<T> Default for Prepared<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Prepared<T> {
    pub fn get(&self, prepare: impl FnOnce() -> Result<T, Error>) -> Result<Arc<T>, Error> {
        let mut kept = lock(&self.0);
        let result = kept.take().unwrap_or_else(|| prepare().map(Arc::new));
        if !matches!(result, Err(Error::Interrupted | Error::Fault(Fault { blame: Blame::Machine, .. }))) {
            *kept = Some(result.clone());
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_failure_that_is_the_problems_is_remembered() {
        for (error, is_kept) in
            [(Error::problem("a".into()), true), (Error::machine("b".into()), false), (Error::Interrupted, false)]
        {
            let prepared = Prepared::default();
            assert!(prepared.get(|| Err(error)).is_err());
            assert_eq!(prepared.get(|| Ok(1)).is_err(), is_kept);
        }
    }
}
