//! Black-box tests: the real binary, with real compilers, in temporary folders.

mod all_clear;
mod as_written;
mod assignments;
mod bundled;
mod class;
mod cluster;
mod containment;
mod doctor;
mod errors;
mod hints;
mod languages;
mod layers;
mod lifetime;
mod limits;
mod machine;
mod released;
mod searching;
mod setting;
mod snapshots;
mod specs;
mod test_dir;
mod toolchains;
mod tutorial;
mod twelve_bugs;
mod warm;
