// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/util.h"
#include "measure/refusal.h"

struct sample {
	struct perf_event_header header;
	uint32_t size;
	char record[];
};

static struct perf_event_mmap_page *ring;
static unsigned int reason_offset;

static size_t ring_size(void)
{
	return 2 * sysconf(_SC_PAGESIZE);
}

/* Returns the tracepoint's ID, or -1. */
static long read_format(void)
{
	char *path = sysfs_path("kernel/tracing/events/mmio_pmu/mmio_pmu_refused/format");
	FILE *file = fopen(path, "re");
	bool has_reason = false;
	char line[256];
	long id = -1;

	free(path);
	if (!file)
		return -1;
	while (fgets(line, sizeof(line), file))
		if (sscanf(line, "ID: %ld", &id) != 1)
			has_reason |= sscanf(line, " field:char reason[%*u]; offset:%u",
					     &reason_offset) == 1;
	fclose(file);
	return has_reason ? id : -1;
}

int refusal_listen(void)
{
	long id = read_format();
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr), .config = id,
		.sample_period = 1, .sample_type = PERF_SAMPLE_RAW,
	};
	int fd = id < 0 ? -1 : syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return -1;
	ring = mmap(NULL, ring_size(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (ring != MAP_FAILED)
		return fd;
	close(fd);
	return -1;
}

const char *refusal_reason(int listener)
{
	const struct sample *first = (void *)((char *)ring + ring->data_offset);
	bool found = ring->data_head && first->header.type == PERF_RECORD_SAMPLE;
	static char reason[128];

	if (found)
		snprintf(reason, sizeof(reason), "%s", first->record + reason_offset);
	munmap(ring, ring_size());
	close(listener);
	return found ? reason : NULL;
}
