// SPDX-License-Identifier: GPL-2.0-only
/* Recording with SPE, and decoding the packets. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "arch-hooks.h"

#define PACKET_END		0x01
#define PACKET_TIMESTAMP	0x71
#define PACKET_PC		0xb0
#define IS_EVENTS(header)	(((header) & 0xcf) == 0x42)

#define PC_ADDRESS(pc)		((pc) & ((1ULL << 56) - 1))
#define PC_LEVEL(pc)		((pc) >> 61 & 3)

/* The control page and one for data, which is not read. */
#define RING_SIZE		(2 * getpagesize())

union request recorder_request(const char *terms)
{
	union request event = request(SPE, terms);

	event.attr.sample_period = SAMPLE_PERIOD;
	event.attr.exclude_kernel = 1;
	return event;
}

/* A mapping keeps its event alive, so this is what really closes it. */
static void unmap(struct recorder *recorder)
{
	if (!recorder->page)
		return;
	if (recorder->aux)
		munmap(recorder->aux, recorder->page->aux_size);
	munmap(recorder->page, RING_SIZE);
	recorder->page = NULL;
}

static void release(void *recorder)
{
	unmap(recorder);
	free(recorder);
}

static void *map(int fd, size_t size, off_t offset)
{
	void *area = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);

	REQUIRE_MSG(area != MAP_FAILED, "mmap: %m");
	return area;
}

struct recorder *recorder_open(const union request *request, int cpu, unsigned int pages)
{
	struct recorder *recorder = calloc(1, sizeof(*recorder));

	REQUIRE(recorder);
	ktap_defer(release, recorder);
	recorder->fd = request_open(request, THIS_TASK, cpu, NO_GROUP);
	recorder->page = map(recorder->fd, RING_SIZE, 0);
	recorder->page->aux_offset = RING_SIZE;
	recorder->page->aux_size = pages * getpagesize();
	recorder->aux = map(recorder->fd, recorder->page->aux_size, RING_SIZE);
	return recorder;
}

void recorder_close(struct recorder *recorder)
{
	unmap(recorder);
	event_close(recorder->fd);
}

static void count_record(struct tally *tally, uint64_t pc, uint64_t events)
{
	tally->records++;
	tally->in_kernel += !!PC_LEVEL(pc);
	tally->events |= events;
	for (enum site site = 0; site < NUM_SITES; site++)
		tally->at[site] += PC_ADDRESS(pc) == (uintptr_t)site_address[site];
}

void recorder_drain(struct recorder *recorder, struct tally *tally)
{
	struct perf_event_mmap_page *page = recorder->page;
	uint64_t head = __atomic_load_n(&page->aux_head, __ATOMIC_ACQUIRE);
	uint64_t at = page->aux_tail, pc = 0, events = 0;

	while (at < head) {
		uint8_t header = recorder->aux[at++ % page->aux_size];
		int size = header > PACKET_END ? 1 << (header >> 4 & 3) : 0;
		uint64_t payload = 0;

		for (int i = 0; i < size; i++)
			payload |= (uint64_t)recorder->aux[at++ % page->aux_size] << 8 * i;

		if (header == PACKET_PC)
			pc = payload;
		else if (IS_EVENTS(header))
			events = payload;
		else if (header == PACKET_END || header == PACKET_TIMESTAMP)
			count_record(tally, pc, events);
	}
	CHECK_EQ(at, head);
	__atomic_store_n(&page->aux_tail, head, __ATOMIC_RELEASE);
}

struct tally recorder_run(struct recorder *recorder, void (*work)(void))
{
	struct tally tally = {};

	event_enable(recorder->fd);
	work();
	event_disable(recorder->fd);
	recorder_drain(recorder, &tally);
	return tally;
}

struct recorder *recorder_of(const char *terms)
{
	union request event = recorder_request(terms);

	return recorder_open(&event, ANY_CPU, ROOMY_AUX);
}

void check_sites(struct tally tally, unsigned int kept)
{
	for (enum site site = 0; site < NUM_SITES; site++) {
		unsigned int samples = tally.at[site];

		/* An interrupt can shift the sampler's phase, and with it a sample or so. */
		CHECK_MSG(kept & 1 << site ? abs((int)samples - SAMPLES_PER_SITE) <= 10 : !samples,
			  "site %d has %u samples", site, samples);
	}
}

struct tally check_filter(const char *terms, unsigned int kept)
{
	struct recorder *recorder = recorder_of(terms);
	struct tally tally = recorder_run(recorder, visit_sites);

	recorder_close(recorder);
	check_sites(tally, kept);
	return tally;
}
