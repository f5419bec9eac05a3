//! `cases.toml`: tests with arguments, files and exit statuses.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use judge_model::{Blob, Files, UsageError};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::config::{ProblemSettings, TomlFile};
use crate::tool::under;
use crate::{Answers, Arguments, Exit, Expected, FileName, Origin, Output, Pattern, Test, read_data};

pub(crate) const FILE: &str = "cases.toml";
const LARGEST: u64 = 16 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cases {
    #[serde(default, rename = "format")]
    _format: u32,
    #[serde(default)]
    case: Vec<Spanned<Case>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: Option<Spanned<String>>,
    #[serde(default)]
    stdin: String,
    args: Option<Spanned<Value>>,
    files: Option<Spanned<Value>>,
    exit: Option<u8>,
    writes: Option<Spanned<Value>>,
    #[serde(default)]
    sample: bool,
    stdout: Option<String>,
    contains: Option<Spanned<String>>,
    matches: Option<Spanned<String>>,
    stderr: Option<Spanned<String>>,
    stderr_contains: Option<Spanned<String>>,
    stderr_matches: Option<Spanned<String>>,
}

struct Reader<'a> {
    toml: TomlFile<'a>,
    /// The problem's files.
    files: &'a Files,
    /// The paths among them that cases have named.
    used: Vec<String>,
    args_in_input: bool,
}

pub(crate) fn text(content: impl Into<String>) -> Blob {
    Blob::from_bytes(content.into().into_bytes())
}

/// A file as a program should get it: text with plain line ends, and anything else as it is.
pub(crate) fn tidied(file: &Blob) -> Result<Blob, UsageError> {
    let head = file.head(8192)?;
    let is_text = !judge_files::is_binary(&head) && (judge_files::tidy(&head).0.utf8_chunks().count() <= 2);
    Ok(if is_text { read_data(file)?.0 } else { file.clone() })
}

/// The tests of a problem's `cases.toml`, if it has one. The files that they use are taken out of `files`.
pub(crate) fn read(
    folder: &Path,
    files: &mut Files,
    answers: Answers,
    settings: &ProblemSettings,
) -> Result<Vec<Test>, UsageError> {
    let Some((name, blob)) = files.iter().find(|(path, _)| path.eq_ignore_ascii_case(FILE)) else {
        return Ok(Vec::new());
    };
    let path = folder.join(name);
    if blob.len() > LARGEST {
        let message = format!(
            "{} is larger than the limit of {} MB. Keep large data in files of its own",
            path.display(),
            LARGEST >> 20
        );
        return Err(UsageError::new("config", message));
    }
    let text = judge_files::decode(&blob.bytes()?);
    let mut reader = Reader {
        toml: TomlFile { path: &path, text: &text },
        files,
        used: Vec::new(),
        args_in_input: settings.args_in_input,
    };
    let cases = reader.toml.parse::<Cases>()?.case;
    if cases.is_empty() {
        return Err(reader.toml.error(0..0, "there are no cases. Start each with a line [[case]]"));
    }
    let mut tests: Vec<Test> = Vec::new();
    for (number, case) in (1..).zip(cases) {
        let span = case.get_ref().name.as_ref().map_or(case.span(), Spanned::span);
        let test = reader.test(number, case.span(), case.into_inner())?;
        if tests.iter().any(|known| known.name == test.name) {
            return Err(reader.toml.error(span, &format!("two cases are called `{}`. Rename one", test.name)));
        } else if test.answer.is_none() && answers == Answers::Required {
            return Err(reader.toml.error(
                span,
                "this case checks nothing. Give it `stdout`, `contains`, `matches`, `stderr`, `exit` or `writes`",
            ));
        }
        tests.push(test);
    }
    let used = reader.used;
    files.retain(|path, _| !used.iter().any(|named| Path::new(path).starts_with(named)));
    Ok(tests)
}

impl Reader<'_> {
    fn test(&mut self, number: usize, span: Range<usize>, case: Case) -> Result<Test, UsageError> {
        let files = self.files(case.files)?;
        let writes = self.files(case.writes)?;
        let stderr = self.pattern(&span, "stderr", [case.stderr, case.stderr_contains, case.stderr_matches])?;
        let output = match (&case.stdout, self.pattern(&span, "stdout", [None, case.contains, case.matches])?) {
            (None, None) if case.exit.is_some() || !writes.is_empty() || stderr.is_some() => Output::Unchecked,
            (_, None) => Output::Answer,
            (None, Some(pattern)) => Output::AnyOf(vec![pattern]),
            (Some(_), Some(_)) => return Err(self.too_many_checks(&span, "stdout")),
        };
        let mut program = case.args.map(|args| self.arguments(&args)).transpose()?.unwrap_or_default();
        let mut input = case.stdin;
        if self.args_in_input {
            let line = shlex::try_join(std::mem::take(&mut program).iter().map(String::as_str))
                .ok()
                .filter(|line| !line.contains('\n'));
            let line =
                line.ok_or_else(|| self.toml.error(span, "with `args_in_input`, the arguments must fit on one line"))?;
            input = format!("{line}\n{input}");
        }
        let name = case.name.map_or_else(|| format!("case {number}"), Spanned::into_inner);
        let expected =
            Expected { exit: Exit::Is(case.exit.unwrap_or(0).into()), output, stderr, ..Expected::default() };
        let origin = if case.sample { Origin::Sample } else { Origin::Stored };
        let test = Test::case(&name, origin, &input, Arguments { program, expected, ..Arguments::default() });
        Ok(Test { files, writes, answer: case.stdout.map(text).or(test.answer.clone()), ..test })
    }

    fn too_many_checks(&self, span: &Range<usize>, stream: &str) -> UsageError {
        let prefix = if stream == "stdout" { String::new() } else { format!("{stream}_") };
        let message =
            format!("this case has more than one of `{stream}`, `{prefix}contains` and `{prefix}matches`. Keep one");
        self.toml.error(span.clone(), &message)
    }

    /// What a stream must hold, from the keys for all of it, for a part, and for a regular expression.
    fn pattern(
        &self,
        span: &Range<usize>,
        stream: &str,
        keys: [Option<Spanned<String>>; 3],
    ) -> Result<Option<Pattern>, UsageError> {
        match keys {
            [None, None, None] => Ok(None),
            [Some(whole), None, None] => Ok(Some(Pattern::Trimmed(whole.get_ref().trim().into()))),
            [None, Some(part), None] if part.get_ref().is_empty() => {
                Err(self.toml.error(part.span(), "every output contains this. Give some text"))
            }
            [None, Some(part), None] => Ok(Some(Pattern::Contains(part.into_inner()))),
            [None, None, Some(regex)] => {
                let pattern = Pattern::Regex(format!("(?m){}", regex.get_ref())).checked();
                pattern.map(Some).map_err(|why| self.toml.error(regex.span(), &why))
            }
            _ => Err(self.too_many_checks(span, stream)),
        }
    }

    fn arguments(&self, args: &Spanned<Value>) -> Result<Vec<String>, UsageError> {
        let word = |value: &Value| match value {
            Value::String(text) => Some(text.clone()),
            Value::Integer(_) => Some(value.to_string()),
            _ => None,
        };
        let words = match args.get_ref() {
            Value::Array(items) => items.iter().map(word).collect(),
            other => word(other).and_then(|line| shlex::split(&line)),
        };
        let fit = |words: &Vec<String>| {
            words.iter().map(|word| word.len() + 1).sum::<usize>() < 64 << 10 && !words.concat().contains('\0')
        };
        words.filter(fit).ok_or_else(|| {
            self.toml.error(args.span(), "`args` is a list of up to 64 KB of text, as in [\"-n\", \"3\"]")
        })
    }

    /// A table from names to contents or to `{ path = … }`, or else one or more paths.
    fn files(&mut self, given: Option<Spanned<Value>>) -> Result<Files, UsageError> {
        let Some(given) = given else { return Ok(Files::new()) };
        let mut files = BTreeMap::new();
        let outcome = self.add_files(given.get_ref(), &mut files).and_then(|()| {
            let clash = files.keys().find(|name| !under(&files, name).is_empty());
            clash.map_or(Ok(()), |name| Err(format!("`{name}` is both a file and a folder. Rename one")))
        });
        outcome.map(|()| files).map_err(|why| self.toml.error(given.span(), &why))
    }

    fn add_files(&mut self, given: &Value, files: &mut Files) -> Result<(), String> {
        let misused = || {
            "write it as { \"data.txt\" = \"1 2 3\" }, { \"data.txt\" = { path = \"big.txt\" } }, or a path".to_owned()
        };
        match given {
            Value::String(path) => files.extend(self.at(path, None)?),
            Value::Array(paths) => paths.iter().try_for_each(|path| self.add_files(path, files))?,
            Value::Table(named) => {
                for (name, content) in named {
                    let name = name.parse::<FileName>()?.as_str().to_owned();
                    match (content, content.get("path")) {
                        (Value::String(content), _) => drop(files.insert(name, text(content))),
                        (Value::Table(only), Some(Value::String(path))) if only.len() == 1 => {
                            files.extend(self.at(path, Some(&name))?)
                        }
                        // TOML takes `data.txt = "…"` for a table called `data`.
                        (Value::Table(_), None) => {
                            return Err(format!("a name with a dot needs quotes: {}", misused()));
                        }
                        _ => return Err(misused()),
                    }
                }
            }
            _ => return Err(misused()),
        }
        Ok(())
    }

    /// The file at a path in the problem's folder, under its own name or another, or all that is in the folder there.
    fn at(&mut self, given: &str, name: Option<&str>) -> Result<Files, String> {
        let path = judge_files::inner_path(&given.replace('\\', "/")).filter(|path| !path.is_empty());
        let path = path.ok_or_else(|| format!("`{given}` leads out of the problem's folder. Copy it in"))?;
        let found = match self.files.get(&path) {
            Some(file) => Files::from([(name.or(path.rsplit('/').next()).unwrap_or(&path).into(), file.clone())]),
            None => under(self.files, &path)
                .into_iter()
                .map(|(inner, file)| (name.map_or(inner.clone(), |name| format!("{name}/{inner}")), file))
                .collect(),
        };
        if found.is_empty() {
            return Err(format!("there is no `{path}` in the problem's folder. Check the path"));
        }
        self.used.push(path);
        found.into_iter().map(|(name, file)| Ok((name, tidied(&file).map_err(|error| error.message)?))).collect()
    }
}

impl Test {
    /// A test that a file of cases gives. Its answer is only for showing, unless the output is to be like it.
    pub(crate) fn case(name: &str, origin: Origin, input: &str, arguments: Arguments) -> Self {
        let answer = match &arguments.expected.output {
            Output::Answer => None,
            Output::Unchecked => Some(Blob::empty()),
            Output::AnyOf(patterns) => Some(text(patterns.first().map_or("", |pattern| pattern.parts().0))),
        };
        Self { arguments: Arc::new(arguments), ..Self::new(name, origin, text(input), answer) }
    }
}
