/* Puts a static program back as it was before its first trial, which costs a tenth of what a fork does.
 * All of such a program's state is in three places: its data, its heap and its stack. */

enum { MOST_SAVED = 512 << 10, MOST_STRETCHES = 64 };

/* Memory to copy back from `copy` or, without that, to set to zero. */
struct stretch {
    char *start, *copy;
    size_t length;
};

/* This has a mapping of its own, and so lasts from trial to trial. */
static struct snapshot {
    jmp_buf start;
    char *heap_end, *stack_low;
    size_t count, used, trials;
    int streams[3];
    pid_t owner;
    struct stretch stretches[MOST_STRETCHES];
    char saved[MOST_SAVED];
} *snapshot;

/* The writable part of the executable. From `zeroed` on, it does not come from the file. */
static struct { char *start, *zeroed, *end; int is_dynamic; } data;
extern void *__libc_stack_end;

static char *page_of(char *address) { return address - (uintptr_t)address % (uintptr_t)getpagesize(); }

static int read_headers(struct dl_phdr_info *program, size_t size, void *unused) {
    char *fixed_until = NULL;
    (void)size, (void)unused;
    load_address = program->dlpi_addr;
    for (const ElfW(Phdr) *header = program->dlpi_phdr; header < program->dlpi_phdr + program->dlpi_phnum; header++) {
        char *start = (char *)(load_address + header->p_vaddr);
        data.is_dynamic |= header->p_type == PT_INTERP;
        if (header->p_type == PT_GNU_RELRO) fixed_until = start + header->p_memsz;
        if (header->p_type == PT_LOAD && header->p_flags & PF_W) {
            data.start = start;
            data.zeroed = page_of(start + header->p_filesz + getpagesize() - 1);
            data.end = page_of(start + header->p_memsz + getpagesize() - 1);
        }
    }
    if (fixed_until > data.start) data.start = fixed_until;
    return 1;
}

/* Says whether there was room for it. */
static int add_stretch(char *start, size_t length, int is_copied) {
    if (snapshot->count == MOST_STRETCHES || (is_copied && snapshot->used + length > MOST_SAVED)) return 0;
    snapshot->stretches[snapshot->count++] = (struct stretch){start, is_copied ? snapshot->saved + snapshot->used : NULL, length};
    snapshot->used += is_copied ? length : 0;
    return 1;
}

/* Adds whole pages that started as zeros. Those that were never touched still are. */
static int add_pages(char *start, char *end) {
    size_t page = (size_t)getpagesize(), count = (size_t)(end - start) / page;
    unsigned char *touched = mmap(NULL, count + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int fits = touched != MAP_FAILED && mincore(start, count * page, touched) == 0;
    for (size_t first = 0, last = 0; fits && first < count; first = last) {
        while (last < count && (touched[last] & 1) == (touched[first] & 1)) last++;
        fits = add_stretch(start + first * page, (last - first) * page, (touched[first] & 1) || last - first <= 4);
    }
    munmap(touched, count + 1);
    return fits;
}

/* Decides what to save. It leaves `snapshot` null for a program that must be forked for each trial. */
static void plan_snapshot(char *frame) {
    struct snapshot *own = data.is_dynamic ? MAP_FAILED : mmap(NULL, sizeof *own, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (own == MAP_FAILED) return;
    snapshot = own;
    /* Large blocks must come from the heap too, or they would never be given back. */
    mallopt(M_MMAP_MAX, 0);
    free(malloc(1));
    own->heap_end = sbrk(0);
    own->stack_low = frame - 1024;
    char *heap = page_of(own->heap_end - 1);
    while (heap != data.end && msync(heap - getpagesize(), 1, MS_ASYNC) == 0) heap -= getpagesize();
    for (int number = 0; number < 3; number++) own->streams[number] = dup(number);
    int fits = add_stretch(data.start, (size_t)(data.zeroed - data.start), 1) && add_pages(data.zeroed, data.end) &&
               add_pages(heap, page_of(own->heap_end + getpagesize() - 1)) &&
               add_stretch(own->stack_low, (size_t)((char *)__libc_stack_end - own->stack_low), 1);
    snapshot = fits ? own : NULL;
}

static void take_snapshot(void) {
    for (struct stretch *own = snapshot->stretches; own < snapshot->stretches + snapshot->count; own++) {
        if (own->copy) memcpy(own->copy, own->start, own->length);
    }
}

/* Its own frame must lie below `stack_low`. */
__attribute__((noinline, noreturn)) static void restore(struct snapshot *kept) {
    if (sbrk(0) != kept->heap_end) syscall(SYS_brk, kept->heap_end);
    for (struct stretch *own = kept->stretches; own < kept->stretches + kept->count; own++) {
        if (own->copy) memcpy(own->start, own->copy, own->length);
        else madvise(own->start, own->length, MADV_DONTNEED);
    }
    for (int number = 0; number < 3; number++) dup2(kept->streams[number], number);
    _longjmp(kept->start, 1);
}
