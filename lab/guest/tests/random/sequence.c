// SPDX-License-Identifier: GPL-2.0-only
/*
 * One thread makes random operations, and the reference follows each of them.
 * It injects from the owner CPU, so never in the middle of a rotation.
 */
#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "sequence.h"
#include "switcher.h"

/* The number of open events drifts towards a new goal this often. */
#define PHASE_LENGTH 150
/* In bits. A count that falls by a larger gain between two readings has been reset. */
#define WIDEST_GAIN 48U

static struct slot *random_slot(struct sequence *seq)
{
	unsigned int skip = rng_below(seq->open);

	for_each_slot(slot, &seq->ref)
		if (!skip--)
			return slot;
	return NULL;
}

static void add_slot(struct sequence *seq, int fd, int choice, struct slot *leader,
		     unsigned int flags)
{
	struct slot *slot = seq->ref.slots;

	while (slot->fd)
		slot++;
	*slot = (struct slot){
		.fd = fd,
		.choice = choice,
		.leader = leader ?: slot,
		.pinned = flags & EVENT_PINNED,
		.enabled = !(flags & EVENT_DISABLED),
	};
	seq->open++;
	journal(leader ? "open %lu, a member: choice %ld, flags %lu"
		       : "open %lu: choice %ld, flags %lu", fd, choice, flags);
}

static int try_open(struct sequence *seq, int choice, int group, unsigned int flags)
{
	struct config config = seq->ref.choices.at[choice].event.config;

	return event_try_config(seq->dev->type, config, flags, seq->owner, group);
}

void enable_again(struct sequence *seq)
{
	for_each_slot(slot, &seq->ref)
		if (slot->enabled)
			event_enable(slot->fd);
	seq->ref.all_running = false;
}

/* A new member moves a software group, which perf then puts in the states that it was opened in. */
static void restore_states(struct sequence *seq)
{
	for_each_slot(slot, &seq->ref) {
		if (!slot->enabled)
			event_disable(slot->fd);
		slot->failed = slot->pinned && !slot->enabled;
	}
	enable_again(seq);
}

static unsigned int leader_flags(void)
{
	return (rng_one_in(4) ? EVENT_DISABLED : 0) | (rng_one_in(6) ? EVENT_PINNED : 0);
}

static void open_alone(struct sequence *seq)
{
	int choice = rng_below(seq->ref.choices.count);
	unsigned int flags = leader_flags();
	int fd = try_open(seq, choice, NO_GROUP, flags);

	REQUIRE_MSG(fd >= 0, "choice %d: %s", choice, strerror(-fd));
	add_slot(seq, fd, choice, NULL, flags);
	/* A pinned event that fails does not stop the others from being tried. */
	reference_enabled(&seq->ref, !(flags & EVENT_DISABLED));
}

/* A member that inherited a filter would be none of the choices, so it states its own. */
static int pick_member(const struct choices *choices, const struct slot *leader)
{
	bool would_inherit = choices->dev->members_inherit && leader->choice != SOFTWARE &&
			     shared_setting(&choices->at[leader->choice]);
	int choice;

	do
		choice = rng_below(choices->count);
	while (would_inherit && !choices->at[choice].fixed &&
	       !shared_setting(&choices->at[choice]));
	return choice;
}

static void open_member(struct sequence *seq, struct slot *leader)
{
	int choice = pick_member(&seq->ref.choices, leader);
	unsigned int flags = rng_one_in(5) ? EVENT_DISABLED : 0;
	bool fits = reference_group_fits(&seq->ref, leader, choice);
	int fd = try_open(seq, choice, leader->fd, flags);

	journal("join the group of %lu: choice %lu gives %ld", leader->fd, choice, fd);
	REQUIRE_MSG(fits ? fd >= 0 : fd == -EINVAL, "the group %s", fits ? "fits" : "is too much");
	if (!fits)
		return;
	add_slot(seq, fd, choice, leader, flags);
	if (leader->moves_again)
		restore_states(seq);
	leader->moves_again = false;
	reference_enabled(&seq->ref, false);
}

/* The first member moves the leader, which puts it back in the state it was opened in. */
static void open_software_group(struct sequence *seq)
{
	unsigned int flags = leader_flags();
	int fd = event_open_software(seq->owner, flags);

	add_slot(seq, fd, SOFTWARE, NULL, flags);
	for_each_slot(slot, &seq->ref)
		if (slot->fd == fd)
			open_member(seq, slot);
}

void close_slot(struct sequence *seq, struct slot *slot)
{
	journal("close %lu", slot->fd, 0, 0);
	reference_check(&seq->ref, slot);
	event_close(slot->fd);
	slot->fd = 0;
	seq->open--;
}

/* Members that outlive their leader run on their own for a moment, and may displace others. */
static void close_one(struct sequence *seq)
{
	struct slot *victim = random_slot(seq);

	if (!victim->pinned && rng_one_in(4)) {
		close_slot(seq, victim);
		seq->ref.all_running &= victim->leader != victim || victim->enabled;
	}
	for_each_slot(slot, &seq->ref)
		if (slot != victim && slot->leader == victim)
			close_slot(seq, slot);
	if (victim->fd)
		close_slot(seq, victim);
}

static void open_or_close(struct sequence *seq)
{
	if (seq->open > seq->goal)
		close_one(seq);
	else if (seq->open && rng_one_in(3))
		open_member(seq, random_slot(seq)->leader);
	else if (rng_one_in(12))
		open_software_group(seq);
	else
		open_alone(seq);
}

static void enable_one(struct sequence *seq)
{
	struct slot *slot = random_slot(seq);
	bool rescheduled = !slot->enabled && slot->leader == slot && slot->choice != SOFTWARE;

	journal("enable %lu", slot->fd, 0, 0);
	event_enable(slot->fd);
	slot->enabled = true;
	slot->failed = false;
	reference_enabled(&seq->ref, rescheduled);
}

static void disable_one(struct sequence *seq)
{
	struct slot *slot = random_slot(seq);

	journal("disable %lu", slot->fd, 0, 0);
	event_disable(slot->fd);
	slot->enabled = false;
}

static void reset_one(struct sequence *seq)
{
	struct slot *slot = random_slot(seq);

	journal("reset %lu", slot->fd, 0, 0);
	event_reset(slot->fd);
	reference_reset(slot);
}

static void read_one(struct sequence *seq)
{
	struct slot *slot = random_slot(seq);

	journal("read %lu", slot->fd, 0, 0);
	reference_check(&seq->ref, slot);
}

static void use_from_another_cpu(struct sequence *seq)
{
	unsigned int cpu = rng_cpu(cpus_online());

	journal("go to CPU %lu", cpu, 0, 0);
	REQUIRE(cpu_try_move_to(cpu));
	if (rng_one_in(4))
		reset_one(seq);
	read_one(seq);
	REQUIRE(cpu_try_move_to(seq->owner));
}

static void use_while_a_task_switches(struct sequence *seq)
{
	journal("a task with a pinned event switches", 0, 0, 0);
	switcher_start(seq->owner);
	use_from_another_cpu(seq);
	switcher_stop();
}

/* One of the model's slices; for a choice that counts only one slice, often a part of that. */
static unsigned int pick_part(const struct device *dev, const struct choice *choice)
{
	unsigned int parts = dev->model->info.slices / dev->slices;
	unsigned int slice = rng_below(dev->slices);

	if (choice->slice >= 0 && rng_one_in(2))
		slice = choice->slice;
	return slice * parts + rng_below(parts);
}

/* Mostly traffic that some open event counts. */
static void inject_amount(struct sequence *seq, uint64_t count)
{
	int index = seq->open && !rng_one_in(8) ? random_slot(seq)->choice : SOFTWARE;
	const struct choices *choices = &seq->ref.choices;
	const struct choice *choice;
	struct model_traffic traffic;
	bool miss, by_slice = false;

	if (index == SOFTWARE)
		index = rng_below(choices->count);
	choice = &choices->at[index];
	/* Where a source has a filter, only its hit and its miss have a known effect. */
	for (unsigned int i = 0; i < choices->count; i++) {
		if (choices->at[i].source != choice->source)
			continue;
		by_slice |= choices->at[i].slice >= 0;
		if (choices->at[i].filter)
			choice = &choices->at[i];
	}
	miss = choice->filter && rng_one_in(3);
	traffic = miss ? choice->miss : choice->event.traffic;
	traffic.count = count;
	if (by_slice || rng_one_in(2)) {
		traffic.placement = MODEL_ONE_SLICE;
		traffic.slice = pick_part(seq->dev, choice);
	}

	journal(miss ? "inject %lu that miss choice %lu" : "inject %lu for choice %lu", count,
		choice - choices->at, 0);
	model_inject_traffic(seq->dev->model, &traffic);
	reference_traffic(&seq->ref, choice, miss, &traffic);
	seq->unread += count;
}

static void inject(struct sequence *seq)
{
	inject_amount(seq, 1 + rng_below(1000));
}

/*
 * Traffic comes far faster than any poll allows for, so reads stand in for
 * polls. With an interrupt, whole wraps go unread.
 */
static void overflow(struct sequence *seq)
{
	unsigned int width = device_interrupts(seq->dev) ? seq->dev->width
							 : MIN(seq->dev->width, WIDEST_GAIN);
	uint64_t eighth = 1ULL << (width - 3);
	uint64_t count = rng_bits() % ((device_interrupts(seq->dev) ? 8 : 4) * eighth);

	/* Nothing may be there to take the interrupt. */
	if (seq->ref.troubled)
		return;
	if (!device_interrupts(seq->dev) && seq->unread + count >= 5 * eighth) {
		reference_check_all(&seq->ref);
		seq->unread = 0;
	}
	inject_amount(seq, count);
	/* Until an event runs, the device is as firmware left it. */
	if (reference_any_on(&seq->ref) && device_interrupts(seq->dev))
		REQUIRE(EVENTUALLY(!model_stats(seq->dev->model).irq_level));
}

static void arbitrary(struct sequence *seq)
{
	try_arbitrary_attributes(&seq->ref.choices);
	seq->ref.all_running = false;
}

static const struct operation {
	void (*run)(struct sequence *seq);
	unsigned int weight;
	bool needs_event;
} operations[] = {
	{ open_or_close, 400, false },
	{ enable_one, 200, true },
	{ disable_one, 120, true },
	{ reset_one, 50, true },
	{ read_one, 450, true },
	{ use_from_another_cpu, 12, true },
	{ use_while_a_task_switches, 8, true },
	{ inject, 600, false },
	{ overflow, 100, false },
	{ arbitrary, 74, false },
};

static const struct operation *pick_operation(const struct sequence *seq)
{
	const struct operation *operation = operations;
	unsigned int total = 0, roll;

	for (unsigned int i = 0; i < ARRAY_SIZE(operations); i++)
		total += operations[i].weight;
	for (roll = rng_below(total); roll >= operation->weight; operation++)
		roll -= operation->weight;
	return operation->needs_event && !seq->open ? operations : operation;
}

void operate_once(struct sequence *seq)
{
	pick_operation(seq)->run(seq);
}

/* Half of the phases leave room for all; the others make events compete. */
static unsigned int pick_goal(const struct device *dev)
{
	unsigned int room = dev->counters ?: 8;
	unsigned int goal = 1 + rng_below(rng_one_in(2) ? room : 3 * room);

	return goal < MAX_SLOTS - 2 ? goal : MAX_SLOTS - 2;
}

/* Wider counters would otherwise never wrap. */
static void bring_counters_near_their_wrap(const struct device *dev)
{
	const struct model_info *info = &dev->model->info;

	for (unsigned int slice = 0; slice < info->slices; slice++)
		for (unsigned int n = 0; n < info->counters + info->fixed_counters; n++)
			model_set_counter(dev->model, slice, n,
					  ~(rng_bits() >> (64 - WIDEST_GAIN)));
}

void run_sequence(struct device *dev)
{
	static struct sequence seq;
	uint64_t count = setting("OPERATIONS", 1000);

	seq = (struct sequence){ .dev = dev, .owner = pmu_owner(dev->name), .offline = -1 };
	choices_init(&seq.ref.choices, dev);
	choices_add_unusual(&seq.ref.choices);
	rng_seed(dev, 0);
	if (dev->width > WIDEST_GAIN)
		bring_counters_near_their_wrap(dev);
	ktap_defer(journal_explain, NULL);
	cpu_run_on(seq.owner);
	ktap_defer(undo_upheaval, &seq);

	for (uint64_t i = 0; i < count && !ktap_failed(); i++) {
		if (i % PHASE_LENGTH == 0)
			seq.goal = pick_goal(dev);
		if (is_time_to_unplug(i, count, OPERATIONS_PER_UNPLUG))
			run_upheaval(&seq);
		else
			operate_once(&seq);
	}
	reference_check_all(&seq.ref);
	ktap_note("%lu operations; %lu readings had one right value, %lu a range", count,
		  seq.ref.exact_checks, seq.ref.bounded_checks);
	CHECK(seq.ref.exact_checks > 0);
	event_close_all();
	CHECK(counts_a_new_event(dev));
	CHECK_EQ(model_stats(dev->model).enabled, 0);
}
