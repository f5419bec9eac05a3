//! Applies each problem's policy: when work came (`times`), which attempt counts (`attempts`), and what is added to the
//! tests' points or taken from them (`steps`, with the `rubric`).

pub(crate) mod attempts;
pub(crate) mod rubric;
pub(crate) mod steps;
pub(crate) mod times;
