//! Sign-ins. A browser exchanges a link for a cookie, which the server stops honouring after a time.

use axum::http::{HeaderMap, HeaderName, header};
use jiff::{SignedDuration, Timestamp};
use judge_classroom::{PersonId, TEACHER};
use judge_model::Error;

use crate::Server;

/// About a term. The teacher's opens all the grades, and is left behind on a lecture hall's computer.
const STUDENT_LIFE: SignedDuration = SignedDuration::from_hours(90 * 24);
const TEACHER_LIFE: SignedDuration = SignedDuration::from_hours(7 * 24);

type SetCookie = [(HeaderName, String); 1];

impl Server {
    /// The values of all that have this server's name. Another site of the same domain can set any cookie, with any bytes.
    pub(crate) fn cookies_in(&self, headers: &HeaderMap) -> Vec<String> {
        let start = format!("judge-{}=", self.instance);
        let pairs =
            headers.get_all(header::COOKIE).into_iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
        let values = pairs.filter_map(|pair| pair.trim_ascii().strip_prefix(start.as_bytes()));
        values.map(|value| String::from_utf8_lossy(value).into()).collect()
    }

    /// `Lax` lets a browser follow a link from a mail.
    fn set_cookie(&self, value: &str, life: SignedDuration) -> SetCookie {
        let secure = if self.address.is_secure() { "; Secure" } else { "" };
        let attributes = format!("Path=/; Max-Age={}; HttpOnly; SameSite=Lax{secure}", life.as_secs());
        [(header::SET_COOKIE, format!("judge-{}={value}; {attributes}", self.instance))]
    }

    pub(crate) fn sign_in(&self, person: PersonId) -> Result<SetCookie, Error> {
        let secret = crate::access::secret()?;
        let life = if person == TEACHER { TEACHER_LIFE } else { STUDENT_LIFE };
        self.ledger.write(|tables| tables.add_cookie(person, &secret, Timestamp::now() + life))?;
        Ok(self.set_cookie(&secret, life))
    }

    pub(crate) fn sign_out(&self, headers: &HeaderMap) -> Result<SetCookie, Error> {
        let cookies = self.cookies_in(headers);
        self.ledger.write(|tables| cookies.iter().try_for_each(|cookie| tables.remove_cookie(cookie)))?;
        Ok(self.set_cookie("", SignedDuration::ZERO))
    }
}
