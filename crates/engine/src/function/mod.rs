//! Calls a function that a submission defines.
//!
//! The judge adds a *driver* to the source, from `drivers/`. It takes the arguments in whatever types the function
//! declares, and prints the result between two marks, so that nothing else which is printed matters. After the build the
//! driver is run once as a *probe*: it only looks for the function, and tries to read an example of each type.

mod c;
mod declaration;
mod driving;
mod wire;

use judge_model::{Blob, CompileError, Error, Invocation, Limits};
use judge_problem::Signature;
use judge_syntax::{Function, Grammar};

use self::declaration::declaration;
use crate::{Mode, Program, Source};

pub(crate) use self::driving::with_driver;
pub(crate) use self::wire::{encoded, read_result};

/// The definitions in a source that the signature may mean, best first.
pub fn definitions(signature: &Signature, functions: Vec<Function>) -> Vec<Function> {
    let spellings = signature.spellings();
    let mut found: Vec<Function> = functions.into_iter().filter(|own| spellings.contains(&own.name)).collect();
    found.sort_by_key(|own| {
        let owner = own.owner.as_deref();
        (
            owner.is_some_and(|owner| owner != "Solution"),
            own.parameters.len() != signature.parameters.len(),
            owner.is_none(),
        )
    });
    found
}

/// What is wrong with a function.
#[derive(Clone, Copy)]
enum Misfit {
    Missing,
    Count,
    /// That of the parameter at this place or, after the last, that of the result.
    Type(usize),
    /// The compiler would not call it.
    Declaration,
}

fn functions_of(source: &Source) -> Vec<Function> {
    source.language.syntax(source.text().as_bytes()).and_then(|syntax| syntax.functions().ok()).unwrap_or_default()
}

/// Says what is wrong, where, and how the function should start.
fn complaint(source: &Source, signature: &Signature, misfit: Misfit) -> CompileError {
    let all = functions_of(source);
    let grammar = source.language.grammar().unwrap_or(Grammar::Python);
    let own = definitions(signature, all.clone()).into_iter().next();
    let name = own.as_ref().map_or(&signature.name, |own| &own.name);
    let problem = match misfit {
        Misfit::Missing if own.is_some() => {
            format!(
                "`{name}` cannot be reached. It must stand at the top level of the file, or in a class called Solution"
            )
        }
        Misfit::Missing => {
            let near = judge_model::nearest(name, all.iter().map(|other| other.name.as_str()));
            let advice =
                near.first().map_or(String::new(), |near| format!(". If `{near}` is meant to be it, rename that"));
            format!("there is no function called `{name}`{advice}")
        }
        Misfit::Count => {
            let names: Vec<&str> = signature.parameters.iter().map(|(name, _)| name.as_str()).collect();
            let list = if names.is_empty() { String::new() } else { format!(": {}", names.join(", ")) };
            format!(
                "`{name}` has the wrong number of parameters. It is called with {}{list}",
                judge_model::count(names.len(), "argument")
            )
        }
        Misfit::Type(at) => match signature.parameters.get(at) {
            Some((parameter, kind)) => format!(
                "parameter {} of `{name}` has the wrong type. It is given `{parameter}`, of type {kind}",
                at + 1
            ),
            None => format!("`{name}` has the wrong return type. It must return a value of type {}", signature.result),
        },
        Misfit::Declaration => format!("`{name}` is not declared in a way that the tests can call"),
    };
    let file = source.own_name();
    let line = own.as_ref().map_or(String::new(), |own| format!(":{}", own.line));
    CompileError::certain(format!(
        "{file}{line}: error: {problem}.\nStart it like this:\n    {}",
        declaration(grammar, signature)
    ))
}

/// A compiler's message in terms of the submission. One that is all about the driver means that the function does not fit.
pub(crate) fn explained(error: CompileError, source: &Source) -> CompileError {
    let Some(signature) = source.interface.function.as_ref().filter(|_| !error.at_limit) else { return error };
    let is_ours = |line: &str| line.contains("judge_") || line.contains("JudgeDriver");
    // A message starts at a line that is not indented. rustc leaves an empty line between two.
    let by_paragraph = source.language.grammar() == Some(Grammar::Rust);
    let lines: Vec<&str> = error.message.split_inclusive('\n').collect();
    let messages = lines
        .chunk_by(|last, next| if by_paragraph { *last != "\n" } else { next.starts_with([' ', '\t']) })
        .map(<[&str]>::concat);
    let theirs: String = messages.filter(|message| !is_ours(message)).collect();
    let place = format!("{}:", source.own_name());
    let is_error = |line: &str| {
        line.contains(&place) && !line.contains("note:") && !line.contains("warning:") && !line.ends_with(':')
    };
    if theirs.lines().any(is_error)
        && (!by_paragraph || theirs.contains("error[") || theirs.matches("error").count() > 1)
        || !is_ours(&error.message)
    {
        return CompileError { message: theirs.trim_end().into(), ..error };
    }
    match definitions(signature, functions_of(source)).first() {
        _ if theirs.contains("undefined reference") => CompileError { message: theirs.trim_end().into(), ..error },
        None => complaint(source, signature, Misfit::Missing),
        Some(own) if own.parameters.len() != signature.parameters.len() => complaint(source, signature, Misfit::Count),
        Some(_) => complaint(source, signature, Misfit::Declaration),
    }
}

impl Program {
    /// Why its function cannot be called, if the probe says so. A probe that crashes says nothing: the tests will show the crash.
    pub(crate) fn misfit(&self, signature: &Signature, limits: &Limits) -> Result<Option<CompileError>, Error> {
        let input = Blob::from_bytes(wire::probe(self, signature));
        let run = self.run_as_given(
            &Invocation { files: self.source.data.clone(), ..Invocation::reading(&input) },
            limits,
            Mode::Once,
        )?;
        let misfit = match wire::split(&run.output.bytes()?).0.and_then(|reply| str::from_utf8(reply).ok()) {
            Some("missing") => Misfit::Missing,
            Some("count") => Misfit::Count,
            Some(reply) if let Some(Ok(at)) = reply.strip_prefix("type ").map(str::parse) => Misfit::Type(at),
            _ => return Ok(None),
        };
        let error = complaint(&self.source, signature, misfit);
        let passed_over: String = run
            .stderr
            .lines()
            .filter(|line| line.contains("was passed over"))
            .take(3)
            .flat_map(|line| ["\n", line])
            .collect();
        Ok(Some(CompileError { message: error.message + &passed_over, ..error }))
    }
}
