// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cmn/mesh.h"

#define MAX_NODE_IDS	(GRID_MAX_SIDE * GRID_MAX_SIDE << NODE_ID_LOW_BITS)

struct known_nodes {
	unsigned int type;
	struct slices ids;
};

bool pmu_is_mesh(const struct pmu *pmu)
{
	return starts_with(pmu->name, MESH_PMU_PREFIX) && pmu_field(pmu, "bynodeid");
}

/* The identifier is the part in three hex digits, and the revision in two. */
bool pmu_is_s3_r2(const struct pmu *pmu)
{
	return starts_with(pmu->identifier, "43e") && strcmp(pmu->identifier, "43e03") >= 0;
}

/* arm_cmn_0 has "map", and arm_cmn_N has "map_N". Returns NULL, or what is wrong. */
static char *read_map(struct mesh *mesh)
{
	const char *number = mesh->pmu->name + strlen(MESH_PMU_PREFIX);
	char *dir = sysfs_path("kernel/debug/arm-cmn"), *path = format("%s/map", dir);
	FILE *file;
	int line;

	/* Most faults are the folder's, and one message then does for all meshes. */
	if (access(dir, X_OK))
		return format("%s: %s", dir, strerror(errno));
	if (!streq(number, "0"))
		path = format("%s_%s", path, number);
	file = fopen(path, "re");
	if (!file)
		return format("%s: %s", path, strerror(errno));
	line = grid_read_map(&mesh->grid, file);
	fclose(file);
	return line ? format("%s: line %d is not that of a mesh's map", path, line) : NULL;
}

struct mesh *mesh_of(const struct pmu *pmu)
{
	static struct vec meshes;
	struct mesh *mesh;

	vec_for_each(mesh, &meshes)
		if (mesh->pmu == pmu)
			return mesh;
	mesh = zalloc(sizeof(*mesh));
	mesh->pmu = pmu;
	mesh->map_fault = read_map(mesh);
	mesh->ports = grid_ports(&mesh->grid);
	vec_add(&meshes, mesh);
	return mesh;
}

/* Returns -1 if the driver refuses. An event that is not pinned stays disabled. */
static int open_trial(const struct pmu *pmu, const char *terms, bool pinned)
{
	struct encoding encoding;
	char *fault = encode_terms(pmu, terms, &encoding);
	struct perf_event_attr attr = {
		.size = sizeof(attr), .type = pmu->type, .config = encoding.config[0],
		.pinned = pinned, .disabled = !pinned,
	};
	bool can_open = !fault && pmu->mask.len;

	free(fault);
	return can_open ? syscall(SYS_perf_event_open, &attr, -1, pmu->mask.at[0], -1, 0) : -1;
}

/* Each DTC has one cycle counter, and a pinned event that gets no counter cannot be read. */
bool mesh_has_several_dtcs(const struct mesh *mesh)
{
	int first = open_trial(mesh->pmu, "dtc_cycles", true);
	int second = open_trial(mesh->pmu, "dtc_cycles", true);
	uint64_t count;
	bool several = read(second, &count, sizeof(count)) != 0;

	close(second);
	close(first);
	return several;
}

/* The driver refuses an event of a node that does not exist. */
static bool has_node(const struct pmu *pmu, unsigned int type, int id)
{
	char *terms = format("type=%u,bynodeid=1,nodeid=%d", type, id);
	int fd = open_trial(pmu, terms, false);

	free(terms);
	if (fd < 0)
		return false;
	close(fd);
	return true;
}

static void try_ids(const struct mesh *mesh, struct known_nodes *nodes, int first, int count)
{
	for (int id = first; id < first + count; id++)
		if (has_node(mesh->pmu, nodes->type, id))
			slices_add(&nodes->ids, id);
}

/* The map leaves out a port's third and fourth device, so it only says where to look. */
static void find_nodes(const struct mesh *mesh, struct known_nodes *nodes)
{
	const struct port *port;

	if (mesh->map_fault) {
		try_ids(mesh, nodes, 0, MAX_NODE_IDS);
		return;
	}
	vec_for_each(port, &mesh->ports)
		try_ids(mesh, nodes, port->id, port->devices);
}

const struct slices *mesh_nodes(struct mesh *mesh, unsigned int type)
{
	struct known_nodes *nodes;

	vec_for_each(nodes, &mesh->known_nodes)
		if (nodes->type == type)
			break;
	if (!nodes) {
		nodes = zalloc(sizeof(*nodes));
		nodes->type = type;
		vec_add(&mesh->known_nodes, nodes);
	}
	if (!nodes->ids.len)
		find_nodes(mesh, nodes);
	return &nodes->ids;
}

static bool has_crosspoints(const struct grid *grid, const struct slices *ids)
{
	for (size_t i = 0; i < ids->len; i++)
		if (grid->at[i / grid->height][i % grid->height].id != ids->at[i])
			return false;
	return true;
}

/* Only a few sizes give the same IDs, such as 2 x 2 and 1 x 4. The wider is the likelier. */
static void guess_size(struct grid *grid, const struct slices *ids)
{
	for (int width = GRID_MAX_SIDE; width && ids->len; width--) {
		if (ids->len % width || ids->len / width > GRID_MAX_SIDE)
			continue;
		*grid = (struct grid){ .width = width, .height = ids->len / width };
		grid_number(grid);
		if (has_crosspoints(grid, ids))
			return;
	}
	*grid = (struct grid){};
}

/* An ID does not tell the port, so the one that is made up spans the whole crosspoint. */
static void guess_ports(struct mesh *mesh, unsigned int type, enum port_kind kind, int number)
{
	const struct slices *ids = mesh_nodes(mesh, type);

	for (size_t i = 0; i < ids->len; i++) {
		struct crosspoint *xp = grid_find(&mesh->grid, ids->at[i]);

		if (xp)
			xp->ports[number] = (struct port){
				.kind = kind, .id = xp->id, .devices = 1 << NODE_ID_LOW_BITS,
			};
	}
}

void mesh_guess_grid(struct mesh *mesh)
{
	if (mesh->grid.width)
		return;
	guess_size(&mesh->grid, mesh_nodes(mesh, NODE_XP));
	guess_ports(mesh, NODE_HNF, PORT_HOME, 0);
	guess_ports(mesh, NODE_HNS, PORT_HOME, 0);
	guess_ports(mesh, NODE_RNI, PORT_DEVICE, 1);
}
