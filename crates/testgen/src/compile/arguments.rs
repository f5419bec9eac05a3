//! The arguments of a kind, handed out one at a time with a clear error for each misuse.

use super::Compiler;
use crate::alphabet::{Alphabet, Spaces};
use crate::expr::{Expr, Type};
use crate::functions::Function;
use crate::size::Size;
use crate::syntax::{Form, Named, Rule, Term};
use crate::{Span, SpecError};

pub(crate) struct Arguments<'a, 'b> {
    pub(super) compiler: &'a mut Compiler<'b>,
    left: Vec<&'a Named>,
    /// The flags and options that were asked for, to suggest in place of one that is left over.
    known: Vec<&'static str>,
    usage: &'static str,
    pub(crate) span: Span,
}

impl<'a, 'b> Arguments<'a, 'b> {
    pub(super) fn new(compiler: &'a mut Compiler<'b>, given: &'a [Named], usage: &'static str, span: &Span) -> Self {
        Self { compiler, left: given.iter().collect(), known: Vec::new(), usage, span: span.clone() }
    }

    pub(crate) fn error(&self, span: &Span, problem: &str) -> SpecError {
        SpecError::new(span, format!("{problem}. For example: {}", self.usage))
    }

    fn take(&mut self, test: impl Fn(&Named) -> bool) -> Option<&'a Term> {
        let at = self.left.iter().position(|argument| test(argument))?;
        Some(&self.left.remove(at).term)
    }

    /// The next argument without a name.
    pub(crate) fn optional(&mut self) -> Option<&'a Term> {
        self.take(|argument| argument.name.is_none())
    }

    pub(crate) fn has_more(&self) -> bool {
        self.left.iter().any(|argument| argument.name.is_none())
    }

    /// The next argument without a name, unless it could be a misspelt flag.
    pub(crate) fn optional_number(&mut self) -> Option<&'a Term> {
        self.take(|argument| {
            argument.name.is_none() && matches!(argument.term.form, Form::Number(..) | Form::Binary(..))
        })
    }

    pub(crate) fn may_exceed(&self, expr: &Expr, most: i128) -> bool {
        expr.bounds(&self.compiler.spec.bounds).high > most
    }

    pub(crate) fn size_between(&mut self, [shortest, longest]: [usize; 2]) -> Size {
        let range = [shortest, longest].map(|length| Expr::int(length as i128, &self.span));
        if shortest == longest {
            Size { exact: range[0].clone(), free: None }
        } else {
            self.compiler.free_size(range, &self.span)
        }
    }

    pub(crate) fn next(&mut self, what: &str) -> Result<&'a Term, SpecError> {
        self.optional().ok_or_else(|| self.error(&self.span, &format!("{what} is missing")))
    }

    /// Flags must be asked for before the arguments without names.
    pub(crate) fn flag(&mut self, flag: &'static str) -> bool {
        self.known.push(flag);
        self.take(|argument| argument.name.is_none() && matches!(&argument.term.form, Form::Name(name) if name == flag))
            .is_some()
    }

    pub(crate) fn option(&mut self, option: &'static str) -> Option<&'a Term> {
        self.known.push(option);
        self.take(|argument| argument.is_called(option))
    }

    pub(crate) fn size(&mut self) -> Result<Size, SpecError> {
        let term = self.next("the size")?;
        self.compiler.size(term)
    }

    /// A size for something that spans lines, where nothing else could say where it ends.
    pub(crate) fn exact_size(&mut self) -> Result<Size, SpecError> {
        let size = self.size()?;
        if size.free.is_some() {
            return Err(self.error(&size.exact.span, "this size must be one number, such as a name read earlier"));
        }
        Ok(size)
    }

    pub(crate) fn range(&mut self, term: &Term) -> Result<[Expr; 2], SpecError> {
        self.compiler.range(term, &[Type::Int])
    }

    pub(crate) fn decimal_range(&mut self, term: &Term) -> Result<[Expr; 2], SpecError> {
        self.compiler.range(term, &[Type::Decimal, Type::Int])
    }

    /// The range `0..count - 1`, for cells that are positions in an alphabet or a list of words.
    pub(crate) fn positions(&self, count: usize) -> [Expr; 2] {
        [Expr::int(0, &self.span), Expr::int(count as i128 - 1, &self.span)]
    }

    /// The same, or with `first = k` only the first k of them.
    pub(crate) fn first_positions(&mut self, count: usize, first: Option<&Term>) -> Result<[Expr; 2], SpecError> {
        let [low, high] = self.positions(count);
        let Some(term) = first else { return Ok([low, high]) };
        let last = self.compiler.typed(term, &[Type::Int])?.plus(-1);
        Ok([low, Expr::call(Function::Min, vec![high, last], &term.span)])
    }

    pub(crate) fn rules(&self) -> &[Rule] {
        &self.compiler.rules
    }

    pub(crate) fn whole(&mut self, term: &Term) -> Result<Expr, SpecError> {
        self.compiler.typed(term, &[Type::Int])
    }

    pub(crate) fn may_fall_below(&self, expr: &Expr, least: i128) -> bool {
        expr.bounds(&self.compiler.spec.bounds).low < least
    }

    pub(crate) fn constant(&mut self, term: &Term, least: i128, most: i128) -> Result<i128, SpecError> {
        let number =
            self.compiler.typed(term, &[Type::Int])?.constant().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| self.error(&term.span, &format!("expected a fixed number from {least} to {most}")))
    }

    pub(crate) fn constant_option(
        &mut self,
        option: &'static str,
        least: i128,
        most: i128,
    ) -> Result<Option<i128>, SpecError> {
        self.option(option).map(|term| self.constant(term, least, most)).transpose()
    }

    pub(crate) fn text(&self, term: &Term) -> Result<String, SpecError> {
        match &term.form {
            Form::Text(text) => Ok(text.clone()),
            _ => Err(self.error(&term.span, "expected text in quotes")),
        }
    }

    pub(crate) fn text_option(&mut self, option: &'static str) -> Result<Option<String>, SpecError> {
        self.option(option).map(|term| self.text(term)).transpose()
    }

    /// The characters of `"abc"` or `[a-c]`.
    pub(crate) fn alphabet(&self, term: &Term, spaces: Spaces) -> Result<Alphabet, SpecError> {
        let symbols: Vec<char> = match &term.form {
            Form::Text(text) => text.chars().collect(),
            Form::Class(members) => members.clone(),
            _ => Vec::new(),
        };
        if symbols.is_empty() || symbols.iter().any(|symbol| symbol.is_control()) {
            return Err(self.error(&term.span, "expected the allowed characters, as \"abc\" or [a-z]"));
        }
        if spaces == Spaces::Refused && symbols.iter().any(|symbol| symbol.is_whitespace()) {
            return Err(SpecError::new(&term.span, "a space would end this item. For text with spaces, use `line`"));
        }
        Ok(Alphabet::new(symbols))
    }

    pub(super) fn finish(&self) -> Result<(), SpecError> {
        let Some(extra) = self.left.first() else { return Ok(()) };
        let (word, span) = match (&extra.name, &extra.term.form) {
            (Some((name, span)), _) => (name, span),
            (None, Form::Name(name)) => (name, &extra.term.span),
            (None, Form::Range(..)) if self.usage.starts_with("int(") => {
                return Err(SpecError::new(&self.span, "`int` is one number. For n of them, write ints(n, 1..10)"));
            }
            _ => return Err(self.error(&extra.term.span, "this argument is one too many")),
        };
        if self.known.is_empty() || self.known.contains(&word.as_str()) {
            return Err(self.error(span, &format!("`{word}` cannot be used like this")));
        }
        let advice = judge_model::did_you_mean(word, self.known.iter().copied());
        Err(SpecError::new(span, format!("unknown argument `{word}`. {advice}")))
    }
}
