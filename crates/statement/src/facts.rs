//! The bounds that sentences state, in symbols or in words.

use crate::prose::{Prose, Section, Sentence, names_in, unquoted};
use crate::term::{self, Term};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comparison {
    AtMost,
    Less,
    Unequal,
}

/// Where a value has bounds of several kinds, the first kind is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wording {
    Symbols,
    Words,
    /// Such as "positive".
    Adjective,
    /// From the story, where it may be about something else.
    Story,
}

#[derive(Clone)]
pub(crate) struct Relation {
    pub(crate) sides: [Term; 2],
    pub(crate) comparison: Comparison,
    pub(crate) wording: Wording,
    pub(crate) sentence: usize,
}

/// Bounds on something that has no name, as in "each number is at most 100".
pub(crate) struct Unnamed {
    /// The least and the greatest.
    pub(crate) range: [Option<Term>; 2],
    pub(crate) is_length: bool,
    pub(crate) words: String,
    /// The names that it seems to be about. If one is an item's, it is about nothing else.
    pub(crate) subjects: Vec<String>,
    pub(crate) sentence: usize,
}

pub(crate) struct Facts<'a> {
    pub(crate) sentences: &'a [Sentence],
    pub(crate) relations: Vec<Relation>,
    pub(crate) unnamed: Vec<Unnamed>,
    /// Each term whose sum over the cases has a limit, with that and its sentence.
    pub(crate) sums: Vec<(Term, Term, usize)>,
    /// The sentences with a comparison that could not be read.
    pub(crate) unread: Vec<usize>,
}

/// Terms with commas between them. Dots make an index stand for all.
fn list(rest: &mut &str) -> Option<Vec<Term>> {
    let mut terms = Vec::new();
    let mut ahead = *rest;
    let mut has_dots = false;
    loop {
        match ahead.trim_start().strip_prefix('…') {
            Some(after) => (ahead, has_dots) = (after, true),
            None => match Term::take(&mut ahead) {
                Some(term) => terms.push(term),
                None => break,
            },
        }
        *rest = ahead;
        let Some(after) = ahead.trim_start().strip_prefix(',') else { break };
        ahead = after;
    }
    (has_dots || !terms.is_empty()).then_some(terms)
}

type Link = (Vec<Term>, Comparison, Vec<Term>);

/// A chain such as `1 <= l < r <= n` at the start of a text, as its comparisons with the smaller side first.
fn chain(rest: &mut &str) -> Option<Vec<Link>> {
    let mut ahead = *rest;
    let mut links = Vec::new();
    let mut left =
        list(&mut ahead).filter(|terms| terms.len() == 1 || terms.iter().all(|term| term.subject().is_some()))?;
    while let Some(operator) = regex!(r"^ *(<=|>=|!=|<|>|=)").captures(ahead) {
        let start = &ahead[operator[0].len()..];
        let mut after = &ahead[operator[0].len()..];
        let Some(mut right) = list(&mut after) else { break };
        let goes_on = regex!(r"^ *[<>]").is_match(after);
        // In `1 <= a <= n, 1 <= b` the comma starts another chain.
        let is_last = right.len() > 1
            && (!goes_on
                || !links.is_empty() && !start.contains('…')
                || right.iter().any(|term| term.subject().is_none()));
        if is_last {
            after = start;
            right = vec![Term::take(&mut after)?];
        }
        ahead = after;
        match &operator[1] {
            _ if right.is_empty() => continue,
            "<=" => links.push((left, Comparison::AtMost, right.clone())),
            "<" => links.push((left, Comparison::Less, right.clone())),
            ">=" => links.push((right.clone(), Comparison::AtMost, left)),
            ">" => links.push((right.clone(), Comparison::Less, left)),
            "!=" => links.push((left, Comparison::Unequal, right.clone())),
            _ if left.iter().any(|term| matches!(term, Term::Size(_))) => {
                links.extend([
                    (left.clone(), Comparison::AtMost, right.clone()),
                    (right.clone(), Comparison::AtMost, left),
                ]);
            }
            _ => return None,
        }
        left = right;
    }
    (!links.is_empty()).then(|| {
        *rest = ahead;
        links
    })
}

/// The least and the greatest value that some words allow, and where those words are.
fn worded(text: &str) -> ([Option<Term>; 2], Vec<std::ops::Range<usize>>) {
    static PHRASES: std::sync::LazyLock<Vec<(regex::Regex, [Option<i128>; 2])>> = std::sync::LazyLock::new(|| {
        // Each has a group for its lower bound, its upper bound or both, and says what to add to them.
        let phrases = [
            (
                r"(?:between|from|range) X (?:and|to|through) X|[\[]X, ?X\]|X ?(?:부터|에서|~) ?X ?(?:까지|사이|범위|이하|의|인)|X[과와] X ?사이",
                [Some(0), Some(0)],
            ),
            (
                r"(?:not|n't|never|no) (?:be )?(?:exceed(?:s|ing)?|(?:more|greater|larger|longer|bigger) than) X|(?:at most|up to|(?:less|smaller) than or equal to|maximum [a-z ]{0,20}is) X|X ?보다 ?(?:작거나 ?같|크지 않|같거나 작|길지 않)|X ?(?:자리|글자|[가-힣])? ?(?:이하|以下|[을를이] ?(?:넘지|초과하지|넘어가지))|최대 (?:길이는 )?X|최댓값은 X",
                [None, Some(0)],
            ),
            (
                r"(?:not|no) (?:be )?(?:less|smaller|fewer|shorter) than X|(?:at least|(?:greater|larger) than or equal to) X|X ?보다 ?(?:크거나 ?같|작지 않|같거나 크)|X ?(?:자리|글자|[가-힣])? ?(?:이상|以上)|(?:최소|적어도) (?:길이는 )?X",
                [Some(0), None],
            ),
            (r"(?:less|smaller) than X|X ?보다 ?작|X ?미만", [None, Some(-1)]),
            (r"(?:greater|larger) than X|X ?보다 ?[크큰]", [Some(1), None]),
        ];
        let term = format!("({})", term::pattern());
        phrases.map(|(phrase, shifts)| (crate::compile(&phrase.replace('X', &term)), shifts)).into()
    });
    let (mut range, mut places): ([Option<Term>; 2], Vec<std::ops::Range<usize>>) = Default::default();
    for (pattern, shifts) in &*PHRASES {
        for own in pattern.captures_iter(text) {
            let place = own.get_match().range();
            if places.iter().all(|other| other.end <= place.start || place.end <= other.start) {
                let mut terms = own.iter().skip(1).flatten().map(|own| Term::parse(own.as_str()));
                for (end, shift) in range.iter_mut().zip(shifts).filter_map(|(end, shift)| Some((end, (*shift)?))) {
                    *end = end.take().or(terms.next().flatten().map(|term| term.plus(shift)));
                }
                places.push(place);
            }
        }
    }
    if regex!(r"absolute|절[대댓]값|絶対値").is_match(text) {
        range[0] = range[1].clone().map(Term::negated);
    }
    (range, places)
}

impl<'a> Facts<'a> {
    pub(crate) fn of(prose: &'a Prose) -> Self {
        let mut facts = Self {
            sentences: &prose.sentences,
            relations: Vec::new(),
            unnamed: Vec::new(),
            sums: Vec::new(),
            unread: Vec::new(),
        };
        for (number, sentence) in prose.sentences.iter().enumerate() {
            let text = unquoted(&sentence.text);
            if !facts.read_sums(&text, number) {
                facts.read_lengths(&text, number);
                let words = facts.read_symbols(&text, number);
                facts.unread.extend(words.contains(['<', '>', '=']).then_some(number));
                facts.read_words(&words, number);
            }
        }
        facts
    }

    fn relate(&mut self, sides: [Term; 2], comparison: Comparison, wording: Wording, sentence: usize) {
        let wording = if self.sentences[sentence].section == Section::Story { Wording::Story } else { wording };
        self.relations.push(Relation { sides, comparison, wording, sentence });
    }

    fn read_sums(&mut self, text: &str, sentence: usize) -> bool {
        let sum = regex!(format!(
            r"sums? of (?:all |the )*(?:values? (?:of )?)?(lengths? of (?:[a-z]{{2,}} )*)?({0})(?: and (?:the sum of )?({0}))?|({0})(?:[와과] ({0}))?의 (?:총 ?)?합",
            term::pattern()
        ));
        let is_over_cases = regex!(r"(?i)test|cases|테스트").is_match(text);
        let most = worded(text).0[1].clone().or_else(|| Term::parse(text.rsplit_once("<=")?.1.trim_end_matches(')')));
        let Some(most) = most.filter(|_| is_over_cases) else { return false };
        let before = self.sums.len();
        for own in sum.captures_iter(text) {
            for term in own.iter().skip(2).flatten().filter_map(|own| Term::parse(own.as_str())) {
                self.sums.push((
                    if own.get(1).is_some() { Term::Size(term.into()) } else { term },
                    most.clone(),
                    sentence,
                ));
            }
        }
        self.sums.len() > before
    }

    /// As in "a string s of length n", where n need not be in the input.
    fn read_lengths(&mut self, text: &str, sentence: usize) {
        let stated = regex!(
            r"(?:string ([A-Za-z]) of length|length of (?:the string )?([A-Za-z]) is(?: exactly)?) ([A-Za-z]|\d+)(?:$|,| \(| consisting)"
        );
        for own in stated.captures_iter(text) {
            let mut terms = own.iter().skip(1).flatten().filter_map(|own| Term::parse(own.as_str()));
            if let (Some(name), Some(length)) = (terms.next(), terms.next()) {
                let size = Term::Size(name.into());
                self.relate([size.clone(), length.clone()], Comparison::AtMost, Wording::Words, sentence);
                self.relate([length, size], Comparison::AtMost, Wording::Words, sentence);
            }
        }
    }

    /// Returns the text with only the names of its chains.
    fn read_symbols(&mut self, text: &str, sentence: usize) -> String {
        let text =
            regex!(r"(?i)(?:the )?length of (?:(?:the )?string )?([A-Za-z](?:_\w)?)\b ?(<)|([A-Za-z])의 길이 ?(<)")
                .replace_all(text, "|$1$3| $2$4");
        let pairs = regex!(r"\(([A-Za-z]+)_\{?i\}?, ?([A-Za-z]+)_\{?i\}?\) ?!= ?\([^()]*j[^()]*\)");
        let text = pairs.replace_all(&text, "the pairs ${1}_i and ${2}_i are distinct");
        let mut rest = &*text;
        let mut words = String::new();
        while let Some(next) = rest.chars().next() {
            let is_within_word = words.ends_with(|own: char| own.is_ascii_alphanumeric() || "_^".contains(own));
            let start = rest;
            let links = if is_within_word || next == ' ' { None } else { chain(&mut rest) };
            let Some(links) = links else {
                words.push(next);
                rest = &rest[next.len_utf8()..];
                continue;
            };
            let has_dots = start[..start.len() - rest.len()].contains('…');
            let general = |term: &Term| match term {
                Term::Name(name) if has_dots && name.len() > 1 => {
                    Term::Name(format!("{}_i", regex!(r"_.*|\d+$").replace(name, "")))
                }
                other => other.clone(),
            };
            for (left, comparison, right) in links {
                for sides in left.iter().flat_map(|a| right.iter().map(move |b| [a, b])) {
                    self.relate(sides.map(general), comparison, Wording::Symbols, sentence);
                }
            }
        }
        // "(1 <= 초기 연료 <= 500)".
        let around = regex!(format!(r"({0}) ?<(=)? ?([^<>=,()]{{2,30}}?) ?<(=)? ?({0})", term::pattern()));
        let words = around.replace_all(&words, |own: &regex::Captures<'_>| {
            let end = |term: usize, sign: usize, shift: i128| {
                Some(Term::parse(&own[term])?.plus(if own.get(sign).is_some() { 0 } else { shift }))
            };
            let is_length = regex!("length|길이").is_match(&own[3]);
            self.unnamed.push(Unnamed {
                range: [end(1, 2, 1), end(5, 4, -1)],
                is_length,
                words: own[3].into(),
                subjects: Vec::new(),
                sentence,
            });
            ""
        });
        words.into()
    }

    fn read_words(&mut self, text: &str, sentence: usize) {
        let text = regex!(r"(같고|이상이고|않고|크고|작고),? (-?\d|[A-Z]보다)").replace_all(text, "$1~$2");
        let text =
            regex!(r"((?:most|least|than|to|exceed) )(?:that|the length) of ([A-Za-z])\b").replace_all(&text, "$1|$2|");
        let mut subjects: Vec<String> = Vec::new();
        for piece in regex!(r"(?:고|며|는데|인데),? |, and |; |, (?:the|each|all|where) ").split(&text) {
            let (mut range, places) = worded(piece);
            let is_about_length =
                regex!(r"(?i)length|characters|letters|digits|long\b|길이|글자|자리|\d ?자|文字|長さ").is_match(piece);
            let adjective = match () {
                () if regex!(r"(?i)non-? ?negative|음이 아닌|음수가 아닌|또는 0|0 또는|非負").is_match(piece) => {
                    Some(0)
                }
                () => regex!(r"(?i)positive|natural|자연수|양의 정수|양수|正の?整数").is_match(piece).then_some(1),
            };
            let wording = if places.is_empty() { Wording::Adjective } else { Wording::Words };
            range[0] = range[0].take().or(adjective.map(Term::Whole));
            let first = places.iter().map(|place| place.start).min().unwrap_or(piece.len());
            let names = names_in(piece)
                .into_iter()
                .filter(|(at, _, counts)| !counts && !places.iter().any(|place| place.contains(at)));
            let (before, after): (Vec<_>, Vec<_>) =
                names.filter(|(_, name, _)| name != "i" && name != "j").partition(|(at, ..)| *at < first);
            let has_topic = regex!(r"[^에][은는] |\b(?:is|are)\b").is_match(&piece[..first]);
            let named = if has_topic && !before.is_empty() || after.is_empty() { before } else { after };
            if !named.is_empty() || has_topic && !regex!("^ ?길이").is_match(piece) {
                subjects = named.into_iter().map(|(_, name, _)| name).collect();
            }
            if range == [None, None] || regex!(r"\bsum\b|total|합[은이]|answer|정답").is_match(piece) {
                continue;
            }
            for name in &subjects {
                let subject = if is_about_length { Term::Size(Term::name(name).into()) } else { Term::name(name) };
                range[0]
                    .iter()
                    .for_each(|low| self.relate([low.clone(), subject.clone()], Comparison::AtMost, wording, sentence));
                range[1].iter().for_each(|high| {
                    self.relate([subject.clone(), high.clone()], Comparison::AtMost, wording, sentence)
                });
            }
            self.unnamed.push(Unnamed {
                range,
                is_length: is_about_length,
                words: piece.into(),
                subjects: subjects.clone(),
                sentence,
            });
        }
    }
}
