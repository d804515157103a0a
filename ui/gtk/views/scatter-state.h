/* What a scatter view shows of one axis of an entry. The entry keeps it, so that it comes back as
 * it was left, and lasts from a run to its result. */
#pragma once

#include "app/session/entry.h"
#include "ui/gtk/views/choice.h"
#include "ui/scene/figure.h"
#include "ui/scene/scatter-plot.h"

typedef struct {
    char *coordinates[2]; /* as cop_coordinate_parse() takes them */
    char *colour_by;      /* NULL for the usual */
    CopScatter *scatter;  /* NULL until it is worked out */
    CopSpan visible[2];
    GArray *centres, *trails; /* as in CopScatterPlot */
    gint64 steps;             /* of the objective, at the centres */
} CopScatterState;

CopScatterState *cop_scatter_state_of(CopEntry *entry, CopAxis axis);

/* References `scatter`, and shows all of it. */
void cop_scatter_state_set_scatter(CopScatterState *state, CopScatter *scatter);

/* Moves the centres to those of `result`, and lengthens their trails. */
void cop_scatter_state_follow(CopScatterState *state, const CopResult *result, gboolean is_final);

/* Sets the options that give the same figure. */
void cop_scatter_state_describe(const CopScatterState *state, CopFigureRequest *request);

/* A choice among the principal components and then the columns, and the text of its item. */
void cop_offer_coordinates(CopChoice *choice, CopMatrix *matrix, CopAxis axis,
                           CopCoordinate chosen);
char *cop_get_offered_coordinate(CopChoice *choice, const CopMatrix *matrix, CopAxis axis);

/* A choice among the clusters, the annotations and nothing, and the text of its item. */
void cop_offer_colourings(CopChoice *choice, const CopMatrix *matrix, CopAxis axis,
                          const char *chosen);
const char *cop_get_offered_colouring(CopChoice *choice, const CopMatrix *matrix, CopAxis axis);
