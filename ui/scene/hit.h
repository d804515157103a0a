/* What lies under a point of a scene, what a click there selects, and how to describe it. */
#pragma once

#include "ui/scene/scene.h"

typedef enum {
    COP_HIT_NOTHING,
    COP_HIT_CELL,
    COP_HIT_NAME,
    COP_HIT_TRACK,
    COP_HIT_CLUSTER,
    COP_HIT_TITLE,
    COP_HIT_TREE,
    COP_HIT_CUT_LINE,
    COP_HIT_LEGEND, /* a track's swatch or bar */
    COP_HIT_OVERVIEW,
} CopHitKind;

typedef struct {
    CopHitKind kind;
    CopAxis axis;                 /* that it belongs to; the rows, for a cell */
    gint64 positions[COP_N_AXES]; /* -1 along an axis that has none */
    gint64 node;                  /* in the tree drawn: the branch at or just below the point */
    const CopTrack *track;        /* of a track or a legend */
    guint code;                   /* in that track */
} CopHit;

CopHit cop_scene_hit(const CopScene *scene, CopPoint point);

/* The position at a coordinate along an axis, or the nearest in view. */
gint64 cop_scene_position_near(const CopScene *scene, CopAxis axis, double point);

/* The neighbouring positions that a hit stands for along its axis: a branch, a group, a cluster
 * that is in one piece, or else the one under the pointer. */
CopSpan cop_hit_get_span(const CopHit *hit, const CopScene *scene);

/* Returns the indices along `axis` that a click selects, or NULL for none: those of the span, or of
 * the cluster or category. O(length). */
CopIndexSet *cop_hit_collect(const CopHit *hit, const CopScene *scene, CopAxis axis);

/* Returns the indices at the positions from `first` up to `end`, or in a cluster of the cut. */
CopIndexSet *cop_scene_collect_span(const CopScene *scene, CopAxis axis, gint64 first, gint64 end);
CopIndexSet *cop_scene_collect_cluster(const CopScene *scene, CopAxis axis,
                                       const CopCluster *cluster);
