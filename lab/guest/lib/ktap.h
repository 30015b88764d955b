/* SPDX-License-Identifier: GPL-2.0-only */
/* Cases, checks and their KTAP output. */
#ifndef LAB_KTAP_H
#define LAB_KTAP_H

#include <stdbool.h>
#include <stdint.h>

#include "util.h"

/* Tables end with an empty entry. A case that does not apply is not planned. */
struct ktap_case {
	const char *name;
	void (*run)(void);
	bool (*applies)(void);
};

/*
 * Run the cases whose names contain one of the arguments (all, given none),
 * less those that contain an argument written !LIKE_THIS. Returns the exit
 * status, which is a failure if no case was selected.
 */
int ktap_main(const struct ktap_case *cases, int argc, char **argv);

/* These fail the case, let it go on, and return whether they held. */
#define CHECK(cond) ktap_check(cond, __FILE__, __LINE__, "%s", #cond)
#define CHECK_MSG(cond, ...) ktap_check(cond, __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_EQ(got, want) ktap_check_equal(got, want, __FILE__, __LINE__, #got)
#define CHECK_RANGE(got, low, high) ktap_check_range(got, low, high, __FILE__, __LINE__, #got)
#define CHECK_STR(got, want) ktap_check_text(got, want, __FILE__, __LINE__, #got)

/* These end the case; outside a case's own thread, the program. */
#define REQUIRE(cond) ((void)(CHECK(cond) || ktap_abort()))
#define REQUIRE_MSG(cond, ...) ((void)(CHECK_MSG(cond, __VA_ARGS__) || ktap_abort()))

/* Call @undo when the case ends, however it ends; the latest first. */
void ktap_defer(void (*undo)(void *), void *arg);
bool ktap_failed(void);
PRINTF_LIKE(1, 2) void ktap_note(const char *format, ...);

/* For other runners. A plan inside an open plan starts a subtest. */
bool ktap_selected(const char *name, int argc, char **argv);
/* Say that the program has this case. The report fails one that then runs in no job. */
void ktap_declare(const char *name);
void ktap_plan(const char *name, unsigned int count);
/* Afterwards closes the case's events, and fails it if a model flagged an access. */
void ktap_run(const char *name, void (*run)(void *), void *arg);
/* Close the innermost plan, and return whether all of it passed. */
bool ktap_finish(void);

PRINTF_LIKE(4, 5) bool ktap_check(bool ok, const char *file, int line, const char *format, ...);
bool ktap_check_equal(int64_t got, int64_t want, const char *file, int line, const char *what);
bool ktap_check_range(uint64_t got, uint64_t low, uint64_t high, const char *file, int line,
		      const char *what);
bool ktap_check_text(const char *got, const char *want, const char *file, int line,
		     const char *what);
_Noreturn bool ktap_abort(void);

#endif
