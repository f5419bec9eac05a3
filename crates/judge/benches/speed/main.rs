//! Every speed and accuracy target, each as a ratio within one run. Arguments choose sections by name.

mod accuracy;
mod bench;
mod classes;
mod cluster;
mod comparing;
mod references;
mod sandbox;
mod search;
mod serving;
mod specs;
mod unit_tests;
mod validators;

use bench::Workbench;

type Section = (&'static str, fn(&Workbench));

const SECTIONS: &[Section] = &[
    ("references", references::growth),
    ("specs", specs::throughput),
    ("run-cost", sandbox::run_cost),
    ("trials", search::trials_a_second),
    ("first-finding", search::first_finding),
    ("validator", validators::against_a_loop_and_a_spec),
    ("header", search::precompiled_header),
    ("accuracy", accuracy::figures),
    ("fairness", accuracy::fairness),
    ("leaks", sandbox::leaks),
    ("class", classes::against_a_loop),
    ("class-growth", classes::growth),
    ("unit-tests", unit_tests::against_a_loop),
    ("compare", comparing::by_tokens),
    ("cluster", cluster::against_local),
    ("job-cost", cluster::cost_of_a_job),
    ("serve", serving::rush_before_a_deadline),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let bench = Workbench::new();
    for (name, section) in
        SECTIONS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        println!("\n{name}");
        section(&bench);
    }
}
