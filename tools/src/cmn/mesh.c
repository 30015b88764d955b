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

/* arm_cmn_0 has "map", and arm_cmn_N has "map_N". Returns NULL, or what is wrong. */
static char *read_map(struct mesh *mesh)
{
	const char *number = mesh->pmu->name + strlen(MESH_PMU_PREFIX);
	char *path = sysfs_path("kernel/debug/arm-cmn/map");
	FILE *file;
	int line;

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
	mesh->type = read_number(pmu->dir, "type", -1);
	mesh->map_fault = read_map(mesh);
	mesh->ports = grid_ports(&mesh->grid);
	vec_add(&meshes, mesh);
	return mesh;
}

/* The driver refuses an event of a node that does not exist. A disabled one takes no counter. */
static bool has_node(const struct mesh *mesh, unsigned int type, int id)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .type = mesh->type, .disabled = 1 };
	const struct pmu *pmu = mesh->pmu;
	char *terms = format("type=%u,bynodeid=1,nodeid=%d", type, id);
	struct encoding encoding;
	char *fault = encode_terms(pmu, terms, &encoding);
	int fd = -1;

	attr.config = encoding.config[0];
	if (!fault && pmu->mask.len)
		fd = syscall(SYS_perf_event_open, &attr, -1, pmu->mask.at[0], -1, 0);
	if (fd >= 0)
		close(fd);
	free(fault);
	free(terms);
	return fd >= 0;
}

static void try_ids(const struct mesh *mesh, struct known_nodes *nodes, int first, int count)
{
	for (int id = first; id < first + count; id++)
		if (has_node(mesh, nodes->type, id))
			slices_add(&nodes->ids, id);
}

/* The map leaves out a port's third and fourth device, so it only says where to look. */
static void find_nodes(const struct mesh *mesh, struct known_nodes *nodes)
{
	const struct port *port;

	if (mesh->map_fault || nodes->type == NODE_XP) {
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
void mesh_find_size(struct mesh *mesh)
{
	struct grid *grid = &mesh->grid;
	const struct slices *ids;

	if (grid->width)
		return;
	ids = mesh_nodes(mesh, NODE_XP);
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
