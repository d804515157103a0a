/* The layers that a scene stacks around its cells. Each adds only what is in view. */
#pragma once

#include "ui/scene/scene.h"

/* These need a tree on `axis`. */
void cop_draw_tree(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_height_axis(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_clusters(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_cut_line(CopDisplayList *list, const CopScene *scene, CopAxis axis);

void cop_draw_tracks(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_names(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_scroll_mark(CopDisplayList *list, const CopScene *scene, CopAxis axis);
void cop_draw_legend(CopDisplayList *list, const CopScene *scene);
