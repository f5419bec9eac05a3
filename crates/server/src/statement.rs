//! A problem's Markdown as HTML that is safe to show, with its formulas as MathML and its pictures at hand.

use std::path::Path;

use judge_model::{Context, Error};
use judge_problem::Problem;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use pulldown_latex::config::DisplayMode;

/// Room for a photograph. Every picture is held in memory for as long as the server runs.
const LARGEST_PICTURE: u64 = 8 << 20;
const PICTURES: [(&str, &str); 6] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];
/// Any other tag is shown as it was typed, since it is likelier to be `vector<int>` than markup.
const TAGS: &str = "a b blockquote br center code details div em h1 h2 h3 h4 hr i img kbd li ol p pre span strong sub summary sup table tbody td th thead tr u ul var !--";
const MATH_TAGS: &str = "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover";
const MATH_ATTRIBUTES: &str = "accent display displaystyle fence largeop linethickness lspace mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy symmetric width";

#[derive(Default)]
pub(crate) struct Statement {
    pub(crate) html: String,
    /// Those that it shows, each with its media type. No other file of the problem is ever served.
    pub(crate) pictures: Vec<(&'static str, Vec<u8>)>,
}

/// `None` for one that does not parse.
fn formula(latex: &str, display_mode: DisplayMode) -> Option<String> {
    let storage = pulldown_latex::Storage::new();
    let mut mathml = String::new();
    let events: Vec<_> = pulldown_latex::Parser::new(latex, &storage).collect();
    let config = pulldown_latex::RenderConfig { display_mode, ..Default::default() };
    if events.iter().any(Result::is_err) {
        return None;
    }
    pulldown_latex::push_mathml(&mut mathml, events.into_iter(), config).ok()?;
    Some(mathml)
}

fn has_known_tags(html: &str) -> bool {
    let name =
        |tag: &str| tag.trim_start_matches('/').split([' ', '>', '/', '\n']).next().unwrap_or_default().to_lowercase();
    html.split('<').skip(1).all(|tag| TAGS.split(' ').any(|known| known == name(tag)))
}

/// Before it is made safe. A title at the start is left out, since the page has one.
fn markup(markdown: &str) -> String {
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut events = Parser::new_ext(markdown, options).peekable();
    if matches!(events.peek(), Some(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }))) {
        events.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    }
    let events =
        events.map(|event| match event {
            Event::InlineMath(latex) => formula(&latex, DisplayMode::Inline)
                .map_or(Event::Code(latex), |mathml| Event::InlineHtml(mathml.into())),
            Event::DisplayMath(latex) => formula(&latex, DisplayMode::Block)
                .map_or(Event::Code(latex), |mathml| Event::InlineHtml(mathml.into())),
            Event::Html(html) | Event::InlineHtml(html) if !has_known_tags(&html) => Event::Text(html),
            other => other,
        });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

fn picture(folder: Option<&Path>, address: &str) -> Option<(&'static str, Vec<u8>)> {
    let name = judge_files::inner_path(&percent_encoding::percent_decode_str(address).decode_utf8().ok()?)?;
    let (_, kind) = PICTURES.iter().find(|(extension, _)| name.to_lowercase().ends_with(&format!(".{extension}")))?;
    Some((kind, judge_files::read_limited(&folder?.join(name), LARGEST_PICTURE).ok()?))
}

impl Statement {
    pub(crate) fn of(problem: &Problem, context: &Context) -> Result<Self, Error> {
        let Some(text) = &problem.statement else { return Ok(Self::default()) };
        let (sender, addresses) = std::sync::mpsc::channel::<String>();
        let count = std::sync::atomic::AtomicUsize::new(0);
        let route = crate::address::problem_path(&problem.name);
        let mut cleaner = ammonia::Builder::default();
        cleaner.add_tags(MATH_TAGS.split(' '));
        for tag in MATH_TAGS.split(' ') {
            cleaner.add_tag_attributes(tag, MATH_ATTRIBUTES.split(' '));
        }
        cleaner.attribute_filter(move |tag, attribute, value| match (tag, attribute) {
            ("img", "src") => {
                sender.send(value.into()).ok()?;
                Some(format!("{route}/pictures/{}", count.fetch_add(1, std::sync::atomic::Ordering::Relaxed)).into())
            }
            _ => Some(value.into()),
        });
        let html = cleaner.clean(&markup(&judge_files::decode(&text.bytes()?))).to_string();
        let folder = problem.unpacked.as_ref().map(|unpacked| unpacked.path()).or(problem.folder.as_deref());
        let find = |address: String| {
            picture(folder, &address).unwrap_or_else(|| {
                context.warn(format!("the statement of `{}` cannot show {address}. Put a PNG, JPEG, GIF, WebP or SVG of up to 8 MB in the problem's folder", problem.name));
                Default::default()
            })
        };
        Ok(Self { html, pictures: addresses.try_iter().map(find).collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn html(markdown: &'static str) -> String {
        let problem =
            Problem { statement: Some(judge_model::Blob::from_bytes(markdown.as_bytes())), ..Problem::named("p") };
        Statement::of(&problem, &Context::default()).unwrap().html
    }

    #[test]
    fn formulas_become_mathml_and_code_stays_text() {
        let shown = html("# Title\n\nA vector<int> with $a_i < 10^9$, x<sub>1</sub> and $\\nosuch$.");
        for part in ["vector&lt;int&gt;", "<msup>", "&lt;</mo>", "<sub>1</sub>", "<code>\\nosuch</code>"] {
            assert!(shown.contains(part), "{part} in {shown}");
        }
        assert!(!shown.contains("Title"));
    }

    #[test]
    fn nothing_in_a_statement_can_run() {
        let shown =
            html("<script>a()</script>\n\n<img src=x onerror=a()> [l](javascript:a()) $\\text{<script>a()</script>}$");
        assert!(["<script", "onerror", "javascript:"].iter().all(|part| !shown.contains(part)), "{shown}");
    }
}
