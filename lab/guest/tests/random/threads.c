// SPDX-License-Identifier: GPL-2.0-only
/*
 * Many threads use one device at once, on all CPUs, while its owner CPU goes
 * away and a task with a pinned event switches there. Another pinned event, the
 * anchor, must stay exact through it all. The threads' own events must never go
 * back, nor exceed their traffic.
 */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"
#include "switcher.h"

#define THREADS 8
#define OWN_EVENTS 3
#define ANCHOR 0	/* its choice */

/* At any moment, the traffic that the model has seen lies between the two. */
struct traffic {
	atomic_ulong begun, done;
};

struct race {
	struct choices choices;
	struct traffic traffic[MAX_CHOICES];	/* by the first choice of each source */
	int anchor;
	uint64_t operations;			/* for each thread */
	/*
	 * Held for reading to inject. It keeps traffic from the two moments when
	 * the anchor may pause: a migration, and a group's start or stop.
	 */
	pthread_rwlock_t pause;
	pthread_mutex_t wrapping;
	int owner;
};

struct own_event {
	int fd;
	int choice;
	uint64_t done_at_open, last;
};

struct worker {
	struct race *race;
	unsigned int number;
	pthread_t thread;
	struct own_event events[OWN_EVENTS];
};

static struct traffic *traffic_of(struct race *race, int choice)
{
	int first = 0;

	while (race->choices.at[first].source != race->choices.at[choice].source)
		first++;
	return &race->traffic[first];
}

static void inject(struct race *race, int choice, uint64_t count)
{
	struct traffic *traffic = traffic_of(race, choice);

	pthread_rwlock_rdlock(&race->pause);
	traffic->begun += count;
	device_inject(race->choices.dev, &race->choices.at[choice].event, count);
	traffic->done += count;
	pthread_rwlock_unlock(&race->pause);
}

static void check_anchor(struct race *race)
{
	struct traffic *traffic = traffic_of(race, ANCHOR);
	uint64_t done = traffic->done;
	uint64_t count = event_count(race->anchor);

	CHECK_RANGE(count, done, traffic->begun);
}

/* One at a time, and each followed by a read, so that no wrap is too fast to be seen. */
static void overflow(struct race *race)
{
	const struct device *dev = race->choices.dev;

	/* A saturating counter stops to be restarted, and loses what comes meanwhile. */
	if (!device_is_narrow(dev) || dev->saturates)
		return;
	pthread_mutex_lock(&race->wrapping);
	inject(race, ANCHOR, rng_bits() % (device_range(dev) / 2));
	check_anchor(race);
	if (device_interrupts(dev))
		CHECK(EVENTUALLY(!model_stats(dev->model).irq_level));
	pthread_mutex_unlock(&race->wrapping);
}

static void check_own(struct race *race, struct own_event *own)
{
	uint64_t count = event_count(own->fd);

	CHECK_RANGE(count, own->last, traffic_of(race, own->choice)->begun - own->done_at_open);
	own->last = count;
}

/* Always for CPU 0, as one process may not ask for an event on two CPUs. */
static int try_open(struct race *race, int choice, int group, unsigned int flags)
{
	struct config config = race->choices.at[choice].event.config;

	return event_try_config(race->choices.dev->type, config, flags, 0, group);
}

/*
 * Where a global gate starts groups, any rotation could pause the anchor. So
 * there the group lives only while traffic is held back.
 */
static void try_group(struct race *race)
{
	bool gated = race->choices.dev->atomic_groups;
	int leader, member;

	if (gated)
		pthread_rwlock_wrlock(&race->pause);
	leader = try_open(race, rng_below(race->choices.count), NO_GROUP, EVENT_DISABLED);
	if (leader >= 0) {
		member = try_open(race, rng_below(race->choices.count), leader, 0);
		event_enable(leader);
		event_count(leader);
		if (member >= 0)
			event_close(member);
		event_close(leader);
	}
	if (gated)
		pthread_rwlock_unlock(&race->pause);
}

/* An open that races with the owner's going offline may find no CPU. */
static void open_own(struct race *race, struct own_event *own)
{
	int choice = rng_below(race->choices.count);
	uint64_t done = traffic_of(race, choice)->done;
	int fd = try_open(race, choice, NO_GROUP, rng_one_in(4) ? EVENT_DISABLED : 0);

	CHECK_MSG(fd >= 0 || fd == -ENODEV, "choice %d: %s", choice, strerror(-fd));
	if (fd >= 0)
		*own = (struct own_event){ .fd = fd, .choice = choice, .done_at_open = done };
}

static void use_own(struct race *race, struct own_event *own)
{
	unsigned int action = rng_below(8);

	switch (action) {
	case 0:
		event_enable(own->fd);
		break;
	case 1:
		event_disable(own->fd);
		break;
	case 2:
		own->done_at_open = traffic_of(race, own->choice)->done;
		own->last = 0;
		event_reset(own->fd);
		break;
	case 3:
		check_own(race, own);
		event_close(own->fd);
		own->fd = 0;
		break;
	case 4:
		inject(race, own->choice, 1 + rng_below(1000));
		break;
	default:
		check_own(race, own);
	}
}

static void move_owner(struct race *race)
{
	const struct device *dev = race->choices.dev;
	int old = race->owner;

	if (!can_migrate(dev))
		return;
	pthread_rwlock_wrlock(&race->pause);
	cpu_set_online(old, false);
	race->owner = pmu_owner(dev->name);
	pthread_rwlock_unlock(&race->pause);
	cpu_set_online(old, true);
}

static void operate(struct worker *worker)
{
	struct own_event *own = &worker->events[rng_below(OWN_EVENTS)];
	struct race *race = worker->race;
	unsigned int roll = rng_below(100);

	if (roll < 20)
		inject(race, ANCHOR, 1 + rng_below(1000));
	else if (roll < 35)
		check_anchor(race);
	else if (roll < 38)
		overflow(race);
	else if (roll < 40)
		try_group(race);
	else if (own->fd)
		use_own(race, own);
	else
		open_own(race, own);
}

static void *work(void *arg)
{
	struct worker *worker = arg;
	struct race *race = worker->race;

	rng_seed(race->choices.dev, 1 + worker->number);
	for (uint64_t i = 0; i < race->operations && !ktap_failed(); i++) {
		if (i % 64 == 0)
			cpu_try_move_to(rng_cpu(cpus_present()));
		if (!worker->number &&
		    is_time_to_unplug(i, race->operations, OPERATIONS_PER_UNPLUG / THREADS))
			move_owner(race);
		else
			operate(worker);
	}
	return NULL;
}

void run_threads(struct device *dev)
{
	struct race race = {
		.operations = (setting("OPERATIONS", 1000) + THREADS - 1) / THREADS,
		.pause = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
		.wrapping = PTHREAD_MUTEX_INITIALIZER,
		.owner = pmu_owner(dev->name),
	};
	struct worker workers[THREADS];

	choices_init(&race.choices, dev);
	rng_seed(dev, 0);
	ktap_defer(journal_explain, NULL);
	race.anchor = device_open(dev, &race.choices.at[ANCHOR].event, NO_GROUP, EVENT_PINNED);
	/* Until a line has fired once, a read that overtakes it loses its span. */
	if (device_interrupts(dev)) {
		inject(&race, ANCHOR, device_range(dev));
		REQUIRE(EVENTUALLY(!model_stats(dev->model).irq_level));
	}
	switcher_start(race.owner);

	for (unsigned int i = 0; i < THREADS; i++) {
		workers[i] = (struct worker){ .race = &race, .number = i };
		if (!CHECK(!pthread_create(&workers[i].thread, NULL, work, &workers[i])))
			exit(EXIT_FAILURE);
	}
	for (unsigned int i = 0; i < THREADS; i++)
		pthread_join(workers[i].thread, NULL);

	switcher_stop();
	ktap_note("%lu operations", THREADS * race.operations);
	CHECK(traffic_of(&race, ANCHOR)->done > 0);
	check_anchor(&race);
	event_close_all();
	CHECK_EQ(model_stats(dev->model).enabled, 0);
}
