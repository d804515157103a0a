/* One frame as a list of boxes, lines, texts and images, which any writer can draw. */
#pragma once

#include "ui/scene/pyramid.h"
#include "ui/scene/text.h"

typedef enum {
    COP_ITEM_BOX,
    COP_ITEM_LINES,
    COP_ITEM_TEXT,
    COP_ITEM_IMAGE,
} CopItemKind;

typedef enum {
    COP_ALIGN_START,
    COP_ALIGN_CENTRE,
    COP_ALIGN_END,
} CopAlign;

typedef struct {
    CopRect rect;
    double radius;
} CopBox;

typedef struct {
    CopColour colour;
    double width;
    gboolean dashed;
} CopPen;

typedef struct {
    CopPen pen;
    GArray *ends; /* CopPoint: two for each line */
} CopLines;

typedef struct {
    CopFont font;
    CopColour colour;
    CopAlign align;
    gboolean upright; /* turned to read from bottom to top */
    double max_width; /* 0 for no limit */
} CopTextStyle;

typedef struct {
    char *text; /* printable, and cut to fit */
    CopPoint anchor;
    double width;
    CopTextStyle style;
} CopText;

/* The shades and colours belong to the scene. */
typedef struct {
    CopTile tile;
    const CopColour *colours;
    CopRect box;       /* where the whole tile lies */
    CopRect clip;      /* the part of that which shows */
    gboolean is_cells; /* the heatmap, which a GPU may draw beneath the other items */
} CopImage;

typedef struct {
    CopItemKind kind;
    CopColour fill; /* of a box */
    union {
        CopBox box;
        CopLines lines;
        CopText text;
        CopImage image;
    };
} CopItem;

typedef struct {
    double width, height; /* in points */
    double resolution;    /* pixels to a point */
    CopTheme theme;
    GArray *items; /* CopItem, from back to front */
} CopDisplayList;

/* From the middle of a line of text, where its anchor is, to its baseline; in font sizes. */
#define COP_TEXT_BASELINE 0.35
#define COP_DASH_LENGTH 4

CopDisplayList *cop_display_list_new(double width, double height, double resolution,
                                     const CopTheme *theme);
void cop_display_list_free(CopDisplayList *list);

/* Boxes and lines are moved onto whole pixels, to stay sharp. */
void cop_display_list_add_box(CopDisplayList *list, CopRect rect, double radius, CopColour fill);
void cop_display_list_add_line(CopDisplayList *list, CopPoint from, CopPoint to, CopPen pen);
void cop_display_list_add_text(CopDisplayList *list, const char *text, CopPoint anchor,
                               CopTextStyle style);
void cop_display_list_add_image(CopDisplayList *list, CopImage image);

/* Returns the image of the heatmap's cells, or NULL. */
const CopImage *cop_display_list_get_cells(const CopDisplayList *list);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopDisplayList, cop_display_list_free)
