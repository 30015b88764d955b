// SPDX-License-Identifier: GPL-2.0-only
/* Work whose instructions are known. */
#include <sys/wait.h>
#include <unistd.h>

#include "arch-hooks.h"

#define SPIN_TURNS	1000000
#define TASK_SWITCHES	300

const void *const site_address[NUM_SITES] = {
	[UNTAKEN_BRANCH] = untaken_branch,
	[TAKEN_BRANCH] = taken_branch,
	[MISALIGNED_LOAD] = misaligned_load,
};

void spin(void)
{
	unsigned long turns = SPIN_TURNS;

	asm volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(turns) : : "cc");
}

/* Five instructions a turn, which is prime to the period, so each is sampled in turn. */
void visit_sites(void)
{
	unsigned long turns = SAMPLE_PERIOD * SAMPLES_PER_SITE;
	static const uint64_t data[2];

	asm volatile("untaken_branch:	cbz	%[data], 1f\n"
		     "taken_branch:	cbnz	%[data], misaligned_load\n"
		     "			nop\n"
		     "misaligned_load:	ldur	xzr, [%[data], #1]\n"
		     "			subs	%[turns], %[turns], #1\n"
		     "			b.ne	untaken_branch\n"
		     "1:"
		     : [turns] "+&r"(turns) : [data] "r"(data) : "cc");
}

void in_child(void (*work)(void))
{
	pid_t child = fork();
	int status;

	REQUIRE_MSG(child >= 0, "fork: %m");
	if (!child) {
		work();
		_exit(0);
	}
	REQUIRE(waitpid(child, &status, 0) == child && !status);
}

/* Each sleep takes the task's events off the CPU and puts them back. */
void switch_tasks(void)
{
	for (int i = 0; i < TASK_SWITCHES; i++)
		usleep(200);
}
