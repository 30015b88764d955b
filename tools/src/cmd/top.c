// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu top": its options, its keys and its loop. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "diagnose/unbound.h"
#include "lib/text.h"
#include "machine/inventory.h"
#include "render/quantity.h"
#include "top/terminal.h"
#include "top/view.h"

#define KEY_ESCAPE	27
#define MIN_INTERVAL_MS	50
/* So that a long interval does not begin with an empty screen. */
#define FIRST_SECONDS	0.2

static const char help[] =
	"Usage: mmio-pmu top [OPTION...] [NAME[/TERM,.../]...]\n"
	"\n"
	"Shows where the traffic is: memory, cache and PCIe by socket, and the busiest\n"
	"channels, ports and slices. With NAMEs, as for stat, it shows those instead.\n"
	"Press ? for the keys.\n"
	"\n"
	"  -I, --interval MS   update every MS milliseconds; the default is 1000\n"
	"      --ascii         draw bars in ASCII, for a font without block characters\n"
	"      --metrics PATH  also read this metric file or folder\n"
	"      --labels FILE   also read this file of labels and nodes for PMUs\n"
	"  -h, --help          show this help\n";

static const struct option long_options[] = {
	{ "interval", required_argument, NULL, 'I' },
	{ "ascii", no_argument, NULL, 'a' },
	{ "metrics", required_argument, NULL, 'm' },
	{ "labels", required_argument, NULL, 'l' },
	{ "help", no_argument, NULL, 'h' },
	{}
};

static void draw_title(const struct view *view)
{
	static const char * const orders[] = { "traffic", "name", "socket" };
	struct utsname names;
	char clock[16];

	uname(&names);
	strftime(clock, sizeof(clock), "%T", localtime(&view->model.date));
	go_to(0, 0);
	put(A_REVERSE | A_BOLD, " mmio-pmu top ");
	put(A_REVERSE, " %.*s  %zu PMU%s  every %s  by %s%s",
	    MIN((int)strcspn(names.nodename, "."), 16), names.nodename,
	    view->model.pmu_count, view->model.pmu_count == 1 ? "" : "s",
	    duration(view->interval).text, orders[view->order], view->reversed ? ", reversed" : "");
	put_repeated(A_REVERSE, " ", COLS - column_now());
	go_to(0, MAX(COLS - 10, 0));
	put(A_REVERSE | (view->paused ? A_BOLD : 0), " %8s ", view->paused ? "PAUSED" : clock);
}

static void draw_key(const char *key, const char *action, attr_t attributes)
{
	put(A_BOLD | attributes, " %s", key);
	put(attributes, " %s ", action);
}

static void draw_keys(const struct view *view)
{
	bool warned = *terminal_messages();

	go_to(LINES - 1, 0);
	draw_key("q", view->page == PAGE_OVERVIEW ? "quit" : "back", A_NORMAL);
	draw_key("?", "help", A_NORMAL);
	if (view->page == PAGE_OVERVIEW) {
		draw_key("Tab", "panel", A_NORMAL);
		draw_key("Enter", "open", A_NORMAL);
		draw_key("z", "zoom", A_NORMAL);
		draw_key("s", "sort", A_NORMAL);
	}
	draw_key("p", view->paused ? "go on" : "pause", A_NORMAL);
	draw_key("a", warned ? "warnings!" : "assumptions", warned ? tint(COLOUR_WARNING) : 0);
}

/* Panels with nothing in them are passed over. */
static void move_focus(struct view *view, int step)
{
	const struct vec *panels = &view->model.panels;

	for (size_t i = 0; i < panels->len; i++) {
		view->focus = (view->focus + panels->len + step) % panels->len;
		if (((struct panel *)panels->at[view->focus])->items.len)
			return;
	}
}

static void draw(struct view *view)
{
	static void (* const pages[])(struct view *) = {
		[PAGE_OVERVIEW] = draw_overview,
		[PAGE_ITEM] = draw_item_page,
		[PAGE_ASSUMPTIONS] = draw_assumptions,
		[PAGE_HELP] = draw_help,
	};

	if (!((struct panel *)view->model.panels.at[view->focus])->items.len)
		move_focus(view, 1);
	erase();
	pages[view->page](view);
	draw_keys(view);
	draw_title(view);
	refresh();
}

/* Drawing keeps both within their ends. */
static void scroll_by(struct view *view, int rows)
{
	struct panel *panel = view->model.panels.at[view->focus];

	if (view->page == PAGE_OVERVIEW)
		panel->cursor = MAX((int)panel->cursor + rows, 0);
	else
		view->text_scroll += rows;
}

static void toggle_page(struct view *view, enum page page)
{
	view->page = view->page == page ? PAGE_OVERVIEW : page;
	view->text_scroll = 0;
}

static void open_item(struct view *view)
{
	const struct panel *panel = view->model.panels.at[view->focus];

	if (view->page != PAGE_OVERVIEW || panel->cursor >= panel->items.len) {
		view->page = PAGE_OVERVIEW;
		return;
	}
	free(view->opened);
	view->opened = must(strdup(((struct item *)panel->items.at[panel->cursor])->name));
	toggle_page(view, PAGE_ITEM);
}

static void take_movement(struct view *view, int key)
{
	const int far = 1 << 20;

	if (key == KEY_UP || key == 'k' || key == KEY_DOWN || key == 'j')
		scroll_by(view, key == KEY_UP || key == 'k' ? -1 : 1);
	else if (key == KEY_PPAGE || key == KEY_NPAGE)
		scroll_by(view, key == KEY_PPAGE ? -view->page_height : view->page_height);
	else if (key == KEY_HOME || key == KEY_END)
		scroll_by(view, key == KEY_HOME ? -far : far);
	else if (view->page == PAGE_OVERVIEW && (key == '\t' || key == KEY_RIGHT))
		move_focus(view, 1);
	else if (view->page == PAGE_OVERVIEW && (key == KEY_BTAB || key == KEY_LEFT))
		move_focus(view, -1);
}

static void take_key(struct view *view, int key)
{
	switch (key) {
	case 'q':
	case KEY_ESCAPE:
		view->page = PAGE_OVERVIEW;
		break;
	case '\n':
	case KEY_ENTER:
		open_item(view);
		break;
	case '?':
	case 'h':
	case KEY_F(1):
		toggle_page(view, PAGE_HELP);
		break;
	case 'a':
		toggle_page(view, PAGE_ASSUMPTIONS);
		break;
	case 's':
		view->order = (view->order + 1) % ORDERS;
		break;
	case 'r':
		view->reversed = !view->reversed;
		break;
	case 'z':
		view->zoomed = !view->zoomed;
		break;
	case 'p':
	case ' ':
		view->paused = !view->paused;
		break;
	case 'L' & 0x1f:
		clearok(curscr, true);
		break;
	default:
		take_movement(view, key);
	}
}

static void sample(struct view *view, struct session *session)
{
	session_read(session);
	model_update(&view->model, session);
	session_rescan(session);
}

static void run(struct view *view, struct session *session)
{
	double due = 0;
	int key = ERR;

	usleep(fmin(view->interval, FIRST_SECONDS) * 1e6);
	while (key != KEY_STOP) {
		double now = monotonic_seconds();
		bool sampling = !view->paused && now >= due;

		if (sampling) {
			sample(view, session);
			due = (now - due < view->interval / 2 ? due : now) + view->interval;
		}
		if (sampling || key != ERR)
			draw(view);
		key = terminal_key(view->paused ? INFINITY : due);
		if (key == 'q' && view->page == PAGE_OVERVIEW)
			return;
		take_key(view, key);
	}
}

int top_main(int argc, char **argv)
{
	struct session_options options = {};
	struct view view = { .interval = 1 };
	struct session *session;
	bool ascii = false;
	int option;

	while ((option = next_option(argc, argv, "I:h", long_options, &options.requests)) != -1) {
		if (option == 'I') {
			view.interval = option_number("--interval", MIN_INTERVAL_MS) / 1e3;
		} else if (option == 'a') {
			ascii = true;
		} else if (option == 'm') {
			vec_add(&options.metric_paths, optarg);
		} else if (option == 'l') {
			vec_add(&options.label_paths, optarg);
		} else {
			fputs(help, stdout);
			return EXIT_SUCCESS;
		}
	}
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		errx(EXIT_FAILURE, "top needs a terminal; for a pipe or a file, try 'stat --line'");

	terminal_hold_messages();
	session = model_open(&view.model, &options);
	if (!inventory_pmus()->len)
		errx(EXIT_FAILURE, "%s", why_no_pmus());
	if (!session->plan.len)
		errx(EXIT_FAILURE, "no PMU here has a metric for memory, cache or PCIe traffic; %s",
		     "name an event from 'mmio-pmu list'");
	terminal_open(ascii);
	run(&view, session);
	return EXIT_SUCCESS;
}
