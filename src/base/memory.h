/* How much memory this process may still take, and memory that it shares. */
#pragma once

#include "base/error.h"

/* The least of what the machine and the process's control groups have free, in bytes, counting the
 * page cache as free. 0 if nothing is known. */
uint64_t gb_free_memory(void);
/* The same of the groups alone; the arguments are those of gb_cgroup_tightest. */
uint64_t gb_cgroup_free_memory(const char *membership, const char *root);

/* Zeroed memory that children forked later share. No overrun of a neighbour reaches it. */
void *gb_share_memory(size_t bytes, gb_error *error);
void gb_unshare_memory(void *memory, size_t bytes);
uint64_t gb_resident_memory(void);
/* What `ulimit -v` and `ulimit -d` leave; UINT64_MAX without either. */
uint64_t gb_spare_addresses(void);
