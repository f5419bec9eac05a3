// Follows a tape that the judge has edited, and that may no longer fit what the validator reads.
// Lines keep the two in step: what is left over in one is dropped, and what is missing is made up.

class Follower {
    struct TapeSite {
        uint64_t key;
        bool is_text;
    };
    // In the order in which they first come.
    std::vector<TapeSite> sites;
    Unpacker tape;
    // Whether the line that is being made has one on the tape, and the site with which the last such began.
    bool has_line = false;
    size_t line_head = LINE_START;

    static size_t site_of(Unpacker from) { return from.is_done() ? LINE_START : from.count() - 1; }

    Value take(Unpacker &from) const {
        return sites[from.count() - 1].is_text ? Value{0, from.text()} : Value{from.number(), {}};
    }

    void leave_line(Unpacker &from) const {
        while (site_of(from) != LINE_START) take(from);
    }

    size_t rank_of(const Site &site) const {
        size_t rank = 0;
        while (rank < sites.size() && sites[rank].key != site.key) rank++;
        return rank;
    }

    // Moves to the next line that begins with a site, unless that would pass over the start of a later case.
    bool find_line(Site &site, size_t rank) {
        leave_line(tape);
        if (rank == sites.size() || site.missing_from == tape.at) return false;
        for (Unpacker ahead = tape; !ahead.is_done(); leave_line(ahead)) {
            ahead.count();
            size_t head = site_of(ahead);
            if (head == rank) {
                tape = ahead;
                line_head = head;
                return true;
            }
            if (head < rank && head != line_head && site.reads > 0) break;
        }
        site.missing_from = tape.at;
        return false;
    }

public:
    void start(std::string_view bytes) {
        tape = {bytes.data(), bytes.data() + bytes.size()};
        sites.resize(tape.count());
        for (TapeSite &site : sites) site = {tape.count(), bool(tape.count())};
    }

    std::optional<Value> next(Site &site) {
        size_t rank = rank_of(site);
        if (attempt->is_at_line_start) has_line = find_line(site, rank);
        if (!has_more_in_line()) return {};
        // Another branch has other sites for the same values.
        if (site_of(tape) != rank && sites[site_of(tape)].is_text != (site.kind == Kind::text)) return {};
        return take(tape);
    }

    bool has_more_in_line() const { return has_line && site_of(tape) != LINE_START; }

    bool has_more_lines() const {
        Unpacker ahead = tape;
        leave_line(ahead);
        return !ahead.is_done();
    }

    // Whether it has run out, and the line in hand is made up.
    bool is_spent() const { return tape.is_done() && !has_line; }
};

Follower *follower;
