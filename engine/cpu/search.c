#include "cpu/search.h"

#include <float.h>

#define NO_SITE G_MAXINT32

/* Above every value, and still finite as a key. */
#define NO_CAP 0x1p1020

/* A limit that admits `value` itself, also after a key has dropped its low bits. */
static double just_above(double value)
{
    return MIN(value * (1 + 0x1p-18) + DBL_MIN, NO_CAP);
}

void cop_search_begin(CopSearch *search, const CopSites *sites, const CopScan *scan, gint32 query)
{
    search->sites = sites;
    search->query = query;
    search->width = scan->lists->width;
    search->slots = scan->lists->width + 1 + (scan->canonical ? COP_SEARCH_SPARE : 0);
    search->exact = FALSE;
    double empty = cop_key(scan->caps != NULL ? just_above(scan->caps[query]) : NO_CAP, NO_SITE);
    search->cap = search->limit = cop_key_floor(empty);
    search->keys[0] = 0;
    for (int i = 1; i <= search->slots; i++)
        search->keys[i] = empty;
}

void cop_search_rank(CopSearch *search, gint32 id)
{
    CopRanked entry = {cop_sites_value(search->sites, search->query, id), search->sites->names[id],
                       id};
    if (entry.value >= search->limit)
        return;
    CopRanked *ranked = search->ranked;
    int place = search->ranked_count;
    for (; place > 0; place--) {
        CopRanked before = ranked[place - 1];
        if (before.value < entry.value || (before.value == entry.value && before.name < entry.name))
            break;
        if (place < search->slots)
            ranked[place] = before;
    }
    if (place == search->slots)
        return;
    ranked[place] = entry;
    search->ranked_count = MIN(search->ranked_count + 1, search->slots);
    if (search->ranked_count == search->slots)
        search->limit = MIN(search->cap, just_above(ranked[search->slots - 1].value));
}

void cop_search_begin_ranking(CopSearch *search)
{
    search->exact = TRUE;
    search->slots = search->width + 1;
    search->ranked_count = 0;
    search->limit = search->cap;
}

static void write_ranked(const CopSearch *search, CopShortlist *list)
{
    const CopRanked *ranked = search->ranked;
    int width = search->width;
    list->length = MIN(search->ranked_count, width);
    for (int i = 0; i < list->length; i++)
        list->candidates[i] = cop_candidate(ranked[i].id, ranked[i].value);
    list->bound = search->ranked_count > width ? ranked[width].value : search->cap;
    list->nearest = list->length > 0 ? ranked[0].id : -1;
    list->value = list->length > 0 ? ranked[0].value : search->cap;
}

/* Returns how many sites the keys hold. */
static int read_keys(const CopSearch *search, CopCandidate *candidates, int most)
{
    int count = 0;
    for (; count < most; count++) {
        guint64 bits = cop_double_bits(search->keys[1 + count]) - COP_KEY_BIAS;
        if ((gint32)(guint32)bits == NO_SITE)
            break;
        candidates[count] = (CopCandidate){(guint32)(bits >> 32), (gint32)(guint32)bits};
    }
    return count;
}

static gboolean finish_canonical(CopSearch *search, CopShortlist *list)
{
    CopCandidate candidates[COP_SEARCH_SLOTS];
    int count = read_keys(search, candidates, search->slots);
    double others = search->limit;
    cop_search_begin_ranking(search);
    for (int i = 0; i < count; i++)
        cop_search_rank(search, candidates[i].id);
    write_ranked(search, list);
    return others == search->cap || list->bound < others;
}

gboolean cop_search_finish(CopSearch *search, const CopScan *scan)
{
    int width = search->width;
    CopShortlist *list = cop_shortlist_of(scan->lists, search->query);
    gboolean done = TRUE;
    if (search->exact) {
        write_ranked(search, list);
    } else if (scan->canonical) {
        done = finish_canonical(search, list);
    } else {
        list->length = read_keys(search, list->candidates, width);
        list->bound = search->limit;
        gboolean beyond_cap = search->limit == search->cap && list->length < width;
        done = cop_shortlist_settle(list, search->query, cop_sites_value, search->sites,
                                    search->sites->names) ||
               beyond_cap;
    }
    if (!done)
        cop_search_begin_ranking(search);
    return done;
}
