/* The stepping loop. It is compiled to use no vector register, so that the guest's can stay in the
 * CPU from one step to the next. */
#include "stepper.h"

#include <stddef.h>

#define HIDDEN __attribute__((visibility("hidden")))
#define CAPACITY (1U << 22)
#define END_OF_CALL 1

enum { RAX, RCX, RDX, RBX, RSP };

HIDDEN struct machine guest;
HIDDEN uint64_t host_stack, next_copy;
static struct instruction *decoded[2 * CAPACITY];
static struct instruction *(*decode)(uint64_t pc);
static uint64_t decoded_count;
static int vectors_in_cpu;

/* run_copy loads the guest's registers and jumps to a copied instruction, which jumps on to
 * after_copy. */
HIDDEN void run_copy(uint64_t copy);
HIDDEN void after_copy(void);
#define EACH_GENERAL(text)                                                                         \
    ".set at, 0\n.irp r, rax,rcx,rdx,rbx,rsp,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15\n" text     \
    "\n.set at, at + 8\n.endr\n"
/* clang-format off */
__asm__(".pushsection .text\n"
        "run_copy:\n"
        ".irp r, rbx,rbp,r12,r13,r14,r15\n push %\\r\n.endr\n"
        "mov %rsp, host_stack(%rip)\n"
        "mov %rdi, next_copy(%rip)\n"
        "push guest + 136(%rip)\n"
        "popf\n"
        EACH_GENERAL("mov guest + at(%rip), %\\r")
        "jmp *next_copy(%rip)\n"
        "after_copy:\n"
        EACH_GENERAL("mov %\\r, guest + at(%rip)")
        "mov host_stack(%rip), %rsp\n"
        "pushf\n"
        "pop guest + 136(%rip)\n"
        ".irp r, r15,r14,r13,r12,rbp,rbx\n pop %\\r\n.endr\n"
        "ret\n"
        ".popsection");
/* clang-format on */
_Static_assert(offsetof(struct machine, flags) == 136, "the assembly knows this offset");

#define LOW "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"
#define ALL LOW ",16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"
#define EACH(numbers, text, memory)                                                                \
    __asm__ volatile(".irp n, " numbers "\n" text "\n.endr" : : "r"(memory) : "memory")

static void place_vectors(int in_cpu)
{
    if (in_cpu == vectors_in_cpu) {
        return;
    }
    vectors_in_cpu = in_cpu;
    if (guest.has_avx512 && in_cpu) {
        EACH(ALL, "vmovdqu64 64 * \\n(%0), %%zmm\\n", guest.vectors);
        EACH("0,1,2,3,4,5,6,7", "kmovq 8 * \\n(%0), %%k\\n", guest.masks);
    } else if (guest.has_avx512) {
        EACH(ALL, "vmovdqu64 %%zmm\\n, 64 * \\n(%0)", guest.vectors);
        EACH("0,1,2,3,4,5,6,7", "kmovq %%k\\n, 8 * \\n(%0)", guest.masks);
    } else if (in_cpu) {
        EACH(LOW, "vmovdqu 64 * \\n(%0), %%ymm\\n", guest.vectors);
    } else {
        EACH(LOW, "vmovdqu %%ymm\\n, 64 * \\n(%0)", guest.vectors);
    }
}

static void record(uint64_t event)
{
    guest.digest = (guest.digest ^ event) * 0x9e3779b97f4a7c15;
    guest.digest ^= guest.digest >> 29;
}

static uint64_t *memory_at(uint64_t address)
{
    return (uint64_t *)address; /* NOLINT(performance-no-int-to-ptr): guest addresses are ours. */
}

static uint64_t address_of(const struct address *a)
{
    return guest.general[a->base] + (guest.general[a->index] * a->scale) + a->displacement;
}

int is_selected(const struct machine *m, const struct instruction *in, uint64_t i)
{
    const struct operand *s = &in->selector;
    if (s->kind == MASK) {
        return (int)(m->masks[s->number] >> i & 1);
    }
    return m->vectors[s->number].bytes[((i + 1) * s->bytes) - 1] >> 7;
}

/* Records all that decides which bytes the instruction touches. */
static void record_accesses(const struct instruction *in)
{
    for (uint64_t i = 0; i < in->accesses; i++) {
        record(address_of(&in->addresses[i]));
    }
    record(guest.general[in->counter]);
    if (in->accesses == 0 || (in->selector.kind == ABSENT && in->indices.kind == ABSENT)) {
        return;
    }
    place_vectors(0);
    for (uint64_t i = 0; i < in->index_count; i++) {
        record((uint64_t)index_at(&guest, in, i));
    }
    for (uint64_t i = 0; i < in->elements; i++) {
        record((uint64_t)is_selected(&guest, in, i));
    }
}

static int holds(uint64_t condition)
{
    const uint64_t f = guest.flags;
    const uint64_t carry = f & 1;
    const uint64_t zero = f >> 6 & 1;
    const uint64_t less = (f >> 7 ^ f >> 11) & 1;
    const uint64_t tests[] = {f >> 11, carry,  zero, carry | zero,
                              f >> 7,  f >> 2, less, less | zero};
    return (int)((tests[condition >> 1] ^ condition) & 1);
}

static uint64_t destination(const struct instruction *in)
{
    const struct operand *to = &in->operands[0];
    if (to->kind == MEMORY) {
        return *memory_at(address_of(&in->addresses[0]));
    }
    return to->kind == GENERAL ? guest.general[to->number] : to->number;
}

static void run_with_vectors(uint64_t copy, uint64_t uses_vectors, uint64_t zeroes_upper)
{
    if (uses_vectors) {
        place_vectors(1);
    }
    run_copy(copy);
    for (uint64_t left = guest.has_avx512 ? 0 : zeroes_upper; left != 0; left &= left - 1) {
        volatile uint64_t *words = guest.vectors[__builtin_ctzll(left)].words;
        words[4] = words[5] = words[6] = words[7] = 0;
    }
}

static void run_natively(const struct instruction *in)
{
    const uint64_t kept = guest.general[in->borrowed];
    if (in->borrowed != NO_REGISTER) {
        guest.general[in->borrowed] = in->addresses[0].displacement;
    }
    run_with_vectors(in->copy, in->uses_vectors, in->zeroes_upper);
    guest.general[in->borrowed] = kept;
}

static void pretend(int which, int reg)
{
    guest.general[reg] = (guest.general[reg] & ~guest.hidden[which]) | guest.pretended[which];
}

/* Runs one instruction, and returns the address of the next. */
static uint64_t step(const struct instruction *in)
{
    const uint64_t next = in->pc + in->length;
    const uint32_t leaf = (uint32_t)guest.general[RAX];
    const uint32_t subleaf = (uint32_t)guest.general[RCX];
    uint64_t to = 0;
    switch (in->action) {
    case BRANCH:
        return holds(in->condition) ? destination(in) : next;
    case JUMP:
        return destination(in);
    case CALL:
        to = destination(in);
        guest.general[RSP] -= 8;
        *memory_at(guest.general[RSP]) = next;
        return to;
    case RETURN:
        guest.general[RSP] += 8;
        return *memory_at(guest.general[RSP] - 8);
    case EMULATE:
        place_vectors(0);
        avx512_emulate(&guest, in, address_of(&in->addresses[0]));
        return next;
    default:
        run_natively(in);
        if (in->action == XGETBV) {
            pretend(2, RAX);
        } else if (in->action == CPUID && leaf == 1) {
            pretend(0, RCX);
            pretend(3, RAX);
        } else if (in->action == CPUID && leaf == 7 && subleaf == 0) {
            pretend(1, RBX);
        }
        return next;
    }
}

static struct instruction *fetch(uint64_t pc)
{
    uint64_t slot = pc % (2 * (uint64_t)CAPACITY);
    while (decoded[slot] != NULL && decoded[slot]->pc != pc) {
        slot = (slot + 1) % (2 * (uint64_t)CAPACITY);
    }
    if (decoded[slot] == NULL && decoded_count < CAPACITY) {
        place_vectors(0);
        decoded[slot] = decode(pc);
        decoded_count++;
    }
    return decoded[slot];
}

static void observe(struct instruction *in)
{
    in->visits += guest.counts_visits;
    if (guest.follows_secret && guest.steered_pc == 0 && taint_step(&guest, in)) {
        guest.steered_pc = in->pc;
    }
}

static uint64_t take_step(struct instruction *in)
{
    if (in->variable_time && guest.variable_time_pc == 0) {
        guest.variable_time_pc = in->pc;
    }
    guest.last_pc = in->pc;
    guest.steps++;
    record_accesses(in);
    observe(in);
    return step(in);
}

/* Every address of a run is known at its start, and the taint needs no other value. */
static uint64_t take_run(const struct instruction *first)
{
    const struct run *run = first->run;
    guest.last_pc = run->last_pc;
    guest.steps += run->steps;
    for (uint64_t i = 0; i < run->accesses; i++) {
        record(address_of(run->addresses[i]));
    }
    for (uint64_t pc = first->pc; (guest.follows_secret | guest.counts_visits) && pc != run->end;) {
        struct instruction *in = fetch(pc);
        observe(in);
        pc += in->length;
    }
    run_with_vectors(run->copy, run->uses_vectors, run->zeroes_upper);
    return run->end;
}

struct machine *stepper_machine(void)
{
    return &guest;
}

uint64_t stepper_continuation(void)
{
    return (uint64_t)after_copy;
}

/* Calls the function at `pc`, for at most `limit` steps. Returns 0 if `decoder` gave up. */
int stepper_call(uint64_t pc, uint64_t limit, struct instruction *(*decoder)(uint64_t),
                 uint64_t (*place)(uint64_t, uint64_t))
{
    decode = decoder;
    guest.steps = guest.digest = guest.variable_time_pc = guest.steered_pc = 0;
    guest.flags = 0x202;
    guest.general[RSP] -= 8;
    *memory_at(guest.general[RSP]) = END_OF_CALL;
    vectors_in_cpu = 0;
    while (pc != END_OF_CALL && guest.steps < limit) {
        struct instruction *in = fetch(pc);
        if (in != NULL && in->run == NULL) {
            place_vectors(0);
            in->run = run_from(pc, fetch, place);
        }
        if (in == NULL || in->run == NULL) {
            return 0;
        }
        pc = in->run->copy && in->run->steps <= limit - guest.steps ? take_run(in) : take_step(in);
        record(pc);
    }
    place_vectors(0);
    return 1;
}
