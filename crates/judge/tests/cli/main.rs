//! Black-box tests: the real binary, with real compilers, in temporary folders.

mod all_clear;
mod as_written;
mod bundled;
mod class;
mod cluster;
mod containment;
mod desk;
mod doctor;
mod errors;
mod hints;
mod languages;
mod lifetime;
mod limits;
mod machine;
mod released;
mod searching;
mod setting;
mod specs;
mod toolchains;
mod tutorial;
mod twelve_bugs;
mod warm;
