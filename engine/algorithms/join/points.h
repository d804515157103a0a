/* The rows of a matrix as a join sees them. */
#pragma once

#include "core/context.h"
#include "core/result.h"
#include "data/matrix.h"
#include "data/points.h"

typedef struct {
    CopRows rows;
    int exponent; /* the data are the rows times 2 to this power */
    guint64 seed; /* of every sample */

    /* Where rows repeat, a join works on one point for each set of copies, in order of their first
     * rows. Otherwise the points are the rows, and `starts` and `members` are NULL. */
    CopRows points;
    gint32 *starts, *members;
    double *copy, *distinct;
} CopJoinPoints;

/* Refuses missing values, and fewer than 2 rows. Clear the points also after a failure. */
gboolean cop_join_points_of(CopJoinPoints *self, const CopResult *result, CopContext *context,
                            GError **error);
void cop_join_points_clear(CopJoinPoints *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopJoinPoints, cop_join_points_clear)

double cop_join_points_bytes(CopShape shape, int threads);

/* The greatest squared distance between the points whose root is, in the data, at most `eps`. */
double cop_join_limit(const CopJoinPoints *self, double eps);
double cop_join_distance(const CopJoinPoints *self, double square);

static inline gint32 cop_join_copies(const CopJoinPoints *self, gint32 point)
{
    return self->starts != NULL ? self->starts[point + 1] - self->starts[point] : 1;
}

static inline gint32 cop_join_member(const CopJoinPoints *self, gint32 point, gint32 copy)
{
    return self->starts != NULL ? self->members[self->starts[point] + copy] : point;
}

/* The pairs of rows that are copies of each other. */
gint64 cop_join_count_copy_pairs(const CopJoinPoints *self);

/* Returns `count` different indices below `end`, in random order, to be freed with g_free(). */
gint32 *cop_join_draw(guint64 seed, gint32 count, gint32 end, GError **error);
