/* The masked look-up, on the widest vectors that dispatch allows. */
#define LIMBSMITH_SCAN "windows/look_up_scan.h"
#include "widths.h"

void limbsmith_look_up(void *out, const void *table, size_t bytes, uint32_t count, uint32_t index)
{
    LIMBSMITH_WIDEST(look_up, bytes)(out, table, bytes, count, index);
}
