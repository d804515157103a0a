/* All that is worked out once to draw a result: orders, trees, tracks, colours and the pyramid.
 * It is immutable, so it can be built on one thread and drawn on another. */
#pragma once

#include "app/session/heatmap-options.h"
#include "ui/scene/cut.h"
#include "ui/scene/distance-cells.h"
#include "ui/scene/forest.h"
#include "ui/scene/pyramid.h"
#include "ui/scene/track.h"
#include <coppice/result.h>

#define COP_MAX_TRACKS 12
#define COP_MAX_GROUPS (COP_MAX_CATEGORIES + 1)

/* The titled blocks of a split axis. */
typedef struct {
    guint count; /* 0 if it is not split */
    gint64 starts[COP_MAX_GROUPS + 1];
    const char *titles[COP_MAX_GROUPS]; /* NULL for a cluster, which goes by its label */
    gint64 labels[COP_MAX_GROUPS];
} CopGroups;

/* An axis's own order is that of its flipped tree, or else of its clusters, or else of the matrix.
 * Dendrograms and cuts are in that order; sorting and splitting make the order drawn from it. */
typedef struct {
    gint64 length;
    gint64 *order, *positions; /* the index at each position drawn, and the other way round */
    gint64 *own_order, *own_positions;
    gboolean is_in_own_order;

    CopDendrogram *dendrogram; /* NULL if the axis has no tree */
    CopForest *forest;         /* if it has one, and is split by an annotation but not sorted */
    CopCut *clusters;          /* if it has labels but no tree */
    CopGroups groups;
    gboolean is_split_by_cut; /* whichever cut, in place of `groups` */
    gint64 arranged_for;      /* the number of clusters that the order depends on, or 0 */

    const CopTextColumn *names;      /* NULL for numbers */
    CopIndexSet *labelled;           /* positions; may be NULL */
    CopAnnotationSummary *summaries; /* of each annotation */
    CopTrack *tracks[COP_MAX_TRACKS];
    guint n_tracks;
} CopHeatmapAxis;

typedef struct {
    CopResult *result;
    CopMatrix *matrix;
    GHashTable *options;
    CopHeatmapAxis axes[COP_N_AXES];
    const char *value_title;  /* "z-score", "Value" */
    CopRowScales *row_scales; /* NULL if the values are drawn as they are */
    CopScale scale;
    CopColour colours[COP_N_SHADES];
    CopPyramid *pyramid;

    /* A heatmap of distances has the result's rows along both axes, and cells for its pyramid. They
     * change as tiles come. */
    gboolean is_of_distances;
    CopDistanceCells *distances;
} CopHeatmap;

typedef struct {
    CopResult *result;
    GHashTable *options;        /* of cop_heatmap_params; may be NULL */
    gint64 cuts[COP_N_AXES];    /* as cop_entry_get_cut() gives them */
    const CopHeatmap *previous; /* of the same result, to share what it can with; may be NULL */
    gboolean is_of_distances;
} CopHeatmapRequest;

/* Returns those of a heatmap's options, which may be NULL, that carry over to its distances. */
GHashTable *cop_heatmap_options_for_distances(GHashTable *options);

/* The axis of the result that runs along an axis of the heatmap. */
static inline CopAxis cop_heatmap_get_subject(const CopHeatmap *heatmap, CopAxis axis)
{
    return heatmap->is_of_distances ? COP_AXIS_ROWS : axis;
}

/* Both reference the result, and cost O(cells). Options that do not suit the result fail with
 * COP_ERROR_USAGE. The first has the default options. */
CopHeatmap *cop_heatmap_new(CopResult *result, GCancellable *cancellable, GError **error);
CopHeatmap *cop_heatmap_build(const CopHeatmapRequest *request, GCancellable *cancellable,
                              GError **error);

/* Each reference is given back with cop_heatmap_free(). */
CopHeatmap *cop_heatmap_ref(CopHeatmap *heatmap);
void cop_heatmap_free(CopHeatmap *heatmap);

/* The number of clusters that a cut, as cop_entry_get_cut() gives it, stands for. */
gint64 cop_heatmap_count_clusters(const CopHeatmap *heatmap, CopAxis axis, gint64 cut);

/* Returns the name at a position, or else its number, counted from 1. Free it with g_free(). */
char *cop_heatmap_dup_name(const CopHeatmap *heatmap, CopAxis axis, gint64 position);

/* The value that gives a cell its colour. */
double cop_heatmap_get_value(const CopHeatmap *heatmap, const gint64 positions[COP_N_AXES]);

/* The tree or trees over the positions drawn, or NULL if there are none, as on a sorted axis. */
static inline const CopDendrogram *cop_heatmap_axis_get_tree(const CopHeatmapAxis *side)
{
    if (side->forest)
        return side->forest->dendrogram;
    return side->is_in_own_order ? side->dendrogram : NULL;
}

/* The node of the axis's dendrogram that a node of that tree stands for, or -1 for none. */
static inline gint64 cop_heatmap_axis_get_source(const CopHeatmapAxis *side, gint64 node)
{
    if (!side->forest)
        return node;
    return node <= side->forest->last ? side->forest->sources[node] : -1;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopHeatmap, cop_heatmap_free)
