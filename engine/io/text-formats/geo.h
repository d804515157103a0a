/* What the readers of GEO's series matrix and SOFT files share. */
#pragma once

#include "core/job.h"
#include "data/matrix.h"
#include "io/text-formats/lines.h"

/* Gathers what a file says of its samples, in any order, into an annotation for each topic. */
typedef struct CopFacts CopFacts;

CopFacts *cop_facts_new(const CopGrid *grid, gint64 n_samples);
void cop_facts_free(CopFacts *facts);

/* Several texts on one topic are joined. */
gboolean cop_facts_add(CopFacts *facts, gint64 sample, const char *topic, const char *text,
                       GError **error);

/* Adds the value of an attribute such as "!Sample_title", if it is one that tells samples apart.
 * A characteristic, "age: 58", is a topic of its own. */
gboolean cop_facts_add_attribute(CopFacts *facts, gint64 sample, const char *attribute,
                                 const char *value, GError **error);

CopNames *cop_facts_to_names(const CopFacts *facts, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopFacts, cop_facts_free)

/* Splits the table between the line `begin` and the next line that starts with `end_mark`. */
gboolean cop_geo_split_table(CopGrid *grid, CopRow begin, const char *end_mark, GError **error);

/* Returns the grid's headings, each mapped to its column plus 1. */
GHashTable *cop_geo_map_headings(const CopGrid *grid);

/* Fails with what to do about a record that holds no values. */
gboolean cop_geo_refuse_empty(const CopGrid *grid, GError **error);

/* Returns the text after the "=" of a SOFT line, trimmed. */
CopCell cop_soft_get_value(CopRow line);

/* geo-family.c: a SOFT file with a table for each sample. */
CopMatrix *cop_soft_read_family(CopGrid *grid, const CopJob *job, JsonObject *summary,
                                GError **error);
