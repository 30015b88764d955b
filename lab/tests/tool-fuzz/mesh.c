// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as the map of a CMN mesh. */
#include <assert.h>
#include <stdlib.h>

#include "cmn/grid.h"

int LLVMFuzzerTestOneInput(char *data, size_t size)
{
	FILE *map = fmemopen(data, size, "r");
	const struct port *port;
	struct grid grid;
	struct vec ports;
	int bad_line;

	if (!map)
		return 0;
	bad_line = grid_read_map(&grid, map);
	fclose(map);
	/* A map is taken whole, or not at all. */
	assert(bad_line ? !grid.width && !grid.height : grid.width > 0 && grid.height > 0);
	assert(grid.width <= GRID_MAX_SIDE && grid.height <= GRID_MAX_SIDE);
	ports = grid_ports(&grid);
	vec_for_each(port, &ports)
		assert(port->id >= port->xp_id && port->id <= 0xffff);
	free(ports.at);
	return 0;
}
