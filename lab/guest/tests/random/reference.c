// SPDX-License-Identifier: GPL-2.0-only
#include "reference.h"

struct slot *next_open(struct reference *ref, struct slot *slot)
{
	for (; slot < ref->slots + MAX_SLOTS; slot++)
		if (slot->fd)
			return slot;
	return NULL;
}

static bool is_on(const struct slot *slot)
{
	return slot->choice != SOFTWARE && slot->enabled && slot->leader->enabled;
}

bool reference_group_fits(struct reference *ref, const struct slot *leader, int choice)
{
	struct demand demand = { };

	for_each_slot(slot, ref)
		if (slot->leader == leader && slot->choice != SOFTWARE)
			demand.wants[slot->choice] = true;
	demand.wants[choice] = true;
	return demand_fits(&ref->choices, &demand);
}

static bool enabled_events_fit(struct reference *ref, bool only_pinned)
{
	struct demand demand = { };

	for_each_slot(slot, ref)
		if (is_on(slot) && (slot->leader->pinned || !only_pinned))
			demand.wants[slot->choice] = true;
	return demand_fits(&ref->choices, &demand);
}

/* Which pinned groups lose is perf's choice, but none may while all fit, and the rest must fit. */
static void find_failed_groups(struct reference *ref)
{
	struct reading reading;

	if (enabled_events_fit(ref, true))
		return;
	for_each_slot(slot, ref) {
		if (slot->pinned && slot->enabled && !event_try_read(slot->fd, &reading)) {
			slot->failed = true;
			slot->enabled = false;
		}
	}
	REQUIRE(enabled_events_fit(ref, true));
}

void reference_enabled(struct reference *ref, bool rescheduled)
{
	find_failed_groups(ref);
	ref->all_running = (ref->all_running || rescheduled) && enabled_events_fit(ref, false);
}

void reference_traffic(struct reference *ref, const struct choice *choice, bool miss,
		       const struct model_traffic *traffic)
{
	uint64_t count = traffic->count * (choice->event.multiplier ?: 1);
	int slice = device_slice_of(ref->choices.dev, traffic->slice);

	for_each_slot(slot, ref) {
		const struct choice *own;

		if (!is_on(slot))
			continue;
		own = &ref->choices.at[slot->choice];
		if (own->source != choice->source || (own->filter && miss))
			continue;
		if (own->slice >= 0 && own->slice != slice)
			continue;
		slot->possible += count;
		if (ref->troubled)
			slot->upset = true;
		else if (ref->all_running || slot->leader->pinned)
			slot->sure += count;
	}
}

void reference_trouble(struct reference *ref)
{
	ref->troubled = true;
	for_each_slot(slot, ref) {
		slot->upset = true;
		slot->sure = 0;
	}
}

bool reference_any_on(struct reference *ref)
{
	for_each_slot(slot, ref)
		if (is_on(slot))
			return true;
	return false;
}

void reference_reset(struct slot *slot)
{
	slot->last.count = 0;
	slot->sure = 0;
	slot->possible = 0;
	slot->upset = false;
}

/* A fixed counter may run on from zero, and pass its last reading before the next. */
static bool may_hide_a_reset(const struct reference *ref, const struct slot *slot)
{
	return slot->upset && slot->choice != SOFTWARE && ref->choices.at[slot->choice].fixed;
}

void reference_check(struct reference *ref, struct slot *slot)
{
	struct reading now;
	uint64_t growth, enabled, running;

	if (!event_try_read(slot->fd, &now)) {
		REQUIRE_MSG(slot->failed, "event %d has lost its counter", slot->fd);
		return;
	}
	enabled = now.enabled - slot->last.enabled;
	running = now.running - slot->last.running;
	/* By perf's own account it was never waiting, and its device never down. */
	if (running == enabled && !may_hide_a_reset(ref, slot))
		slot->sure = slot->possible;

	growth = now.count - slot->last.count;
	REQUIRE_MSG(growth >= slot->sure && growth <= slot->possible,
		    "event %d (led by %d) grew by %lu, not %lu to %lu, running for %lu of %lu ns",
		    slot->fd, slot->leader->fd, growth, slot->sure, slot->possible, running,
		    enabled);
	ref->exact_checks += slot->possible && slot->sure == slot->possible;
	ref->bounded_checks += slot->sure != slot->possible;

	reference_reset(slot);
	slot->last = now;
}

void reference_check_all(struct reference *ref)
{
	for_each_slot(slot, ref)
		reference_check(ref, slot);
}
