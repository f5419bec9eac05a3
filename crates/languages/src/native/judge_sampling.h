/* Reads the request that request.rs writes, and finds the statements at which time or memory goes. */

enum { HITS = 1, TIME, MEMORY, MILLISECONDS_APART = 2 };

static struct { uint32_t notes, edit, milliseconds, kilobytes, length; } request;
/* The statement that was started last, and what had been used at the start and at the last sample. */
static volatile uint32_t current;
static long first_sample, last_sample;

/* A probed source calls this before each statement. */
void judge_at(uint32_t id) {
    current = id;
    if (probes_left > 0) hit((char *)load_address + id);
}

/* SIGPROF ends a program that does not catch it. */
static void set_timer(long milliseconds, long again) {
    struct itimerval timer = {{0, again * 1000}, {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

static long used(uint32_t what) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (what == MEMORY) return usage.ru_maxrss;
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000 + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
}

static void sample(int signal) {
    /* A program that asks for far too much at once is refused, and aborts. */
    long now = signal == SIGABRT ? last_sample + request.kilobytes : used(request.notes);
    struct site *site = hit((char *)load_address + current);
    if (site) site->hits += (uint64_t)(now - last_sample);
    last_sample = now;
    int is_full = request.notes == MEMORY && now - first_sample >= request.kilobytes;
    if (is_full || signal == SIGABRT || used(TIME) >= request.milliseconds * 1000L) syscall(SYS_exit_group, 0);
}

static void start_sampling(void) {
    struct sigaction action = {.sa_handler = sample, .sa_flags = SA_RESTART};
    first_sample = last_sample = used(request.notes);
    sigaction(SIGPROF, &action, NULL);
    sigaction(SIGABRT, &action, NULL);
    set_timer(MILLISECONDS_APART, MILLISECONDS_APART);
}
