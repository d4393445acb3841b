/* Calls the library in hard conditions. Each mode exits with 0 if every answer is right.
 *
 *     hardship buffers | stack | threads
 */
#include "hardship.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define THREADS 16
#define SMALL_STACK ((size_t)64 * 1024)
#define MOST_EXERCISES 32

static exercise *enrolled[MOST_EXERCISES];
static size_t count;

void require(int condition)
{
    if (!condition) {
        abort();
    }
}

void *guarded(size_t n, size_t gap, int at_end)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t inner = (n + gap + page - 1) / page * page;
    uint8_t *base = mmap(NULL, inner + (2 * page), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(base != MAP_FAILED && mprotect(base + page, inner, PROT_READ | PROT_WRITE) == 0);
    return base + page + (at_end ? inner - n - gap : gap);
}

void enrol(exercise *each)
{
    require(count < MOST_EXERCISES);
    enrolled[count++] = each;
}

static void exercise_all(size_t n, size_t gap, int at_end)
{
    require(count > 0);
    for (size_t i = 0; i < count; i++) {
        enrolled[i](n, gap, at_end);
    }
}

static pthread_barrier_t start;

static void *in_thread(void *n)
{
    (void)pthread_barrier_wait(&start);
    exercise_all(*(const size_t *)n, 0, 1);
    return NULL;
}

static void in_threads(unsigned threads, size_t stack, size_t n)
{
    pthread_t ids[THREADS];
    pthread_attr_t attributes;
    require(pthread_barrier_init(&start, NULL, threads) == 0 &&
            pthread_attr_init(&attributes) == 0);
    require(stack == 0 || pthread_attr_setstacksize(&attributes, stack) == 0);
    for (unsigned i = 0; i < threads; i++) {
        require(pthread_create(&ids[i], &attributes, in_thread, &n) == 0);
    }
    for (unsigned i = 0; i < threads; i++) {
        require(pthread_join(ids[i], NULL) == 0);
    }
}

int main(int argc, char **argv)
{
    require(argc == 2);
    if (strcmp(argv[1], "buffers") == 0) {
        for (size_t gap = 0; gap < 64; gap++) {
            exercise_all(1 + (gap % 3), gap, 0);
        }
        for (size_t n = 1; n <= 9; n++) {
            exercise_all(n, 0, 1);
        }
        exercise_all(67, 0, 1);
    } else if (strcmp(argv[1], "stack") == 0) {
        /* AArch64's C library starts no thread with less than 128 KiB. */
        const size_t least = (size_t)sysconf(_SC_THREAD_STACK_MIN);
        in_threads(1, least > SMALL_STACK ? least : SMALL_STACK, 1000);
    } else {
        in_threads(THREADS, 0, 5);
    }
    return puts(limbsmith_target()) < 0;
}
