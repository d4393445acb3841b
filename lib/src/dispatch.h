/* Which targets may run: what the CPU has, capped by LIMBSMITH_TARGET. */
#ifndef LIMBSMITH_DISPATCH_H
#define LIMBSMITH_DISPATCH_H

/* A level admits all the lower ones. The two scalar x86 levels run the portable code. */
typedef enum {
    LIMBSMITH_LEVEL_PORTABLE32,
    LIMBSMITH_LEVEL_PORTABLE64,
    LIMBSMITH_LEVEL_X86_64,
    LIMBSMITH_LEVEL_X86_ADX,
    LIMBSMITH_LEVEL_AVX2,
    LIMBSMITH_LEVEL_AVX512IFMA,
    LIMBSMITH_LEVEL_COUNT
} limbsmith_level;

limbsmith_level limbsmith_level_in_use(void);

#endif
