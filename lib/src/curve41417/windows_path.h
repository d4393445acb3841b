/* Curve41417 by signed windows, on one target. The lanes of a vector hold the coordinates of one
 * point. */

/* Only scalar targets have steps that leave t out. */
#if FE_MACRO(LANES) == 1
#define DOUBLE FE(windows_double)
#define ADD FE(windows_add)
#else
#define DOUBLE FE(windows_double_extended)
#define ADD FE(windows_add_extended)
#endif

enum { PATH(vectors) = sizeof(FE(windows_point_t)) / sizeof(FE(t)) };
_Static_assert(PATH(vectors) * FE_MACRO(LANES) * BYTES <= sizeof(struct point), "lanes fit");

/* A multiple is first a point, and later an entry. */
typedef union {
    FE(windows_point_t) point;
    FE(windows_entry_t) entry;
} PATH(multiple);

static FE(t) *PATH(vector)(FE(windows_t) *state, size_t i)
{
    return (FE(t) *)(void *)(FE(windows_point_in)(state) + (i * sizeof(FE(t))));
}

static void PATH(enter)(FE(windows_t) *state, const struct point *point)
{
    for (size_t i = 0; i < PATH(vectors); i++) {
        (void)FE(from_bytes)(PATH(vector)(state, i), point->bytes + (i * FE_MACRO(LANES) * BYTES));
    }
    FE(windows_enter)(state);
}

static void PATH(leave)(FE(windows_t) *state, struct point *point)
{
    FE(windows_leave)(state);
    for (size_t i = 0; i < PATH(vectors); i++) {
        FE(to_bytes)(point->bytes + (i * FE_MACRO(LANES) * BYTES), PATH(vector)(state, i));
    }
}

/* table[i] = i times the point. */
static void PATH(tabulate)(PATH(multiple) * table, FE(windows_t) *state, const struct point *point)
{
    uint8_t *const total = FE(windows_point_in)(state);

    PATH(enter)(state, &NEUTRAL);
    memcpy(&table[0], total, sizeof table->point);
    PATH(enter)(state, point);
    memcpy(&table[1], total, sizeof table->point);
    FE(windows_as_entry)(state);
    for (size_t i = 2; i < MULTIPLES; i++) {
        if (i & 1) {
            FE(windows_add_extended)(state, 0);
        } else {
            memcpy(total, &table[i >> 1], sizeof table->point);
            FE(windows_double_extended)(state);
        }
        memcpy(&table[i], total, sizeof table->point);
    }
}

/* The point times a clamped scalar, in place. The t of the result means nothing. */
LIMBSMITH_NOINLINE static void PATH(multiply)(struct point *point, const uint8_t *scalar)
{
    _Alignas(64) PATH(multiple) table[MULTIPLES];
    _Alignas(64) PATH(multiple) first;
    _Alignas(64) FE(windows_t) state;
    uint8_t *const total = FE(windows_point_in)(&state);
    uint8_t *const entry = FE(windows_entry_in)(&state);

    PATH(tabulate)(table, &state, point);
    /* The top bit of the top window is clear, so its digit is not negative. */
    limbsmith_digit digit = limbsmith_window(scalar, BYTES, WIDTH, WINDOWS - 1);
    limbsmith_look_up(&first, table, sizeof table[0], MULTIPLES, digit.magnitude);
    for (size_t i = 0; i < MULTIPLES; i++) {
        memcpy(total, &table[i], sizeof table->point);
        FE(windows_as_entry)(&state);
        memcpy(&table[i], entry, sizeof table->entry);
    }
    memcpy(total, &first, sizeof first.point);

    for (size_t i = WINDOWS - 1; i-- > 0;) {
        digit = limbsmith_window(scalar, BYTES, WIDTH, i);
        limbsmith_look_up(entry, table, sizeof table[0], MULTIPLES, digit.magnitude);
        for (size_t doublings = 1; doublings < WIDTH; doublings++) {
            DOUBLE(&state);
        }
        FE(windows_double_extended)(&state);
        ADD(&state, digit.negative);
    }
    PATH(leave)(&state, point);
}

#undef DOUBLE
#undef ADD
