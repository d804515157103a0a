/* The second seam: the ranks that run one job together. A local run is the case of one rank. */
#pragma once

#include "core/context.h"

/* Every rank makes the same calls in the same order. */
struct CopCommunicator {
    int rank, size;

    /* Returns whether `ok` holds on every rank. */
    gboolean (*all)(const CopCommunicator *self, gboolean ok);

    /* Each rank has filled its share of `count` items, and gets the others'. */
    void (*gather_shares)(const CopCommunicator *self, void *items, gint64 count, gsize item_size);
};

const CopCommunicator *cop_communicator_self(void);

/* Where the share of `rank` starts; it ends where the next one's starts. */
static inline gint64 cop_share_start(const CopCommunicator *communicator, int rank, gint64 count)
{
    return count * rank / communicator->size;
}

/* Returns whether every rank is `ok` and none is cancelled; if not, all fail together. Call it
 * before each exchange and at the end, so that a rank that fails early leaves nobody waiting. */
gboolean cop_ranks_agree(CopContext *context, gboolean ok, GError **error);
