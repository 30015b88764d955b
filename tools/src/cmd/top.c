// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu top": its options and its loop. */
#include <math.h>
#include <stdlib.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "diagnose/unbound.h"
#include "lib/text.h"
#include "machine/inventory.h"
#include "top/terminal.h"
#include "top/view.h"

#define MIN_INTERVAL_MS	50
/* So that a long interval does not begin with an empty screen. */
#define FIRST_SECONDS	0.2

enum { OPTION_ASCII = OPTION_OWN, OPTION_PER_NODE, OPTION_MESH };

struct top {
	struct session_options options;
	struct pace pace;
	bool ascii;
	const struct page *first_page;	/* to open after a short first interval, or NULL */

	struct view view;
	struct session *session;
	const struct page *measuring;	/* whose series the session has; NULL for the overview's */
	double due;			/* the end of the interval */
};

static error_t parse_option(int key, char *arg __attribute__((unused)), struct argp_state *state)
{
	struct top *top = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &top->pace;
		state->child_inputs[1] = &top->options;
		state->child_inputs[2] = &top->options;
		state->child_inputs[3] = &top->options;
		return 0;
	case OPTION_ASCII:
		top->ascii = true;
		return 0;
	case OPTION_PER_NODE:
		top->view.model.grouping = BY_NODE;
		return 0;
	case OPTION_MESH:
		top->first_page = &mesh_page;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp top_argp = {
	.options = (const struct argp_option[]){
		{ "per-node", OPTION_PER_NODE, NULL, 0, "group by NUMA node, not by socket", 0 },
		{ "mesh", OPTION_MESH, NULL, 0, "start with the grid of an Arm CMN mesh", 0 },
		{ "ascii", OPTION_ASCII, NULL, 0, "draw in ASCII, for a font without blocks", 0 },
		{}
	},
	.parser = parse_option,
	.args_doc = "[NAME[/TERM,.../]...]",
	.doc = "Shows where the traffic is, and how near the peak: memory, cache and PCIe by\n"
	       "socket, and the busiest channels, devices and slices. With NAMEs, as for stat,\n"
	       "it shows those instead. Press ? for the keys. -n prints the last screen.",
	.children = (const struct argp_child[]){
		{ .argp = &pace_argp }, { .argp = &requests_argp }, { .argp = &per_slice_argp },
		{ .argp = &per_device_argp }, {}
	},
};

static void start_first_interval(struct top *top)
{
	double seconds = top->view.interval;

	if (!top->pace.count || top->first_page)
		seconds = fmin(seconds, FIRST_SECONDS);
	top->due = monotonic_seconds() + seconds;
}

/* Counters are scarce, so a page's own series replace the overview's while it is shown. */
static void measure_for_page(struct top *top)
{
	const struct page *page = top->view.page->request ? top->view.page : NULL;
	struct session_options options = top->options;

	if (page == top->measuring)
		return;
	if (page) {
		options = (struct session_options){ .if_present = true };
		page->request(&options);
	}
	session_replan(top->session, &options);
	top->measuring = page;
	start_first_interval(top);
}

static void end_interval(struct top *top, double now)
{
	struct view *view = &top->view;

	session_read(top->session);
	if (top->measuring)
		top->measuring->update(top->session);
	else
		model_update(&view->model, top->session);
	view->date = time(NULL);
	session_rescan(top->session);

	/* Keep to the beat, unless it was missed by far, as in a pause. */
	if (now - top->due > view->interval / 2)
		top->due = now;
	top->due += view->interval;
}

/* Returns true if it has shown as many intervals as -n asks for. */
static bool run(struct top *top)
{
	struct view *view = &top->view;

	start_first_interval(top);
	for (;;) {
		int key = terminal_key(view->paused ? INFINITY : top->due);
		double now;
		bool ended;

		if (key == KEY_STOP || (key == 'q' && view->page == &overview_page))
			return false;
		/* There is nothing to draw, or to move in, before the first interval. */
		if (key != ERR && view->model.round) {
			view_take_key(view, key);
			measure_for_page(top);
		}
		now = monotonic_seconds();
		ended = !view->paused && now >= top->due;
		if (ended)
			end_interval(top, now);
		if (ended && top->first_page) {
			view_open(view, top->first_page);
			top->first_page = NULL;
			measure_for_page(top);
			continue;
		}
		if (ended || (key != ERR && view->model.round))
			view_draw(view);
		if (top->pace.count && (long)top->session->intervals >= top->pace.count)
			return true;
	}
}

int top_main(int argc, char **argv)
{
	static struct top top = { .pace = { .least_ms = MIN_INTERVAL_MS, .interval_ms = 1000 } };

	options_parse(&top_argp, argc, argv, &top);
	top.view.interval = top.pace.interval_ms / 1e3;
	if (!terminal_exists() && !top.pace.count)
		fail("top needs a terminal; for a pipe or a file, try -n 1, or 'stat --line'");

	terminal_hold_messages();
	model_init(&top.view.model, &top.options);
	top.session = session_open(&top.options);
	if (!inventory_pmus()->len)
		fail("%s", why_no_pmus());
	if (!top.session->plan.len)
		fail("no PMU here has a metric for memory, cache or PCIe traffic; %s",
		     "name an event from 'mmio-pmu list'");
	if (top.first_page && !top.first_page->offered())
		fail("--mesh: there is no PMU arm_cmn_N here; see 'mmio-pmu list'");
	view_init(&top.view);
	/* The memory's sums are too few to move in. */
	if (top.view.model.common)
		top.view.focus = 1;
	terminal_open(top.ascii);
	if (run(&top))
		terminal_print_screen(PAGE_END + 1);
	return EXIT_SUCCESS;
}
