//! `judge list`.

use clap::Args;
use judge_files::path_text;
use judge_model::{Bytes, Error, LimitsInForce, Time, grouped, printable};
use judge_problem::{Answers, HandedIn, Indexed, Listing, has_words};
use schemars::JsonSchema;
use serde::Serialize;

use super::library::ListedLibrary;
use crate::Status;
use crate::session::Session;

/// Of a library's problems. Each that is shown is read, and more would scroll away.
const MOST_SHOWN: usize = 50;

/// List the problems that can be named from here, or search the libraries
#[derive(Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list shortest path\n  judge list --json")]
pub(crate) struct List {
    /// Only the problems that have these in their name or their title, with those of the libraries
    words: Vec<String>,
}

/// The problems that can be named from here.
#[derive(Serialize, JsonSchema)]
pub(super) struct ListResult {
    /// The project's and the built-in ones and, with words to search for, the first 50 of the libraries'.
    problems: Vec<ListedProblem>,
    /// How many more of the libraries' have those words.
    more: usize,
    /// Those that have been added.
    libraries: Vec<ListedLibrary>,
}

#[derive(Serialize, JsonSchema)]
struct ListedProblem {
    /// What `-p` takes.
    name: String,
    /// What people call it.
    title: Option<String>,
    /// Other names that `-p` takes.
    aliases: Vec<String>,
    /// Before any language's allowances. `None` if the problem cannot be read.
    limits: Option<LimitsInForce>,
    /// The name of its compiler flags and allowances. `None` if the problem cannot be read.
    rules: Option<String>,
    /// Its folder. `None` for a built-in problem.
    dir: Option<String>,
    /// The limits as the table shows them.
    #[serde(skip)]
    limits_text: String,
    /// That of a library's problem, which the table shows in the place of its folder.
    #[serde(skip)]
    library: Option<String>,
}

impl ListedProblem {
    /// A problem that cannot be read is still listed, with a warning.
    fn read(session: &Session, listing: Listing) -> Self {
        let mut listed = Self {
            name: listing.name,
            title: listing.title,
            aliases: listing.aliases,
            limits: None,
            rules: None,
            dir: listing.folder.as_deref().map(path_text),
            limits_text: String::new(),
            library: None,
        };
        match session.catalog.find(&listed.name, Answers::Optional) {
            Ok(problem) => {
                listed.limits = Some(problem.limits.into());
                listed.limits_text = format!("{}, {}", Time(problem.limits.time), Bytes(problem.limits.memory));
                listed.dir = problem.folder.as_deref().map(path_text);
                listed.rules = Some(problem.rules);
            }
            Err(error) => session.console.warn(error.message),
        }
        listed
    }

    fn row(&self) -> Vec<String> {
        let cells: [&str; 6] = [
            &self.name,
            self.title.as_deref().unwrap_or_default(),
            &self.limits_text,
            self.rules.as_deref().unwrap_or_default(),
            &self.aliases.join(", "),
            self.library.as_deref().or(self.dir.as_deref()).unwrap_or("built in"),
        ];
        cells.iter().map(|cell| printable(cell).into_owned()).collect()
    }
}

impl List {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let words = self.words.join(" ");
        let libraries = session.catalog.libraries();
        let is_wanted = |listing: &Listing| {
            [&listing.name]
                .into_iter()
                .chain(&listing.aliases)
                .any(|name| has_words(name, listing.title.as_deref(), &words))
        };
        let own = session.catalog.list().into_iter().filter(is_wanted);
        let mut problems = Vec::from_iter(own.map(|listing| ListedProblem::read(session, listing)));
        let mut found = if words.trim().is_empty() { Vec::new() } else { libraries.search(&words)? };
        found.retain(|(_, found)| problems.iter().all(|problem| problem.name != found.name));
        for (library, Indexed { name, title, .. }) in found.iter().take(MOST_SHOWN) {
            let listing = Listing {
                name: name.clone(),
                title: title.clone(),
                aliases: Vec::new(),
                folder: library.folder_of(name),
                handed_in: HandedIn::Program,
            };
            problems
                .push(ListedProblem { library: Some(library.name.clone()), ..ListedProblem::read(session, listing) });
        }
        let more = found.len().saturating_sub(MOST_SHOWN);
        let result = ListResult { problems, more, libraries: libraries.all().iter().map(ListedLibrary::of).collect() };
        session.console.result(&result, || {
            if result.problems.is_empty() {
                return format!("No problem has `{}` in its name or its title.\n", printable(&words));
            }
            let mut rows = vec![["name", "title", "limits", "rules", "aliases", "where"].map(String::from).to_vec()];
            rows.extend(result.problems.iter().map(ListedProblem::row));
            let mut text = judge_report::table(&rows, 0, &[]);
            if more > 0 {
                text += &format!("and {} more. Give more words\n", grouped(more as u64));
            }
            for library in result.libraries.iter().filter(|_| self.words.is_empty()) {
                text += &format!("and the library {}. `judge list WORDS` searches it\n", library.summary());
            }
            text
        })?;
        Ok(Status::Success)
    }
}
