/* One process of a crew, from the inside, and what it shares with its parent. */
#pragma once

#include "batch/loop.h"
#include "crew/mailbox.h"

/* Shared by the whole crew. All atomic. */
typedef struct gb_board {
    _Alignas(64) size_t next;          /* turn of the queue */
    _Alignas(64) uint64_t memory_used; /* the sum of the shares */
    gb_cancel cancel;
    gb_cancel stop;    /* take no further turn */
    gb_cancel crowded; /* a process waits for memory, so one that holds too much should leave */
} gb_board;

/* Shared by one member and the parent. */
typedef struct gb_desk {
    gb_mailbox mailbox;
    size_t turn;        /* atomic: the last that it took, from 1 */
    uint64_t since_ns;  /* atomic: when the pass at hand began; 0 while its time does not count */
    uint64_t inherited; /* bytes of memory, which the parent counts already */
    uint64_t share;     /* of the memory budget */
    uint64_t refused;   /* the share that its last turn needed in vain, so that it left; or 0 */
    bool set_is_damaged;
    gb_error damage;
} gb_desk;

typedef struct gb_member_orders {
    gb_loop *loop;
    gb_board *board;
    unsigned seat;
    bool has_company;
    bool one_turn; /* only `turn`; else it takes from the queue */
    size_t turn;
    uint64_t share; /* to start with */
} gb_member_orders;

/* Whether other cases may have caused this result, so that it counts only if it happens alone. */
bool gb_may_be_crowded_out(const gb_record *record);

/* For gb_child_start, with gb_member_orders and a gb_desk. */
int gb_member_work(void *given, void *desk);
