// Decides what the next attempt does differently, once a check has failed.
//
// A small input is mended: one value is changed, by what the validator last compared if that gives a clue, and the change is
// kept if the validator then gets as far or further. A large one is drawn afresh, and smaller.

// Mending an input of more values would cost too much for each change.
constexpr size_t MENDABLE = 1500;
// After this many changes that gained nothing, the input is given up.
constexpr size_t PATIENCE = 40;
// After this many, no size is left to halve.
constexpr size_t MOST_HALVINGS = 40;

bool is_text(const Item &item) { return attempt->sites[item.site].kind == Kind::text; }

bool is_letter(Number code) { return code >= ' ' && code <= '~'; }

// The latest value is the likeliest to blame.
size_t suspect_item(Dice &dice) {
    const std::vector<Item> &items = attempt->items;
    size_t reach = dice.one_in(2) ? 1 : dice.one_in(2) ? 4 : items.size();
    size_t item = items.size() - 1 - dice.below(lesser(reach, items.size()));
    return items[item].site == LINE_START ? item + 1 : item;
}

// A change that makes one operand of a comparison the other.
std::optional<Change> closing_gap(Comparison compared, Dice &dice) {
    Number from = compared.left, to = compared.right;
    if (dice.one_in(2)) std::swap(from, to);
    Number off_by_one = dice.one_in(2) ? 0 : dice.one_in(2) ? 1 : -1;
    for (size_t at = attempt->items.size(); at-- > 0;) {
        const Item &item = attempt->items[at];
        if (item.site == LINE_START || dice.one_in(4)) continue;
        if (item.number == from && (!is_text(item) || (to + off_by_one >= 0 && to < Number(MENDABLE)))) {
            return Change{Change::set, at, to + off_by_one, 0};
        }
        if (is_text(item) && is_letter(from) && is_letter(to) && memchr(&attempt->text[item.start], int(from), size_t(item.number))) {
            return Change{Change::swap_letter, at, from, to};
        }
    }
    // The operand may be a sum.
    size_t at = suspect_item(dice);
    if (is_text(attempt->items[at])) return {};
    return Change{Change::set, at, attempt->items[at].number + to - from + off_by_one, 0};
}

Change next_change(Dice &dice) {
    size_t known = lesser(attempt->comparison_count, KEPT_COMPARISONS);
    if (known > 0 && dice.one_in(2)) {
        size_t back = dice.one_in(2) ? 0 : dice.below(known);
        Comparison compared = attempt->comparisons[(attempt->comparison_count - 1 - back) % KEPT_COMPARISONS];
        if (std::optional<Change> change = closing_gap(compared, dice)) return *change;
    }
    size_t at = suspect_item(dice);
    const Item &item = attempt->items[at];
    const std::vector<std::string_view> &words = attempt->request.words;
    size_t sort = dice.below(6);
    if (sort == 0) return {Change::copy, at, Number(dice.below(at)), 0};
    if (sort == 1 && is_text(item) && !words.empty()) return {Change::take_word, at, Number(dice.below(words.size())), 0};
    if (sort <= 3 && is_text(item)) {
        std::string_view word = words.empty() || dice.one_in(2) ? "" : dice.pick(words);
        std::string letters = word.empty() ? plain_letters_of(attempt->sites[item.site].letters) : std::string(word);
        if (!letters.empty()) return {Change::put_letter, at, Number(dice.below(MENDABLE)), dice.pick(letters)};
    }
    if (sort == 1) return {Change::set, at, item.number + (dice.one_in(2) ? 1 : -1), 0};
    return {Change::reroll, at, Number(dice.word()), 0};
}

void start_afresh() {
    turn->starts++;
    turn->change_count = turn->stalled = turn->best_progress = 0;
}

Comparison last_comparison() { return attempt->comparisons[(attempt->comparison_count + KEPT_COMPARISONS - 1) % KEPT_COMPARISONS]; }

// Keeps the latest change if it did no harm.
void weigh_last_change() {
    size_t progress = attempt->items.size() + attempt->checks_passed;
    Number difference = Number(last_comparison().left) - last_comparison().right;
    uint64_t gap = uint64_t(difference < 0 ? -difference : difference);
    bool is_better = progress > turn->best_progress || (progress == turn->best_progress && gap < turn->best_gap);
    turn->stalled = is_better ? 0 : turn->stalled + 1;
    if (is_better || (progress == turn->best_progress && gap == turn->best_gap)) {
        turn->best_progress = progress;
        turn->best_gap = gap;
    } else if (turn->change_count > 0) {
        turn->change_count--;
    }
}

void plan_next_attempt() {
    turn->failures++;
    // A tape is first followed as it is, and then by the rules.
    if (is_task(Task::replay) && turn->failures == 1) return;
    bool is_large = turn->values_read > MENDABLE || attempt->request.enough_values >> turn->halvings > MENDABLE;
    // What a crash had read is lost.
    if (is_large || !attempt->request.repairs || attempt->items.empty()) {
        bool is_size_blamed = turn->values_read > MENDABLE ? turn->failures > 1 : turn->failures % 8 == 0;
        turn->halvings += is_large && is_size_blamed && turn->halvings < MOST_HALVINGS;
        return start_afresh();
    }
    weigh_last_change();
    if (turn->stalled > PATIENCE || turn->change_count == MOST_CHANGES) return start_afresh();
    Dice dice{mix(attempt->seed, turn->attempts)};
    Change change = next_change(dice);
    // To make the input smaller gets past most checks, and is not what was asked for.
    bool is_resizing = change.what == Change::set && attempt->sites[attempt->items[change.item].site].advice->aim == Aim::exactly;
    if (is_resizing && turn->failures < PATIENCE) change = {Change::reroll, suspect_item(dice), Number(dice.word()), 0};
    turn->changes[turn->change_count++] = change;
}

// Turns the odometer. An attempt of the wrong size turns the last size, since other values seldom change that.
void advance(bool has_wrong_size) {
    turn->path_length = attempt->depth ? attempt->depth : turn->path_length;
    for (; turn->path_length > 0; turn->path_length--) {
        Turn::Decision &last = turn->path[turn->path_length - 1];
        if (last.taken + 1 >= last.options) continue;
        if (!has_wrong_size || last.is_size) {
            last.taken++;
            return;
        }
        turn->is_narrowed = true;
    }
    turn->is_exhausted = true;
}
