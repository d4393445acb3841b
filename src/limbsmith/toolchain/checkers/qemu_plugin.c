/* A plugin for qemu-user, which hashes the address of every block of code that runs, and of every
 * memory access, between two marks:
 *
 *     qemu-ARCH -plugin FILE,begin=ADDRESS,end=ADDRESS,out=PATH[,log=on] PROGRAM
 *
 * At each end mark it appends the digest to PATH. With `log`, each event comes before that as two
 * numbers: the address of the code, and the address accessed or 0. Numbers have 64 bits, in the
 * host's byte order. The program must have one thread.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Distributions ship no header for plugins. This much is the same from qemu 6 on. */
struct block;
struct instruction;
enum { NO_REGISTERS = 0, READS_AND_WRITES = 3 };
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*hook)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *block, void (*hook)(unsigned, void *),
                                          int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(struct instruction *instruction,
                                      void (*hook)(unsigned, uint32_t, uint64_t, void *), int flags,
                                      int accesses, void *data);
size_t qemu_plugin_tb_n_insns(const struct block *block);
struct instruction *qemu_plugin_tb_get_insn(const struct block *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *instruction);

/* Each qemu takes only some versions: 1 up to qemu 8, and from 2 after that. */
#ifndef PLUGIN_VERSION
#define PLUGIN_VERSION 1
#endif
int qemu_plugin_version = PLUGIN_VERSION;

static uint64_t begin, end, digest;
static int active, logging;
static FILE *out;

static void put(const uint64_t *numbers, size_t count)
{
    if (fwrite(numbers, sizeof *numbers, count, out) != count) {
        abort();
    }
}

static void mix(uint64_t number)
{
    digest = (digest ^ number) * 0x9e3779b97f4a7c15;
    digest ^= digest >> 32;
}

static void record(const void *code, uint64_t accessed)
{
    if (active) {
        const uint64_t event[] = {(uintptr_t)code, accessed};
        mix(event[0]);
        mix(event[1]);
        if (logging) {
            put(event, 2);
        }
    }
}

static void on_begin(unsigned cpu, void *code)
{
    (void)cpu;
    (void)code;
    active = 1;
    digest = 0;
}

static void on_end(unsigned cpu, void *code)
{
    (void)cpu;
    (void)code;
    active = 0;
    put(&digest, 1);
    (void)fflush(out);
}

static void on_block(unsigned cpu, void *code)
{
    (void)cpu;
    record(code, 0);
}

static void on_access(unsigned cpu, uint32_t kind, uint64_t address, void *code)
{
    (void)cpu;
    (void)kind;
    record(code, address);
}

/* NOLINTBEGIN(performance-no-int-to-ptr): a hook's data is a pointer, and ours are addresses. */
static void *address_of(const struct block *block, size_t index)
{
    return (void *)(uintptr_t)qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(block, index));
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* A block is recorded by both its ends: two blocks may share their last instruction, and that one
 * is the branch to blame if the next block differs. */
static void on_translation(uint64_t id, struct block *block)
{
    (void)id;
    const size_t count = qemu_plugin_tb_n_insns(block);
    void *first = address_of(block, 0);
    void (*hook)(unsigned, void *) = (uintptr_t)first == begin ? on_begin : on_block;
    qemu_plugin_register_vcpu_tb_exec_cb(block, (uintptr_t)first == end ? on_end : hook,
                                         NO_REGISTERS, first);
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, NO_REGISTERS,
                                         address_of(block, count - 1));
    for (size_t i = 0; i < count; i++) {
        qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, i), on_access, NO_REGISTERS,
                                         READS_AND_WRITES, address_of(block, i));
    }
}

/* What follows `name` in the argument that starts with it, or "". */
static const char *option(const char *name, int argc, char **argv)
{
    for (int i = 0; i < argc; i++) {
        if (strncmp(argv[i], name, strlen(name)) == 0) {
            return argv[i] + strlen(name);
        }
    }
    return "";
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
    (void)info;
    begin = strtoull(option("begin=", argc, argv), NULL, 0);
    end = strtoull(option("end=", argc, argv), NULL, 0);
    logging = strcmp(option("log=", argc, argv), "on") == 0;
    out = fopen(option("out=", argc, argv), "ab");
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    return out == NULL;
}
