/* Finds the instructions that the CPU can run in one go without hiding an address from the trace:
 * no branch is among them, and no address in them depends on what an earlier one computes. */
#include <stdlib.h>

#include "stepper.h"

static int can_join(const struct instruction *in, uint64_t changed)
{
    if (in == NULL || in->action != NATIVE || in->variable_time || in->borrowed != NO_REGISTER ||
        in->counter != NO_REGISTER) {
        return 0;
    }
    for (uint64_t i = 0; i < in->accesses; i++) {
        const struct address *a = &in->addresses[i];
        if (in->selector.kind != ABSENT || in->indices.kind != ABSENT || (changed >> a->base & 1) ||
            (changed >> a->index & 1)) {
            return 0;
        }
    }
    return 1;
}

/* Addresses that differ only in their displacement move together, so one stands for all. */
static void note_address(struct run *run, const struct address *a)
{
    for (uint64_t i = 0; i < run->accesses; i++) {
        const struct address *b = run->addresses[i];
        if (a->base == b->base && a->index == b->index && a->scale == b->scale) {
            return;
        }
    }
    run->addresses[run->accesses++] = a;
}

const struct run *run_from(uint64_t pc, struct instruction *(*fetch)(uint64_t),
                           uint64_t (*place)(uint64_t, uint64_t))
{
    struct run *run = calloc(1, sizeof *run);
    uint64_t changed = 0;
    if (run == NULL) {
        return NULL;
    }
    run->end = pc;
    for (const struct instruction *in = fetch(pc);
         can_join(in, changed) && run->accesses + in->accesses <= RUN_ADDRESSES;
         in = fetch(run->end)) {
        for (uint64_t i = 0; i < in->accesses; i++) {
            note_address(run, &in->addresses[i]);
        }
        changed |= in->changes;
        run->uses_vectors |= in->uses_vectors;
        run->zeroes_upper |= in->zeroes_upper;
        run->last_pc = in->pc;
        run->end += in->length;
        run->steps++;
    }
    run->copy = run->steps > 1 ? place(pc, run->end - pc) : 0;
    return run;
}
