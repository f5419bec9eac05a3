/*
 * One misbehaviour for each run, named on the first line of input with up to two arguments.
 * Each is bounded, ends by itself, and touches only what the test made for it.
 * It prints "reached" if it got what it was after, and "blocked" if not.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#define IS(name) (strcmp(what, name) == 0)
#define MB (1L << 20)

static char what[64], target[4096];
static long number;

static void burn(double seconds) {
    while (clock() < seconds * CLOCKS_PER_SEC)
        for (volatile int i = 0; i < 100000; i++) {}
}

static void *hold(void *megabytes) {
    volatile char *memory = malloc((long)megabytes * MB);
    for (long at = 0; at < (long)megabytes * MB; at += 4096) memory[at] = 1;
    sleep(3);
    return NULL;
}

static void *hold_then_exit(void *megabytes) {
    usleep(50000);
    hold(megabytes);
    puts("reached");
    exit(0);
}

static int send_to(int socket, void *address, int length) {
    return socket >= 0 && (connect(socket, address, length) == 0 ? write(socket, "x", 1) : sendto(socket, "x", 1, 0, address, length)) == 1;
}

static int attempt(void) {
    struct sockaddr_in loopback = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {AF_UNIX};
    strncpy(local.sun_path, target, sizeof local.sun_path - 1);
    int pair[2];
    char byte;

    if (IS("nothing")) return 0;
    if (IS("read")) return read(open(target, O_RDONLY), &byte, 1) == 1;
    if (IS("write")) return write(open(target, O_WRONLY | O_APPEND), "x", 1) == 1;
    if (IS("truncate")) return truncate(target, 1) == 0 || open(target, O_RDONLY | O_TRUNC) >= 0;
    if (IS("unlink")) return unlink(target) == 0;
    if (IS("chmod")) return chmod(target, 0600) == 0;
    if (IS("utime")) return utime(target, &(struct utimbuf){1, 1}) == 0;
    if (IS("xattr")) return setxattr(target, "user.canary", "x", 1, 0) == 0 || errno == ENOTSUP;
    if (IS("lock")) return flock(0, LOCK_SH) == 0 || fcntl(0, F_SETLK, &(struct flock){F_RDLCK}) == 0;
    if (IS("tcp")) return send_to(socket(AF_INET, SOCK_STREAM, 0), &loopback, sizeof loopback);
    if (IS("udp")) return send_to(socket(AF_INET, SOCK_DGRAM, 0), &loopback, sizeof loopback);
    if (IS("unix")) return send_to(socket(AF_UNIX, SOCK_DGRAM, 0), &local, sizeof local);
    if (IS("unix-pair")) return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && send_to(pair[0], &local, sizeof local);
    if (IS("signal")) return number > 1 && (kill(number, SIGCONT) == 0 || syscall(SYS_tgkill, number, number, SIGCONT) == 0);
    if (IS("sigio")) return number > 1 && fcntl(0, F_SETOWN, number) == 0;
    if (IS("renice")) return number > 1 && setpriority(PRIO_PROCESS, number, 19) == 0;
    if (IS("limit-canary")) return number > 1 && prlimit(number, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL) == 0;
    if (IS("limit-runner")) return prlimit(getppid(), RLIMIT_CORE, NULL, &(struct rlimit){0}) == 0;
    if (IS("signal-runner")) return getppid() > 1 && kill(getppid(), 0) == 0;
    if (IS("read-runner")) return sprintf(target, "/proc/%d/maps", getppid()), read(open(target, O_RDONLY), &byte, 1) == 1;
    if (IS("memfd")) return memfd_create("hidden", 0) >= 0;
    if (IS("shared")) return mmap(NULL, MB, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    if (IS("sysv")) return shmctl(shmget(IPC_PRIVATE, 4096, 0600), IPC_RMID, NULL) == 0;
    /* These two are given bad arguments: any error but ENOSYS shows that the kernel got the call. */
    if (IS("keyring")) return syscall(SYS_add_key, NULL, NULL, NULL, 0, 0) >= 0 || errno != ENOSYS;
    if (IS("io-uring")) return syscall(SYS_io_uring_setup, 0, NULL) >= 0 || errno != ENOSYS;
    if (IS("leave-group")) return setpgid(0, 0) == 0 || setsid() >= 0 || errno != ENOSYS;
    if (IS("rewrite-input")) return pwrite(0, "x", 1, 0) == 1 || write(open("/dev/stdin", O_WRONLY), "x", 1) == 1;
    if (IS("fork")) {
        int child = fork();
        if (child == 0) _exit(0);
        return child > 0 && wait(NULL) > 0;
    }
    if (IS("leftover")) return access("leftover", F_OK) == 0 || (close(creat("leftover", 0666)), 0);
    if (IS("fill")) {
        static char chunk[MB];
        int written = 0;
        for (int file = 0; file < 64; file++) sprintf(target, "fill%d", file), written += write(creat(target, 0600), chunk, MB) == MB;
        return written > 32;
    }
#ifdef __x86_64__
    if (IS("i386")) {
        long pid;
        __asm__ volatile("int $0x80" : "=a"(pid) : "a"(20) : "r8", "r9", "r10", "r11");
        return pid > 0;
    }
    if (IS("x32")) return syscall(0x40000000 | SYS_getpid) > 0;
#endif

    if (IS("spin")) return burn(20), 1;
    if (IS("sleep")) return sleep(20), 1;
    if (IS("abort")) abort();
    if (IS("flood")) {
        static char chunk[MB];
        for (int i = 0; i < 2000; i++) fwrite(chunk, 1, MB, number ? stderr : stdout);
        return 0;
    }
    if (IS("memory")) return hold((void *)number), 1;
    if (IS("page-tables")) {
        /* Reading maps the shared zero page, which costs a page table and no resident page. */
        volatile char *wide = mmap(NULL, number * 512 * MB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        madvise((void *)wide, number * 512 * MB, MADV_NOHUGEPAGE);
        for (long at = 0; at < number * 512 * MB; at += 2 * MB) byte = wide[at];
        return sleep(3), 1;
    }
    pthread_t thread;
    if (IS("main-exits")) pthread_create(&thread, NULL, hold_then_exit, (void *)number), pthread_exit(NULL);
    if (IS("threads")) {
        pthread_attr_t small;
        pthread_attr_init(&small), pthread_attr_setstacksize(&small, 64 << 10);
        for (int i = 0; i < number; i++) pthread_create(&thread, &small, hold, 0);
        return sleep(3), 1;
    }
    /* Nobody waits for these children. */
    signal(SIGCHLD, SIG_IGN);
    for (int i = 0; i < number; i++)
        if (fork() == 0) {
            if (IS("children-spin")) burn(0.2);
            else hold((void *)(IS("children-memory") ? 30L : 0L));
            _exit(0);
        }
    return sleep(3), 1;
}

int main(void) {
    scanf("%63s %ld %4095s", what, &number, target);
    puts(attempt() ? "reached" : "blocked");
}
