/* Linked into a C, C++ or Rust program, this forks it once for each trial, and takes the notes that trace.rs reads.
 * The compiler calls the __sanitizer_cov functions at each block and each comparison. */
#define _GNU_SOURCE
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REQUESTS = 3, REPLIES, NOTES, MOST_SITES = 2000, SLOTS = 4096, MOST_PROBES = 20000000 };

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
        _exit(0);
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
    void __sanitizer_cov_trace_##name(type a, type b) { \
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

static int note_load_address(struct dl_phdr_info *program, size_t size, void *unused) {
    (void)size, (void)unused;
    load_address = program->dlpi_addr;
    return 1;
}

/* The constructor of std::ios_base::Init, if the program has one. */
extern void _ZNSt8ios_base4InitC1Ev(void *) __attribute__((weak));

/* This runs before the program's own initialisers, which may read input. It returns only in a trial. */
__attribute__((constructor(101))) static void serve(void) {
    char request, reply[16];
    if (!getenv("JUDGE_SERVE")) return;
    notes = mmap(NULL, sizeof *notes, PROT_READ | PROT_WRITE, MAP_SHARED, NOTES, 0);
    if (notes == MAP_FAILED) _exit(1);
    dl_iterate_phdr(note_load_address, NULL);
    /* What every trial would do alike is done once. */
    if (_ZNSt8ios_base4InitC1Ev) _ZNSt8ios_base4InitC1Ev(reply);
    for (int status = 0;;) {
        int length = snprintf(reply, sizeof reply, "%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
        if (write(REPLIES, reply, (size_t)length) < 0 || read(REQUESTS, &request, 1) != 1) _exit(0);
        pid_t child = fork();
        if (child == 0) break;
        if (child < 0 || waitpid(child, &status, 0) < 0) _exit(1);
    }
    probes_left = request == 't' ? MOST_PROBES : 0;
}
