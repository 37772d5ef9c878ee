/* The floor: what it costs to read a set and write files of its answers' size, computing nothing.
 *
 *   floor THREADS SET [OUTPUT_DIRECTORY ANSWER_BYTES [isal|libdeflate|zlib]]
 *
 * It reads each SET/NAME.in[.gz] through a reused buffer, inflating with the named library, writes
 * ANSWER_BYTES to a new file, and renames that to NAME.out. With only a SET, it reads
 * every file there. It shares no code with gridbatch, but writes in the same way, the fastest that
 * we know: in aligned blocks, and on ext4 into a file that is allocated first. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <zlib.h>
#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>
#endif
#ifdef HAVE_LIBDEFLATE
#include <libdeflate.h>
#endif

enum {
    CHUNK = 128 * 1024,
    BLOCK = 256 * 1024,
    WHOLE = 64 << 20 /* the largest gzip case; only the pages in use are ever touched */
};

typedef struct buffers {
    unsigned char *text, *packed;
} buffers;

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "floor: failed: %s\n", what);
        exit(1);
    }
}

static void inflate_zlib(buffers memory, size_t size) {
    z_stream stream = {.next_in = memory.packed, .avail_in = (uInt)size};
    int status = inflateInit2(&stream, 16 + MAX_WBITS);
    while (status == Z_OK) {
        stream.next_out = memory.text;
        stream.avail_out = CHUNK;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    require(status == Z_STREAM_END, "zlib");
    inflateEnd(&stream);
}

#ifdef HAVE_ISAL
static void inflate_isal(buffers memory, size_t size) {
    struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = ISAL_GZIP;
    state.next_in = memory.packed;
    state.avail_in = (uint32_t)size;
    do {
        state.next_out = memory.text;
        state.avail_out = CHUNK;
        require(isal_inflate(&state) == ISAL_DECOMP_OK, "ISA-L");
    } while (!state.avail_out);
    require(state.block_state == ISAL_BLOCK_FINISH, "ISA-L");
}
#endif

#ifdef HAVE_LIBDEFLATE
static void inflate_libdeflate(buffers memory, size_t size) {
    struct libdeflate_decompressor *state = libdeflate_alloc_decompressor();
    size_t inflated;
    require(state && libdeflate_gzip_decompress(state, memory.packed, size, memory.text, WHOLE,
                                                &inflated) == LIBDEFLATE_SUCCESS,
            "libdeflate");
    libdeflate_free_decompressor(state);
}
#endif

typedef void inflater(buffers memory, size_t size);

static inflater *find_inflater(const char *name) {
#ifdef HAVE_ISAL
    if (strcmp(name, "isal") == 0)
        return inflate_isal;
#endif
#ifdef HAVE_LIBDEFLATE
    if (strcmp(name, "libdeflate") == 0)
        return inflate_libdeflate;
#endif
    require(strcmp(name, "zlib") == 0, "this library was not built in");
    return inflate_zlib;
}

static void read_input(int set, const char *name, buffers memory, inflater *inflate_all) {
    int fd = openat(set, name, O_RDONLY);
    require(fd >= 0, name);
    ssize_t got;
    if (inflate_all) {
        got = read(fd, memory.packed, WHOLE);
        require(got > 0 && got < WHOLE, name);
        inflate_all(memory, (size_t)got);
    } else {
        while ((got = read(fd, memory.text, CHUNK)) == CHUNK)
            continue;
        require(got >= 0, name);
    }
    close(fd);
}

static void write_output(int directory, const char *input_name, const void *bytes, size_t size) {
    char temporary[32], name[NAME_MAX + 8];
    snprintf(temporary, sizeof temporary, ".tmp%d", omp_get_thread_num());
    snprintf(name, sizeof name, "%.*s.out", (int)(strstr(input_name, ".in") - input_name),
             input_name);
    int fd = openat(directory, temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
    require(fd >= 0, temporary);
    struct statfs system;
    if (size > BLOCK && fstatfs(fd, &system) == 0 && system.f_type == EXT4_SUPER_MAGIC)
        fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, (off_t)size);
    while (size) {
        ssize_t written = write(fd, bytes, size < BLOCK ? size : BLOCK);
        require(written > 0, name);
        size -= (size_t)written;
    }
    require(close(fd) == 0 && renameat(directory, temporary, directory, name) == 0, name);
}

static int is_input(const struct dirent *entry) {
    return strstr(entry->d_name, ".in") != NULL;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

int main(int argc, char **argv) {
    bool writes = argc == 5 || argc == 6;
    require(writes || argc == 3, "usage: floor THREADS SET [OUTPUT ANSWER_BYTES [LIBRARY]]");
    size_t answer_bytes = writes ? strtoull(argv[4], NULL, 10) : 0;
    inflater *inflate_all = argc == 6 ? find_inflater(argv[5]) : NULL;
    if (writes)
        mkdir(argv[3], 0777);
    int set = open(argv[2], O_RDONLY | O_DIRECTORY),
        output = writes ? open(argv[3], O_RDONLY | O_DIRECTORY) : 0;
    struct dirent **inputs;
    int count = scandir(argv[2], &inputs, writes ? is_input : is_visible, NULL);
    require(set >= 0 && output >= 0 && count > 0, "opening the directories");

#pragma omp parallel num_threads((int)strtol(argv[1], NULL, 10))
    {
        buffers memory = {aligned_alloc(4096, WHOLE), aligned_alloc(4096, WHOLE)};
        require(memory.text && memory.packed, "allocating");
        memset(memory.text, '.', BLOCK);
#pragma omp for schedule(dynamic)
        for (int i = 0; i < count; i++) {
            read_input(set, inputs[i]->d_name, memory, inflate_all);
            if (writes)
                write_output(output, inputs[i]->d_name, memory.text, answer_bytes);
        }
        free(memory.text);
        free(memory.packed);
    }
    return 0;
}
