/* The state that the C files here and records.py share. Every field is 64 bits wide. */
#ifndef STEPPER_H
#define STEPPER_H

#include <stdint.h>

/* Index of a general register that always holds zero: the base or index of an address without one.
 */
#define NO_REGISTER 16

enum operand_kind { ABSENT, VECTOR, MASK, GENERAL, MEMORY, IMMEDIATE };
enum action { NATIVE, EMULATE, BRANCH, JUMP, CALL, RETURN, CPUID, XGETBV };

struct operand {
    uint64_t kind;
    uint64_t number; /* of the register, or the immediate's value */
    uint64_t bytes;
};

struct address {
    uint64_t base, index, scale, displacement;
    uint64_t loaded, stored; /* bytes */
};

struct instruction {
    uint64_t pc, length, action;
    uint64_t copy;      /* NATIVE: where its copy lies. EMULATE: its operation. */
    uint64_t condition; /* BRANCH: the low four bits of the opcode */
    uint64_t variable_time;
    uint64_t uses_vectors;
    uint64_t zeroes_upper; /* a bit for each vector register whose upper 256 bits it clears */
    uint64_t borrowed;     /* the register through which the copy reaches a relative address */
    uint64_t counter;      /* a register that decides how much memory it touches */
    uint64_t repeats;      /* whether it runs that many times */
    uint64_t accesses;
    struct address addresses[2];
    struct operand indices; /* of a gather or scatter; `bytes` is the size of one */
    uint64_t index_count;
    struct operand selector; /* the mask that picks elements; `bytes` is the size of one */
    uint64_t elements;
    uint64_t zeroing, broadcast;
    uint64_t element_bytes,
        source_bytes;      /* EMULATE: in an element of the result, and of a source */
    uint64_t memory_bytes; /* of the operand that may be memory, even where it is a register */
    struct operand operands[4];
    uint64_t reads[2], writes[2], steers[2]; /* sets of registers, as flow.py numbers them */
    uint64_t byte_from[2], byte_to[2];       /* a low byte that is made of low bytes alone */
    uint64_t changes;                        /* a bit for each general register that it writes */
    const struct run *run;                   /* the one that starts here, once it is known */
    uint64_t visits;                         /* while the machine counts them */
};

#define RUN_ADDRESSES 8

/* Instructions that run as one copy. Without a copy, the first is stepped by itself. */
struct run {
    uint64_t copy, steps, last_pc, end;
    uint64_t uses_vectors, zeroes_upper;
    uint64_t accesses;
    const struct address *addresses[RUN_ADDRESSES];
};

typedef union {
    uint8_t bytes[64];
    uint16_t quarters[32];
    uint32_t halves[16];
    uint64_t words[8];
} vector;

struct machine {
    uint64_t general[NO_REGISTER + 1];
    uint64_t flags;
    uint64_t masks[8];
    vector vectors[32];
    uint64_t has_avx512;
    /* Bits to clear and then set in ECX of CPUID leaf 1, EBX of leaf 7, XCR0, and EAX of leaf 1. */
    uint64_t hidden[4], pretended[4];
    uint64_t steps, digest, last_pc, variable_time_pc;
    uint64_t follows_secret, steered_pc, counts_visits;
};

static inline uint64_t element_of(const vector *v, uint64_t bytes, uint64_t i)
{
    if (bytes == 8) {
        return v->words[i];
    }
    if (bytes == 4) {
        return v->halves[i];
    }
    return bytes == 2 ? v->quarters[i] : v->bytes[i];
}

static inline int64_t index_at(const struct machine *m, const struct instruction *in, uint64_t i)
{
    const uint64_t index = element_of(&m->vectors[in->indices.number], in->indices.bytes, i);
    return in->indices.bytes == 4 ? (int32_t)index : (int64_t)index;
}

int is_selected(const struct machine *m, const struct instruction *in, uint64_t i);
uint64_t avx512_operation(const char *name);
void avx512_emulate(struct machine *m, const struct instruction *in, uint64_t address);

/* `place` copies so many bytes of code from an address, and tells where to. */
const struct run *run_from(uint64_t pc, struct instruction *(*fetch)(uint64_t),
                           uint64_t (*place)(uint64_t, uint64_t));

/* Makes these bytes the only secret. */
void taint_only(uint64_t address, uint64_t bytes);
/* Call before the instruction runs. Nonzero if the secret can steer it. */
int taint_step(const struct machine *m, const struct instruction *in);

#endif
