//! Who has a link. The ledger keeps only hashes, and two private files beside it have the links themselves.
//!
//! A file is written within the transaction that stores its links, and so before them. No link that works is ever lost.

use std::collections::BTreeMap;
use std::io::Write;

use axum::http::HeaderMap;
use judge_classroom::links::{ACCESS_FILE, ListedLink, TEACHER_FILE, listed_links, teachers_token, unknown_links};
use judge_classroom::{People, Person, PersonId, Secret, TEACHER, Tables, identity};
use judge_model::{Error, Located, count, some_of};
use serde::Deserialize;

use crate::Server;
use crate::refusal::Refusal;
use crate::visitor::{Visitor, bearer_token};

/// Nobody is added by name beyond this many, since anyone may join an open server. A roster may be longer.
const MOST_PEOPLE: usize = 2000;

/// 192 bits.
const TOKEN_BYTES: usize = 24;

type Tokens = BTreeMap<PersonId, String>;

/// The letter keeps a spreadsheet from taking it for a number.
fn token_of(bytes: &[u8]) -> String {
    bytes.iter().fold("k".into(), |text, byte| format!("{text}{byte:02x}"))
}

pub(crate) fn secret() -> Result<String, Error> {
    let mut bytes = [0; TOKEN_BYTES];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::machine(format!("the system gives no random numbers: {error}")))?;
    Ok(token_of(&bytes))
}

/// A new token, which ends someone's others and their cookies.
fn issue(tables: &Tables<'_>, person: PersonId) -> Result<String, Error> {
    let token = secret()?;
    grant(tables, person, &token).map(|()| token)
}

fn grant(tables: &Tables<'_>, person: PersonId, token: &str) -> Result<(), Error> {
    tables.end_access(person)?;
    tables.add_link(person, token)
}

/// The token of the link that a form is to make. The page brings it, so a form that is sent twice makes one link.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct Offer(String);

impl Offer {
    /// Its token and, if the form has been sent before, whose link that became.
    fn open(&self, tables: &Tables<'_>) -> Result<(String, Option<PersonId>), Refusal> {
        let fresh = secret()?;
        if self.0.len() != fresh.len() || !self.0.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Ok((fresh, None));
        }
        match tables.owner_of(Secret::Link(&self.0))? {
            None if tables.has_made(&self.0)? => {
                Err(Refusal::invalid("That link has been replaced since. Open the page again."))
            }
            owner => Ok((self.0.clone(), owner)),
        }
    }
}

/// Whom a row of the file is about, if that is plain.
fn listed_person<'a>(people: &'a People, link: &ListedLink) -> Option<&'a Person> {
    let in_full = format!("{} ({})", link.name, link.id);
    [&in_full, &link.name, &link.id]
        .into_iter()
        .filter(|text| !text.is_empty())
        .find_map(|text| identity::find(people, text).ok())
}

impl Server {
    fn link(&self, token: &str) -> String {
        format!("{}/in/{token}", self.address.url)
    }

    fn write_private(&self, name: &str, content: &[u8]) -> Result<(), Error> {
        let path = self.out.join(name);
        // A temporary file is readable by its owner only.
        let mut file =
            tempfile::Builder::new().prefix(judge_files::UNFINISHED).tempfile_in(&self.out).at("write", &path)?;
        file.write_all(content).and_then(|()| file.as_file().sync_all()).at("write", &path)?;
        file.persist(&path).at("write", &path)?;
        Ok(())
    }

    fn keep_teacher_link(&self, token: &str) -> Result<String, Error> {
        let link = self.link(token);
        self.write_private(TEACHER_FILE, format!("{link}\n").as_bytes())?;
        Ok(link)
    }

    /// The same at each start, for as long as its file is there.
    pub(crate) fn teacher_link(&self) -> Result<String, Error> {
        self.ledger.write(|tables| {
            let token = match teachers_token(&self.out)? {
                Some(token) if tables.owner_of(Secret::Link(&token))? == Some(TEACHER) => token,
                Some(_) => {
                    self.warn(format!(
                        "the ledger does not know the link in {TEACHER_FILE}, as after a restore. You have a new one"
                    ));
                    issue(tables, TEACHER)?
                }
                None => {
                    let token = secret()?;
                    tables.add_link(TEACHER, &token)?;
                    token
                }
            };
            self.keep_teacher_link(&token)
        })
    }

    /// Writes the students' file anew: with the tokens in it that still work, and some new ones.
    pub(crate) fn list_links(&self, tables: &Tables<'_>, new: Tokens) -> Result<(), Error> {
        if new.is_empty() && !self.out.join(ACCESS_FILE).exists() {
            return Ok(());
        }
        let mut tokens = new;
        for ListedLink { token, .. } in listed_links(&self.out)? {
            if let Some(person) = tables.owner_of(Secret::Link(&token))? {
                tokens.entry(person).or_insert(token);
            }
        }
        let row = |person: &Person| {
            let token = tokens.get(&person.id)?;
            Some(vec![
                person.name.clone(),
                person.roster_id.clone().unwrap_or_default(),
                token.clone(),
                self.link(token),
            ])
        };
        let header = ["student", "id", "token", "url"].map(String::from).to_vec();
        let content = judge_classroom::csv([header].into_iter().chain(tables.people()?.iter().filter_map(row)))?;
        // Only a name outside ASCII needs the byte order mark, which a script would take for part of the first heading.
        let bare = content.strip_prefix("\u{feff}".as_bytes()).filter(|rest| rest.is_ascii());
        self.write_private(ACCESS_FILE, bare.unwrap_or(&content))
    }

    /// After a restore, the link that an unknown one replaced would work again, so that is ended.
    fn end_unknown_links(&self, tables: &Tables<'_>) -> Result<Tokens, Error> {
        let people = tables.people()?;
        let mut tokens = Tokens::new();
        let mut names = Vec::new();
        for link in unknown_links(&self.out, tables)? {
            match listed_person(&people, &link) {
                Some(person) => {
                    tokens.insert(person.id, issue(tables, person.id)?);
                    names.push(link.name);
                }
                None => names.push(format!("{} (who is not in the ledger)", link.name)),
            }
        }
        if !names.is_empty() {
            self.warn(format!(
                "the ledger does not know {} in {ACCESS_FILE}, as after a restore: {}. Send them their new ones from that file",
                count(names.len(), "link"),
                names.join(", ")
            ));
        }
        Ok(tokens)
    }

    /// Gives a link to each student who has none.
    pub(crate) fn give_out_links(&self) -> Result<(), Error> {
        let course = self.course();
        self.ledger.write(|tables| {
            let mut tokens = self.end_unknown_links(tables)?;
            for person in course.without_links(&tables.people()?) {
                tokens.insert(person.id, issue(tables, person.id)?);
            }
            self.list_links(tables, tokens)
        })?;
        let book = course.whole_book()?;
        let mut linked = course.roll(&book);
        linked.retain(|student| book.people.get(student.person).is_some_and(|person| person.has_link));
        let strangers = Vec::from_iter(linked.iter().filter(|student| student.stranger).map(|student| &student.name));
        if !strangers.is_empty() {
            self.warn(format!(
                "the roster lacks {}, whose links still work: {}. To end a link, remove the student on their page",
                count(strangers.len(), "student"),
                some_of(&strangers, 5)
            ));
        } else if linked.is_empty() && !self.options.is_open {
            self.warn("nobody has a link yet. Give --roster or --open, or add students on the teacher's page");
        }
        Ok(())
    }

    fn new_link(&self, tables: &Tables<'_>, person: PersonId, token: &str) -> Result<(), Error> {
        grant(tables, person, token)?;
        match person {
            TEACHER => self.keep_teacher_link(token).map(drop),
            // People on an open server keep their own.
            _ if self.options.is_open => Ok(()),
            _ => self.list_links(tables, Tokens::from([(person, token.into())])),
        }
    }

    /// Returns them with their link. Only the teacher brings back someone who was removed, since that gives them their work.
    pub(crate) fn add_person(
        &self,
        name: &str,
        id: &str,
        offer: &Offer,
        adder: &Visitor,
    ) -> Result<(Person, String), Refusal> {
        let added = self.ledger.write(|tables| {
            let (token, owner) = offer.open(tables)?;
            if let Some(owner) = owner {
                let person = tables.person(owner)?.filter(Person::is_student).ok_or_else(Refusal::not_found)?;
                return Ok((person, self.link(&token)));
            }
            if tables.people()?.iter().filter(|person| person.is_present()).count() >= MOST_PEOPLE {
                return Err(Refusal::busy(format!("This server is full, with {MOST_PEOPLE} people.")));
            }
            let person = match adder {
                Visitor::Staff(staff) => identity::admit(&tables.signed_by(staff.id), name, id),
                _ => identity::join_by_name(tables, name),
            };
            let person = person.map_err(Refusal::declined)?;
            self.new_link(tables, person.id, &token)?;
            Ok((person, self.link(&token)))
        })?;
        self.course().forget_sheets();
        Ok(added)
    }

    /// The old link and its cookies stop working.
    pub(crate) fn replace_link(&self, person: PersonId, offer: &Offer) -> Result<String, Refusal> {
        self.ledger.write(|tables| {
            let (token, owner) = offer.open(tables)?;
            match owner {
                None => self.new_link(tables, person, &token)?,
                Some(owner) if owner == person => {}
                Some(_) => return Err(Refusal::invalid("That page has made a link already. Open it again.")),
            }
            Ok(self.link(&token))
        })
    }

    /// A link for someone who is signed in. The ledger cannot give back the one that they had, so each browser has one more,
    /// which follows from its cookie.
    pub(crate) fn link_for_browser(&self, person: PersonId, headers: &HeaderMap) -> Result<String, Error> {
        if let Some(token) = bearer_token(headers) {
            return Ok(self.link(token));
        }
        self.ledger.write(|tables| {
            for cookie in self.cookies_in(headers) {
                if tables.owner_of(Secret::Cookie(&cookie))? == Some(person) {
                    let token =
                        token_of(&blake3::derive_key("judge: a browser's link", cookie.as_bytes())[..TOKEN_BYTES]);
                    if !tables.has_made(&token)? {
                        tables.add_link(person, &token)?;
                    }
                    return Ok(self.link(&token));
                }
            }
            Err(Error::machine("a sign-in ended during a request".into()))
        })
    }
}
