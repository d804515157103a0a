/* The layers that a scene stacks. Each adds only what is in view. */
#pragma once

#include "ui/scene/scene.h"

/* cells.c */
void cop_draw_cells(CopDisplayList *list, const CopScene *scene);
void cop_draw_values(CopDisplayList *list, const CopScene *scene);
void cop_draw_overview(CopDisplayList *list, const CopScene *scene);

/* tree.c and cut-line.c; these need a tree on `axis`. */
void cop_draw_tree(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_height_axis(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_cut_line(CopDisplayList *list, const CopScene *scene, CopAxis axis);

/* strips.c */
void cop_draw_clusters(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_tracks(CopDisplayList *list, const CopScene *scene, CopAxis axis);

/* labels.c */
void cop_draw_titles(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_names(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_leaders(CopDisplayList *list, const CopScene *scene, CopAxis axis);

/* selection.c: the first goes beneath the tree and the names, and the second over the cells. */
void cop_draw_selection(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_selection_frames(CopDisplayList *list, const CopScene *scene);

/* A line of this width just outside `rect`. */
void cop_draw_frame(CopDisplayList *list, CopRect rect, double width, CopColour colour);

void cop_draw_legend(CopDisplayList *list, const CopScene *scene);
