/* Three slices through a crosshair, with the parcels over the mean image; the top of the tree; and
 * the time courses of the crosshair's voxel and its parcel. Slices are the grid's own planes, each
 * turned so that the subject's right, front and top lie to the right and upwards. */
#pragma once

#include "app/session/index-set.h"
#include "ui/scene/display-list.h"
#include "ui/scene/slices/brain.h"

#define COP_SLICES_OPACITY 0.6

/* The world's axes that run along a panel, up it and through it. */
typedef struct {
    int across, up, through;
    CopRect rect;
} CopPanel;

typedef struct {
    CopBrain *brain;
    CopCut *cut;           /* NULL while there are no parcels */
    CopIndexSet *selected; /* may be NULL; the other voxels fade */
    gint64 cursor[3];      /* indices in the grid */
    double opacity;        /* of the parcels */

    /* Where the last frame put things. */
    CopPanel panels[3];
    CopRect tree;
} CopSlices;

/* Starts with the result's own cut, and the crosshair in the middle. O(values). */
CopSlices *cop_slices_new(CopResult *result, GCancellable *cancellable, GError **error);
void cop_slices_free(CopSlices *slices);

/* Does nothing without a tree. O(k log k). */
void cop_slices_cut_into(CopSlices *slices, gint64 k);
gint64 cop_slices_count_parcels(const CopSlices *slices);
void cop_slices_set_selected(CopSlices *slices, const CopIndexSet *selected);

/* The crosshair's row, or -1; its parcel, or NULL; and its place in the world. */
gint64 cop_slices_get_row(const CopSlices *slices);
const CopCluster *cop_slices_get_parcel(const CopSlices *slices);
void cop_slices_get_world(const CopSlices *slices, double world[3]);

/* These move the crosshair: by voxels along an axis of the world; to a row; to "X,Y,Z" in mm. */
void cop_slices_step(CopSlices *slices, int world_axis, int steps);
void cop_slices_go_to_row(CopSlices *slices, gint64 row);
gboolean cop_slices_go_to_text(CopSlices *slices, const char *text, GError **error);

/* Says where the crosshair is and what is there. */
char *cop_slices_describe(const CopSlices *slices);

/* draw.c */
void cop_slices_draw(CopSlices *slices, CopDisplayList *list);

/* panel.c: the size in millimetres of what is drawn along an axis of the world. */
double cop_slices_get_extent(const CopSlices *slices, int world_axis);
void cop_panel_draw(const CopPanel *panel, const CopSlices *slices, CopDisplayList *list);

/* panel.c: moves the crosshair to the panel's voxel that is nearest to `point`. */
void cop_panel_point_at(const CopPanel *panel, CopSlices *slices, CopPoint point);

/* tree.c: these need a tree. The last returns the branch at a point, or below the cut the parcel.
 */
void cop_slices_draw_tree(const CopSlices *slices, CopDisplayList *list);
double cop_slices_get_cut_line(const CopSlices *slices);
gint64 cop_slices_count_at_line(const CopSlices *slices, double y);
const CopNode *cop_slices_find_branch(const CopSlices *slices, CopPoint point);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopSlices, cop_slices_free)
