// SPDX-License-Identifier: GPL-2.0-only
/* The page of "top" that draws each mesh as its grid, with a bar for each port's traffic. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cmn/mesh.h"
#include "machine/inventory.h"
#include "render/quantity.h"
#include "top/terminal.h"
#include "top/view.h"

#define AXIS_WIDTH	4
#define TITLE_WIDTH	22
#define HOT		1.5	/* times the mean of its kind */
#define MEASURED_KINDS	4

/* A port's traffic is the sum of these metrics. */
static const struct kind {
	char letter;
	const char *name, *unit;
	const char *metrics[2];
} kinds[] = {
	[PORT_OTHER] = { 'o' },
	[PORT_CPU] = { 'c' },
	[PORT_HOME] = { 'H', "home node", "/s", { LLC_LOOKUP_RATE } },
	[PORT_MEMORY] = { 'M', "memory", "B/s", { CHANNEL_BANDWIDTH } },
	[PORT_DEVICE] = { 'D', "devices", "B/s",
			  { PCIE_INBOUND_BANDWIDTH, PCIE_OUTBOUND_BANDWIDTH } },
	[PORT_GATEWAY] = { 'G', "gateway", "B/s",
			   { "cmn_link_inbound_bandwidth", "cmn_link_outbound_bandwidth" } },
};

/* The traffic of one node or port in the latest interval. */
struct load {
	struct mesh *mesh;
	enum port_kind kind;
	int id;
	struct result result;	/* with its own copy of .detail, and no other text */
};

/* Of one kind, over all meshes. */
struct spread {
	const struct load *busiest;
	double mean;
};

static struct vec meshes, loads;
static struct spread spreads[ARRAY_LEN(kinds)];
static size_t first_shown;

static bool machine_has_mesh(void)
{
	const struct pmu *pmu;

	vec_for_each(pmu, inventory_pmus())
		if (pmu_is_mesh(pmu))
			return true;
	return false;
}

static void request_metric(struct session_options *options, const struct pmu *pmu, const char *name)
{
	if (name && pmu_metric(pmu, name))
		vec_add(&options->requests, format("%s/%s/", pmu->name, name));
}

static void request_loads(struct session_options *options)
{
	const struct pmu *pmu;

	free(meshes.at);
	meshes = (struct vec){};
	options->per_slice = true;
	vec_for_each(pmu, inventory_pmus()) {
		if (!pmu_is_mesh(pmu) || pmu->gone)
			continue;
		mesh_guess_grid(mesh_of(pmu));
		vec_add(&meshes, mesh_of(pmu));
		for (size_t i = 0; i < ARRAY_LEN(kinds); i++) {
			request_metric(options, pmu, kinds[i].metrics[0]);
			request_metric(options, pmu, kinds[i].metrics[1]);
		}
	}
	first_shown = 0;
}

static enum port_kind kind_of_metric(const char *name)
{
	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		for (size_t m = 0; m < ARRAY_LEN(kinds[i].metrics); m++)
			if (kinds[i].metrics[m] && streq(name, kinds[i].metrics[m]))
				return i;
	return PORT_NONE;
}

static void add_load(const struct row *slice, enum port_kind kind)
{
	const struct result *result = &slice->result;
	struct mesh *mesh = mesh_of(slice->pmu);
	struct load *load;

	vec_for_each(load, &loads) {
		if (load->mesh == mesh && load->kind == kind && load->id == slice->slice) {
			load->result.value += result->value;
			return;
		}
	}
	load = zalloc(sizeof(*load));
	*load = (struct load){ .mesh = mesh, .kind = kind, .id = slice->slice };
	load->result = (struct result){
		.value = result->value, .share = result->share, .assumed = result->assumed,
		.reason = result->reason,
	};
	if (result->detail)
		load->result.detail = must(strdup(result->detail));
	vec_add(&loads, load);
}

static struct spread spread_of(enum port_kind kind)
{
	struct spread spread = {};
	const struct load *load;
	int count = 0;

	vec_for_each(load, &loads) {
		if (load->kind != kind || isnan(load->result.value))
			continue;
		if (!spread.busiest || load->result.value > spread.busiest->result.value)
			spread.busiest = load;
		spread.mean += load->result.value;
		count++;
	}
	spread.mean /= MAX(count, 1);
	return spread;
}

static void update_loads(const struct session *session)
{
	const struct row *row, *slice;
	const struct series *series;
	struct load *load;

	vec_for_each(load, &loads)
		free((char *)load->result.detail);
	vec_free_items(&loads);
	vec_for_each(series, &session->plan)
		vec_for_each(row, &series->rows)
			vec_for_each(slice, &row->slices)
				add_load(slice, kind_of_metric(series->name));
	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		spreads[i] = spread_of(i);
}

/* That of the busiest device on the port, or NAN. */
static double port_load(const struct mesh *mesh, const struct port *port)
{
	const struct load *load;
	double busiest = NAN;

	vec_for_each(load, &loads)
		if (load->mesh == mesh && load->kind == port->kind && load->id >= port->id &&
		    load->id < port->id + port->devices)
			busiest = fmax(busiest, load->result.value);
	return busiest;
}

/* Even traffic fills every bar by half, which leaves room for a hot port to stand out. */
static void draw_port(const struct mesh *mesh, const struct port *port)
{
	const struct spread *spread = &spreads[port->kind];
	double value = port_load(mesh, port), full;
	attr_t style = tint(port->kind == PORT_HOME ? COLOUR_FIRST_PART : COLOUR_SECOND_PART);

	if (isnan(value)) {
		put(A_NORMAL, "%c?", kinds[port->kind].letter);
		return;
	}
	full = fmax(2 * spread->mean, spread->busiest->result.value);
	if (value > HOT * spread->mean) {
		style = tint(COLOUR_WARNING) | A_BOLD;
		put(style | A_REVERSE, "%c", kinds[port->kind].letter);
	} else {
		put(A_NORMAL, "%c", kinds[port->kind].letter);
	}
	put(style, "%s", glyphs->levels[level_of(value, full, LEVELS)]);
}

/* How a mesh is drawn. Where it is too wide, the ports that have no bar are left out. */
struct layout {
	bool only_bars;
	int column_widths[GRID_MAX_SIDE];
	int width;
};

static int port_width(const struct port *port, bool only_bars)
{
	if (kinds[port->kind].name)
		return 2;
	return port->kind != PORT_NONE && !only_bars;
}

static struct layout lay_out(const struct grid *grid, bool only_bars)
{
	struct layout layout = { .only_bars = only_bars, .width = AXIS_WIDTH };

	for (int x = 0; x < grid->width; x++) {
		int widest = strlen("10");

		for (int y = 0; y < grid->height; y++) {
			int width = 0;

			for (int p = 0; p < GRID_MAX_PORTS; p++)
				width += port_width(&grid->at[x][y].ports[p], only_bars);
			widest = MAX(widest, width);
		}
		layout.column_widths[x] = widest + 1;
		layout.width += widest + 1;
	}
	return layout.width > COLS && !only_bars ? lay_out(grid, true) : layout;
}

static void draw_crosspoint(const struct mesh *mesh, const struct crosspoint *xp, bool only_bars)
{
	for (int p = 0; p < GRID_MAX_PORTS; p++) {
		const struct port *port = &xp->ports[p];

		if (kinds[port->kind].name)
			draw_port(mesh, port);
		else if (port_width(port, only_bars))
			put(A_DIM, "%c", kinds[port->kind].letter);
	}
}

/* Returns the next free line. */
static int draw_mesh(const struct mesh *mesh, const struct layout *layout, int left)
{
	const struct grid *grid = &mesh->grid;
	int room = PAGE_END - PAGE_TOP - MEASURED_KINDS - 3;
	int pitch = 2 * grid->height - 1 <= room ? 2 : 1;
	int bottom = PAGE_TOP + 1 + pitch * (grid->height - 1);
	int column = left + AXIS_WIDTH;

	go_to(PAGE_TOP, left + 1);
	put(tint(COLOUR_HEADING) | A_BOLD, "%s", mesh->pmu->name);
	if (mesh->pmu->socket >= 0)
		put(A_DIM, "  socket %d", socket_index(mesh->pmu->socket));
	for (int y = 0; y < grid->height; y++)
		if (bottom - pitch * y < PAGE_END && go_to(bottom - pitch * y, left))
			put(A_DIM, "%*d", AXIS_WIDTH - 1, y);
	for (int x = 0; x < grid->width; x++) {
		for (int y = 0; y < grid->height; y++)
			if (bottom - pitch * y < PAGE_END && go_to(bottom - pitch * y, column))
				draw_crosspoint(mesh, &grid->at[x][y], layout->only_bars);
		if (bottom + 1 < PAGE_END && go_to(bottom + 1, column))
			put(A_DIM, "%d", x);
		column += layout->column_widths[x];
	}
	return bottom + 2;
}

static void draw_place(const struct load *load)
{
	const struct crosspoint *xp = grid_find(&load->mesh->grid, load->id);

	put(A_NORMAL, "  %s node %d", load->mesh->pmu->name, load->id);
	if (xp)
		put(A_NORMAL, " at %d,%d", xp->x, xp->y);
}

static void draw_busiest(enum port_kind index)
{
	const struct load *busiest = spreads[index].busiest;
	const struct kind *kind = &kinds[index];
	struct quantity value;

	put(A_BOLD, "%c", kind->letter);
	put(A_NORMAL, " %-10s", kind->name);
	if (!busiest) {
		put(A_DIM, "no value");
		return;
	}
	value = quantity(busiest->result.value, kind->unit);
	put(A_DIM, "busiest");
	put(A_NORMAL, " %6s %-4s%-2s", value.number, value.unit,
	    result_marks(&busiest->result, true).text);
	if (!spreads[index].mean)
		return;
	put(A_NORMAL, " %5.1fx mean", busiest->result.value / spreads[index].mean);
	draw_place(busiest);
}

static void draw_mesh_page(struct view *view)
{
	int left = 0, line = PAGE_TOP;
	const struct load *load;
	size_t shown = 0;

	for (; shown < meshes.len; shown++) {
		const struct mesh *mesh = meshes.at[(first_shown + shown) % meshes.len];
		struct layout layout = lay_out(&mesh->grid, false);
		int below;

		if (shown && left + MAX(layout.width, TITLE_WIDTH) > COLS)
			break;
		below = draw_mesh(mesh, &layout, left);
		line = MAX(line, below);
		left += MAX(layout.width + 1, TITLE_WIDTH);
	}
	if (shown < meshes.len && go_to(PAGE_TOP, MAX(COLS - 16, 0)))
		put(A_DIM, "Tab: next mesh");
	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		if (kinds[i].name && line < PAGE_END && go_to(line++, 1))
			draw_busiest(i);
	if (line < PAGE_END && go_to(line, 1))
		put(A_DIM, "c CPUs  o other");
	vec_for_each(load, &loads)
		legend_add(&view->legend, &load->result);
}

static bool turn_meshes(struct view *view __attribute__((unused)), int key)
{
	if (key != '\t')
		return false;
	first_shown++;
	return true;
}

const struct page mesh_page = {
	.key = 'm',
	.hint = "mesh",
	.offered = machine_has_mesh,
	.request = request_loads,
	.update = update_loads,
	.draw = draw_mesh_page,
	.take_key = turn_meshes,
};
