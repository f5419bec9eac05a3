//! A deadline, and what it costs to miss it.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use super::amounts::{Amount, Penalty};
use super::dates::{Later, Length, WrittenTime, spoken};

/// A time by which work must be in, in the course's zone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Due {
    at: ZonedDateTime,
    /// What is left of its minute, if it holds all of that.
    slack: SignedDuration,
}

impl Due {
    /// One that is written without seconds holds its whole minute.
    pub(crate) fn written(time: &WrittenTime, zone: &TimeZone) -> Result<Self, String> {
        let due = Self::to_the_minute(time.instant(zone)?, zone);
        Ok(if time.has_seconds { Self { slack: SignedDuration::ZERO, ..due } } else { due })
    }

    /// Platforms and spreadsheets add `:00` to a time that was typed without seconds.
    pub fn to_the_minute(time: Timestamp, zone: &TimeZone) -> Self {
        let at = time.to_zoned_datetime(zone.clone());
        Self { slack: SignedDuration::from_secs(if at.second() == 0 { 59 } else { 0 }), at }
    }

    pub fn time(&self) -> Timestamp {
        self.at.timestamp()
    }

    pub fn zone(&self) -> &TimeZone {
        self.at.time_zone()
    }

    /// A student's own deadline.
    pub fn extended(&self, later: &Later) -> Result<Self, String> {
        match later {
            Later::By(length) => Ok(self.after(*length, 1)),
            Later::At(time) => Ok(Self::to_the_minute(time.instant(self.zone())?, self.zone())),
        }
    }

    fn after(&self, length: Length, times: i64) -> Self {
        match length.0.checked_mul(times) {
            Ok(span) => Self { at: self.at.saturating_add(span), slack: self.slack },
            Err(_) => {
                Self { at: self.at.saturating_add(length.usual().saturating_mul(times as i32)), slack: self.slack }
            }
        }
    }

    /// The first moment that misses it.
    fn end(&self) -> Timestamp {
        self.time().checked_add(self.slack + SignedDuration::from_secs(1)).unwrap_or(Timestamp::MAX)
    }

    fn is_missed_by(&self, time: Timestamp) -> bool {
        time.as_second() - self.time().as_second() > self.slack.as_secs()
    }

    /// How many periods have begun between it and a later time.
    fn periods_until(&self, time: Timestamp, each: Length) -> i64 {
        // A change of clocks moves the count by one at most.
        let estimate = time.duration_since(self.time()).as_secs() / each.usual().as_secs();
        let fewest = (estimate - 1 - self.slack.as_secs() / each.usual().as_secs()).max(1);
        (fewest..estimate + 2).find(|periods| !self.after(each, *periods).is_missed_by(time)).unwrap_or(estimate + 2)
    }
}

/// A student's own deadline.
#[derive(Clone, Debug, Default)]
pub enum Extension {
    #[default]
    None,
    Until(Due),
    /// They have one, but the problem has no deadline to place it by.
    Unplaced,
}

/// When work was handed in, as far as is known.
#[derive(Clone, Debug, Default)]
pub struct Arrival {
    pub time: Option<Timestamp>,
    /// It came no later than this.
    pub at_latest: Option<Timestamp>,
    /// Whether the platform calls it late. `None` where the platform does not say.
    pub is_marked_late: Option<bool>,
    /// The teacher's word on that, which outweighs the rest.
    pub is_ruled_late: Option<bool>,
    pub extension: Extension,
    /// How many of the student's late days are spent on it. Each puts off the penalty by a day.
    pub late_days: u16,
}

/// The `late_days` key.
#[derive(Clone, Copy, Debug, Default)]
pub struct LateDays {
    /// What each student has for the term.
    pub bank: Option<u16>,
    /// What they may spend on this problem. Without a bank, they have that many for it alone.
    pub most: Option<u16>,
}

impl LateDays {
    /// How many may be spent on the problem, after this many have gone on others.
    pub fn available(self, spent: u16) -> u16 {
        let left = self.bank.map(|bank| bank.saturating_sub(spent));
        left.into_iter().chain(self.most).min().unwrap_or(0)
    }
}

fn one_day() -> Length {
    Length(Span::new().days(1))
}

/// What late work loses, with the reason.
#[derive(Clone, Debug, PartialEq)]
pub enum Cost {
    Points(f64, String),
    /// It came after the cut-off.
    Everything(String),
    /// It depends on a time that is not known.
    Unknown(String),
}

#[derive(Clone, Debug, Default)]
pub struct LatePolicy {
    /// Times without a zone are read in its zone, and all times are shown there.
    pub deadline: Option<Due>,
    pub grace: Length,
    pub penalty: Option<Penalty>,
    pub cap: Option<Amount>,
    pub cutoff: Option<Later>,
    pub days: LateDays,
}

impl LatePolicy {
    /// A time in the deadline's zone.
    pub fn show(&self, time: Timestamp) -> String {
        let offset = self.deadline.as_ref().map_or(jiff::tz::Offset::UTC, |due| due.zone().to_offset(time));
        time.display_with_offset(offset).to_string()
    }

    /// The later of the class's deadline and the student's own.
    pub fn due<'a>(&'a self, arrival: &'a Arrival) -> Option<&'a Due> {
        let deadline = self.deadline.as_ref()?;
        Some(match &arrival.extension {
            Extension::Until(extended) => deadline.max(extended),
            _ => deadline,
        })
    }

    /// The last moment for work that is due then. One that is a length moves with an extension.
    pub fn cutoff_after(&self, due: &Due) -> Option<Result<Due, String>> {
        Some(match self.cutoff.as_ref()? {
            Later::By(length) => Ok(due.after(*length, 1)),
            Later::At(time) => Due::written(time, due.zone()),
        })
    }

    pub fn has_cutoff(&self) -> bool {
        self.cutoff.is_some()
    }

    /// The first moment at which work that is due then is late, whatever its grace and its late days; or some time after
    /// the deadline, if that is later still.
    pub(crate) fn end_of_time(&self, due: &Due, at_least: Length) -> Timestamp {
        let on_late_days = due.after(one_day(), self.days.available(0).into());
        on_late_days.after(self.grace, 1).max(due.after(at_least, 1)).end()
    }

    /// When late days no longer let anyone hand in. `None` where none can be spent.
    pub fn end_of_late_days(&self) -> Option<Timestamp> {
        let deadline = self.deadline.as_ref().filter(|_| self.days.available(0) > 0)?;
        Some(self.end_of_time(deadline, Length::default()))
    }

    /// When a student with this deadline can no longer hand in. `None` if it is no later than the class's.
    pub fn end_of_extension(&self, extended: &Due) -> Option<Timestamp> {
        self.deadline.as_ref().filter(|deadline| extended > *deadline)?;
        let cutoff = self.cutoff_after(extended).and_then(Result::ok).map(|cutoff| cutoff.end());
        Some(self.end_of_time(extended, Length::default())).max(cutoff)
    }

    /// How many of some late days are spent on it: as many as it needs, and none that would save nothing. `None` if that
    /// depends on a time that is not known.
    pub fn days_to_spend(&self, arrival: &Arrival, available: u16, full: f64) -> Option<u16> {
        let arrival = Arrival { late_days: 0, ..arrival.clone() };
        if available == 0 || self.deadline.is_none() || self.is_late(&arrival) == Some(false) {
            return Some(0);
        }
        let (time, due) = arrival.time.zip(self.due(&arrival)).filter(|(time, due)| due.is_missed_by(*time))?;
        let spending = |late_days: u16| Arrival { late_days, ..arrival.clone() };
        let needed = due.periods_until(time, one_day()).min(available.into()) as u16;
        if let Some(enough) = (1..=needed).find(|days| self.is_late(&spending(*days)) == Some(false)) {
            return Some(enough);
        }
        let loss = |days: u16| match self.cost(&spending(days), full) {
            Some(Cost::Points(points, _)) => points.min(full),
            _ => full,
        };
        Some(if loss(needed) < loss(0) { needed } else { 0 })
    }

    fn is_cut_off(&self, time: Timestamp, due: &Due) -> bool {
        self.cutoff_after(due).and_then(Result::ok).is_some_and(|cutoff| cutoff.is_missed_by(time))
    }

    /// `None` if nothing says.
    pub fn is_late(&self, arrival: &Arrival) -> Option<bool> {
        if arrival.is_ruled_late.is_some() && arrival.late_days == 0 {
            return arrival.is_ruled_late;
        }
        let Some(due) = self.due(arrival) else {
            let is_marked = arrival.is_marked_late == Some(true);
            return (!is_marked || matches!(arrival.extension, Extension::None)).then_some(is_marked);
        };
        let is_past = |time: Timestamp| {
            let misses = |due: &Due| due.is_missed_by(time) && due.after(self.grace, 1).is_missed_by(time);
            // Late days do not move the cut-off.
            misses(due) && (misses(&due.after(one_day(), arrival.late_days.into())) || self.is_cut_off(time, due))
        };
        match arrival.time {
            Some(time) => Some(is_past(time)),
            // On time by the platform's deadline is on time, since the later of two deadlines wins. Late by it says nothing.
            None if arrival.is_marked_late == Some(false) => Some(false),
            None => arrival.at_latest.is_some_and(|time| !is_past(time)).then_some(false),
        }
    }

    /// What it loses of a problem's `full` points. `None` where nothing is taken.
    pub fn cost(&self, arrival: &Arrival, full: f64) -> Option<Cost> {
        if self.penalty.is_none() && self.cutoff.is_none() {
            return None;
        }
        let how_late = "it is marked late, but nothing says how late";
        match self.is_late(arrival) {
            Some(false) => return None,
            Some(true) => {}
            None if self.deadline.is_none() => {
                let why = "it is marked late and has an extension, but the problem has no `deadline` to extend";
                return Some(Cost::Unknown(why.into()));
            }
            None if arrival.is_marked_late == Some(true) => return Some(Cost::Unknown(how_late.into())),
            None => return Some(Cost::Unknown("nothing says when it was handed in".into())),
        }
        let known = arrival.time.zip(self.due(arrival)).filter(|(time, due)| due.is_missed_by(*time));
        let is_graced = !self.grace.usual().is_zero() && arrival.is_ruled_late.is_none();
        let is_by_period = self.penalty.as_ref().is_some_and(|penalty| penalty.period.is_some());
        if known.is_none() && (is_graced || is_by_period || self.cutoff.is_some()) {
            return Some(Cost::Unknown(how_late.into()));
        }
        let mut words = known.map_or("late".into(), |(time, due)| {
            format!(
                "{} late",
                spoken(time.to_zoned_datetime(due.zone().clone()).datetime().duration_since(due.at.datetime()).abs())
            )
        });
        if known.is_some_and(|(time, due)| self.is_cut_off(time, due)) {
            return Some(Cost::Everything(words + ", which is after the cut-off"));
        }
        let Penalty { amount, period } = self.penalty.as_ref()?;
        let begun = known.zip(period.as_ref()).map_or(1, |((time, due), (each, _))| {
            due.after(one_day(), arrival.late_days.into()).periods_until(time, *each)
        });
        if arrival.late_days > 0 {
            words += &format!(", less {}", judge_model::count(usize::from(arrival.late_days), "late day"));
        }
        words +=
            &period.as_ref().map_or(format!(", which costs {amount}"), |(_, name)| format!(", at {amount} per {name}"));
        let cost = begun as f64 * amount.of(full);
        Some(match self.cap.filter(|cap| cap.of(full) < cost) {
            Some(cap) => Cost::Points(cap.of(full), format!("{words} and at most {cap}")),
            None => Cost::Points(cost, words),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zone() -> TimeZone {
        TimeZone::get("America/New_York").unwrap()
    }

    fn daily(deadline: &str) -> LatePolicy {
        LatePolicy {
            deadline: Some(Due::written(&deadline.parse().unwrap(), &zone()).unwrap()),
            penalty: Some("10% per day".parse().unwrap()),
            ..LatePolicy::default()
        }
    }

    fn at(time: &str) -> Arrival {
        Arrival { time: Some(time.parse::<WrittenTime>().unwrap().instant(&zone()).unwrap()), ..Arrival::default() }
    }

    fn lost(policy: &LatePolicy, arrival: &Arrival) -> Option<f64> {
        match policy.cost(arrival, 100.0) {
            None => Some(0.0),
            Some(Cost::Points(points, _)) => Some(points),
            Some(Cost::Everything(_)) => Some(100.0),
            Some(Cost::Unknown(_)) => None,
        }
    }

    #[test]
    fn a_deadline_without_seconds_holds_its_minute_and_so_does_each_day_after_it() {
        let policy = LatePolicy { cutoff: Some("2 days".parse().unwrap()), ..daily("2026-02-06 23:59") };
        let times = ["06 23:59:59", "07 00:00:00", "07 23:59:59", "08 00:00:00", "08 23:59:59", "09 00:00:00"];
        let losses = times.map(|time| lost(&policy, &at(&format!("2026-02-{time}"))).unwrap());
        assert_eq!(losses, [0.0, 10.0, 10.0, 20.0, 20.0, 100.0]);
        assert_eq!(lost(&daily("2026-02-06 23:59:00"), &at("2026-02-06 23:59:01")), Some(10.0));
    }

    #[test]
    fn a_day_is_one_of_the_calendar_when_the_clocks_change() {
        let autumn = daily("2026-10-31 20:00");
        assert_eq!(lost(&autumn, &at("2026-11-01 19:30")), Some(10.0));
        assert_eq!(lost(&daily("2026-03-07 20:00"), &at("2026-03-08 20:30")), Some(20.0));
        let extended = autumn.deadline.as_ref().unwrap().extended(&"1 day".parse().unwrap()).unwrap();
        let arrival = Arrival { extension: Extension::Until(extended), ..at("2026-11-01 19:30") };
        assert_eq!(lost(&autumn, &arrival), Some(0.0));
    }

    #[test]
    fn late_days_are_spent_before_the_penalty_and_never_for_nothing() {
        let spend = |policy: &LatePolicy, time: &str| {
            let arrival = at(&format!("2026-02-{time}"));
            let late_days = policy.days_to_spend(&arrival, 2, 100.0).unwrap();
            (late_days, lost(policy, &Arrival { late_days, ..arrival }).unwrap())
        };
        let policy = LatePolicy { cutoff: Some("4 days".parse().unwrap()), ..daily("2026-02-06 23:59") };
        let times = ["06 23:59:59", "07 00:00", "08 23:59:59", "09 00:00", "11 00:00"];
        assert_eq!(times.map(|time| spend(&policy, time)), [(0, 0.0), (1, 0.0), (2, 0.0), (2, 10.0), (0, 100.0)]);
        let flat = LatePolicy { penalty: Some("50%".parse().unwrap()), grace: "1h".parse().unwrap(), ..policy.clone() };
        assert_eq!(["08 00:30", "09 12:00"].map(|time| spend(&flat, time)), [(1, 0.0), (0, 50.0)]);
        let short = LatePolicy { cutoff: Some("1 day".parse().unwrap()), ..policy.clone() };
        assert_eq!(spend(&short, "08 12:00"), (0, 100.0));
        let marked = Arrival { is_marked_late: Some(true), ..Arrival::default() };
        assert_eq!([2, 0].map(|days| policy.days_to_spend(&marked, days, 100.0)), [None, Some(0)]);
    }

    #[test]
    fn the_later_of_two_deadlines_wins() {
        let extension = Extension::Until(daily("2026-01-22 12:00").deadline.unwrap());
        let arrival = Arrival { extension, ..at("2026-01-25 12:00") };
        assert_eq!(lost(&daily("2026-01-27 12:00"), &arrival), Some(0.0));
        assert_eq!(lost(&daily("2026-01-20 12:00"), &arrival), Some(30.0));
    }

    #[test]
    fn work_without_a_time_is_on_time_only_if_something_shows_it() {
        let policy = daily("2026-02-06 23:59");
        let seen_by = |time: &str| Arrival { at_latest: at(time).time, ..Arrival::default() };
        let marked = |is_late: bool| Arrival { is_marked_late: Some(is_late), ..Arrival::default() };
        let arrivals = [seen_by("2026-02-06 10:00"), marked(false), seen_by("2026-02-08 10:00"), marked(true)];
        assert_eq!(arrivals.map(|arrival| lost(&policy, &arrival)), [Some(0.0), Some(0.0), None, None]);
    }
}
