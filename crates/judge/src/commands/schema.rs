//! `judge schema`. The schema is made from the types that the commands print, and their doc comments are its descriptions.

use clap::Args;
use clap::builder::PossibleValuesParser;
use judge_model::{Error, SearchReport};
use judge_report::{ClassReport, envelope_schema};
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, RestrictFormats, Transform};
use schemars::{JsonSchema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::{Map, Value};

use super::backup::{BackupResult, RestoreResult};
use super::completions::CompletionsResult;
use super::course::{CourseChangeResult, CourseListResult};
use super::doctor::DoctorResult;
use super::generate::{GenResult, PackageResult};
use super::library::LibraryResult;
use super::list::ListResult;
use super::listen::ListenResult;
use super::man::ManResult;
use super::new::NewResult;
use super::run::RunResult;
use super::serve::ServeResult;
use super::similar::SimilarResult;
use super::validate::ValidateResult;
use super::verify::VerifyResult;
use super::watch::WatchResult;
use super::worker::WorkerResult;
use crate::Status;
use crate::console::ErrorResult;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge schema > judge.schema.json
  judge schema stress
  judge schema grades.json";

/// Print the JSON Schema of what --json prints
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Schema {
    /// Only this command's result, or the error, or grades.json
    #[arg(value_parser = PossibleValuesParser::new(OUTPUTS.iter().map(|output| output.name)))]
    command: Option<String>,
}

/// The schema, as `schema --json` prints it.
#[derive(Serialize, JsonSchema)]
struct SchemaResult<'a> {
    /// A JSON Schema of draft 2020-12.
    schema: &'a schemars::Schema,
}

/// One entry of `$defs`.
struct Output {
    name: &'static str,
    /// Makes the schema of each kind of object that goes by this name.
    shapes: &'static [fn(&mut SchemaGenerator) -> schemars::Schema],
}

/// `debug` is not among them: it hands the terminal to a debugger, and prints JSON only for an error.
const OUTPUTS: &[Output] = &[
    Output { name: "run", shapes: &[envelope_schema::<RunResult>] },
    Output { name: "stress", shapes: &[envelope_schema::<SearchReport>] },
    Output { name: "watch", shapes: &[envelope_schema::<WatchResult>, envelope_schema::<SearchReport>] },
    Output { name: "shrink", shapes: &[envelope_schema::<SearchReport>] },
    Output { name: "grade", shapes: &[envelope_schema::<ClassReport>] },
    Output { name: "serve", shapes: &[envelope_schema::<ServeResult>] },
    Output { name: "similar", shapes: &[envelope_schema::<SimilarResult>] },
    Output { name: "course", shapes: &[envelope_schema::<CourseListResult>, envelope_schema::<CourseChangeResult>] },
    Output { name: "backup", shapes: &[envelope_schema::<BackupResult>] },
    Output { name: "restore", shapes: &[envelope_schema::<RestoreResult>] },
    Output { name: "gen", shapes: &[envelope_schema::<GenResult>, envelope_schema::<PackageResult>] },
    Output { name: "validate", shapes: &[envelope_schema::<ValidateResult>] },
    Output { name: "verify", shapes: &[envelope_schema::<VerifyResult>] },
    Output { name: "worker", shapes: &[envelope_schema::<WorkerResult>] },
    Output { name: "new", shapes: &[envelope_schema::<NewResult>] },
    Output { name: "listen", shapes: &[envelope_schema::<ListenResult>] },
    Output { name: "list", shapes: &[envelope_schema::<ListResult>] },
    Output { name: "library", shapes: &[envelope_schema::<LibraryResult>] },
    Output { name: "doctor", shapes: &[envelope_schema::<DoctorResult>] },
    Output { name: "completions", shapes: &[envelope_schema::<CompletionsResult>] },
    Output { name: "man", shapes: &[envelope_schema::<ManResult>] },
    Output { name: "schema", shapes: &[envelope_schema::<SchemaResult>] },
    Output { name: "error", shapes: &[envelope_schema::<ErrorResult>] },
    Output { name: "grades.json", shapes: &[envelope_schema::<ClassReport>] },
];

impl Output {
    fn schema(&self, generator: &mut SchemaGenerator) -> schemars::Schema {
        let mut shapes: Vec<schemars::Schema> = self.shapes.iter().map(|shape| shape(generator)).collect();
        if shapes.len() == 1 { shapes.remove(0) } else { json_schema!({ "anyOf": shapes }) }
    }
}

fn new_generator() -> SchemaGenerator {
    SchemaSettings::draft2020_12().for_serialize().into_generator()
}

fn schema_of_all() -> schemars::Schema {
    let mut generator = new_generator();
    let mut definitions = Map::new();
    let mut references = Vec::new();
    for output in OUTPUTS {
        definitions.insert(output.name.into(), output.schema(&mut generator).into());
        references.push(schemars::Schema::new_ref(format!("#/$defs/{}", output.name)));
    }
    let root = json_schema!({
        "title": "judge",
        "description": "What judge prints with --json, and grades.json. Each has an entry under $defs, by its name.",
        "anyOf": references,
    });
    finish(root, definitions, generator)
}

fn schema_of_one(output: &Output) -> schemars::Schema {
    let mut generator = new_generator();
    let mut root = output.schema(&mut generator);
    root.insert("title".into(), output.name.into());
    finish(root, Map::new(), generator)
}

/// Makes a document that stands alone, by adding the types that the generator has met to `definitions`.
fn finish(
    mut root: schemars::Schema,
    mut definitions: Map<String, Value>,
    generator: SchemaGenerator,
) -> schemars::Schema {
    definitions.extend(generator.definitions().clone());
    root.insert("$schema".into(), schemars::consts::meta_schemas::DRAFT2020_12.into());
    if !definitions.is_empty() {
        root.insert("$defs".into(), definitions.into());
    }
    // Strict validators refuse formats that the draft does not define, such as `uint64`.
    RestrictFormats::default().transform(&mut root);
    RecursiveTransform(describe_in_terms_of_json).transform(&mut root);
    root
}

fn describe_in_terms_of_json(schema: &mut schemars::Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace("`None`", "`null`");
    }
}

impl Schema {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let schema = match OUTPUTS.iter().find(|output| Some(output.name) == self.command.as_deref()) {
            Some(output) => schema_of_one(output),
            None => schema_of_all(),
        };
        let text = serde_json::to_string_pretty(&schema)
            .map_err(|error| Error::machine(format!("cannot write the schema: {error}")))?;
        session.console.result(SchemaResult { schema: &schema }, || text + "\n")?;
        Ok(Status::Success)
    }
}
