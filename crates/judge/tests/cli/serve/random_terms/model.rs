//! What a course's grades should be, worked out with none of the judge's code.

/// The days of March 2020 on which deadlines fall and downloads' attempts came. What is handed in now comes after all.
pub(super) const TODAY: i64 = 1000;
pub(super) const RUBRIC: f64 = 4.0;

pub(super) struct Student {
    pub(super) name: String,
    pub(super) id: usize,
    pub(super) is_listed: bool,
    pub(super) token: String,
}

pub(super) struct Problem {
    /// The last is today's.
    pub(super) names: Vec<String>,
    pub(super) points: f64,
    /// Its tests are the numbers from 1 to this.
    pub(super) tests: u32,
    pub(super) deadline: Option<i64>,
    pub(super) takes_best: bool,
    pub(super) has_rubric: bool,
}

pub(super) struct Attempt {
    /// No two have the same, or the same code.
    pub(super) file: String,
    pub(super) right_up_to: u32,
    pub(super) day: i64,
}

/// One student's work on one problem.
#[derive(Default)]
pub(super) struct Cell {
    /// In the order of their times within a day.
    pub(super) attempts: Vec<Attempt>,
    pub(super) extra_days: i64,
    pub(super) adjustment: f64,
    /// Overrides, as percentages.
    pub(super) from_form: Option<u32>,
    pub(super) from_sheet: Option<u32>,
    /// With the file that was marked.
    pub(super) mark: Option<(f64, String)>,
}

impl Problem {
    pub(super) fn name(&self) -> &str {
        self.names.last().unwrap()
    }

    fn full_points(&self) -> f64 {
        self.points + if self.has_rubric { RUBRIC } else { 0.0 }
    }
}

impl Cell {
    /// After the penalty, which is a tenth of the full points for each day.
    fn earned(&self, problem: &Problem, attempt: &Attempt, mark: f64) -> f64 {
        let tests = problem.points * f64::from(attempt.right_up_to.min(problem.tests)) / f64::from(problem.tests);
        let days_late = problem.deadline.map_or(0, |deadline| (attempt.day - deadline - self.extra_days).max(0));
        (tests + mark - days_late as f64 * problem.full_points() / 10.0).max(0.0)
    }

    pub(super) fn counted(&self, problem: &Problem) -> Option<&Attempt> {
        let worth = |attempt: &Attempt| {
            if problem.takes_best { (self.earned(problem, attempt, 0.0) * 100.0).round() as i64 } else { 0 }
        };
        self.attempts.iter().max_by_key(|attempt| (worth(attempt), attempt.day))
    }

    /// `None` for a grade that must be empty.
    pub(super) fn grade(&self, problem: &Problem) -> Option<f64> {
        match (self.from_form, self.from_sheet) {
            (Some(form), Some(sheet)) if form != sheet => return None,
            (Some(percent), _) | (_, Some(percent)) => return Some(problem.full_points() * f64::from(percent) / 100.0),
            (None, None) => {}
        }
        let earned = match self.counted(problem) {
            None => 0.0,
            Some(attempt) if problem.has_rubric => {
                let (mark, _) = self.mark.as_ref().filter(|(_, file)| *file == attempt.file)?;
                self.earned(problem, attempt, *mark)
            }
            Some(attempt) => self.earned(problem, attempt, 0.0),
        };
        Some((earned + self.adjustment).max(0.0))
    }
}
