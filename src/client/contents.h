/* Filling memory. The rest of contents.c is public. */
#ifndef CUKIT_CLIENT_CONTENTS_H
#define CUKIT_CLIENT_CONTENTS_H

#include "client/allocation.h"

/* The range is whole values. It brings the backup up to date, if there is one. `bound_for` is as in `work`.
 */
failure *contents_fill(allocation *memory, byte_range range, const void *value, unsigned value_bytes,
                       const allocation *bound_for);

#endif
