//! Links and sign-ins. Only their hashes are kept.

use jiff::Timestamp;
use judge_model::Error;
use rusqlite::params;

use super::{PersonId, Tables};

/// Someone who opens their link in more browsers than this is signed out of the first, so that sign-ins cannot fill the ledger.
const MOST_COOKIES: u32 = 20;

#[derive(Clone, Copy)]
pub enum Secret<'a> {
    Link(&'a str),
    Cookie(&'a str),
}

impl Secret<'_> {
    fn hash(self) -> String {
        let (Self::Link(text) | Self::Cookie(text)) = self;
        blake3::hash(text.as_bytes()).to_string()
    }
}

impl Tables<'_> {
    pub fn add_link(&self, person: PersonId, link: &str) -> Result<(), Error> {
        self.run("INSERT INTO secrets VALUES (?1, ?2, 0, NULL)", params![Secret::Link(link).hash(), person])
    }

    pub fn add_cookie(&self, person: PersonId, cookie: &str, expires: Timestamp) -> Result<(), Error> {
        let values = params![Secret::Cookie(cookie).hash(), person, expires.as_second()];
        self.run("INSERT INTO secrets VALUES (?1, ?2, 1, ?3)", values)?;
        let oldest = "SELECT rowid FROM secrets WHERE person = ?1 AND is_cookie ORDER BY rowid DESC LIMIT -1 OFFSET ?2";
        self.run(&format!("DELETE FROM secrets WHERE rowid IN ({oldest})"), params![person, MOST_COOKIES])
    }

    pub fn remove_cookie(&self, cookie: &str) -> Result<(), Error> {
        self.run("DELETE FROM secrets WHERE hash = ?1 AND is_cookie", [Secret::Cookie(cookie).hash()])
    }

    /// Ends someone's links, and signs their browsers out.
    pub fn end_access(&self, person: PersonId) -> Result<(), Error> {
        self.run("DELETE FROM secrets WHERE person = ?1 AND is_cookie", [person])?;
        self.run("UPDATE secrets SET expires = 0 WHERE person = ?1", [person])
    }

    pub(crate) fn move_access(&self, from: PersonId, to: PersonId) -> Result<(), Error> {
        self.run("UPDATE secrets SET person = ?2 WHERE person = ?1", [from, to])
    }

    /// `None` unless it still works.
    pub fn owner_of(&self, secret: Secret<'_>) -> Result<Option<PersonId>, Error> {
        let query =
            "SELECT person FROM secrets WHERE hash = ?1 AND is_cookie = ?2 AND coalesce(expires > unixepoch(), 1)";
        self.value(query, params![secret.hash(), matches!(secret, Secret::Cookie(_))])
    }

    /// Whether this ledger made a link, even if it has been ended since.
    pub fn has_made(&self, link: &str) -> Result<bool, Error> {
        Ok(self.value::<i64>("SELECT 1 FROM secrets WHERE hash = ?1", [Secret::Link(link).hash()])?.is_some())
    }
}
