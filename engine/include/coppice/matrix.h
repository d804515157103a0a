/* An immutable, reference-counted, row-major matrix. NaN marks a missing value. */
#pragma once

#include <coppice/base.h>

G_BEGIN_DECLS

typedef struct CopMatrix CopMatrix;

typedef enum {
    COP_TYPE_F64,
    COP_TYPE_F32,
    COP_TYPE_I64, /* arrays in results only */
} CopType;

typedef enum {
    COP_AXIS_ROWS,
    COP_AXIS_COLUMNS,
} CopAxis;

/* Returns a matrix over `values`, which holds rows x columns elements of `type` and is referenced,
 * not copied. Fails if the size does not match. */
COP_PUBLIC CopMatrix *cop_matrix_new(CopType type, gint64 rows, gint64 columns, GBytes *values,
                                     GError **error);
COP_PUBLIC CopMatrix *cop_matrix_ref(CopMatrix *matrix);
COP_PUBLIC void cop_matrix_unref(CopMatrix *matrix);

COP_PUBLIC gint64 cop_matrix_get_rows(const CopMatrix *matrix);
COP_PUBLIC gint64 cop_matrix_get_columns(const CopMatrix *matrix);
COP_PUBLIC CopType cop_matrix_get_element_type(const CopMatrix *matrix);

/* Returns the elements, which the matrix owns. */
COP_PUBLIC const void *cop_matrix_get_values(const CopMatrix *matrix);

/* Returns the UTF-8 name of a row or column, which the matrix owns, or NULL if it has none. */
COP_PUBLIC const char *cop_matrix_get_name(const CopMatrix *matrix, CopAxis axis, gint64 index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopMatrix, cop_matrix_unref)

G_END_DECLS
