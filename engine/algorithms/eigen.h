/* Eigenvectors of a small symmetric matrix. */
#pragma once

#include <glib.h>

/* Jacobi's method. It uses up `matrix`, and gives the values, falling, and a vector to a row.
 * O(size^3). */
void cop_eigen_solve(double *matrix, gint64 size, double *values, double *vectors);
