// SPDX-License-Identifier: GPL-2.0-only
/* Attaching to another driver's PMU, claiming its events, and letting go again */

#include <linux/module.h>
#include <linux/rculist.h>
#include <linux/slab.h>
#include <linux/wait_bit.h>

#include "hook.h"

/* Hooks leave the list only once no wrapper can run, so wrappers need no lock. */
static LIST_HEAD(hooks);
static DEFINE_MUTEX(hooks_lock);

static atomic_t inits_in_flight;

struct mpmu_hook *mpmu_hook_of(const struct pmu *pmu)
{
	struct mpmu_hook *hook;

	list_for_each_entry_lockless(hook, &hooks, node)
		if (hook->pmu == pmu)
			return hook;
	return NULL;
}

/*
 * Neither stock driver uses event->destroy, so it both marks our events and
 * pins the module for them. pmu->module would not do: events opened before we
 * came would drop a reference that they never took.
 */
static void release_event(struct perf_event *event)
{
	event->destroy = NULL;
	module_put(THIS_MODULE);
}

bool mpmu_hook_claimed(const struct perf_event *event)
{
	return event->destroy == release_event;
}

static int claim_event(struct mpmu_hook *hook, struct perf_event *event)
{
	int ret;

	/* The stock group check already asks where our event may go. */
	event->destroy = release_event;

	/* First, so that ENOENT still sends the core on to the next PMU. */
	ret = hook->stock_event_init(event);

	/* A driver that has come to use event->destroy leaves us no mark. */
	if (!ret && !mpmu_hook_claimed(event)) {
		if (event->destroy)
			event->destroy(event);
		ret = -EOPNOTSUPP;
	}

	/* Limits may have dropped since the parent passed; fork must not fail for that. */
	if (!ret && !event->parent)
		ret = hook->ops->check(hook, event);
	if (!ret && !try_module_get(THIS_MODULE))
		ret = -ENODEV;
	if (ret)
		event->destroy = NULL;
	return ret;
}

static int hook_event_init(struct perf_event *event)
{
	struct mpmu_hook *hook = mpmu_hook_of(event->pmu);
	int ret;

	atomic_inc(&inits_in_flight);

	/* An event that is older than the hook stays unfiltered, and so do its children. */
	if (event->parent ? mpmu_hook_claimed(event->parent) : hook->ops->wants(hook, event))
		ret = claim_event(hook, event);
	else
		ret = hook->stock_event_init(event);

	if (atomic_dec_and_test(&inits_in_flight))
		wake_up_var(&inits_in_flight);
	return ret;
}

/* Takes over @hook, and the caller's reference on the PMU's module. */
void mpmu_hook_attach(struct mpmu_hook *hook)
{
	INIT_LIST_HEAD(&hook->files);
	hook->stock_event_init = hook->pmu->event_init;

	mutex_lock(&hooks_lock);
	list_add_tail_rcu(&hook->node, &hooks);

	/* Whoever calls a wrapper must find the hook, */
	synchronize_rcu();
	hook->ops->wrap(hook);

	/* and no CPU may run a claimed event through the stock callbacks. */
	synchronize_rcu();
	WRITE_ONCE(hook->pmu->event_init, hook_event_init);

	mpmu_hook_show_terms(hook);
	mutex_unlock(&hooks_lock);
}

void mpmu_hooks_show_new_terms(void)
{
	struct mpmu_hook *hook;

	mutex_lock(&hooks_lock);
	list_for_each_entry(hook, &hooks, node)
		mpmu_hook_show_terms(hook);
	mutex_unlock(&hooks_lock);
}

/* For module exit: no event is claimed, and nothing attaches any more. */
void mpmu_hooks_detach(void)
{
	struct mpmu_hook *hook, *next;

	list_for_each_entry(hook, &hooks, node) {
		mpmu_hook_hide_terms(hook);
		WRITE_ONCE(hook->pmu->event_init, hook->stock_event_init);
		hook->ops->unwrap(hook);
	}

	/*
	 * Wrappers do not sleep, but the stock event_init may. One grace period
	 * gets every caller counted; another sees them out of our text.
	 */
	synchronize_rcu_tasks();
	wait_var_event(&inits_in_flight, !atomic_read(&inits_in_flight));
	synchronize_rcu_tasks();

	list_for_each_entry_safe(hook, next, &hooks, node) {
		module_put(hook->pmu->module);
		kfree(hook);
	}
}
