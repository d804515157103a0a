/* Finding names in a list that may spell them as files: dir/S1.bam for S1, or the reverse. */
#pragma once

#include "core/internal.h"

/* The keys that fit one name equally well are order[first] to order[first + count - 1]. */
typedef struct {
    gint64 first, count;
    gboolean is_exact;
} CopMatch;

typedef struct {
    CopMatch *matches; /* one for each name */
    gint64 *order;     /* of keys */
    gint64 n_matched;
} CopMatching;

/* What a matching takes for each name and for each key. */
#define COP_MATCHING_BYTES 96

/* A name gets the keys that equal it. Failing those, it gets the keys with its stem that no name
 * equals. An empty name gets none. O(n log n). */
gboolean cop_match_names(const char *const *names, gint64 n_names, const char *const *keys,
                         gint64 n_keys, CopMatching *matching, GError **error);

void cop_matching_clear(CopMatching *matching);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopMatching, cop_matching_clear)
