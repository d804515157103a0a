/* Divides the canvas among the cells, trees, strips, names, legend and overview. */
#pragma once

#include "ui/scene/blocks.h"
#include "ui/scene/text.h"

#define COP_LABEL_FONT ((CopFont){11, FALSE})
#define COP_HEADING_FONT ((CopFont){11, TRUE})
#define COP_SMALL_FONT ((CopFont){9.5, FALSE})
#define COP_STRIP_WIDTH 13 /* of the cluster strip and each annotation track */
#define COP_STRIP_GAP 3
#define COP_LABEL_GAP 5
#define COP_NAME_GAP 7 /* between the cells and their names, where the selection is marked */
#define COP_LABEL_SPACING 13
#define COP_LEADER_LENGTH 22
#define COP_SWATCH_SIZE 11
#define COP_VALUE_WIDTH 34 /* the least cell that shows its value */
#define COP_VALUE_HEIGHT 15

/* The widths of texts, which are measured only when the texts change. */
typedef struct {
    double names[COP_N_AXES];
    double headings[COP_N_AXES]; /* of the tracks */
    double titles[COP_N_AXES];   /* of the groups */
    double level_titles;         /* of the columns, if each is to hold its group's title unturned */
    double leaders[COP_N_AXES];  /* of the names that have leader lines */
    double legend;
} CopTextWidths;

/* The bands that run along one axis, in order across it. Those not shown have no length. */
typedef struct {
    CopSpan titles;
    CopSpan tree; /* from the root's side to the leaves' */
    CopSpan clusters;
    CopSpan tracks;
    CopSpan names;   /* on the far side of the cells */
    CopSpan leaders; /* in the place of the names, where those do not fit */
} CopBands;

typedef struct {
    double width, height;
    CopRuler rulers[COP_N_AXES]; /* the ends of the view; `blocks` places what lies between */
    CopBlocks blocks[COP_N_AXES];
    CopBands bands[COP_N_AXES];
    CopRect cells;
    CopRect legend; /* its first column */
    int legend_columns;
    CopRect overview;          /* it has no size in a figure */
    gboolean has_level_names;  /* the columns are wide enough for their names not to be turned */
    gboolean has_level_titles; /* and for their groups' titles */
} CopLayout;

typedef struct {
    const CopHeatmap *heatmap;
    CopTextWidths widths;
    CopSpan visible[COP_N_AXES]; /* positions */
    CopGroups groups[COP_N_AXES];
    gboolean has_titles[COP_N_AXES];
    gboolean has_cluster_strip[COP_N_AXES];
    gboolean has_overview;
} CopLayoutRequest;

/* Fills a canvas of the given size. Names get room once their cells are large enough. */
CopLayout cop_layout_fill(const CopLayoutRequest *request, double width, double height);

/* Chooses the canvas too, so that a matrix of modest size shows all its names. */
CopLayout cop_layout_natural(const CopLayoutRequest *request);

/* Convert between a height in an axis's tree and a coordinate across the axis. Heights above the
 * root, such as infinity, lie in a margin at the end of the band. */
double cop_layout_height_to_point(const CopLayout *layout, CopAxis axis, double top, double height);
double cop_layout_point_to_height(const CopLayout *layout, CopAxis axis, double top, double point);
