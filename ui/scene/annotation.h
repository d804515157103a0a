/* Reading an axis's text annotations as categories or numbers. */
#pragma once

#include "data/matrix.h"

#define COP_MAX_CATEGORIES 100

typedef enum {
    COP_ANNOTATION_TEXT, /* too many different texts, or none */
    COP_ANNOTATION_CATEGORIES,
    COP_ANNOTATION_NUMBERS, /* a few whole numbers count as categories */
} CopAnnotationKind;

/* Its texts belong to the annotation. */
typedef struct {
    CopAnnotationKind kind;
    gboolean is_informative; /* worth a track unasked: not identifiers, and easy to tell apart */
    guint n_categories;      /* 0 if there are too many */
    const char *categories[COP_MAX_CATEGORIES]; /* sorted, with numbers by their value */
    double minimum, maximum;                    /* of numbers */
} CopAnnotationSummary;

/* O(length). */
CopAnnotationSummary cop_annotation_summarise(const CopTextColumn *annotation, gint64 length);

/* Returns the first annotation with that heading, or NULL. */
const CopTextColumn *cop_annotation_find(const CopMatrix *matrix, CopAxis axis,
                                         const char *heading);

/* Fails with COP_ERROR_USAGE, saying that `option` cannot be `value`, and listing the headings of
 * the axis and then `others`, which may be NULL. */
gboolean cop_annotation_refuse(const CopMatrix *matrix, CopAxis axis, const char *option,
                               const char *value, const char *others, GError **error);

/* Returns the finite number that is all of `text`, or NaN. */
double cop_annotation_to_number(const char *text);

/* Numbers come first, by value, and then texts, with "s2" before "s10". */
int cop_annotation_compare(const char *a, const char *b);
