/* Complete, average and weighted linkage have no closed form, but while clusters are small their
 * values can be had from their members. So rounds can run on shortlists alone, and leave fewer
 * clusters to be stored. */
#pragma once

#include "algorithms/hac/rounds.h"

#define COP_LAST_MEMBER (-1)

typedef struct {
    gint32 next;   /* member of its cluster, whose first member is its id */
    double weight; /* within its cluster */
} CopMember;

/* Makes every merge that the shortlists prove. `value_of` is that of two members. */
gboolean cop_members_merge(CopHacProblem *problem, const CopClusters *clusters,
                           CopPairValue value_of, const void *data, CopMember *members,
                           GError **error);
