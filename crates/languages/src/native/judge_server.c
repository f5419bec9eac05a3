/* Linked into a C, C++ or Rust program, this runs it once for each trial, in a fork.
 * A fork costs more than most trials do. So one fork takes many trials in a row, where a snapshot can undo each. */
#define _GNU_SOURCE
#include <link.h>
#include <malloc.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "judge_probes.h"
#include "judge_sampling.h"
#include "judge_snapshot.h"

enum { REQUESTS = 3, REPLIES, NOTES, TRIALS_IN_A_FORK = 100 };

/* Which of a build's edits is chosen. */
int judge_edit;

/* The constructor and the destructor of std::ios_base::Init, if the program has them. */
extern void _ZNSt8ios_base4InitC1Ev(void *) __attribute__((weak));
extern void _ZNSt8ios_base4InitD1Ev(void *) __attribute__((weak));
static char streams;
/* glibc clears this when a thread is started. */
extern char __libc_single_threaded __attribute__((weak));

/* A validator that makes inputs has this. While it says so, the program is run again within one turn. */
extern int judge_is_mid_turn(void) __attribute__((weak));
static int is_mid_turn(void) { return judge_is_mid_turn && judge_is_mid_turn(); }

/* The linker sends the end of `exit` here. The last trial of a fork is reported by its exit status. */
void __wrap__exit(int status) {
    char *frame = __builtin_frame_address(0);
    int is_alone = &__libc_single_threaded && __libc_single_threaded;
    int is_on_stack = snapshot && frame < (char *)__libc_stack_end && frame > snapshot->stack_low - (1 << 30);
    if (status == 0 && is_alone && is_on_stack && snapshot->owner == getpid() && ++snapshot->trials < TRIALS_IN_A_FORK) {
        volatile char below[frame > snapshot->stack_low ? frame - snapshot->stack_low + 1024 : 1024];
        below[0] = 0;
        if (is_mid_turn() || write(REPLIES, "0\n", 2) == 2 + below[0]) restore(snapshot);
    }
    for (;;) syscall(SYS_exit_group, status);
}

/* Returns only in a fork. */
static void fork_again_and_again(void) {
    char reply[16];
    for (int status = 0;;) {
        int length = snprintf(reply, sizeof reply, "%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
        pid_t child = !is_mid_turn() && write(REPLIES, reply, (size_t)length) < 0 ? -1 : fork();
        if (child == 0) return;
        if (child < 0 || waitpid(child, &status, 0) < 0) _exit(1);
    }
}

/* The last std::ios_base::Init to be destroyed flushes cout, which a program may leave to it. */
static void release_streams(void) { _ZNSt8ios_base4InitD1Ev(&streams); }

/* This runs before the program's own initialisers, which may read input. It returns once for each trial. */
__attribute__((constructor(101))) static void serve(void) {
    if (!getenv("JUDGE_SERVE")) return;
    notes = mmap(NULL, sizeof *notes, PROT_READ | PROT_WRITE, MAP_SHARED, NOTES, 0);
    if (notes == MAP_FAILED) _exit(1);
    dl_iterate_phdr(read_headers, NULL);
    /* What every trial would do alike is done once. */
    if (_ZNSt8ios_base4InitC1Ev && _ZNSt8ios_base4InitD1Ev) {
        _ZNSt8ios_base4InitC1Ev(&streams);
        atexit(release_streams);
    }
    plan_snapshot(__builtin_frame_address(0));
    fork_again_and_again();
    if (snapshot) {
        snapshot->owner = getpid();
        if (_setjmp(snapshot->start) == 0) take_snapshot();
    }
    if (is_mid_turn()) return;
    if (read(REQUESTS, &request, sizeof request) != sizeof request) _exit(1);
    judge_edit = (int)request.edit;
    probes_left = request.notes == HITS ? MOST_PROBES : 0;
    if (request.notes > HITS) {
        if (snapshot) snapshot->trials = TRIALS_IN_A_FORK;
        start_sampling();
    } else if (request.milliseconds) {
        set_timer(request.milliseconds, 0);
    }
}
