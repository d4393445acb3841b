/* Follows a secret through registers and memory, whatever its value: all that an instruction writes
 * is secret if anything that it reads is. Like stepper.c, it must use no vector register. */
#include <stddef.h>

#include "stepper.h"

#define PAGE 4096
#define PAGES 4096

/* A byte for each byte of the pages that have held a secret. */
static struct page {
    uint64_t number;
    volatile uint8_t secret[PAGE];
} pages[PAGES];
static uint64_t used_pages;
static uint64_t secret_registers[2];

static struct page *page_of(uint64_t address, int create)
{
    static struct page *latest = pages;
    const uint64_t number = address / PAGE;
    if (latest < pages + used_pages && latest->number == number) {
        return latest;
    }
    for (latest = pages; latest < pages + used_pages; latest++) {
        if (latest->number == number) {
            return latest;
        }
    }
    if (!create) {
        return NULL;
    }
    if (used_pages++ == PAGES - 1) {
        __builtin_trap();
    }
    latest->number = number;
    for (size_t at = 0; at < PAGE; at++) {
        latest->secret[at] = 0;
    }
    return latest;
}

static int any_secret(uint64_t address, uint64_t bytes)
{
    const struct page *page = NULL;
    for (uint64_t at = address; at - address < bytes; at++) {
        if (at == address || at % PAGE == 0) {
            page = page_of(at, 0);
        }
        if (page != NULL && page->secret[at % PAGE]) {
            return 1;
        }
    }
    return 0;
}

static void mark(uint64_t address, uint64_t bytes, int secret)
{
    struct page *page = NULL;
    for (uint64_t at = address; at - address < bytes; at++) {
        if (at == address || at % PAGE == 0) {
            page = page_of(at, secret);
        }
        if (page != NULL) {
            page->secret[at % PAGE] = (uint8_t)secret;
        }
    }
}

static int holds_secret(const uint64_t registers[2])
{
    return ((registers[0] & secret_registers[0]) | (registers[1] & secret_registers[1])) != 0;
}

void taint_only(uint64_t address, uint64_t bytes)
{
    used_pages = secret_registers[0] = secret_registers[1] = 0;
    mark(address, bytes, 1);
}

/* With `storing`, marks the bytes that an access writes. Otherwise tells whether any that it reads
 * is secret. A gather, a scatter or a masked access is taken an element at a time. */
static int touch(const struct machine *m, const struct instruction *in, const struct address *a,
                 int storing, int secret)
{
    const uint64_t start =
        m->general[a->base] + (m->general[a->index] * a->scale) + a->displacement;
    const uint64_t bytes =
        (storing ? a->stored : a->loaded) * (in->repeats ? m->general[in->counter] : 1);
    const int in_parts = in->index_count || (in->selector.kind != ABSENT &&
                                             bytes == in->elements * in->selector.bytes);
    const uint64_t size = in_parts && !in->index_count ? in->selector.bytes : bytes;
    int found = 0;

    for (uint64_t i = 0; i < (in_parts ? in->elements : 1); i++) {
        const uint64_t at =
            start + (in->index_count ? (uint64_t)index_at(m, in, i) * a->scale : i * size);
        if (in_parts && !is_selected(m, in, i)) {
            continue;
        }
        if (!storing) {
            found |= any_secret(at, size);
        } else if (secret || in_parts || in->selector.kind == ABSENT) {
            mark(at, size, secret);
        }
    }
    return found;
}

int taint_step(const struct machine *m, const struct instruction *in)
{
    int secret = holds_secret(in->reads);
    const int secret_byte = holds_secret(in->byte_from);

    if (holds_secret(in->steers)) {
        return 1;
    }
    for (uint64_t i = 0; i < in->accesses; i++) {
        secret |= touch(m, in, &in->addresses[i], 0, 0);
    }
    for (uint64_t i = 0; i < in->accesses; i++) {
        (void)touch(m, in, &in->addresses[i], 1, secret);
    }
    for (int i = 0; i < 2; i++) {
        secret_registers[i] = (secret_registers[i] & ~in->writes[i]) | (secret ? in->writes[i] : 0);
        secret_registers[i] &= secret_byte ? UINT64_MAX : ~in->byte_to[i];
    }
    return secret && in->action >= BRANCH && in->action <= RETURN;
}
