/* How clicks, drags and keys on a scene change the selection. */
#pragma once

#include "app/session/selection.h"
#include "ui/scene/hit.h"

typedef enum {
    COP_PICK_ONLY,   /* it becomes the whole selection, on both axes */
    COP_PICK_TOGGLE, /* it joins the selection, or leaves it */
    COP_PICK_EXTEND, /* all from the last click up to it joins the selection */
} CopPickMode;

/* It starts as zeros. */
typedef struct {
    CopSpan anchors[COP_N_AXES];   /* the positions of the last click; no length if there is none */
    CopIndexSet *kept[COP_N_AXES]; /* what a sweep adds to */
} CopPicker;

void cop_picker_clear(CopPicker *picker);

void cop_picker_click(CopPicker *picker, CopSelection *selection, const CopScene *scene,
                      const CopHit *hit, CopPickMode mode);

/* Before a menu: clicks, unless the hit is on nothing or on what is selected already. */
void cop_picker_take_in(CopPicker *picker, CopSelection *selection, const CopScene *scene,
                        const CopHit *hit);

/* A sweep selects all from `start`, a cell or a name, up to `point`. */
void cop_picker_begin_sweep(CopPicker *picker, CopSelection *selection, gboolean adds);
void cop_picker_sweep(CopPicker *picker, CopSelection *selection, const CopScene *scene,
                      const CopHit *start, CopPoint point);

/* Selects the cluster `step` on from the selection's first; with no cut, that row or column. */
void cop_pick_next(CopSelection *selection, const CopScene *scene, CopAxis axis, int step);

/* Selects the least branch that holds more than the selection, along each axis that has one. */
void cop_pick_parent(CopSelection *selection, const CopScene *scene);
