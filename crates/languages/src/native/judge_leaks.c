/* Finds leaks in a build with AddressSanitizer, whose own LeakSanitizer needs ptrace and so cannot work in a box.
 *
 * Every allocation is logged. At the end of the program, a block has leaked if it is still allocated and no chain of
 * pointers leads to it from the global variables, the thread's own or, if the program called exit, the stack. */
#define _GNU_SOURCE
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t), void (*)(const volatile void *));
int __sanitizer_get_ownership(const volatile void *);
size_t __sanitizer_get_allocated_size(const volatile void *);
size_t __asan_get_alloc_stack(void *, void **, size_t, int *);
void __asan_describe_address(void *);
void __real_exit(int) __attribute__((noreturn));
extern void *__libc_stack_end;

/* A program that allocates more often than this is not checked. */
enum { MOST_BLOCKS = 1 << 24 };

static uintptr_t *blocks, stack_at_exit, loader_start, loader_end;
static size_t count, *pending, pending_count;
static char *reached;
static int has_ended;

/* Local variables must be on the real stack, which is the one that is searched. */
const char *__asan_default_options(void) { return "detect_stack_use_after_return=0"; }

static void *reserve(size_t size) {
    void *memory = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? 0 : memory;
}

static void allocated(const volatile void *block, size_t size) {
    size_t at = has_ended || !size ? MOST_BLOCKS : __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
    if (at < MOST_BLOCKS) blocks[at] = (uintptr_t)block;
}

static void freed(const volatile void *block) { (void)block; }

__attribute__((constructor(101))) static void start(void) {
    blocks = reserve(MOST_BLOCKS * sizeof *blocks);
    pending = reserve(MOST_BLOCKS * sizeof *pending);
    reached = reserve(MOST_BLOCKS);
    if (blocks && pending && reached) __sanitizer_install_malloc_and_free_hooks(allocated, freed);
}

void __wrap_exit(int status) {
    stack_at_exit = (uintptr_t)__builtin_frame_address(0);
    __real_exit(status);
}

static size_t size_of(size_t at) { return __sanitizer_get_allocated_size((void *)blocks[at]); }

static void reach(size_t at) {
    if (!reached[at]) pending[pending_count++] = at;
    reached[at] = 1;
}

/* Reaches each block that a word of some memory points into, or just past. */
static void scan(uintptr_t from, uintptr_t to) {
    for (uintptr_t *word = (uintptr_t *)((from + 7) & ~(uintptr_t)7); (uintptr_t)(word + 1) <= to; word++) {
        size_t low = 0, high = count;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (blocks[middle] <= *word) low = middle + 1; else high = middle;
        }
        if (low && !reached[low - 1] && *word - blocks[low - 1] <= size_of(low - 1)) reach(low - 1);
    }
}

static int scan_library(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
        uintptr_t from = library->dlpi_addr + part->p_vaddr, own = (uintptr_t)library->dlpi_tls_data;
        if (part->p_type == PT_LOAD && library->dlpi_addr == getauxval(AT_BASE)) loader_start = library->dlpi_addr, loader_end = from + part->p_memsz;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W && !strstr(library->dlpi_name, "libasan")) scan(from, from + part->p_memsz);
        if (part->p_type == PT_TLS && own) scan(own, own + part->p_memsz);
    }
    return 0;
}

/* What the dynamic loader allocates for a thread, it keeps where no search looks. */
static int is_loaders(size_t at) {
    void *callers[2];
    int thread;
    return __asan_get_alloc_stack((void *)blocks[at], callers, 2, &thread) == 2 && (uintptr_t)callers[1] - loader_start < loader_end - loader_start;
}

static void follow(void) {
    while (pending_count) {
        size_t at = pending[--pending_count];
        scan(blocks[at], blocks[at] + size_of(at));
    }
}

static int by_address(const void *a, const void *b) {
    return (*(const uintptr_t *)a > *(const uintptr_t *)b) - (*(const uintptr_t *)a < *(const uintptr_t *)b);
}

__attribute__((destructor(101))) static void report(void) {
    size_t logged = count;
    has_ended = 1;
    if (!logged || logged > MOST_BLOCKS) return;
    qsort(blocks, logged, sizeof *blocks, by_address);
    count = 0;
    for (size_t at = 0; at < logged; at++)
        if ((!count || blocks[count - 1] != blocks[at]) && __sanitizer_get_ownership((void *)blocks[at])) blocks[count++] = blocks[at];
    dl_iterate_phdr(scan_library, 0);
    if (stack_at_exit) {
        /* Another thread's stack has no known end. */
        if ((uintptr_t)__libc_stack_end - stack_at_exit > (uintptr_t)4 << 30) return;
        scan(stack_at_exit, (uintptr_t)__libc_stack_end);
    }
    follow();
    for (size_t at = 0; at < count; at++)
        if (!reached[at] && is_loaders(at)) reach(at);
    follow();
    for (size_t at = 0; at < count; at++)
        if (!reached[at]) {
            fputs("AddressSanitizer: memory-leak\n", stderr);
            __asan_describe_address((void *)blocks[at]);
            _exit(1);
        }
}
