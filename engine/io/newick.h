/* Trees in the Newick format. */
#pragma once

#include "data/names.h"
#include "data/tree.h"
#include <stdio.h>

/* A branch is as long as the difference in height of its ends. With no `names`, numbers from 1
 * stand for them. O(n), with no recursion. Errors in writing stay on the stream. */
gboolean cop_newick_write(FILE *stream, const CopTree *tree, const CopTextColumn *names,
                          GError **error);
