//! A Markdown statement as the LaTeX that a legacy package has.

use judge_model::{Blob, Error, Files};
use judge_problem::Problem;
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use super::symbols::{escaped, in_formula, lacking};

const FOLDER: &str = "problem_statement";
const LARGEST_PICTURE: u64 = 8 << 20;
/// LaTeX nests no more lists than this.
const DEEPEST_LIST: usize = 4;
/// Environments that are a displayed formula themselves, and may not stand in one.
const DISPLAYS: [&str; 7] = ["align", "alignat", "eqnarray", "equation", "flalign", "gather", "multline"];

/// A formula, in which MathJax allows more than LaTeX does.
fn formula(text: &str) -> String {
    let mut pieces = text.split('\\');
    let start = pieces.next().unwrap_or_default().to_owned();
    let known = pieces.fold(start, |known, piece| {
        match piece.split_at(piece.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(piece.len())) {
            ("lt", rest) => format!("{known}<{rest}"),
            ("gt", rest) => format!("{known}>{rest}"),
            _ => format!("{known}\\{piece}"),
        }
    });
    in_formula(&known)
}

fn displayed(text: &str) -> String {
    let environment = text.trim_start().strip_prefix("\\begin{").and_then(|rest| rest.split(['*', '}']).next());
    if environment.is_some_and(|name| DISPLAYS.contains(&name)) {
        formula(text)
    } else {
        format!("\\[{}\\]", formula(text))
    }
}

/// `picture` gives the name in the package of a picture that can be shown.
fn latex(markdown: &str, mut picture: impl FnMut(&str) -> Option<String>) -> String {
    let mut events = Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES).peekable();
    // The package has the title.
    if matches!(events.peek(), Some(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }))) {
        events.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    }
    let mut text = String::new();
    let mut is_verbatim = false;
    let mut address = None;
    // For each list that is open, the next item's number, if LaTeX would give it another.
    let mut lists: Vec<Option<u64>> = Vec::new();
    while let Some(event) = events.next() {
        text += &match event {
            Event::Text(content) if is_verbatim => content.replace("\\end{verbatim}", "\\end {verbatim}"),
            Event::Text(content) | Event::Html(content) | Event::InlineHtml(content) => escaped(&content),
            Event::Code(content) => format!("\\texttt{{{}}}", escaped(&content)),
            Event::InlineMath(content) => format!("${}$", formula(&content)),
            Event::DisplayMath(content) => displayed(&content),
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                address = Some(dest_url).filter(|url| link_type != LinkType::Autolink && url.contains("://"));
                String::new()
            }
            Event::End(TagEnd::Link) if let Some(url) = address.take() => format!(" (\\texttt{{{}}})", escaped(&url)),
            Event::Start(Tag::Heading { level, .. }) => {
                format!("\\{}section*{{", if level > HeadingLevel::H2 { "sub" } else { "" })
            }
            Event::Start(Tag::Emphasis) => "\\emph{".into(),
            Event::Start(Tag::Strong) => "\\textbf{".into(),
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => "}".into(),
            Event::End(TagEnd::Heading(_)) => "}\n\n".into(),
            Event::Start(Tag::List(first)) => {
                lists.push(first.filter(|first| *first != 1));
                let list = if first.is_some() { "enumerate" } else { "itemize" };
                if lists.len() > DEEPEST_LIST { "\n".into() } else { format!("\\begin{{{list}}}\n") }
            }
            Event::End(TagEnd::List(is_numbered)) => {
                lists.pop();
                let list = if is_numbered { "enumerate" } else { "itemize" };
                if lists.len() >= DEEPEST_LIST { String::new() } else { format!("\\end{{{list}}}\n\n") }
            }
            Event::Start(Tag::Item) if let Some(Some(number)) = lists.last_mut() => {
                format!("\\item[{}.] ", std::mem::replace(number, *number + 1))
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

/// Adds the statement and its pictures, and returns a warning for each thing that it has to do without.
pub(super) fn add(problem: &Problem, title: &str, files: &mut Files) -> Result<Vec<String>, Error> {
    let markdown =
        problem.statement.as_ref().map(|file| file.bytes().map(|bytes| judge_files::decode(&bytes))).transpose()?;
    let mut warnings = Vec::new();
    let body = latex(&markdown.unwrap_or_default(), |address| {
        let is_shown = [".png", ".jpg", ".jpeg", ".pdf"].iter().any(|ending| address.to_lowercase().ends_with(ending));
        let path =
            problem.folder.as_ref().zip(judge_files::inner_path(address)).map(|(folder, name)| folder.join(name));
        let content = path.filter(|_| is_shown).and_then(|path| judge_files::read_limited(&path, LARGEST_PICTURE).ok());
        if content.is_none() {
            warnings
                .push(format!("the statement goes without {address}. Put a PNG, JPEG or PDF in the problem's folder"));
        }
        files.insert(format!("{FOLDER}/{}", super::safe(address)), Blob::from_bytes(content?));
        Some(super::safe(address))
    });
    let text = format!("\\problemname{{{}}}\n\n{}\n", escaped(title), body.trim_end());
    let lacking = lacking(&text);
    if !lacking.is_empty() {
        let some = judge_model::some_of(&lacking, 5);
        warnings.push(format!(
            "LaTeX leaves {some} out of the statement, unless it has fonts for them. Check the package's PDF"
        ));
    }
    files.insert(format!("{FOLDER}/problem.en.tex"), super::text(text));
    Ok(warnings)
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

    #[test]
    fn what_markdown_allows_and_latex_does_not_is_rewritten() {
        for (markdown, wanted) in [
            ("$1 ≤ n \\lt 10¹⁸ \\ltimes πr$", "$1 \\le  n < 10{}^{18} \\ltimes \\pi r$"),
            ("a₁₂ ≠ 10⁻⁹", "a${}_{12}$ $\\ne$ 10${}^{-9}$"),
            ("$$\\begin{align*}a\\\\b\\end{align*}$$", "\\begin{align*}a\\\\b\\end{align*}"),
            ("$$\\begin{aligned}a\\end{aligned}$$", "\\[\\begin{aligned}a\\end{aligned}\\]"),
            ("[b](https://example.org/a_b)", "b (\\texttt{https://example.org/a\\_b})"),
            ("3. a\n4. b", "\\begin{enumerate}\n\\item[3.] a\n\\item[4.] b\n\\end{enumerate}"),
        ] {
            assert_eq!(super::latex(markdown, |_| None).trim_end(), wanted);
        }
        let deep = super::latex("- - - - - - a", |_| None);
        assert_eq!(["\\begin", "\\end", "\\item"].map(|word| deep.matches(word).count()), [4, 4, 6]);
        assert_eq!(super::lacking(&super::latex("é “α” 수\n\n    ≤ 수", |_| None)), ["≤", "수"]);
    }
}
