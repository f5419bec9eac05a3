//! What the judge can tell of a line for the shell: that it only builds, only installs, or just starts a program.

use judge_languages::{built_ins, first_match, known};

/// Beside each language's own. What comes before the last `&&` is passed over if it only builds, since the judge does that itself.
const BUILDERS: [&str; 2] = ["make", "chmod"];

pub(super) fn only_builds(line: &str) -> bool {
    line.split(['&', ';', '\n'])
        .filter_map(|step| step.split_whitespace().next())
        .all(|program| BUILDERS.iter().chain(known(|lore| lore.builders)).any(|builder| *builder == program))
}

/// The program that a command starts, and its arguments. `None` for a command that does more.
pub(super) fn started(command: &str) -> Option<(String, Vec<String>)> {
    let (before, last) = command.trim().trim_end_matches(';').rsplit_once(['&', ';', '\n']).unwrap_or(("", command));
    if !only_builds(before) || last.contains(['|', '<', '>', '$', '`', '*']) {
        return None;
    }
    let words = shlex::split(last)?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_launcher = |word: &str| {
        let without_version = word.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        known(|lore| lore.launchers).any(|launcher| *launcher == without_version)
    };
    let is_build_wrapper = |word: &str| known(|lore| lore.build_wrappers).any(|name| word.ends_with(name));
    let (program, arguments) = match &words[..] {
        [tool, "run", rest @ ..]
            if let Some(runner) = known(|lore| lore.runners).find(|runner| runner.tool == *tool) =>
        {
            if runner.is_given_file {
                rest.split_first()?
            } else {
                (tool, rest.splitn(2, |word| *word == "--").nth(1).unwrap_or_default())
            }
        }
        [launcher, rest @ ..] if is_launcher(launcher) => {
            let mut rest = rest;
            while let [option, after @ ..] = rest
                && option.starts_with('-')
            {
                // With these, it runs a module or a text, and no file.
                if ["-m", "-c", "-e"].contains(option) {
                    return None;
                }
                let has_value = known(|lore| lore.options_with_values).any(|other| other == option);
                rest = after.get(usize::from(has_value)..)?;
            }
            rest.split_first()?
        }
        [program, arguments @ ..] if program.starts_with("./") && !is_build_wrapper(program) => (program, arguments),
        _ => return None,
    };
    Some((program.trim_start_matches("./").into(), arguments.iter().map(|word| (*word).into()).collect()))
}

/// The word of a line that starts a tool which downloads what it builds with.
pub(super) fn fetching_builder(line: &str) -> Option<String> {
    let is_one = |word: &&str| known(|lore| lore.build_wrappers).any(|name| word.trim_start_matches("./") == *name);
    line.split_whitespace().find(is_one).map(String::from)
}

/// A line without the parts that install packages. The judge installs what the project declares, and has no root.
pub(super) fn without_installing(line: &str) -> String {
    let installs = r"^(?:sudo(?: -\w+)* )?(?:(?:\S+ -m )?pip3?|npm|yarn|pnpm|apt|apt-get|conda)(?: -\S+)* (?:install|i|ci|update|upgrade)\b|^yarn$";
    let parts = line.split(['\n', ';']).flat_map(|part| part.split("&&")).map(str::trim);
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    let kept: Vec<&str> = parts.iter().copied().filter(|part| first_match(installs, part).is_none()).collect();
    if kept.len() == parts.len() { line.trim().into() } else { kept.join(" && ") }
}

/// For a line that runs a known framework, the name of its language, and patterns for the tests that it runs.
pub(super) fn selected(line: &str) -> Option<(&'static str, Vec<String>)> {
    let line = without_installing(line);
    let (before, last) = line.rsplit_once(['&', ';', '\n']).unwrap_or(("", &line));
    let words = shlex::split(last).filter(|_| only_builds(before) && !last.contains(['|', '<', '>', '$', '`']))?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    built_ins().find_map(|language| Some((language.name, (language.unit_testing?.selection)(&words)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn installing_is_left_to_the_judge() {
        assert_eq!(without_installing("sudo -H pip3 install pytest"), "");
        assert_eq!(without_installing("npm ci && npm run build"), "npm run build");
        assert_eq!(selected("npm install && npm test").unwrap().1, ["*"]);
        assert_eq!(selected("cd a && pytest"), None);
    }

    #[test]
    fn only_a_command_that_just_starts_the_program_is_taken() {
        let words =
            |command: &str| started(command).map(|(program, arguments)| [vec![program], arguments].concat().join("|"));
        assert_eq!(words("python3.11 -u hello.py 'a b' -n").unwrap(), "hello.py|a b|-n");
        assert_eq!(words("javac *.java && java -cp . Main 3").unwrap(), "Main|3");
        assert_eq!(words("make; ./a.out").unwrap(), "a.out");
        assert_eq!(words("cargo run -q -- x").unwrap(), "cargo|x");
        for other in [
            "pytest",
            "python -m unittest",
            "make test",
            "./a.out < in.txt",
            "./a.out | sort",
            "cd x && ./a.out",
            "./gradlew test",
        ] {
            assert_eq!(words(other), None, "{other}");
        }
    }
}
