/* One query's search for its shortlist. An index offers it every site whose lower bound is under
 * the limit, and the limit falls as the list fills. */
#pragma once

#include "parallel/device.h"

/* A canonical list keeps a few more, so that the filter's slack seldom forces a second pass. */
#define COP_SEARCH_SPARE 3
#define COP_SEARCH_SLOTS (COP_SHORTLIST_MOST + 1 + COP_SEARCH_SPARE)

/* Keeps keys clear of the subnormal numbers, which some programs have the processor flush. */
#define COP_KEY_BIAS ((guint64)1 << 52)

typedef struct {
    double value;
    gint32 name, id;
} CopRanked;

typedef struct CopSearch {
    double limit;
    gint32 query;
    int width, slots;
    gboolean exact; /* the second pass, which evaluates whatever it is offered */
    int ranked_count;
    const CopSites *sites;
    double cap;
    union {
        /* Ascending after a leading 0. The top half of each is a bound, the rest an id. */
        double keys[1 + COP_SEARCH_SLOTS];
        CopRanked ranked[COP_SEARCH_SLOTS];
    };
} CopSearch;

void cop_search_begin(CopSearch *search, const CopSites *sites, const CopScan *scan, gint32 query);

/* Writes the shortlist, or returns FALSE if ties or loose bounds leave it open. The search must
 * then be offered the sites once more, after which this succeeds. */
gboolean cop_search_finish(CopSearch *search, const CopScan *scan);

/* Empties the search, and makes this pass an exact one. */
void cop_search_begin_ranking(CopSearch *search);

void cop_search_rank(CopSearch *search, gint32 id);

static inline double cop_key_floor(double key)
{
    return cop_bits_double((cop_double_bits(key) - COP_KEY_BIAS) >> 32 << 32);
}

static inline double cop_key(double floor, gint32 id)
{
    return cop_bits_double(((cop_double_bits(floor) >> 32 << 32) + COP_KEY_BIAS) | (guint32)id);
}

static inline void cop_search_offer(CopSearch *search, gint32 id, double floor)
{
    if (G_UNLIKELY(search->exact)) {
        if (floor < search->limit)
            cop_search_rank(search, id);
        return;
    }
    /* Sites that the filter cannot tell from the query would otherwise crowd the list. */
    if (G_UNLIKELY(!(floor > 0)))
        floor = cop_sites_value(search->sites, search->query, id) * COP_BOUND_MARGIN;

    /* An insertion without branches: they could not be predicted. */
    double key = cop_key(floor, id), *keys = search->keys, before = keys[0];
    for (int i = 1; i <= search->slots; i++) {
        double here = keys[i], shifted = before > key ? before : key;
        keys[i] = here < shifted ? here : shifted;
        before = here;
    }
    search->limit = cop_key_floor(keys[search->slots]);
}
