// What the judge's testlib.h asks of the runtime behind it. Each read either checks the input, or makes it.
#pragma once

#include <string>

namespace judge_testlib {

using Number = __int128;

// Where in the validator a read stands. Reads from one place are alike, as the elements of an array are.
struct Place {
    unsigned line, column;
};

enum class Bounds { stated, of_the_type };
enum class Reach { token, line };

// How many digits follow a real number's point. With `most` below zero, any notation will do.
struct Digits {
    int fewest, most;
};

Number read_number(Place place, const std::string &name, Number low, Number high, Bounds bounds);
double read_real(Place place, const std::string &name, double low, double high, Digits digits, Bounds bounds);
std::string read_text(Place place, const std::string &name, const std::string &pattern, Reach reach);
char read_any_char(Place place);
void read_exactly(char wanted);
void read_end();

bool is_at_end();
// Reads a line's end if that is next, and says whether it was.
bool passes_line_end();
char peek();
void unread(char symbol);
// Passes over these symbols, however many come.
void skip(const char *symbols);

bool matches(const std::string &pattern, const std::string &text);

void check_passed(unsigned line);
// Returns only if someone will read the message, which is then given to `reject`.
void check_failed(unsigned line);
[[noreturn]] void reject(const std::string &message);

}  // namespace judge_testlib
