/* Records on their way from one process to its parent, through memory that they share, so that a
 * case costs no system call. The sender may have written anywhere, so the receiver follows no
 * pointer of its, and takes no letter whose digest is wrong. */
#pragma once

#include "result/run.h"

#include <stdalign.h>

enum {
    GB_MAILBOX_BYTES = 512 * 1024 /* more than tiny cases fill between two of the parent's looks */
};

/* All zero is empty. */
typedef struct gb_mailbox {
    alignas(64) uint64_t posted; /* atomic; bytes in all */
    alignas(64) uint64_t taken;  /* likewise */
    alignas(64) char ring[GB_MAILBOX_BYTES];
} gb_mailbox;

/* Waits for room. */
void gb_mailbox_post(gb_mailbox *box, size_t turn, const gb_record *record);

/* The receiver's own. All zero is its start. */
typedef struct gb_mail_reader {
    uint64_t taken;
    bool damaged;        /* the mailbox is, and gives nothing more */
    const char *problem; /* that of the last letter */
} gb_mail_reader;

/* False if there is no letter. The record is the caller's, and has no name or group. The name of
 * its problem lies in `arena`. */
bool gb_mailbox_take(gb_mailbox *box, gb_mail_reader *reader, gb_arena *arena, size_t *turn,
                     gb_record *record);
