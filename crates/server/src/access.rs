//! Who has a link. The database keeps only hashes, and `access.csv` is the one place that has the students' links.

use std::io::Write;

use axum::http::StatusCode;
use judge_classroom::Classroom;
use judge_model::{Error, Located, count, lock, plain, some_of};

use crate::Server;
use crate::database::{Person, PersonId, TEACHER};
use crate::refusal::Refusal;

const FILE: &str = "access.csv";
/// Nobody is added by name beyond this many. A roster may be longer.
const MOST_PEOPLE: usize = 2000;
const LONGEST_NAME: usize = 60;

/// 192 random bits. The letter keeps a spreadsheet from taking them for a number.
pub(crate) fn secret() -> Result<String, Error> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::machine(format!("the system gives no random numbers: {error}")))?;
    Ok(bytes.iter().fold("k".into(), |text, byte| format!("{text}{byte:02x}")))
}

impl Server {
    fn link(&self, token: &str) -> String {
        format!("{}/in/{token}", self.address.url)
    }

    /// A new one. Those that were printed before stay good.
    pub(crate) fn teacher_link(&self) -> Result<String, Error> {
        let token = secret()?;
        self.database.add_secret(TEACHER, &token, false, false).map(|()| self.link(&token))
    }

    /// A new one, which ends all the teacher's others and their cookies.
    pub(crate) fn replace_teacher_link(&self) -> Result<String, Error> {
        let token = secret()?;
        self.database.add_secret(TEACHER, &token, false, true).map(|()| self.link(&token))
    }

    /// The tokens in `access.csv` that still work, however a spreadsheet has saved it since.
    fn listed_tokens(&self) -> Result<Vec<(PersonId, String)>, Error> {
        let (path, mut found) = (self.out.join(FILE), Vec::new());
        let text = if path.exists() { judge_files::read_text(&path)? } else { String::new() };
        for word in text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() > 40) {
            found.extend(self.database.owner_of(word, false)?.map(|person| (person, word.to_owned())));
        }
        Ok(found)
    }

    /// Stores people, and lists the links that come with them. The file is written first, so that no link is ever lost.
    fn store_people(&self, changed: &[(Person, Option<String>)]) -> Result<(), Error> {
        let mut tokens = std::collections::BTreeMap::from_iter(self.listed_tokens()?);
        tokens.extend(changed.iter().filter_map(|(person, token)| Some((person.id, token.clone()?))));
        let people = self.database.people(None)?.into_iter().chain(changed.iter().map(|(person, _)| person.clone()));
        let people = std::collections::BTreeMap::from_iter(people.map(|person| (person.id, person)));
        let row = |Person { id, name, roster_id }: Person| {
            tokens.get(&id).map(|token| vec![name, roster_id.unwrap_or_default(), token.clone(), self.link(token)])
        };
        let header = ["student", "id", "token", "url"].map(String::from).to_vec();
        let (path, content) = (
            self.out.join(FILE),
            judge_classroom::csv([header].into_iter().chain(people.into_values().filter_map(row)))?,
        );
        // Only a name outside ASCII needs the byte order mark, which a script would take for part of the first heading.
        let content = content.strip_prefix("\u{feff}".as_bytes()).filter(|rest| rest.is_ascii()).unwrap_or(&content);
        // A temporary file is readable by its owner only.
        let mut file =
            tempfile::Builder::new().prefix(judge_files::UNFINISHED).tempfile_in(&self.out).at("write", &path)?;
        file.write_all(content).and_then(|()| file.as_file().sync_all()).at("write", &path)?;
        file.persist(&path).at("write", &path)?;
        self.database.set_people(changed)
    }

    /// Gives a link to each student on the roster who is new. The others are known by their id, or else by their name.
    pub(crate) fn enrol(&self, classroom: &Classroom) -> Result<(), Error> {
        let (mut left, mut changed) = (self.database.people(None)?, Vec::new());
        let (mut next, mut new) = (
            left.iter().map(|person| person.id).max().unwrap_or(TEACHER) + 1,
            Vec::from_iter(classroom.enrolled.values()),
        );
        type Test = fn(&Person, &judge_model::Student) -> bool;
        let tests: [Test; 3] = [
            |person, student| person.name == student.name && person.roster_id == student.id,
            |person, student| student.id.is_some() && person.roster_id == student.id,
            |person, student| person.name == student.name && (person.roster_id.is_none() || student.id.is_none()),
        ];
        for is_same in tests {
            new.retain(|student| {
                let known = left.iter().position(|person| is_same(person, student)).map(|at| left.swap_remove(at));
                changed.extend(known.iter().map(|own| {
                    (Person { id: own.id, name: student.name.clone(), roster_id: student.id.clone() }, None)
                }));
                known.is_none()
            });
        }
        for student in new {
            changed.push((
                Person { id: next, name: student.name.clone(), roster_id: student.id.clone() },
                Some(secret()?),
            ));
            next += 1;
        }
        let context = &classroom.engine.context;
        if !classroom.enrolled.is_empty() && !left.is_empty() {
            let names = Vec::from_iter(left.iter().map(|person| &person.name));
            context.warn(format!(
                "the roster lacks {}, whose links still work: {}. Replace a link to end it",
                count(left.len(), "student"),
                some_of(&names, 5)
            ));
        } else if changed.is_empty() && left.is_empty() && !self.options.is_open {
            context.warn("nobody has a link yet. Give --roster or --open, or add students on the teacher's page");
        }
        // A name on the roster leads to its row in the gradebook, so nobody else may keep it.
        let namesakes = left.into_iter().filter(|person| classroom.enrolled.contains_key(&person.name));
        changed.extend(
            namesakes
                .map(|person| (Person { name: format!("{} (former #{})", person.name, person.id), ..person }, None)),
        );
        if changed.is_empty() && !self.out.join(FILE).exists() { Ok(()) } else { self.store_people(&changed) }
    }

    /// Returns them with their link. That of someone who joins by themselves is listed nowhere.
    pub(crate) fn add_person(&self, name: &str, roster_id: &str, is_listed: bool) -> Result<(Person, String), Refusal> {
        let [name, roster_id] = [name, roster_id].map(|text| text.split_whitespace().collect::<Vec<&str>>().join(" "));
        let is_fit = |text: &str| text.chars().count() <= LONGEST_NAME && judge_model::printable(text) == text;
        if plain(&name).is_empty() || !is_fit(&name) || !is_fit(&roster_id) {
            return Err(Refusal::invalid(format!(
                "Give a name with a letter or a digit in it, of up to {LONGEST_NAME} characters."
            )));
        }
        let (_only, people) = (lock(&self.enrolling), self.database.people(None)?);
        let roster_id = Some(roster_id).filter(|id| !id.is_empty());
        if let Some(twin) = people
            .iter()
            .find(|own| plain(&own.name) == plain(&name) || roster_id.is_some() && own.roster_id == roster_id)
        {
            return Err(Refusal::new(
                StatusCode::CONFLICT,
                "taken",
                format!("{} is here already. Choose another name, or use their link if that is you.", twin.name),
            ));
        }
        if people.len() >= MOST_PEOPLE {
            return Err(Refusal::busy(format!("This server is full, with {MOST_PEOPLE} people.")));
        }
        let person = Person { id: people.iter().map(|own| own.id).max().unwrap_or(TEACHER) + 1, name, roster_id };
        let token = secret()?;
        let entry = [(person.clone(), Some(token.clone()))];
        if is_listed && !self.options.is_open { self.store_people(&entry) } else { self.database.set_people(&entry) }?;
        Ok((person, self.link(&token)))
    }

    /// The old link and its cookies stop working.
    pub(crate) fn replace_link(&self, person: &Person) -> Result<String, Error> {
        let (_only, token) = (lock(&self.enrolling), secret()?);
        let entry = [(person.clone(), Some(token.clone()))];
        if self.options.is_open { self.database.set_people(&entry) } else { self.store_people(&entry) }
            .map(|()| self.link(&token))
    }
}
