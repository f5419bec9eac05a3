//! From a spec's text to a [`Spec`].

use crate::{Spec, SpecError};

impl Spec {
    /// Compiles a spec, with some of its names given a lower maximum.
    pub fn parse(text: &str, maxima: &[(String, i128)]) -> Result<Self, SpecError> {
        crate::compile::compile(&crate::syntax::parse(text)?, maxima, crate::kinds::ALL)
    }
}
