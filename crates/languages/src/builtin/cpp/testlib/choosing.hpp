// Where a value comes from when there is none to follow: dice, an odometer, or else it is the simplest.

bool is_task(Task task) { return attempt->request.task == task; }

// Each value has dice of its own, so that an attempt repeats the last but for what is changed.
Dice dice_for_item() {
    uint64_t seed = mix(attempt->seed, attempt->items.size());
    for (size_t at = 0; at < turn->change_count; at++) {
        const Change &change = turn->changes[at];
        if (change.what == Change::reroll && change.item == attempt->items.size() + attempt->is_at_line_start) {
            seed = mix(seed, uint64_t(change.first));
        }
    }
    return {seed};
}

// Dice that are the same for all the values of a site.
Dice habit_of(const Site &site) { return {mix(attempt->seed, ~site.key)}; }

// Whether a loop that the input itself ends should now be ended.
bool is_enough(size_t values) { return values >= greater(attempt->request.enough_values >> turn->halvings, size_t(1)); }

// The same for a loop of lines. It holds for all the values of a line, or for none.
bool has_enough() {
    if (is_task(Task::replay)) return follower->is_spent();
    return is_enough(attempt->is_at_line_start ? attempt->values : attempt->values_before_line);
}

// The odometer's next digit.
size_t decide(Number options, bool is_size) {
    Number limit = Number(is_size ? attempt->request.most_values + 2 : attempt->request.width);
    turn->is_narrowed |= options > limit;
    if (attempt->depth == MOST_DECISIONS) overflow();
    if (attempt->depth == turn->path_length) turn->path[turn->path_length++].taken = 0;
    Turn::Decision &decision = turn->path[attempt->depth++];
    decision.options = size_t(lesser(options, limit));
    decision.is_size = is_size;
    return lesser(decision.taken, decision.options - 1);
}

// A number that sizes nothing. Each site keeps one style throughout an input.
Number free_number(const Site &site, Range range, Dice &dice) {
    Dice habit = habit_of(site);
    Style style = attempt->request.style;
    // Of twenty sites, seven are spread evenly, and five have so few values that those must repeat.
    size_t share = style == Style::even ? 0 : style == Style::narrow ? 7 : habit.below(20);
    if (share < 7) return dice.within(range);
    if (share < 12) return dice.within(range.near(range.hold(0), Number(1 + habit.below(2 + habit.below(12)))));
    if (share < 15) return dice.of_any_magnitude(range);
    if (share < 17) return dice.within(range.near(dice.one_in(2) ? range.low : range.high, dice.one_in(3)));
    if (share < 18) return dice.within(range.near(range.high, Number(1 + habit.below(6))));
    return Dice{habit.word() + dice.below(3)}.within(range);
}

// A size, or a length.
Number capped_number(const Site &site, Range range, Dice &dice) {
    Range room = {range.hold(0), range.hold(site.advice->cap >> turn->halvings)};
    // Sizes that failed at their caps may not suit each other.
    bool is_exact = site.advice->aim == Aim::exactly && (turn->failures < 4 || habit_of(site).one_in(2));
    return is_exact || room.count() < 1 ? room.high : dice.within(room);
}

Number fresh_number(const Site &site, Range range, Dice &dice) {
    Aim aim = site.advice->aim;
    if (is_task(Task::enumerate)) {
        bool is_size = aim != Aim::free || site.kind == Kind::text || !site.advice->ending.empty();
        return range.nth_simplest(Number(decide(range.count(), is_size)));
    }
    if (is_task(Task::replay) && turn->change_count == 0) return range.hold(0);
    if (aim == Aim::up_to || aim == Aim::exactly) return capped_number(site, range, dice);
    if (site.reads == 0 && aim == Aim::lowest_once) return range.low;
    if (site.reads == 0 && aim == Aim::highest_once) return range.high;
    if (aim != Aim::timid) return free_number(site, range, dice);
    // Nothing is known of it. It may be a size, or the value that ends a loop.
    if (has_enough()) return habit_of(site).one_in(2) ? range.low : range.hold(-Number(habit_of(site).below(4) == 3));
    return dice.within(range.near(range.hold(0), Number(2 + Dice{attempt->seed}.below(5))));
}

// Whether a loop goes on, where the validator asks whether the input or the line has ended. `odds` are those for going on.
bool goes_on(size_t odds) {
    if (is_task(Task::enumerate)) return decide(2, true);
    return !is_enough(attempt->values) && (odds == 0 || !Dice{mix(attempt->seed, ~attempt->text.size())}.one_in(odds + 1));
}
