/* A freestanding build has portable32 alone. This comes first, and its guard shuts out the
 * generated header of the same name. */
#ifndef LIMBSMITH_TARGETS_H
#define LIMBSMITH_TARGETS_H

#define LIMBSMITH_PORTABLE32_COMPILES 1

#endif
