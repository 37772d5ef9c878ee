/* Writing the list of outputs that ledger/own_outputs.h reads. */
#pragma once

#include "base/id_set.h"
#include "ledger/claim.h"
#include "output/gate.h"

/* DIRECTORY/NAME.out[.gz], which the caller frees. NULL when memory runs out. */
char *gb_output_path(const char *directory, const char *name, bool gzip);

/* Lists the names under which the run will write, leaving out those that hold a file which must be
 * kept. `own` gets the gb_output_id of each name that is listed, with "" as its folder. */
bool gb_list_outputs(const char *directory, const gb_claim *claim, const gb_gate *gate, bool gzip,
                     bool sync, gb_id_set *own, gb_error *error);
bool gb_output_is_listed(const gb_id_set *own, const char *name, bool gzip);
