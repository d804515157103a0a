/* What the writer and the reader of result files agree on. docs/outputs.md has the layout. */
#pragma once

#define COP_RESULT_FORMAT "coppice-result"

/* A file with only the matrix and its names, in the same places. */
#define COP_MATRIX_FORMAT "coppice-matrix"

/* Raise it only for a change that an earlier release would misread; that release then refuses. */
#define COP_RESULT_FORMAT_VERSION 1

#define COP_RESULT_AXIS_GROUP(axis) ((axis) == COP_AXIS_ROWS ? "rows" : "columns")
