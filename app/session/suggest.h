/* First settings for a data set, from the kind of data that it appears to be. */
#pragma once

#include <coppice/job.h>

/* Sets the preparation and the parameters of a "hac" job. It reads a bounded sample. */
void cop_suggest_settings(CopJob *job, const CopMatrix *matrix);
