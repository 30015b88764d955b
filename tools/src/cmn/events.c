// SPDX-License-Identifier: GPL-2.0-only
/* The events that a mesh gains or loses, and the perf events behind each in a slice. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cmn/flaws.h"
#include "lib/text.h"
#include "measure/session.h"
#include "metric/machine.h"

/* A watchpoint's "eventid". Up is from the port into the mesh. */
enum direction { UP = 0, DOWN = 2 };

enum channel { REQUESTS = 0, DATA = 3 };

/* Which ports of its kind an event sums. */
enum reach {
	EACH_PORT,	/* all of them, and each is a slice */
	ALL_PORTS,	/* all of them, even in a slice: for checks of the whole mesh */
	FIRST_PORT,
};

/*
 * A watchpoint compares one opcode under a mask. The two reads, ReadNoSnp (0x04) and ReadNoSnpSep
 * (0x11), differ in three bits. The six other opcodes that this lets through either never go to
 * memory, or return a credit and so never allow a retry.
 */
#define READS	.opcode = 0x04, .any_bits = 0x15
/* WriteNoSnpPtl (0x1c) and WriteNoSnpFull (0x1d) */
#define WRITES	.opcode = 0x1c, .any_bits = 0x01

static const struct port_event {
	const char *name;
	enum port_kind kind;
	enum reach reach;
	enum direction direction;
	enum channel channel;
	uint64_t opcode, any_bits;
	bool between_sockets;
} port_events[] = {
	{ "port_memory_reads", PORT_MEMORY, EACH_PORT, DOWN, REQUESTS, READS },
	{ "port_memory_writes", PORT_MEMORY, EACH_PORT, DOWN, REQUESTS, WRITES },
	{ "mesh_memory_reads", PORT_MEMORY, ALL_PORTS, DOWN, REQUESTS, READS },
	{ "mesh_memory_writes", PORT_MEMORY, ALL_PORTS, DOWN, REQUESTS, WRITES },
	{ "first_memory_port_flits", PORT_MEMORY, FIRST_PORT, UP, .channel = DATA },
	{ "port_link_flits_in", PORT_GATEWAY, EACH_PORT, UP, .channel = DATA },
	{ "port_link_flits_out", PORT_GATEWAY, EACH_PORT, DOWN, .channel = DATA },
	{ "port_socket_flits_in", PORT_GATEWAY, EACH_PORT, UP, DATA, .between_sockets = true },
};

/* Where a watchpoint sees the fields of a request. */
struct request_layout {
	int group;
	int opcode_shift, opcode_bits;
	int allow_retry_bit;
};

static const struct request_layout cmn_600 = { 0, 31, 6, 41 };
static const struct request_layout cmn_650 = { 0, 29, 7, 40 };
static const struct request_layout s3_r2 = { 2, 11, 7, 35 };

/* NULL for a part that no source describes. */
static const struct request_layout *layout_of(const struct pmu *pmu)
{
	const char *id = pmu->identifier;

	/* Linux 6.1 gives no identifier, but only CMN-600 has this event. */
	if (starts_with(id, "434") || pmu_event(pmu, "dn_rxreq_dvmop"))
		return &cmn_600;
	if (pmu_is_s3_r2(pmu))
		return &s3_r2;
	if (!*id || starts_with(id, "436") || starts_with(id, "43c") || starts_with(id, "43e"))
		return &cmn_650;
	return NULL;
}

static char *watchpoint_terms(const struct port_event *event, const struct request_layout *layout)
{
	uint64_t value = 0, compared = 0;
	int group = 0;

	/* Only a request's first attempt has AllowRetry set, so each is counted once. */
	if (event->channel == REQUESTS) {
		uint64_t opcode_mask = ((1 << layout->opcode_bits) - 1) & ~event->any_bits;
		uint64_t allow_retry = UINT64_C(1) << layout->allow_retry_bit;

		group = layout->group;
		compared = opcode_mask << layout->opcode_shift | allow_retry;
		value = (event->opcode & opcode_mask) << layout->opcode_shift | allow_retry;
	}
	return format("type=%#x,eventid=%d,wp_chn_sel=%d,wp_grp=%d,wp_val=%#" PRIx64
		      ",wp_mask=%#" PRIx64, NODE_WATCHPOINT, event->direction, event->channel,
		      group, value, ~compared);
}

static struct slices ports_of_kind(const struct mesh *mesh, enum port_kind kind)
{
	const struct port *port;
	struct slices ids = {};

	vec_for_each(port, &mesh->ports)
		if (port->kind == kind)
			slices_add(&ids, port->id);
	return ids;
}

/* Where a socket has several meshes, some gateways join those, and the map does not say which. */
static bool each_socket_is_one_mesh(void)
{
	struct vec names = list_dir(pmu_bus());
	const char *name;
	int meshes = 0;

	vec_for_each(name, &names)
		meshes += starts_with(name, MESH_PMU_PREFIX);
	vec_free_items(&names);
	return meshes > 1 && meshes == machine_constant("num_packages");
}

static void define_port_event(struct pmu *pmu, const struct port_event *event,
			      const struct request_layout *layout)
{
	struct slices ports = ports_of_kind(mesh_of(pmu), event->kind);
	bool countable = driver_counts_alone(mesh_of(pmu), &ports);

	free(ports.at);
	if (!ports.len || (event->between_sockets && !each_socket_is_one_mesh()))
		return;
	if (!countable) {
		pmu->handicap = NO_NODE_ALONE;
		return;
	}
	pmu_define_event(pmu, &(struct event){
		.name = event->name, .terms = watchpoint_terms(event, layout),
		.unit = "", .scale = 1,
	});
}

void cmn_define_events(struct pmu *pmu)
{
	const struct request_layout *layout;

	if (!pmu_is_mesh(pmu))
		return;
	bar_wrong_events(pmu);
	if (mesh_of(pmu)->map_fault)
		pmu->handicap = format("%s; %s", mesh_of(pmu)->map_fault,
				       "without its map, CMN gives no reads, writes or links");
	layout = layout_of(pmu);
	for (size_t i = 0; layout && i < ARRAY_LEN(port_events); i++)
		define_port_event(pmu, &port_events[i], layout);
}

static const struct port_event *port_event_in(const char *terms)
{
	const struct port_event *found = NULL;
	struct vec words = split(terms, ", ");
	const char *word;

	vec_for_each(word, &words)
		for (size_t i = 0; i < ARRAY_LEN(port_events); i++)
			if (!strcasecmp(word, port_events[i].name))
				found = &port_events[i];
	vec_free_items(&words);
	return found;
}

/* The type of the nodes that count an event, or 0 if they cannot be told apart. */
static unsigned int node_type_of(const struct pmu *pmu, const char *terms)
{
	const struct field *field = pmu_field(pmu, "type");
	struct encoding encoding;
	char *fault = encode_terms(pmu, terms, &encoding);
	unsigned int type;

	free(fault);
	if (fault || !field || field_value(pmu_field(pmu, "bynodeid"), &encoding))
		return 0;
	type = field_value(field, &encoding);
	return type == NODE_DTC || type == NODE_WATCHPOINT ? 0 : type;
}

/* The ports of a formula's port events; without any, the nodes of the one type that it counts. */
struct slices cmn_slices(const struct formula *formula)
{
	struct mesh *mesh = mesh_of(formula->pmu);
	const struct operand *operand;
	const struct slices *nodes;
	struct slices slices = {};
	unsigned int type = 0;

	vec_for_each(operand, &formula->events) {
		const struct port_event *event = port_event_in(operand->terms);

		if (event && event->reach == EACH_PORT)
			return ports_of_kind(mesh, event->kind);
	}
	vec_for_each(operand, &formula->events) {
		unsigned int own = node_type_of(mesh->pmu, operand->terms);

		if (!own || (type && own != type))
			return slices;
		type = own;
	}
	if (!type)
		return slices;
	nodes = mesh_nodes(mesh, type);
	if (!driver_counts_alone(mesh, nodes)) {
		complain_once("%s", NO_NODE_ALONE);
		return slices;
	}
	for (size_t i = 0; i < nodes->len; i++)
		slices_add(&slices, nodes->at[i]);
	return slices;
}

static struct vec port_parts(const struct mesh *mesh, const struct port_event *event, int slice)
{
	const struct port *port;
	struct vec parts = {};

	vec_for_each(port, &mesh->ports) {
		if (port->kind != event->kind)
			continue;
		if (event->reach == EACH_PORT && slice != WHOLE_PMU && slice != port->id)
			continue;
		if (event->reach == FIRST_PORT && parts.len)
			continue;
		vec_add(&parts, format("bynodeid=1,nodeid=%d,wp_dev_sel=%d", port->xp_id,
				       port->number));
	}
	return parts;
}

static bool is_node(struct mesh *mesh, unsigned int type, int id)
{
	const struct slices *nodes = mesh_nodes(mesh, type);

	for (size_t i = 0; i < nodes->len; i++)
		if (nodes->at[i] == id)
			return true;
	return false;
}

/* Whether the terms themselves pick a node, and one that the driver would miscount. */
static bool picks_miscounted_node(struct mesh *mesh, const char *terms)
{
	const struct field *id = pmu_field(mesh->pmu, "nodeid");
	struct encoding encoding;
	char *fault = encode_terms(mesh->pmu, terms, &encoding);
	int node;

	free(fault);
	if (fault || !id || !field_value(pmu_field(mesh->pmu, "bynodeid"), &encoding))
		return false;
	node = field_value(id, &encoding);
	return !driver_counts_alone(mesh, &(struct slices){ &node, 1 });
}

/* In the slice of a port, the nodes' events are those of the whole mesh, which check it. */
struct vec cmn_parts(const struct pmu *pmu, const char *terms, int slice)
{
	const struct port_event *event = port_event_in(terms);
	struct mesh *mesh = mesh_of(pmu);
	struct vec parts = {};

	if (event)
		return port_parts(mesh, event, slice);
	if (picks_miscounted_node(mesh, terms))
		complain_once("%s", NO_NODE_ALONE);
	else if (slice != WHOLE_PMU && is_node(mesh, node_type_of(pmu, terms), slice))
		vec_add(&parts, format("bynodeid=1,nodeid=%d", slice));
	else
		vec_add(&parts, format("%s", ""));
	return parts;
}

const struct formula *cmn_by_channel(const struct formula *formula)
{
	const struct metric *channels = pmu_metric(formula->pmu, CHANNEL_BANDWIDTH);
	const char *name = formula->metric->name;

	if (!channels)
		return NULL;
	if (streq(name, MEMORY_BANDWIDTH))
		return formula_of(formula->pmu, channels);
	if (streq(name, MEMORY_READ_BANDWIDTH) || streq(name, MEMORY_WRITE_BANDWIDTH))
		return formula;
	return NULL;
}
