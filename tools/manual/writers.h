/* Documents that the build derives from the tables of commands and options. */
#pragma once

#include <stdio.h>

void write_man_page(FILE *file);

/* The shell functions that complete.bash asks. */
void write_completion_tables(FILE *file);
