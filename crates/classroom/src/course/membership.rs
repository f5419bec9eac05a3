//! What today's roster makes of each person: their role, their sections and their team.

use std::collections::HashMap;

use judge_model::Error;

use super::Course;
use crate::ledger::{People, Person, PersonId, Role};

/// The roster, as it bears on the ledger's people.
pub struct Membership<'a> {
    course: &'a Course,
    people: &'a People,
    rows: HashMap<PersonId, usize>,
}

pub struct Team {
    /// In lower case.
    pub name: String,
    pub members: Vec<PersonId>,
}

impl Course {
    pub fn membership<'a>(&'a self, people: &'a People) -> Membership<'a> {
        Membership { course: self, people, rows: self.rows(people) }
    }

    /// `None` for one who was staff, and whom the roster no longer lists. They have no rights, and are no student either.
    pub fn role_of(&self, person: &Person) -> Option<Role> {
        let row = self.enrolled.iter().position(|id| *id == person.id);
        let listed = self.roster.as_ref().zip(row).map(|(roster, row)| roster.people[row].role);
        listed.or(person.is_student().then_some(Role::Student)).filter(|_| person.is_present())
    }

    /// On a server, a hand-in goes to the sender's team, so that must be plain.
    pub(super) fn refuse_double_teams(&self) -> Result<(), Error> {
        let has_teamwork = self.current.iter().any(|at| !self.columns[*at].policy.is_individual);
        let Some(roster) = self.roster.as_ref().filter(|_| has_teamwork) else { return Ok(()) };
        let mut teams: HashMap<usize, &String> = HashMap::new();
        for (name, member) in roster.teams().flat_map(|(name, members)| members.iter().map(move |row| (name, *row))) {
            if let Some(other) = teams.insert(member, name) {
                let who = &roster.people[member].name;
                let remedy = "Keep one, or set teams = false in judge.toml";
                return Err(Error::usage("roster", format!("{who} is in two teams, `{other}` and `{name}`. {remedy}")));
            }
        }
        Ok(())
    }
}

impl<'a> Membership<'a> {
    /// As the roster writes it.
    pub fn section(&self, person: PersonId) -> &'a str {
        self.course.roster.as_ref().zip(self.rows.get(&person)).map_or("", |(roster, row)| roster.section_of(*row))
    }

    /// Whether a student is in one of an assistant's sections.
    pub fn is_in_charge(&self, assistant: PersonId, student: PersonId) -> bool {
        let listed = self.course.roster.as_ref().zip(self.rows.get(&assistant));
        listed.is_some_and(|(roster, row)| roster.is_in_charge(*row, self.rows.get(&student).copied()))
    }

    /// The team with which someone hands in a problem, with them first. `None` if they hand in alone.
    pub fn team(&self, person: PersonId, problem: usize) -> Option<Team> {
        let row = self.rows.get(&person).filter(|_| !self.course.columns[problem].policy.is_individual)?;
        let (name, rows) = self.course.roster.as_ref()?.teams().find(|(_, rows)| rows.contains(row))?;
        let mut members = vec![person];
        for other in rows.iter().map(|row| self.people.survivor(self.course.enrolled[*row])) {
            if !members.contains(&other) && self.people.get(other).is_some_and(Person::is_student) {
                members.push(other);
            }
        }
        (members.len() > 1).then(|| Team { name: name.clone(), members })
    }
}
