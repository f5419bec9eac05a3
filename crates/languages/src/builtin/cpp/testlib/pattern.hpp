// testlib's patterns. They differ from regular expressions: a repetition never gives back what it took, a space counts only
// after a backslash, and brackets make a group only if it reaches to the end.

constexpr size_t ANY_NUMBER = INT_MAX;
// The letters that are made, the simplest first.
constexpr char PLAIN_LETTERS[] =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.!\"#$%&'()*+,-/:;<=>?@[\\]^_`{|}~ ";

using LetterSet = std::bitset<256>;

std::string plain_letters_of(const LetterSet &set) {
    std::string letters;
    for (const char *letter = PLAIN_LETTERS; *letter; letter++) {
        if (set[uint8_t(*letter)]) letters += *letter;
    }
    return letters;
}

struct Repetition {
    LetterSet set;
    size_t fewest = 1, most = 1;
    // Those of the set that are made.
    std::string letters;

    bool has(char letter) const { return set[uint8_t(letter)]; }
};

// One way to match, with no alternatives left in it.
struct Branch {
    std::vector<Repetition> parts;

    bool matches(const std::string &text) const {
        size_t at = 0;
        for (const Repetition &part : parts) {
            size_t start = at;
            while (at < text.size() && at - start < part.most && part.has(text[at])) at++;
            if (at - start < part.fewest) return false;
        }
        return at == text.size();
    }

    size_t length(size_t Repetition::*end) const {
        size_t sum = 0;
        for (const Repetition &part : parts) sum += part.*end;
        return sum < ANY_NUMBER ? sum : ANY_NUMBER;
    }

    // Its only match, or else nothing.
    std::string word() const {
        std::string text;
        for (const Repetition &part : parts) {
            if (part.letters.size() != 1 || part.fewest != part.most) return "";
            text.append(part.most, part.letters[0]);
        }
        return text;
    }
};

class PatternParser {
    struct Symbol {
        char letter;
        bool is_escaped;
    };
    const std::string &source;
    std::vector<Symbol> symbols;
    size_t at = 0, end = 0;

    [[noreturn]] void refuse() const { reject("the validator has an illegal pattern: " + source); }
    bool is(size_t place, char sign) const { return place < end && symbols[place].letter == sign && !symbols[place].is_escaped; }

    bool passes(char sign) {
        bool is_next = is(at, sign);
        at += is_next;
        return is_next;
    }

    uint8_t letter() {
        if (at >= end) refuse();
        return uint8_t(symbols[at++].letter);
    }

    LetterSet set() {
        LetterSet members;
        if (!passes('[')) return members.set(letter());
        bool is_negated = passes('^');
        while (!passes(']')) {
            uint8_t first = letter();
            uint8_t last = is(at, '-') && !is(at + 1, ']') && passes('-') ? letter() : first;
            if (first > last) refuse();
            for (unsigned code = first; code <= last; code++) members.set(code);
        }
        return is_negated ? ~members : members;
    }

    size_t count() {
        size_t start = at, number = 0;
        while (at < end && isdigit(uint8_t(symbols[at].letter))) number = number * 10 + size_t(letter() - '0');
        if (at == start) refuse();
        return number;
    }

    Repetition repetition() {
        Repetition part;
        part.set = set();
        part.letters = plain_letters_of(part.set);
        if (passes('{')) {
            part.fewest = part.most = count();
            if (passes(',') && !is(at, '}')) part.most = count();
            if (!passes('}') || part.fewest > part.most) refuse();
        } else if (is(at, '?') || is(at, '*') || is(at, '+')) {
            char sign = char(letter());
            part.fewest = sign == '+';
            part.most = sign == '?' ? 1 : ANY_NUMBER;
        }
        return part;
    }

    // The first place from `at` on at which `sign` stands outside all brackets. A closing one may be their own end.
    size_t outermost(char sign) const {
        int depth = 0;
        for (size_t place = at; place < end; place++) {
            depth += is(place, '(') - is(place, ')');
            if (depth < 0) refuse();
            if (depth == 0 && is(place, sign)) return place;
        }
        if (depth > 0) refuse();
        return end;
    }

    void add_branches(Branch before, size_t first, size_t last, std::vector<Branch> &branches) {
        at = first;
        end = last;
        size_t bar = outermost('|');
        if (bar < last) {
            add_branches(before, first, bar, branches);
            return add_branches(before, bar + 1, last, branches);
        }
        do {
            if (is(at, '(') && outermost(')') + 1 == last) return add_branches(before, at + 1, last - 1, branches);
            before.parts.push_back(repetition());
            // testlib refuses a pattern whose rest has lost its balance, as it has after a bracket that made no group.
            if (at < last) outermost('|');
        } while (at < last);
        branches.push_back(before);
    }

public:
    explicit PatternParser(const std::string &source) : source(source) {
        for (size_t place = 0; place < source.size(); place++) {
            bool is_escaped = source[place] == '\\';
            place += is_escaped;
            if (is_escaped || source[place] != ' ') symbols.push_back({source[place], is_escaped});
        }
    }

    std::vector<Branch> branches() {
        std::vector<Branch> all;
        add_branches({}, 0, symbols.size(), all);
        return all;
    }
};

struct Pattern {
    std::string source;
    std::vector<Branch> branches;
    // Its few matches, if each branch has only one.
    std::vector<std::string> words;
    LetterSet set;
    size_t shortest = ANY_NUMBER, longest = 0;

    Pattern() = default;

    explicit Pattern(const std::string &text) : source(text), branches(PatternParser(text).branches()) {
        for (const Branch &branch : branches) {
            for (const Repetition &part : branch.parts) set |= part.set;
            shortest = lesser(shortest, branch.length(&Repetition::fewest));
            longest = greater(longest, branch.length(&Repetition::most));
            if (!branch.word().empty()) words.push_back(branch.word());
        }
        if (words.size() < branches.size()) words.clear();
    }

    bool matches(const std::string &text) const {
        for (const Branch &branch : branches) {
            if (branch.matches(text)) return true;
        }
        return false;
    }

    // Whether it says only what may not come, and so little of what does.
    bool is_wide() const { return set.count() > 128; }
};
