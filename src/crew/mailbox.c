#include "crew/mailbox.h"

#include "base/digest.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_NAME_BYTES = 256,
    MOST_MESSAGE_BYTES = 32 * 1024,
    MOST_WINDOW_BYTES = 3 * GB_DIFF_MAX_SIDE * GB_DIFF_MAX_SIDE,
    NAP_MICROSECONDS = 200
};

typedef struct envelope {
    uint64_t digest; /* of all that follows it */
    uint32_t size, problem_size, message_size, diff_size;
    size_t turn;
    gb_record record;
} envelope;

/* The parts follow the envelope in that order. A diff is its struct, then its three windows. */
typedef struct letter {
    envelope head;
    char parts[MOST_NAME_BYTES + MOST_MESSAGE_BYTES + sizeof(gb_diff) + MOST_WINDOW_BYTES];
} letter;

_Static_assert(sizeof(letter) <= GB_MAILBOX_BYTES, "any letter fits");

static uint64_t digest_of(const letter *mail) {
    size_t skipped = sizeof mail->head.digest;
    return gb_digest((const char *)mail + skipped, mail->head.size - skipped, 0);
}

static uint32_t enclose(letter *mail, const void *bytes, size_t size) {
    if (size)
        memcpy((char *)mail + mail->head.size, bytes, size);
    mail->head.size += (uint32_t)size;
    return (uint32_t)size;
}

static uint32_t enclose_text(letter *mail, const char *text, size_t most) {
    return enclose(mail, text, text ? strnlen(text, most) : 0);
}

static size_t window_bytes(const gb_diff *diff) {
    return (size_t)GB_MIN(diff->height, GB_DIFF_MAX_SIDE) * GB_MIN(diff->width, GB_DIFF_MAX_SIDE);
}

static void compose(letter *mail, size_t turn, const gb_record *record) {
    mail->head = (envelope){.size = sizeof mail->head, .turn = turn, .record = *record};
    mail->head.problem_size = enclose_text(mail, record->problem, MOST_NAME_BYTES);
    mail->head.message_size = enclose_text(mail, record->message, MOST_MESSAGE_BYTES);
    const gb_diff *diff = record->diff;
    if (diff) {
        mail->head.diff_size = enclose(mail, diff, sizeof *diff);
        mail->head.diff_size += enclose(mail, diff->input, window_bytes(diff));
        mail->head.diff_size += enclose(mail, diff->expected, window_bytes(diff));
        mail->head.diff_size += enclose(mail, diff->actual, window_bytes(diff));
    }
    mail->head.digest = digest_of(mail);
}

void gb_mailbox_post(gb_mailbox *box, size_t turn, const gb_record *record) {
    letter mail;
    compose(&mail, turn, record);
    uint64_t posted = __atomic_load_n(&box->posted, __ATOMIC_RELAXED), waiting;
    size_t size = mail.head.size, at = posted % GB_MAILBOX_BYTES;
    while ((waiting = posted - __atomic_load_n(&box->taken, __ATOMIC_ACQUIRE)) + size >
           GB_MAILBOX_BYTES) {
        if (waiting > GB_MAILBOX_BYTES)
            abort(); /* somebody has written over the counts */
        usleep(NAP_MICROSECONDS);
    }
    size_t first = GB_MIN(size, GB_MAILBOX_BYTES - at);
    memcpy(box->ring + at, &mail, first);
    memcpy(box->ring, (const char *)&mail + first, size - first);
    __atomic_store_n(&box->posted, posted + size, __ATOMIC_RELEASE);
}

static void copy_out(const gb_mailbox *box, uint64_t from, letter *mail, size_t size) {
    size_t at = from % GB_MAILBOX_BYTES, first = GB_MIN(size, GB_MAILBOX_BYTES - at);
    memcpy(mail, box->ring + at, first);
    memcpy((char *)mail + first, box->ring, size - first);
}

static bool fetch(const gb_mailbox *box, uint64_t from, uint64_t waiting, letter *mail) {
    copy_out(box, from, mail, sizeof mail->head);
    size_t size = mail->head.size;
    if (waiting > GB_MAILBOX_BYTES || size < sizeof mail->head || size > sizeof *mail ||
        size > waiting)
        return false;
    copy_out(box, from, mail, size);
    return mail->head.size == size && mail->head.digest == digest_of(mail) &&
           (unsigned)mail->head.record.status < GB_STATUS_COUNT;
}

static gb_diff *open_diff(const char *bytes) {
    gb_diff sent;
    memcpy(&sent, bytes, sizeof sent);
    gb_diff *diff = GB_MAX(sent.height, sent.width) <= GB_DIFF_MAX_SIDE
                        ? gb_diff_new(sent.height, sent.width)
                        : NULL;
    if (!diff)
        return NULL;
    size_t size = window_bytes(&sent);
    bytes += sizeof sent;
    sent.input = memcpy(diff->input, bytes, size);
    sent.expected = memcpy(diff->expected, bytes + size, size);
    sent.actual = memcpy(diff->actual, bytes + 2 * size, size);
    *diff = sent;
    return diff;
}

static const char *keep_problem(gb_mail_reader *reader, gb_arena *arena, const char *name,
                                size_t size) {
    if (!reader->problem || strncmp(reader->problem, name, size) != 0 || reader->problem[size])
        reader->problem = gb_arena_copy(arena, name, size);
    return reader->problem;
}

bool gb_mailbox_take(gb_mailbox *box, gb_mail_reader *reader, gb_arena *arena, size_t *turn,
                     gb_record *record) {
    uint64_t waiting = __atomic_load_n(&box->posted, __ATOMIC_ACQUIRE) - reader->taken;
    letter mail;
    if (!waiting || reader->damaged ||
        (reader->damaged = !fetch(box, reader->taken, waiting, &mail)))
        return false;
    const envelope *head = &mail.head;
    __atomic_store_n(&box->taken, reader->taken += head->size, __ATOMIC_RELEASE);
    const char *problem = mail.parts, *message = problem + head->problem_size;
    *turn = head->turn;
    *record = head->record;
    record->name = record->group = NULL;
    record->problem =
        head->problem_size ? keep_problem(reader, arena, problem, head->problem_size) : NULL;
    record->message = head->message_size ? strndup(message, head->message_size) : NULL;
    record->diff = head->diff_size ? open_diff(message + head->message_size) : NULL;
    return true;
}
