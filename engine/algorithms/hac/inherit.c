#include "algorithms/hac/inherit.h"

/* Larger bounds are cut to this, so that the update cannot overflow. */
#define FARTHEST 0x1p980

void cop_inherit_shortlist(const CopShortlists *lists, CopLinkage linkage, const CopPair *pair,
                           const double *sizes, double least_size)
{
    CopShortlist *list = cop_shortlist_of(lists, pair->kept);
    const CopShortlist *other = cop_shortlist_of(lists, pair->gone);

    /* Nothing was nearer to either parent than they were to each other. */
    double kept_bound = CLAMP(list->bound, pair->value, FARTHEST);
    double gone_bound = CLAMP(other->bound, pair->value, FARTHEST);

    gint32 ids[2 * COP_SHORTLIST_MOST];
    double to_kept[2 * COP_SHORTLIST_MOST], to_gone[2 * COP_SHORTLIST_MOST];
    int count = 0;
    for (; count < list->length; count++) {
        ids[count] = list->candidates[count].id;
        to_kept[count] = MAX(cop_candidate_floor(list->candidates[count]), pair->value);
        to_gone[count] = gone_bound;
    }
    for (int i = 0; i < other->length; i++) {
        int place = 0;
        while (place < list->length && ids[place] != other->candidates[i].id)
            place++;
        if (place == list->length) {
            place = count++;
            ids[place] = other->candidates[i].id;
            to_kept[place] = kept_bound;
        }
        to_gone[place] = MAX(cop_candidate_floor(other->candidates[i]), pair->value);
    }

    list->bound = cop_linkage_update(linkage, pair, kept_bound, gone_bound, least_size);
    list->nearest = -1;
    list->length = 0;
    for (int i = 0; i < count; i++) {
        double floor = cop_linkage_update(linkage, pair, to_kept[i], to_gone[i], sizes[ids[i]]);
        cop_shortlist_add(list, lists->width, cop_candidate(ids[i], floor));
    }
}
