// SPDX-License-Identifier: GPL-2.0-only
/*
 * A clock that was zeroed is seen to fall only until it has passed its earlier count. So a thread
 * reads it, each time before its count can have doubled, however long the user's interval is.
 */
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "measure/canary.h"

#define FIRST_SECONDS	0.001

struct canary {
	pthread_t thread;
	pthread_cond_t changed;
	pthread_mutex_t lock;	/* of all below */
	struct group *group;
	double started_at;
	bool ticks, fell, closing;
};

/* Returns the ticks since the last time. */
static uint64_t read_clock(struct canary *canary)
{
	const struct open_event *clock = canary->group->events.at[0];

	group_read(canary->group);
	if (clock->fell)
		canary->fell = true;
	else if (clock->gain)
		canary->ticks = true;
	return clock->gain;
}

static void *watch(void *argument)
{
	struct canary *canary = argument;

	pthread_mutex_lock(&canary->lock);
	while (!canary->closing) {
		double now = monotonic_seconds();
		double next = now + fmax(FIRST_SECONDS, (now - canary->started_at) / 4);
		struct timespec until = { next, (next - floor(next)) * 1e9 };

		pthread_cond_clockwait(&canary->changed, &canary->lock, CLOCK_MONOTONIC, &until);
		read_clock(canary);
	}
	pthread_mutex_unlock(&canary->lock);
	return NULL;
}

static bool start_thread(struct canary *canary)
{
	sigset_t all, before;
	int error;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	error = pthread_create(&canary->thread, NULL, watch, canary);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return !error;
}

static bool find_clock(const struct pmu *pmu, struct encoding *clock)
{
	const char *name;

	vec_for_each(name, &pmu->driver->canaries)
		if (pmu_event(pmu, name))
			return !encode_terms(pmu, name, clock);
	return false;
}

struct canary *canary_open(const struct source *source)
{
	struct canary *canary;
	struct encoding clock;

	if (!find_clock(source->pmu, &clock))
		return NULL;
	canary = zalloc(sizeof(*canary));
	*canary = (struct canary){
		.changed = PTHREAD_COND_INITIALIZER,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.group = group_new(source),
		.started_at = monotonic_seconds(),
	};
	if (group_add(canary->group, &clock) && start_thread(canary))
		return canary;
	group_free(canary->group);
	free(canary);
	return NULL;
}

void canary_start(struct canary *canary)
{
	pthread_mutex_lock(&canary->lock);
	group_switch(canary->group, true);
	read_clock(canary);
	canary->fell = false;
	canary->started_at = monotonic_seconds();
	pthread_cond_signal(&canary->changed);
	pthread_mutex_unlock(&canary->lock);
}

bool canary_has_died(struct canary *canary)
{
	const struct driver *driver = canary->group->source->pmu->driver;
	bool stands_still, died;

	pthread_mutex_lock(&canary->lock);
	read_clock(canary);
	stands_still = driver->open_resets && !read_clock(canary) && canary->ticks;
	died = stands_still || canary->fell;
	pthread_mutex_unlock(&canary->lock);
	return died;
}

void canary_close(struct canary *canary)
{
	pthread_mutex_lock(&canary->lock);
	canary->closing = true;
	pthread_cond_signal(&canary->changed);
	pthread_mutex_unlock(&canary->lock);
	pthread_join(canary->thread, NULL);
	group_free(canary->group);
	free(canary);
}
