#include "data/triangular.h"

#include <math.h>

static gint64 triangular_number(gint64 i)
{
    return i * (i + 1) / 2;
}

/* The paper's bare square root is off by one for large indices, so it is corrected in integers. */
static CopTriangularCell row_wise_cell(gint64 index)
{
    gint64 row = (gint64)((sqrt(8 * (double)index + 1) - 1) / 2);
    while (triangular_number(row) > index)
        row--;
    while (triangular_number(row + 1) <= index)
        row++;
    return (CopTriangularCell){row, index - triangular_number(row)};
}

gint64 cop_triangular_count(CopNumbering numbering, gint64 side)
{
    return triangular_number(numbering == COP_NUMBERING_STRICT ? side - 1 : side);
}

/* Read backwards, the numberings by columns are the one by rows, mirrored in the antidiagonal. */
CopTriangularCell cop_triangular_cell(CopNumbering numbering, gint64 side, gint64 index)
{
    if (numbering == COP_NUMBERING_ROW_WISE)
        return row_wise_cell(index);
    CopTriangularCell mirrored = row_wise_cell(cop_triangular_count(numbering, side) - 1 - index);
    gint64 last_column = side - (numbering == COP_NUMBERING_STRICT ? 2 : 1);
    return (CopTriangularCell){side - 1 - mirrored.column, last_column - mirrored.row};
}

gint64 cop_triangular_index(CopNumbering numbering, gint64 side, CopTriangularCell cell)
{
    if (numbering == COP_NUMBERING_ROW_WISE)
        return triangular_number(cell.row) + cell.column;
    gint64 last_column = side - (numbering == COP_NUMBERING_STRICT ? 2 : 1);
    gint64 mirrored = triangular_number(last_column - cell.column) + (side - 1 - cell.row);
    return cop_triangular_count(numbering, side) - 1 - mirrored;
}
