//! The `{names}` in a language's commands.

/// What they stand for. A name that is a whole argument may stand for several.
#[derive(Clone, Default)]
pub(crate) struct Placeholders(Vec<(&'static str, Vec<String>)>);

impl Placeholders {
    pub(crate) fn with(self, name: &'static str, value: impl ToString) -> Self {
        self.with_all(name, vec![value.to_string()])
    }

    pub(crate) fn with_all(mut self, name: &'static str, values: Vec<String>) -> Self {
        self.0.push((name, values));
        self
    }

    fn lookup(&self, text: &str) -> Option<&(&'static str, Vec<String>)> {
        let name = text.strip_prefix('{')?.split_once('}')?.0;
        self.0.iter().rev().find(|(known, _)| *known == name)
    }

    /// One pass from left to right, so that a value is never taken for a placeholder.
    pub(crate) fn fill(&self, mut template: &str) -> String {
        let mut text = String::new();
        while let Some(at) = template.find('{') {
            let (value, length) = self
                .lookup(&template[at..])
                .map_or(("{".into(), 1), |(name, values)| (values.join(":"), name.len() + 2));
            text.extend([&template[..at], &value]);
            template = &template[at + length..];
        }
        text + template
    }

    pub(crate) fn command(&self, template: &[String]) -> Vec<String> {
        let expand = |argument: &String| match self.lookup(argument) {
            Some((name, values)) if name.len() + 2 == argument.len() => values.clone(),
            _ => vec![self.fill(argument)],
        };
        template.iter().flat_map(expand).collect()
    }
}
