/* The figures that help to judge a clustering, on one sheet. */
#pragma once

#include "ui/scene/chart.h"

/* Any member may be NULL; a part that is missing shows its excuse. */
typedef struct {
    GPtrArray *curves;      /* CopChart */
    GPtrArray *silhouettes; /* one CopChart */
    GArray *palette;
    char *cophenetic;
    char *curves_excuse, *silhouettes_excuse;
} CopJudgement;

/* Where a chart was drawn. */
typedef struct {
    const CopChart *chart;
    CopPlotFrame frame;
} CopPanel;

void cop_judgement_clear(CopJudgement *judgement);

/* Returns an array of CopPanel. */
GArray *cop_judgement_draw(const CopJudgement *judgement, CopDisplayList *list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopJudgement, cop_judgement_clear)
