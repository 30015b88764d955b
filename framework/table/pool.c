// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which counters an event may use, and whether a set of events fits.
 *
 * Pools are disjoint or nested, so events fit exactly if no pool is asked for more
 * counters than it has. That can be decided without choosing any counter.
 */
#include "table.h"

/* False for the empty row that ends a list, and for no list at all. */
bool mpmu_is_constraint(const struct mpmu_constraint *row)
{
	return row && (row->counters || row->last_event);
}

/*
 * Return the smallest pool of @bank that has all of @counters, and at least @min_size
 * counters. Of several rows with the same set, the first one's pool serves all.
 */
static const struct mpmu_pool *smallest_pool(const struct mpmu_table *table, unsigned int bank,
					     u64 counters, unsigned int min_size)
{
	const struct mpmu_constraint *rows = table->desc.constraints;
	const struct mpmu_pool *best = NULL;

	for (const struct mpmu_constraint *row = rows; mpmu_is_constraint(row); row++) {
		const struct mpmu_pool *pool = &table->pools[MPMU_MAX_BANKS + (row - rows)];

		if (row->bank != bank || counters & ~row->counters || pool->size < min_size)
			continue;
		if (!best || pool->size < best->size)
			best = pool;
	}
	return best ?: &table->pools[bank];
}

static void build_constraint_pools(struct mpmu_table *table)
{
	const struct mpmu_constraint *rows = table->desc.constraints;
	struct mpmu_pool *pools = &table->pools[MPMU_MAX_BANKS];
	unsigned int count = 0;

	for (const struct mpmu_constraint *row = rows; mpmu_is_constraint(row); row++) {
		pools[count].size = hweight64(row->counters);
		pools[count].region = table->pools[row->bank].region;
		count++;
	}

	for (unsigned int i = 0; i < count; i++)
		pools[i].parent = smallest_pool(table, rows[i].bank, rows[i].counters,
						pools[i].size + 1);

	for (unsigned int i = 0; i < count; i++) {
		for (const struct mpmu_pool *outer = pools[i].parent; outer; outer = outer->parent)
			pools[i].depth++;
		table->max_depth = max(table->max_depth, pools[i].depth);
	}
}

/* Make the pools, and put each programmed counter in its smallest. */
void mpmu_build_pools(struct mpmu_table *table)
{
	for (unsigned int i = 0; i < MPMU_MAX_POOLS; i++)
		table->pools[i].nr = i;

	for (unsigned int i = 0; i < table->nr_programmed; i++) {
		const struct mpmu_bank *bank = table->layouts[i].bank;

		table->pools[bank->id].size++;
		table->pools[bank->id].region = bank->page;
	}
	build_constraint_pools(table);

	for (unsigned int i = 0; i < table->nr_programmed; i++) {
		struct mpmu_layout *layout = &table->layouts[i];
		unsigned int bank = layout->bank->id;

		if (layout->index < BITS_PER_TYPE(u64))
			layout->pool = smallest_pool(table, bank, BIT_ULL(layout->index), 1);
		else
			layout->pool = &table->pools[bank];
	}
}

/* Return NULL if no programmed counter can count the event. */
const struct mpmu_pool *mpmu_find_pool(const struct mpmu_table *table, u64 bank, u64 code)
{
	const struct mpmu_constraint *row;

	if (bank >= MPMU_MAX_BANKS || !table->pools[bank].size)
		return NULL;

	for (row = table->desc.constraints; mpmu_is_constraint(row); row++) {
		if (row->bank != bank || code < row->first_event || code > row->last_event)
			continue;
		if (!row->counters)
			return NULL;
		return smallest_pool(table, bank, row->counters, 1);
	}
	return &table->pools[bank];
}

/* True if @inner is @outer, or lies inside it. */
bool mpmu_pool_contains(const struct mpmu_pool *outer, const struct mpmu_pool *inner)
{
	for (; inner; inner = inner->parent) {
		if (inner == outer)
			return true;
	}
	return false;
}

/* Reserve a counter of @pool, if one is left. A fixed counter has no pool, and always fits. */
bool mpmu_plan_add(struct mpmu_plan *plan, const struct mpmu_pool *pool)
{
	const struct mpmu_pool *outer;

	for (outer = pool; outer; outer = outer->parent) {
		if (plan->used[outer->nr] == outer->size)
			return false;
	}
	for (outer = pool; outer; outer = outer->parent)
		plan->used[outer->nr]++;
	return true;
}

void mpmu_plan_remove(struct mpmu_plan *plan, const struct mpmu_pool *pool)
{
	for (; pool; pool = pool->parent)
		plan->used[pool->nr]--;
}
