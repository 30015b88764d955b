// SPDX-License-Identifier: GPL-2.0-only
/* Hotplug, deaths, resets, suspends and removal in the midst of a sequence, in any mix. */
#include "control.h"
#include "sequence.h"

#define MOST_BLOWS 6
#define MOST_OPERATIONS_BETWEEN 20

static void replug(struct sequence *seq)
{
	if (seq->offline >= 0)
		cpu_set_online(seq->offline, true);
	seq->offline = -1;
}

void undo_upheaval(void *arg)
{
	struct sequence *seq = arg;

	mishap_end(seq->dev);
	replug(seq);
}

static bool has_members(struct sequence *seq, const struct slot *leader)
{
	for_each_slot(slot, &seq->ref)
		if (slot != leader && slot->leader == leader)
			return true;
	return false;
}

/* A software leader that has lost its members would stay behind when the PMU moves. */
static void close_lone_software_leaders(struct sequence *seq)
{
	for_each_slot(slot, &seq->ref)
		if (slot->choice == SOFTWARE && !has_members(seq, slot))
			close_slot(seq, slot);
}

static void follow_the_pmu(struct sequence *seq)
{
	seq->owner = pmu_owner(seq->dev->name);
	REQUIRE(seq->owner != seq->offline && cpu_try_move_to(seq->owner));
	for_each_slot(slot, &seq->ref)
		slot->moves_again = slot->choice == SOFTWARE;
	seq->ref.all_running = false;
}

static void hotplug(struct sequence *seq)
{
	close_lone_software_leaders(seq);
	replug(seq);
	if (can_migrate(seq->dev)) {
		seq->offline = pmu_owner(seq->dev->name);
		journal("unplug CPU %lu", seq->offline, 0, 0);
		cpu_set_online(seq->offline, false);
	}
	follow_the_pmu(seq);
}

static void suspend(struct sequence *seq)
{
	bool wake_dirty = rng_one_in(2);

	close_lone_software_leaders(seq);
	journal("sleep, and wake dirty if %lu", wake_dirty, 0, 0);
	system_suspend(wake_dirty);
	follow_the_pmu(seq);
}

static void mishap(struct sequence *seq)
{
	reference_trouble(&seq->ref);
	mishap_begin(seq->dev);
}

/* What was counted up to the removal is kept. */
static void removal(struct sequence *seq)
{
	journal("remove the device", 0, 0, 0);
	platform_remove(seq->dev);
	reference_check_all(&seq->ref);
	event_close_all();
	for_each_slot(slot, &seq->ref)
		slot->fd = 0;
	seq->open = 0;

	mishap_end(seq->dev);
	platform_restore(seq->dev);
	await_pmu(seq->dev);
	follow_the_pmu(seq);
}

/* The other events stand aside, so that the one which shows the recovery gets a counter. */
static void recovery(struct sequence *seq)
{
	if (!seq->ref.troubled)
		return;
	journal("the device answers again", 0, 0, 0);
	mishap_end(seq->dev);
	for_each_slot(slot, &seq->ref)
		if (slot->leader == slot)
			event_disable(slot->fd);
	REQUIRE_MSG(EVENTUALLY(counts_a_new_event(seq->dev)), "the status is \"%s\"",
		    pmu_file(seq->dev->name, "status"));
	enable_again(seq);
	reference_check_all(&seq->ref);
	seq->ref.troubled = false;
}

void run_upheaval(struct sequence *seq)
{
	static void (*const kinds[])(struct sequence *seq) = {
		mishap, mishap, mishap, mishap, mishap, recovery, recovery, suspend, removal
	};
	unsigned int blows = 2 + rng_below(MOST_BLOWS - 1), unplug_at = rng_below(blows);

	for (unsigned int i = 0; i < blows; i++) {
		if (i == unplug_at)
			hotplug(seq);
		else
			kinds[rng_below(ARRAY_SIZE(kinds))](seq);
		for (unsigned int left = rng_below(MOST_OPERATIONS_BETWEEN); left; left--)
			operate_once(seq);
	}
	recovery(seq);
}
