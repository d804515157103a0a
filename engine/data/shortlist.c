#include "data/shortlist.h"

#include "core/memory.h"
#include <math.h>

gboolean cop_shortlists_init(CopShortlists *lists, gint32 count, int width, GError **error)
{
    lists->width = width;
    lists->block = cop_alloc(count, cop_shortlist_size(width), error);
    return lists->block != NULL;
}

void cop_shortlists_clear(CopShortlists *lists)
{
    g_clear_pointer(&lists->block, g_free);
}

void cop_shortlist_add(CopShortlist *list, int width, CopCandidate candidate)
{
    if (cop_candidate_floor(candidate) >= list->bound)
        return;
    if (list->length == width) {
        CopCandidate last = list->candidates[width - 1];
        gboolean stays_out = candidate.floor >= last.floor;
        list->bound = MIN(list->bound, cop_candidate_floor(stays_out ? candidate : last));
        if (stays_out)
            return;
        list->length--;
    }
    int place = list->length++;
    for (; place > 0 && list->candidates[place - 1].floor > candidate.floor; place--)
        list->candidates[place] = list->candidates[place - 1];
    list->candidates[place] = candidate;
}

gboolean cop_shortlist_settle(CopShortlist *list, gint32 owner, CopPairValue value_of,
                              const void *data, const gint32 *names)
{
    CopCandidate *candidates = list->candidates;
    double best = INFINITY;
    gint32 nearest = -1;
    int evaluated = 0;
    for (; evaluated < list->length; evaluated++) {
        if (cop_candidate_floor(candidates[evaluated]) > best)
            break;
        gint32 id = candidates[evaluated].id;
        double value = value_of(data, owner, id);
        candidates[evaluated] = cop_candidate(id, value);
        if (nearest < 0 || value < best || (value == best && names[id] < names[nearest])) {
            best = value;
            nearest = id;
        }
    }

    /* The floors that rose move back into order. */
    for (int i = evaluated - 1; i >= 0; i--) {
        CopCandidate candidate = candidates[i];
        int place = i;
        for (; place + 1 < list->length && candidates[place + 1].floor < candidate.floor; place++)
            candidates[place] = candidates[place + 1];
        candidates[place] = candidate;
    }
    while (list->length > 0 && cop_candidate_floor(candidates[list->length - 1]) >= list->bound)
        list->length--;

    list->value = best;
    list->nearest = best < list->bound * COP_BOUND_MARGIN ? nearest : -1;
    return list->nearest >= 0;
}
