/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The control protocol between guest tests and the device models.
 *
 * The guest fills in a struct model_request and stores its virtual address to
 * the doorbell. The request is carried out within that one store, so threads
 * need no lock. No driver sees this header. Its user supplies uint64_t.
 */
#ifndef LAB_PROTOCOL_H
#define LAB_PROTOCOL_H

#define MODEL_DOORBELL 0x0bff0000
#define MODEL_DOORBELL_SIZE 0x10000

/* The traffic that a CoreSight cycle counter counts. */
#define MODEL_CYCLES 0x100000000ULL

#define MODEL_MAX_FLOWS 32
#define MODEL_MAX_ATTRIBUTES 8

enum model_placement {
    MODEL_SPREAD,           /* the count is divided among the slices */
    MODEL_ONE_SLICE,        /* all of it goes to .slice */
};

/* A model ignores the attributes for which it has no filter. */
struct model_traffic {
    uint64_t event;         /* the code in the device's event list */
    uint64_t count;
    uint64_t placement;     /* enum model_placement */
    uint64_t slice;
    uint64_t rank, bank;    /* indexes, not masks */
    uint64_t depth;         /* queue depth */
    uint64_t partid, secure;
    uint64_t source, destination, port, bdf;
    uint64_t tag, tag2;     /* what filters without a known meaning compare */
    uint64_t own[MODEL_MAX_ATTRIBUTES];     /* those that the map declares */
};

enum model_feature {
    MODEL_HAS_GLOBAL_GATE = 1 << 0,
    MODEL_HAS_CYCLES = 1 << 1,
    MODEL_HAS_ATOMIC64 = 1 << 2,
    MODEL_HAS_EXT64 = 1 << 3,
    MODEL_HAS_PAGE1 = 1 << 4,
    MODEL_HAS_EDGE_IRQ = 1 << 5,
};

struct model_info {
    char kind[32];          /* the -device name without "lab-" */
    char variant[32];
    char pmu[64];           /* the name that the board expects in sysfs */
    uint64_t base;
    uint32_t counters;      /* programmable */
    uint32_t fixed_counters;
    uint32_t width;
    uint32_t slices;
    int32_t irq;            /* GIC SPI, or -1 */
    uint32_t features;      /* enum model_feature */
};

enum model_fault {
    MODEL_FAULT_OFFSET,     /* no such register, or not in that direction */
    MODEL_FAULT_SIZE,
    MODEL_FAULT_VALUE,      /* reserved bits set */
    MODEL_FAULT_ABSENT,     /* powered off or removed */
    MODEL_FAULT_COUNTER_WRITE,
    MODEL_FAULT_FOREIGN,    /* someone else's bits changed */
    MODEL_FAULT_RULE,       /* one that the map spells out */
    MODEL_FAULT_KINDS
};

struct model_stats {
    /* Since the statistics were last cleared: */
    uint64_t reads, writes;
    uint64_t accesses64;
    uint64_t counter_reads;     /* accesses, so three for a split read */
    uint64_t longest_gap_ns;    /* between counter reads, up to now */
    uint64_t cpus;              /* a bit for each CPU that made an access */
    uint64_t irq_raises;
    uint64_t uncounted;         /* traffic that no counter took */
    uint64_t faults[MODEL_FAULT_KINDS];
    /* At present: */
    int64_t last_cpu;           /* -1 before the first access */
    uint64_t irq_level;         /* of this model, whoever shares the line */
    uint64_t enabled;           /* counters enabled, the global gate aside */
    uint64_t armed;             /* one-shot actions that have yet to happen */
};

/* Instructions that the kernel executed, on all CPUs. Needs -icount. */
struct model_meter {
    uint64_t kernel;
    uint64_t driver;            /* within the given range of addresses */
    uint64_t driver_and_callees;    /* right only if the driver did not sleep */
    uint64_t driver_calls;
    uint64_t longest_masked;    /* with interrupts off, the driver among them */
    uint64_t barriers;          /* DMB, DSB, ISB and SB, in the driver alone */
};

enum model_quirk {
    /* Selector and filter writes are dropped while the global gate is open. */
    MODEL_QUIRK_NEEDS_STOP = 1 << 0,
    /* Selecting an event changes the count. */
    MODEL_QUIRK_SELECT_DISTURBS = 1 << 1,
    /* A counter whose interrupt is masked sticks at its maximum. */
    MODEL_QUIRK_SATURATES = 1 << 2,
    /* Selectors and filters are lost when the last counter is disabled. */
    MODEL_QUIRK_FORGETS = 1 << 3,
    /* The upper half of a split read differs each time. */
    MODEL_QUIRK_UNSTABLE_HIGH = 1 << 4,
    /* The interrupt is held back until this is cleared. */
    MODEL_QUIRK_IRQ_HELD = 1 << 5,
    /* The interrupt is asserted for no reason. */
    MODEL_QUIRK_IRQ_STUCK = 1 << 6,
    /* The same, but only until the overflow flags are next read. */
    MODEL_QUIRK_IRQ_SPURIOUS = 1 << 7,
};

/*
 * Defects that a test can plant. The argument is a counter's number unless said
 * otherwise, and MODEL_EVERY stands for all counters or slices.
 */
enum model_flaw {
    MODEL_FLAW_DEAD_COUNTER,
    MODEL_FLAW_DEAD_SLICE,          /* argument: the slice */
    MODEL_FLAW_DEAD_INTERRUPT,      /* no argument */
    MODEL_FLAW_STUCK_GATE,          /* reads as stopped, but counts on */
    MODEL_FLAW_STUCK_GLOBAL_GATE,
    MODEL_FLAW_SELECT_CLEARS,
    MODEL_FLAW_STOP_CLEARS,
    MODEL_FLAW_SATURATES,
    MODEL_FLAW_WRAPS,               /* where it should saturate */
    MODEL_FLAW_NARROW,              /* argument: the bits that counters have */
    MODEL_FLAW_COUNTS_DOUBLE,
    MODEL_FLAW_SELECTOR_ALIAS,      /* writes also reach counter n ^ 1's */
    MODEL_FLAW_SELECTOR_READS_ZERO,
    MODEL_FLAW_FILTER_READS_ZERO,
    MODEL_FLAW_FILTER_IGNORED,
    MODEL_FLAW_SELECT_CLEARS_OTHERS,
    MODEL_FLAW_SELECT_NEEDS_STOP,   /* dropped while the global gate is open */
    MODEL_FLAW_LATE_FLAG,           /* an overflow shows only when mended */
    MODEL_FLAW_STRAY_STATUS,        /* argument: unused bits that read 1 */
    MODEL_FLAWS
};

#define MODEL_EVERY (~0ULL)

enum model_presence {
    MODEL_PRESENT,
    MODEL_POWERED_OFF,      /* state is lost, and every access is a fault */
    MODEL_REMOVED,          /* state is kept, and every access is a fault */
    MODEL_DEAD,             /* reads give ones, the line is up, state is lost */
    MODEL_UNREACHABLE,      /* reads give ones, no interrupt, it counts on */
};

/* What can befall a device between two of its driver's accesses. */
enum model_mishap {
    MODEL_DIES,
    MODEL_IS_RESET,
    MODEL_MISHAPS
};

enum model_trigger {
    MODEL_BEFORE_ACCESS,
    MODEL_AFTER_STATUS_READ,    /* of overflow flags, before they are cleared */
    MODEL_AFTER_HIGH_READ,      /* of the upper half of a counter */
    MODEL_AFTER_LOW_READ,       /* of the lower half, or of a whole counter */
    MODEL_TRIGGERS
};

enum model_pace {
    MODEL_PER_ACCESS,
    MODEL_PER_SECOND,
};

enum model_op {
    MODEL_OP_COUNT,
    MODEL_OP_TIME,
    MODEL_OP_METER_START,
    MODEL_OP_METER_STOP,
    MODEL_OP_METER_PROFILE,
    /* The rest act on request.model. */
    MODEL_OP_INFO,
    MODEL_OP_STATS,
    MODEL_OP_CLEAR_STATS,
    MODEL_OP_INJECT,
    MODEL_OP_INJECT_AT,
    MODEL_OP_FLOW_START,
    MODEL_OP_FLOW_TOTAL,
    MODEL_OP_FLOW_STOP,
    MODEL_OP_DIRTY,
    MODEL_OP_RESET,
    MODEL_OP_RESET_IN_GAP,
    MODEL_OP_IDLE,
    MODEL_OP_PRESENCE,
    MODEL_OP_QUIRKS,
    MODEL_OP_ALLOW,
    MODEL_OP_TRACE,
    MODEL_OP_DISARM,
    MODEL_OP_FIND_COUNTER,
    MODEL_OP_GET_COUNTER,
    MODEL_OP_SET_COUNTER,
    MODEL_OP_PEEK,
    MODEL_OP_POKE,
    MODEL_OP_PLANT,
    MODEL_OP_MEND,
    MODEL_OP_FIND_ATTRIBUTE,
    MODEL_OP_MISHAP_AT,
};

enum model_status {
    MODEL_PENDING,          /* the request was paged out: ring again */
    MODEL_DONE,
    MODEL_REFUSED,
};

/* Aligned so that it never straddles a page. */
struct model_request {
    uint32_t op, model;
    uint64_t status;
    uint64_t arg[4];
    uint64_t result;
    union {
        struct model_traffic traffic;
        struct model_info info;
        struct model_stats stats;
        struct model_meter meter;
        char text[128];     /* an attribute's name; why it was refused */
    };
} __attribute__((aligned(256)));

#endif
