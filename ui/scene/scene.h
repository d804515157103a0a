/* A heatmap as it is being looked at: the canvas, the part in view and the cuts. */
#pragma once

#include "ui/scene/cut.h"
#include "ui/scene/display-list.h"
#include "ui/scene/layout.h"

/* The most clusters that a moved cut line gives, which bounds the work for a frame. */
#define COP_MAX_MOVED_CLUSTERS 10000

/* Read its fields freely; change them through the functions here and in navigation.h. */
typedef struct {
    CopHeatmap *heatmap;
    CopLayoutRequest request;
    CopLayout layout;
    CopCut *cuts[COP_N_AXES]; /* NULL without a tree; one cluster stands for no cut */
    double cut_heights[COP_N_AXES];
    gboolean is_interactive; /* cut lines have handles, and show even while there is no cut */
} CopScene;

/* Returns the result, whole, on a canvas of its natural size, as in a figure. O(cells), so call it
 * off the main thread. */
CopScene *cop_scene_new(CopResult *result, GCancellable *cancellable, GError **error);
void cop_scene_free(CopScene *scene);

/* Makes the scene an interactive one that fills a canvas of this size. */
void cop_scene_resize(CopScene *scene, double width, double height);

/* Shows `count` positions of an axis, starting as near to `first` as the data allow. */
void cop_scene_set_visible(CopScene *scene, CopAxis axis, double first, double count);

/* Both need a tree on `axis`. The second puts the line at a coordinate across the axis. */
void cop_scene_cut_into(CopScene *scene, CopAxis axis, gint64 k);
void cop_scene_move_cut_line(CopScene *scene, CopAxis axis, double point);

/* The coordinate of the cut line across an axis that has a tree. */
double cop_scene_get_cut_line(const CopScene *scene, CopAxis axis);

/* Returns one frame, which must not outlive the scene. Its cost follows the canvas, not the data.
 */
CopDisplayList *cop_scene_draw(const CopScene *scene, const CopTheme *theme, double resolution);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopScene, cop_scene_free)
