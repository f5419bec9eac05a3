//! The two files in which GitHub Classroom has kept its tests: `autograding.json`, and since 2024 a workflow.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::super::yaml::scalar;

/// One test of Classroom's.
#[derive(Default, Deserialize)]
pub(super) struct Step {
    pub(super) name: String,
    pub(super) setup: Option<String>,
    pub(super) run: String,
    pub(super) input: Option<String>,
    pub(super) output: Option<String>,
    pub(super) comparison: Option<String>,
    pub(super) points: Option<f64>,
    /// In minutes.
    timeout: Option<f64>,
    /// Whether each unit test that it runs earns a share of its points.
    #[serde(skip)]
    pub(super) is_shared_out: bool,
}

impl Step {
    pub(super) fn time_limit(&self) -> Option<Duration> {
        self.timeout
            .filter(|minutes| (0.001..=360.0).contains(minutes))
            .map(|minutes| Duration::from_secs_f64(minutes * 60.0))
    }
}

pub(super) fn of_json(text: &str) -> Result<Vec<Step>, String> {
    #[derive(Deserialize)]
    struct Autograding {
        tests: Vec<Step>,
    }
    serde_json::from_str::<Autograding>(text).map(|file| file.tests).map_err(|error| error.to_string())
}

/// A step that uses a grader which the judge does not know has nothing to run.
pub(super) fn of_workflow(text: &str) -> Result<Vec<Step>, String> {
    let workflow: Value = serde_saphyr::from_str(text).map_err(|error| error.to_string().trim_end().to_owned())?;
    let jobs = workflow["jobs"].as_object().into_iter().flat_map(|jobs| jobs.values());
    let read = |step: &Value| {
        let action = step["uses"].as_str()?.split('@').next()?;
        let kind = action.rsplit_once("/autograding-")?.1.strip_suffix("-grader")?;
        let given = |key: &str| scalar(&step["with"][key]);
        let number = |key: &str| given(key)?.trim().parse::<f64>().ok();
        let run = match kind {
            "io" | "command" => given("command").unwrap_or_default(),
            _ if step["with"]["command"].is_null() && action.starts_with("classroom-resources/") => "pytest".into(),
            _ => String::new(),
        };
        Some(Step {
            name: given("test-name").or_else(|| scalar(&step["name"])).unwrap_or_else(|| action.into()),
            setup: given("setup-command"),
            run,
            input: given("input").map(|input| input.trim().into()),
            output: given("expected-output"),
            comparison: given("comparison-method"),
            points: number("max-score"),
            timeout: number("timeout"),
            is_shared_out: !["io", "command"].contains(&kind),
        })
    };
    Ok(jobs.filter_map(|job| job["steps"].as_array()).flatten().filter_map(read).collect())
}
