// Reads an input as strictly as testlib's validators do.

constexpr char BLANKS[] = " \t\r\n";
constexpr char END_OF_INPUT = char(255);

bool is_blank(char symbol) { return symbol && strchr(BLANKS, symbol); }

std::string digits_of(Number number) {
    char digits[48], *first = digits + sizeof digits;
    uint64_t rest = uint64_t(number < 0 ? -number : number);
    do *--first = char('0' + rest % 10);
    while (rest /= 10);
    if (number < 0) *--first = '-';
    return {first, digits + sizeof digits};
}

std::string quoted(const std::string &text) { return '"' + (text.size() > 60 ? text.substr(0, 60) + "..." : text) + '"'; }

std::string called(const std::string &name) { return name.empty() ? "the value" : name; }

char next_symbol() { return attempt->at < attempt->text.size() ? attempt->text[attempt->at] : END_OF_INPUT; }

std::string what_is_next() {
    if (attempt->at >= attempt->text.size()) return "the end of the input";
    char symbol = next_symbol();
    if (is_blank(symbol)) return symbol == ' ' ? "a space" : symbol == '\t' ? "a tab" : "the end of the line";
    return quoted(attempt->text.substr(attempt->at, attempt->text.find_first_of(BLANKS, attempt->at) - attempt->at));
}

void check_symbol(char wanted) {
    if (attempt->at >= attempt->text.size() || next_symbol() != wanted) {
        std::string name = wanted == ' ' ? "a space" : wanted == '\n' ? "the end of the line" : quoted({wanted});
        reject("expected " + name + ", found " + what_is_next());
    }
    attempt->at++;
    attempt->is_at_line_start |= wanted == '\n';
}

// A line's end is left to be read.
std::string check_text(Reach reach) {
    const std::string &text = attempt->text;
    size_t start = attempt->at, end = start;
    auto is_over = [&] { return reach == Reach::token ? is_blank(text[end]) : text[end] == '\n' || !text.compare(end, 2, "\r\n"); };
    while (end < text.size() && !is_over()) end++;
    if (reach == Reach::token && end == start) reject("expected a value, found " + what_is_next());
    attempt->at = end;
    return text.substr(start, end - start);
}

// Whether a text is digits, with no zero before them.
bool is_natural(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == text.npos && (text[0] != '0' || text.size() == 1);
}

Number check_number(const std::string &name, Range range) {
    std::string token = check_text(Reach::token);
    std::string_view digits = std::string_view(token).substr(token[0] == '-');
    if (!is_natural(digits) || digits.size() > 20 || token == "-0") reject("expected a whole number, found " + quoted(token));
    Number number = 0;
    for (char digit : digits) number = number * 10 + (digit - '0');
    if (token[0] == '-') number = -number;
    if (range.hold(number) != number || range.count() < 1) {
        reject(called(name) + " is " + token + ", and must be from " + digits_of(range.low) + " to " + digits_of(range.high));
    }
    return number;
}

double check_real(const std::string &name, double low, double high, Digits digits) {
    std::string token = check_text(Reach::token);
    char *end;
    double real = strtod(token.c_str(), &end);
    bool is_real = !*end && token.find_first_not_of("0123456789.eE+-") == token.npos;
    if (is_real && digits.most >= 0) {
        size_t sign = token[0] == '-', point = lesser(token.find('.'), token.size());
        int places = point < token.size() ? int(token.size() - point - 1) : 0;
        is_real = is_natural(std::string_view(token).substr(sign, point - sign)) && token.back() != '.' &&
                  token.find_first_of("eE") == token.npos && digits.fewest <= places && places <= digits.most && !(sign && real == 0);
    }
    if (!is_real) reject("expected a real number as the validator writes it, found " + quoted(token));
    if (real < low || real > high) reject(called(name) + " is " + token + ", which is out of its range");
    return real;
}
