#include "base/shard.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

typedef struct place {
    uint64_t rank, size; /* the rank counts from 0; a size of 0 means that no launcher spoke */
} place;

/* MPI comes first: under Slurm, mpirun's ranks inherit the variables of the step that started its
 * daemons. And SLURM_NTASKS is no sign of a step, since sbatch sets it for a lone script too. */
static const struct launcher {
    const char *rank, *size;
} launchers[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                 {"PMI_RANK", "PMI_SIZE"},
                 {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};

static bool is_set(const char *name) {
    const char *text = getenv(name);
    return text && *text;
}

static bool read_variable(const char *name, uint64_t *value, gb_error *error) {
    const char *text = getenv(name);
    if (!text)
        return gb_fail(error, GB_ERROR_USAGE, "--shard auto: %s is not set", name);
    return (gb_parse_number(text, value) && *value <= UINT32_MAX) ||
           gb_fail(error, GB_ERROR_USAGE, "--shard auto: %s is '%s', not a number", name, text);
}

static bool read_rank(place *found, gb_error *error) {
    for (const struct launcher *at = launchers; at < launchers + GB_COUNT(launchers); at++) {
        if (!is_set(at->size))
            continue;
        if (!read_variable(at->rank, &found->rank, error) ||
            !read_variable(at->size, &found->size, error))
            return false;
        return found->rank < found->size ||
               gb_fail(error, GB_ERROR_USAGE, "--shard auto: %s is not below %s", at->rank,
                       at->size);
    }
    return true;
}

/* A task knows its place only if the ids are evenly spaced, which "1,2,7" are not. */
static bool read_array(place *found, gb_error *error) {
    uint64_t id, first, last, step = 1;
    if (!is_set("SLURM_ARRAY_TASK_ID"))
        return true;
    if (!read_variable("SLURM_ARRAY_TASK_ID", &id, error) ||
        !read_variable("SLURM_ARRAY_TASK_MIN", &first, error) ||
        !read_variable("SLURM_ARRAY_TASK_MAX", &last, error) ||
        !read_variable("SLURM_ARRAY_TASK_COUNT", &found->size, error) ||
        (is_set("SLURM_ARRAY_TASK_STEP") && !read_variable("SLURM_ARRAY_TASK_STEP", &step, error)))
        return false;
    if (!step || id < first || id > last || (id - first) % step ||
        (last - first) / step + 1 != found->size)
        return gb_fail(error, GB_ERROR_USAGE,
                       "--shard auto: the job array's ids have gaps, so a task cannot tell its "
                       "share; use a range such as --array=1-8, or --shard I/N");
    found->rank = (id - first) / step;
    return true;
}

/* Ranks within an array's tasks divide each task's share among them. */
static bool ask_launcher(uint64_t *index, uint64_t *count, gb_error *error) {
    place rank = {0}, task = {0};
    if (!read_rank(&rank, error) || !read_array(&task, error))
        return false;
    if (!rank.size && !task.size)
        return gb_fail(error, GB_ERROR_USAGE,
                       "--shard auto: found no rank from mpirun, mpiexec, srun or a Slurm job "
                       "array; use --shard I/N");
    *index = task.rank * GB_MAX(rank.size, 1) + rank.rank + 1;
    *count = GB_MAX(task.size, 1) * GB_MAX(rank.size, 1);
    return true;
}

static bool read_fraction(const char *text, uint64_t *index, uint64_t *count) {
    size_t size = strcspn(text, "/");
    return text[size] && gb_parse_digits(text, size, index) &&
           gb_parse_number(text + size + 1, count) && *index >= 1 && *index <= *count;
}

bool gb_shard_parse(const char *text, gb_shard *shard, gb_error *error) {
    uint64_t index, count;
    if (strcmp(text, "auto") == 0) {
        if (!ask_launcher(&index, &count, error))
            return false;
    } else if (!read_fraction(text, &index, &count)) {
        return gb_fail(error, GB_ERROR_USAGE,
                       "--shard takes I/N with I from 1 to N, or auto, not '%s'", text);
    }
    if (count > GB_MAX_SHARDS)
        return gb_fail(error, GB_ERROR_USAGE, "--shard: at most %d shards", GB_MAX_SHARDS);
    *shard = (gb_shard){(uint32_t)index, (uint32_t)count};
    return true;
}
