/* Makes the Nth operation of a command fail, for every N, and checks what each failure leaves behind. */
#ifndef TESTS_SUPPORT_FAULTS_H
#define TESTS_SUPPORT_FAULTS_H

#include "tests/support/warehouse.h"

enum fault_kind {
    FAULT_WRITE,     /* One write, sync, truncation or deletion by SQLite fails. */
    FAULT_FULL_DISK, /* From that one on, every write fails. */
    FAULT_KILL,      /* The process gets SIGKILL there... */
    FAULT_CTRL_C,    /* ...or SIGINT. */
    FAULT_MEMORY,    /* One allocation fails. The test program's allocator asks fault_strikes. */
};

/* Makes SQLite's files go through the faults. They are never synced, which only a loss of power
 * could show. */
void faults_install(void);

/* The operation numbered `n`, from 1, will fail. 0 is none. */
void fault_arm(enum fault_kind kind, int64_t n);

/* No journal or temporary file may grow beyond this; 0 for no limit. */
void fault_leave_room(int64_t bytes);

/* Counts an allocation or a write, and says whether it fails. */
bool fault_strikes(bool is_allocation);

/* Disarms the fault, and says whether it struck. */
bool fault_disarm(void);

/* Runs a command on the test's warehouse once for each N. Each time it gives its usual result, or fails with
 * a message and a hint. The warehouse is then sound, and holds what it did before or what the command makes
 * of it. At the end it is as it was before. */
#define sweep_faults(w, kind, ...) sweep_words(w, kind, (const char *const[]){__VA_ARGS__, NULL})
void sweep_words(struct world *w, enum fault_kind kind, const char *const *words);

/* Gives the test a warehouse of two small runs, and sweeps each command that changes a warehouse. */
void sweep_upkeep(struct world *w, enum fault_kind kind);

/* Sweeps a pull of runs, edits and a finding, and then a push of them. After each fault the warehouse is
 * sound, and the command finishes its work when it is run again. */
void sweep_sharing(struct world *w, enum fault_kind kind);

/* How many faults have struck in this program. */
int64_t faults_injected(void);

#endif
