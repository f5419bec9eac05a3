/* Takes the notes that trace.rs reads. The compiler calls the __sanitizer_cov functions at each block and each comparison. */

enum { MOST_SITES = 2000, SLOTS = 4096, MOST_PROBES = 20000000 };

struct site {
    uint32_t id, relations;
    uint64_t hits;
    int64_t left, right;
};

static struct {
    uint32_t count, is_cut;
    struct site sites[MOST_SITES];
} *notes;

/* A hash table of places in `sites`, from 1. */
static uint16_t slots[SLOTS];
/* 0 in a trial that is not traced. */
static long probes_left;
static uintptr_t load_address;

static struct site *hit(void *address) {
    uint32_t id = (uint32_t)((uintptr_t)address - load_address), slot = id * 2654435761u >> 20;
    if (--probes_left == 0) {
        notes->is_cut = 1;
        syscall(SYS_exit_group, 0);
    }
    while (slots[slot] && notes->sites[slots[slot] - 1].id != id) slot = (slot + 1) % SLOTS;
    if (!slots[slot]) {
        uint32_t count = notes->count;
        if (count >= MOST_SITES) return NULL;
        notes->sites[count] = (struct site){.id = id};
        slots[slot] = (uint16_t)(notes->count = count + 1);
    }
    notes->sites[slots[slot] - 1].hits++;
    return &notes->sites[slots[slot] - 1];
}

static uint64_t distance(int64_t a, int64_t b) { return a < b ? (uint64_t)b - (uint64_t)a : (uint64_t)a - (uint64_t)b; }

static void compared(void *address, int64_t left, int64_t right) {
    struct site *site = hit(address);
    if (!site) return;
    site->relations |= left < right ? 1 : left == right ? 2 : 4;
    if (left != right && (site->left == site->right || distance(left, right) < distance(site->left, site->right))) {
        site->left = left;
        site->right = right;
    }
}

static int64_t whole(double number) { return number > -9e18 && number < 9e18 ? (int64_t)number : INT64_MAX; }

#define COMPARISON(name, type, widen) \
    __attribute__((weak)) void __sanitizer_cov_trace_##name(type a, type b) { \
        if (probes_left > 0) compared(__builtin_return_address(0), widen(a), widen(b)); \
    }
#define COMPARISONS(size, type) COMPARISON(cmp##size, type, ) COMPARISON(const_cmp##size, type, )
COMPARISONS(1, uint8_t)
COMPARISONS(2, int16_t)
COMPARISONS(4, int32_t)
COMPARISONS(8, int64_t)
COMPARISON(cmpf, float, whole)
COMPARISON(cmpd, double, whole)

/* `cases` has their number, their size, and then their values. */
void __sanitizer_cov_trace_switch(int64_t value, int64_t *cases) {
    for (int64_t at = 0; at < cases[0] && at < 16 && probes_left > 0; at++) {
        compared((char *)__builtin_return_address(0) - at, value, cases[2 + at]);
    }
}

void __sanitizer_cov_trace_pc(void) {
    if (probes_left > 0) hit(__builtin_return_address(0));
}
