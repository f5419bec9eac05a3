//! Characters that LaTeX would take for markup, or that its usual fonts lack.

/// Each word is a sign and then the name of its command.
const COMMANDS: &str = "≤le ≥ge ≦leqq ≧geqq ≠ne ≈approx ≡equiv ×times ÷div ·cdot ⋅cdot ±pm →to ←leftarrow ↔leftrightarrow \
    ↑uparrow ↓downarrow ⇒Rightarrow ⇔Leftrightarrow …ldots ⋯cdots ⋮vdots ∑sum ∏prod √surd ∞infty ∈in ∉notin ⊂subset ⊆subseteq \
    ∪cup ∩cap ∅emptyset ∧wedge ∨vee ¬neg ⊕oplus ∀forall ∃exists ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ℓell \
    αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau φvarphi \
    χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΠPi ΣSigma ΦPhi ΨPsi ΩOmega";
/// The mark of a script, its characters, and what they stand for.
const SCRIPTS: [(char, &str, &str); 2] =
    [('^', "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ", "0123456789+-ni"), ('_', "₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢⱼₖ", "0123456789+-nijk")];

fn script(sign: char) -> Option<(char, char)> {
    SCRIPTS.iter().find_map(|(mark, small, plain)| {
        small.chars().zip(plain.chars()).find(|(form, _)| *form == sign).map(|(_, plain)| (*mark, plain))
    })
}

/// Hands `write` each character, or each run of one script, with how a formula has it if that is not as it stands.
fn translated(text: &str, write: impl Fn(char, Option<String>) -> String) -> String {
    let mark = |sign: &char| script(*sign).map(|(mark, _)| mark);
    let all = Vec::from_iter(text.chars());
    let piece = |run: &[char]| {
        let command = || COMMANDS.split(' ').find_map(|word| word.strip_prefix(run[0])).map(|name| format!("\\{name}"));
        let plain = run.iter().filter_map(|sign| script(*sign)).map(|(_, plain)| plain);
        let latex = mark(&run[0]).map(|mark| format!("{{}}{mark}{{{}}}", String::from_iter(plain)));
        write(run[0], latex.or_else(command).or_else(|| (run[0] == '−').then(|| "-".into())))
    };
    all.chunk_by(|a, b| mark(a).is_some() && mark(a) == mark(b)).map(piece).collect()
}

/// Text that stays text.
pub(super) fn escaped(text: &str) -> String {
    translated(text, |sign, latex| match (sign, latex) {
        (_, Some(latex)) => format!("${latex}$"),
        ('{' | '}' | '$' | '&' | '#' | '_' | '%', _) => format!("\\{sign}"),
        ('^' | '~', _) => format!("\\{sign}{{}}"),
        ('[' | ']', _) => format!("{{{sign}}}"),
        ('<' | '>' | '|', _) => format!("${sign}$"),
        ('\\', _) => "$\\backslash$".into(),
        _ => sign.into(),
    })
}

pub(super) fn in_formula(text: &str) -> String {
    // A space ends a command's name.
    translated(text, |sign, latex| {
        latex.map_or(sign.into(), |latex| if latex.starts_with('\\') { latex + " " } else { latex })
    })
}

/// Those of a text's characters that are neither Latin letters nor common punctuation, each once.
pub(super) fn lacking(text: &str) -> Vec<String> {
    let rare = text.chars().filter(|sign| *sign > 'ž' && !"–—‘’“”„•€".contains(*sign));
    std::collections::BTreeSet::from_iter(rare).into_iter().map(String::from).collect()
}
