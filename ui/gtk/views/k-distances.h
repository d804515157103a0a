/* The k-distance plot of a linked view, worked out in the background. */
#pragma once

#include "app/session/chart.h"
#include "app/session/work.h"
#include "ui/gtk/views/linked-view.h"

typedef struct {
    CopLinkedView *view; /* which is drawn again when the chart has come */
    CopWork *work;
    CopChart *chart; /* NULL until then; the entry keeps it */
    char *excuse;    /* what to show in its place */
} CopKDistances;

void cop_k_distances_init(CopKDistances *self, CopLinkedView *view);
void cop_k_distances_clear(CopKDistances *self);

/* The present chart stays until the new one is there. */
void cop_k_distances_start(CopKDistances *self, gint64 k);
void cop_k_distances_forget(CopKDistances *self);
