//! Black-box tests: the real binary, with real compilers, in temporary folders.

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
mod searching;
mod setting;
mod specs;
mod tutorial;
mod twelve_bugs;
mod warm;
