//! Sign-ins. A browser exchanges a link for a cookie, which the server stops honouring after a time.

use std::time::Duration;

use axum::http::{HeaderMap, header};
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};
use jiff::Timestamp;
use judge_classroom::{PersonId, Role};
use judge_model::Error;

use crate::Server;

/// About a term.
const STUDENT_LIFE: Duration = Duration::from_hours(90 * 24);
/// The staff's opens other people's grades, and is left behind on a lecture hall's computer.
const STAFF_LIFE: Duration = Duration::from_hours(7 * 24);

impl Server {
    fn cookie_name(&self) -> String {
        format!("judge-{}", self.instance)
    }

    /// The values of all that have this server's name.
    ///
    /// Another site of the same domain can set any cookie, with any bytes. So they are not read into a [`CookieJar`],
    /// which keeps one cookie of each name and drops a whole header that is not ASCII.
    pub(crate) fn cookies_in(&self, headers: &HeaderMap) -> Vec<String> {
        let name = self.cookie_name();
        let lines = headers.get_all(header::COOKIE).into_iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        let cookies = lines.flat_map(Cookie::split_parse).flatten();
        cookies.filter(|cookie| cookie.name() == name).map(|cookie| cookie.value().into()).collect()
    }

    fn set_cookie(&self, value: String, life: Duration) -> CookieJar {
        let cookie = Cookie::build((self.cookie_name(), value))
            .path("/")
            .max_age(life.try_into().unwrap_or_default())
            .http_only(true)
            // `Lax` lets a browser follow a link from a mail.
            .same_site(SameSite::Lax)
            .secure(self.address.is_secure());
        CookieJar::new().add(cookie)
    }

    pub(crate) fn sign_in(&self, person: PersonId, role: Role) -> Result<CookieJar, Error> {
        let secret = crate::access::secret()?;
        let life = if role == Role::Student { STUDENT_LIFE } else { STAFF_LIFE };
        self.ledger.write(|tables| tables.add_cookie(person, &secret, Timestamp::now() + life))?;
        Ok(self.set_cookie(secret, life))
    }

    pub(crate) fn sign_out(&self, headers: &HeaderMap) -> Result<CookieJar, Error> {
        let cookies = self.cookies_in(headers);
        self.ledger.write(|tables| cookies.iter().try_for_each(|cookie| tables.remove_cookie(cookie)))?;
        Ok(self.set_cookie(String::new(), Duration::ZERO))
    }
}
