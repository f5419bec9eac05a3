// Seeded random numbers, and ranges to take them from.

template <typename Any>
Any lesser(Any first, Any second) { return second < first ? second : first; }

template <typename Any>
Any greater(Any first, Any second) { return first < second ? second : first; }

// Mixes two words so that near pairs give unrelated results.
uint64_t mix(uint64_t first, uint64_t second) {
    uint64_t word = first * 0xd1290b5ca3e197f5 + second + 0x9e3779b97f4a7c15;
    word = (word ^ word >> 31) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 29) * 0x94d049bb133111eb;
    return word ^ word >> 32;
}

// Both ends are included.
struct Range {
    Number low, high;

    Number hold(Number number) const { return greater(low, lesser(number, high)); }
    Number count() const { return high - low + 1; }
    Range near(Number centre, Number reach) const { return {hold(centre - reach), hold(centre + reach)}; }

    // Its members from the nearest to zero outwards.
    Number nth_simplest(Number nth) const {
        Number start = hold(0), both_sides = lesser(start - low, high - start);
        if (nth <= 2 * both_sides) return nth % 2 ? start + (nth + 1) / 2 : start - nth / 2;
        return high - start > both_sides ? start + nth - both_sides : start - nth + both_sides;
    }
};

struct Dice {
    uint64_t seed, thrown = 0;

    uint64_t word() { return mix(seed, thrown++); }
    size_t below(size_t bound) { return size_t(static_cast<unsigned __int128>(word()) * bound >> 64); }
    bool one_in(size_t cases) { return below(cases) == 0; }
    Number within(Range range) { return range.low + (range.count() >> 64 ? word() : below(size_t(range.count()))); }

    // A member whose distance from the simplest has an evenly chosen number of bits.
    Number of_any_magnitude(Range range) {
        size_t bits = 1;
        while (range.count() >> bits) bits++;
        return within(range.near(range.hold(0), Number(1) << below(bits + 1)));
    }

    template <typename List>
    auto pick(const List &list) { return list[below(list.size())]; }
};
