//! One file for each subcommand, which has its flags and the type of its result. `searching` and `explaining` are what the
//! commands that search share.

mod backup;
mod completions;
mod course;
mod debug;
mod doctor;
mod explaining;
mod generate;
mod grade;
mod library;
mod list;
mod listen;
mod man;
mod new;
mod run;
mod schema;
mod searching;
mod serve;
mod shrink;
mod similar;
mod stress;
mod validate;
mod verify;
mod watch;
mod worker;

use clap::Subcommand;
use judge_model::Error;

use crate::Status;
use crate::session::Session;

#[derive(Subcommand)]
pub(crate) enum Command {
    Run(run::Run),
    Stress(stress::Stress),
    Watch(watch::Watch),
    Shrink(shrink::Shrink),
    Debug(debug::Debug),
    Grade(grade::Grade),
    Serve(serve::Serve),
    Similar(similar::Similar),
    Course(course::Course),
    Backup(backup::Backup),
    Restore(backup::Restore),
    Gen(generate::Gen),
    Validate(validate::Validate),
    Verify(verify::Verify),
    Worker(worker::Worker),
    New(new::New),
    Listen(listen::Listen),
    List(list::List),
    Library(library::Library),
    Doctor(doctor::Doctor),
    Completions(completions::Completions),
    Man(man::Man),
    Schema(schema::Schema),
}

impl Command {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        match self {
            Self::Run(command) => command.run(session),
            Self::Stress(command) => command.run(session),
            Self::Watch(command) => command.run(session),
            Self::Listen(command) => command.run(session),
            Self::Shrink(command) => command.run(session),
            Self::Debug(command) => command.run(session),
            Self::Grade(command) => command.run(session),
            Self::Serve(command) => command.run(session),
            Self::Similar(command) => command.run(session),
            Self::Course(command) => command.run(session),
            Self::Backup(command) => command.run(session),
            Self::Restore(command) => command.run(session),
            Self::Gen(command) => command.run(session),
            Self::Validate(command) => command.run(session),
            Self::Verify(command) => command.run(session),
            Self::Completions(command) => command.run(session),
            Self::Man(command) => command.run(session),
            Self::Schema(command) => command.run(session),
            Self::Worker(command) => command.run(session),
            Self::New(command) => command.run(session),
            Self::List(command) => command.run(session),
            Self::Library(command) => command.run(session),
            Self::Doctor(command) => command.run(session),
        }
    }
}
