// The part of testlib's interface that validators use. Built against this, a validator can make inputs as well as check them.
#ifndef _TESTLIB_H_
#define _TESTLIB_H_

// Validators rely on testlib to include these.
#include <algorithm>
#include <cctype>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <iostream>
#include <iterator>
#include <limits>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>
#if __cplusplus > 201703L && __has_include(<source_location>)
#include <source_location>
#endif

#include "judge_reads.h"

namespace judge_testlib {

#if defined(__clang__)
inline Place here(unsigned line = __builtin_LINE(), unsigned column = __builtin_COLUMN()) { return {line, column}; }
#elif defined(__cpp_lib_source_location)
inline Place here(std::source_location at = std::source_location::current()) { return {at.line(), at.column()}; }
#else
inline Place here(unsigned line = __builtin_LINE()) { return {line, 0}; }
#endif

inline std::string printed(const char *form, ...) {
    va_list arguments, again;
    va_start(arguments, form);
    va_copy(again, arguments);
    std::string text(std::max(std::vsnprintf(nullptr, 0, form, again), 0), '\0');
    va_end(again);
    std::vsnprintf(&text[0], text.size() + 1, form, arguments);
    va_end(arguments);
    return text;
}

inline std::vector<std::string> &command_line() {
    static std::vector<std::string> words;
    return words;
}

inline std::string option(const std::string &name) {
    auto found = std::find(command_line().begin(), command_line().end(), name);
    return command_line().end() - found > 1 ? found[1] : "";
}

}  // namespace judge_testlib

#define LF ((char)10)
#define CR ((char)13)
#define TAB ((char)9)
#define SPACE ((char)' ')
#define EOFC (255)

enum TResult { _ok, _wa, _pe, _fail };

// For a literal, this is a better match than `std::format`.
template <typename... Values>
std::string format(const char *form, Values... values) { return judge_testlib::printed(form, values...); }

template <typename... Values>
std::string format(const std::string &form, Values... values) { return judge_testlib::printed(form.c_str(), values...); }

// An expression that starts with a name, so that `inf.ensuref(…)` is one too. The message is made only for a failure.
#define ensuref(condition, ...) \
    __testlib_holds(static_cast<bool>(condition), __LINE__) ? void() : judge_testlib::reject(::format(__VA_ARGS__))
#define ensure(condition) ensuref(condition, "Condition failed: \"%s\"", #condition)
#define ensure_ext ensure

inline bool __testlib_holds(bool holds, unsigned line) {
    holds ? judge_testlib::check_passed(line) : judge_testlib::check_failed(line);
    return holds;
}

[[noreturn]] inline void quit(TResult result, const std::string &message, unsigned line = __builtin_LINE()) {
    if (result == _ok) std::exit(0);
    judge_testlib::check_failed(line);
    judge_testlib::reject(message);
}

#define quitf(result, ...) quit(result, ::format(__VA_ARGS__))

template <typename... Values>
void quitif(bool condition, TResult result, const char *form, Values... values) {
    if (condition) quitf(result, form, values...);
}

class pattern {
    std::string text;

public:
    pattern(std::string text) : text(text) {}
    pattern(const char *text) : text(text) {}
    bool matches(const std::string &candidate) const { return judge_testlib::matches(text, candidate); }
    const std::string &src() const { return text; }
};

struct InStream {
    using Bounds = judge_testlib::Bounds;
    using Name = const std::string &;
    using Place = judge_testlib::Place;
    using Reach = judge_testlib::Reach;

#define JUDGE_HERE Place place = judge_testlib::here()

    // `one` reads a value, and `many` so many with a space between them.
#define JUDGE_WHOLE(Type, one, many) \
    Type one(Type low, Type high, Name name = "", JUDGE_HERE) { \
        return static_cast<Type>(judge_testlib::read_number(place, name, low, high, Bounds::stated)); \
    } \
    Type one(JUDGE_HERE) { \
        using Limits = std::numeric_limits<Type>; \
        return static_cast<Type>(judge_testlib::read_number(place, "", Limits::min(), Limits::max(), Bounds::of_the_type)); \
    } \
    std::vector<Type> many(int size, Type low, Type high, Name name = "", int = 1, JUDGE_HERE) { \
        return row<Type>(size, ' ', [&] { return one(low, high, name, place); }); \
    } \
    std::vector<Type> many(int size, int = 1, JUDGE_HERE) { \
        return row<Type>(size, ' ', [&] { return one(place); }); \
    }

#define JUDGE_REAL(one, many, strict_one, strict_many) \
    double one(double low, double high, Name name = "", JUDGE_HERE) { \
        return judge_testlib::read_real(place, name, low, high, {0, -1}, Bounds::stated); \
    } \
    double one(JUDGE_HERE) { return judge_testlib::read_real(place, "", -1e300, 1e300, {0, -1}, Bounds::of_the_type); } \
    std::vector<double> many(int size, double low, double high, Name name = "", int = 1, JUDGE_HERE) { \
        return row<double>(size, ' ', [&] { return one(low, high, name, place); }); \
    } \
    std::vector<double> many(int size, int = 1, JUDGE_HERE) { \
        return row<double>(size, ' ', [&] { return one(place); }); \
    } \
    double strict_one(double low, double high, int fewest, int most, Name name = "", JUDGE_HERE) { \
        return judge_testlib::read_real(place, name, low, high, {fewest, most}, Bounds::stated); \
    } \
    std::vector<double> strict_many(int size, double low, double high, int fewest, int most, Name name = "", int = 1, \
                                    JUDGE_HERE) { \
        return row<double>(size, ' ', [&] { return strict_one(low, high, fewest, most, name, place); }); \
    }

#define JUDGE_TEXT(one, many, into, reach, gap) \
    std::string one(const pattern &form, Name name = "", JUDGE_HERE) { \
        return judge_testlib::read_text(place, name, form.src(), reach); \
    } \
    std::string one(JUDGE_HERE) { return one("[^]*", "", place); } \
    std::vector<std::string> many(int size, const pattern &form, Name name = "", int = 1, JUDGE_HERE) { \
        return row<std::string>(size, gap, [&] { return one(form, name, place); }); \
    } \
    std::vector<std::string> many(int size, int = 1, JUDGE_HERE) { return many(size, "[^]*", "", 1, place); } \
    void into(std::string &text, const pattern &form = "[^]*", Name name = "", JUDGE_HERE) { \
        text = one(form, name, place); \
    }

    JUDGE_WHOLE(int, readInt, readInts)
    JUDGE_WHOLE(int, readInteger, readIntegers)
    JUDGE_WHOLE(long long, readLong, readLongs)
    JUDGE_WHOLE(unsigned long long, readUnsignedLong, readUnsignedLongs)
    JUDGE_REAL(readReal, readReals, readStrictReal, readStrictReals)
    JUDGE_REAL(readDouble, readDoubles, readStrictDouble, readStrictDoubles)
    JUDGE_TEXT(readToken, readTokens, readTokenTo, Reach::token, ' ')
    JUDGE_TEXT(readWord, readWords, readWordTo, Reach::token, ' ')
    JUDGE_TEXT(readLine, readLines, readLineTo, Reach::line, 0)
    JUDGE_TEXT(readString, readStrings, readStringTo, Reach::line, 0)

    char readChar(JUDGE_HERE) { return judge_testlib::read_any_char(place); }
    char nextChar(JUDGE_HERE) { return readChar(place); }
    void skipChar(JUDGE_HERE) { readChar(place); }
    void nextLine(JUDGE_HERE) { readLine(place); }
    char readChar(char wanted) {
        judge_testlib::read_exactly(wanted);
        return wanted;
    }
    char readSpace() { return readChar(' '); }
    void readEoln() { readChar('\n'); }
    void readEof() { judge_testlib::read_end(); }

    char curChar() { return judge_testlib::peek(); }
    void unreadChar(char symbol) { judge_testlib::unread(symbol); }
    void skipBlanks() { judge_testlib::skip(" \t\r\n"); }
    bool eof() { return judge_testlib::is_at_end(); }
    bool eoln() { return judge_testlib::passes_line_end(); }
    bool seekEof() {
        skipBlanks();
        return eof();
    }
    bool seekEoln() {
        judge_testlib::skip(" \t");
        return eoln();
    }

    void setTestCase(int) {}
    bool __testlib_holds(bool holds, unsigned line) { return ::__testlib_holds(holds, line); }
    [[noreturn]] void quit(TResult result, Name message, unsigned line = __builtin_LINE()) { ::quit(result, message, line); }

private:
    template <typename Value, typename Read>
    std::vector<Value> row(int size, char gap, Read read) {
        if (size < 0) quit(_fail, "a negative number of values is to be read");
        std::vector<Value> values;
        for (int at = 0; at < size; at++) {
            if (at > 0 && gap) readChar(gap);
            values.push_back(read());
        }
        return values;
    }
};

static InStream inf;

static struct Validator {
    std::string testset() const { return judge_testlib::option("--testset"); }
    std::string group() const { return judge_testlib::option("--group"); }
} validator __attribute__((unused));

inline void registerValidation() {}
inline void registerValidation(int count, char *words[]) { judge_testlib::command_line().assign(words, words + count); }

// These only label a validator's messages and reports.
inline void setTestCase(int) {}
inline void unsetTestCase() {}
inline void addFeature(const std::string &) {}
inline void feature(const std::string &) {}

template <typename Symbol>
bool isEof(Symbol symbol) { return symbol == EOFC || symbol == Symbol(EOFC); }
template <typename Symbol>
bool isEoln(Symbol symbol) { return symbol == LF || symbol == CR; }
template <typename Symbol>
bool isBlanks(Symbol symbol) { return isEoln(symbol) || symbol == SPACE || symbol == TAB; }

template <typename Value>
std::string vtos(const Value &value) {
    std::ostringstream text;
    text << value;
    return text.str();
}

template <typename Value>
std::string toString(const Value &value) { return vtos(value); }

inline std::string trim(const std::string &text) {
    size_t first = text.find_first_not_of(" \t\r\n");
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

// Empty pieces count, so an empty text has one.
inline std::vector<std::string> split(const std::string &text, const std::string &separators) {
    std::vector<std::string> pieces(1);
    for (char symbol : text) {
        if (separators.find(symbol) == separators.npos) pieces.back() += symbol;
        else pieces.emplace_back();
    }
    return pieces;
}

inline std::vector<std::string> split(const std::string &text, char separator) { return split(text, std::string(1, separator)); }

template <typename Separators>
std::vector<std::string> tokenize(const std::string &text, Separators separators) {
    std::vector<std::string> pieces = split(text, separators);
    pieces.erase(std::remove(pieces.begin(), pieces.end(), ""), pieces.end());
    return pieces;
}

#endif
