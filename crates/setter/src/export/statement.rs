//! A Markdown statement as the LaTeX that a legacy package has.

use judge_model::{Blob, Error, Files};
use judge_problem::Problem;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

const FOLDER: &str = "problem_statement";
const LARGEST_PICTURE: u64 = 8 << 20;
/// What LaTeX's usual fonts lack outside a formula.
const SYMBOLS: [(char, &str); 14] = [
    ('≤', "\\le"),
    ('≥', "\\ge"),
    ('≠', "\\ne"),
    ('×', "\\times"),
    ('·', "\\cdot"),
    ('−', "-"),
    ('→', "\\to"),
    ('…', "\\ldots"),
    ('<', "<"),
    ('>', ">"),
    ('|', "|"),
    ('²', "{}^2"),
    ('³', "{}^3"),
    ('\\', "\\backslash"),
];

fn escaped(text: &str) -> String {
    let each = text.chars().map(|own| match own {
        '{' | '}' | '$' | '&' | '#' | '_' | '%' => format!("\\{own}"),
        '^' | '~' => format!("\\{own}{{}}"),
        '[' | ']' => format!("{{{own}}}"),
        _ => {
            SYMBOLS.iter().find(|(symbol, _)| *symbol == own).map_or(own.to_string(), |(_, latex)| format!("${latex}$"))
        }
    });
    each.collect()
}

/// `picture` gives the name in the package of a picture that can be shown.
fn latex(markdown: &str, mut picture: impl FnMut(&str) -> Option<String>) -> String {
    let mut events = Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES).peekable();
    // The package has the title.
    if matches!(events.peek(), Some(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }))) {
        events.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    }
    let (mut text, mut is_verbatim) = (String::new(), false);
    while let Some(event) = events.next() {
        text += &match event {
            Event::Text(own) if is_verbatim => own.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(own) | Event::Html(own) | Event::InlineHtml(own) => escaped(&own),
            Event::Code(own) => format!("\\texttt{{{}}}", escaped(&own)),
            Event::InlineMath(own) => format!("${own}$"),
            Event::DisplayMath(own) => format!("\\[{own}\\]"),
            Event::Start(Tag::Heading { level, .. }) => {
                format!("\\{}section*{{", if level > HeadingLevel::H2 { "sub" } else { "" })
            }
            Event::Start(Tag::Emphasis) => "\\emph{".into(),
            Event::Start(Tag::Strong) => "\\textbf{".into(),
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}".into(),
            Event::End(TagEnd::Heading(_)) => "}\n\n".into(),
            Event::Start(Tag::List(first)) => {
                format!("\\begin{{{}}}\n", if first.is_some() { "enumerate" } else { "itemize" })
            }
            Event::End(TagEnd::List(is_numbered)) => {
                format!("\\end{{{}}}\n\n", if is_numbered { "enumerate" } else { "itemize" })
            }
            Event::Start(Tag::Item) => "\\item ".into(),
            Event::Start(Tag::BlockQuote(_)) => "\\begin{quote}\n".into(),
            Event::End(TagEnd::BlockQuote(_)) => "\\end{quote}\n\n".into(),
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                is_verbatim = !is_verbatim;
                format!("\\{}{{verbatim}}\n", if is_verbatim { "begin" } else { "end" })
            }
            Event::Start(Tag::Table(columns)) => format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len())),
            Event::End(TagEnd::TableCell) if matches!(events.peek(), Some(Event::Start(Tag::TableCell))) => {
                " & ".into()
            }
            Event::End(TagEnd::TableHead) => " \\\\ \\hline\n".into(),
            Event::End(TagEnd::TableRow) | Event::HardBreak => " \\\\\n".into(),
            Event::End(TagEnd::Table) => "\\end{tabular}\n\n".into(),
            Event::Start(Tag::Image { dest_url, .. }) if let Some(name) = picture(&dest_url) => {
                events.find(|event| matches!(event, Event::End(TagEnd::Image)));
                format!("\\includegraphics[width=0.5\\textwidth]{{{name}}}")
            }
            Event::End(TagEnd::Paragraph) => "\n\n".into(),
            Event::End(TagEnd::Item) | Event::SoftBreak => "\n".into(),
            _ => String::new(),
        };
    }
    text
}

/// Adds the statement and its pictures, and returns the pictures that it has to do without.
pub(super) fn add(problem: &Problem, title: &str, files: &mut Files) -> Result<Vec<String>, Error> {
    let markdown =
        problem.statement.as_ref().map(|own| own.bytes().map(|bytes| judge_files::decode(&bytes))).transpose()?;
    let mut missing = Vec::new();
    let body = latex(&markdown.unwrap_or_default(), |address| {
        let is_shown = [".png", ".jpg", ".jpeg", ".pdf"].iter().any(|ending| address.to_lowercase().ends_with(ending));
        let path =
            problem.folder.as_ref().zip(judge_files::inner_path(address)).map(|(folder, name)| folder.join(name));
        let content = path.filter(|_| is_shown).and_then(|path| judge_files::read_limited(&path, LARGEST_PICTURE).ok());
        missing.extend(content.is_none().then(|| address.to_owned()));
        files.insert(format!("{FOLDER}/{}", super::safe(address)), Blob::from_bytes(content?));
        Some(super::safe(address))
    });
    let text = format!("\\problemname{{{}}}\n\n{}\n", escaped(title), body.trim_end());
    files.insert(format!("{FOLDER}/problem.en.tex"), super::text(text));
    Ok(missing)
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_is_translated_and_text_stays_text() {
        let shown =
            super::latex("# Title\n\n50% of $a_i$ is `x_1` ≤ **2**.\n\n## Input\n\n- one\n\n```\n#_\n```", |_| None);
        let wanted = "50\\% of $a_i$ is \\texttt{x\\_1} $\\le$ \\textbf{2}.\n\n\\section*{Input}\n\n\\begin{itemize}\n\\item one\n\\end{itemize}\n\n\\begin{verbatim}\n#_\n\\end{verbatim}\n";
        assert_eq!(shown, wanted);
    }
}
