// SPDX-License-Identifier: GPL-2.0-only
/* The guest's side of the model control protocol. */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "model.h"

static pthread_once_t connected = PTHREAD_ONCE_INIT;
static void *doorbell;
static struct model *models;
static unsigned int nr_models;

static uint64_t ring(struct model_request *request)
{
	do {
		/* This store also brings the request's page in. */
		request->status = MODEL_PENDING;
		asm volatile("str %0, [%1]" : : "r"(request), "r"(doorbell) : "memory");
	} while (request->status == MODEL_PENDING);

	if (request->status != MODEL_DONE)
		errx(1, "%s (model %u, operation %u, arguments %#lx %#lx %#lx)", request->text,
		     request->model, request->op, request->arg[0], request->arg[1],
		     request->arg[2]);
	return request->result;
}

static void connect_models(void)
{
	int fd = open("/dev/mem", O_RDWR | O_SYNC | O_CLOEXEC);

	if (fd < 0)
		err(1, "/dev/mem");
	doorbell = mmap(NULL, MODEL_DOORBELL_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
			MODEL_DOORBELL);
	if (doorbell == MAP_FAILED)
		err(1, "mapping the models' doorbell");
	close(fd);

	nr_models = ring(&(struct model_request){ .op = MODEL_OP_COUNT });
	models = calloc(nr_models + 1, sizeof(*models));
	if (!models)
		err(1, "listing the models");
	for (unsigned int i = 0; i < nr_models; i++) {
		struct model_request request = { .op = MODEL_OP_INFO, .model = i };

		ring(&request);
		models[i] = (struct model){ .index = i, .info = request.info };
	}
}

uint64_t model_call(struct model_request *request)
{
	pthread_once(&connected, connect_models);
	return ring(request);
}

#define REQUEST(m, operation, ...) \
	(&(struct model_request){ .op = MODEL_OP_##operation, .model = (m)->index, __VA_ARGS__ })

unsigned int model_count(void)
{
	pthread_once(&connected, connect_models);
	return nr_models;
}

const struct model *model_at(unsigned int index)
{
	return index < model_count() ? &models[index] : NULL;
}

const struct model *model_by_pmu(const char *pmu)
{
	for_each_model(m)
		if (!strcmp(m->info.pmu, pmu))
			return m;
	return NULL;
}

const struct model *model_by_kind(const char *kind, unsigned int nth)
{
	for_each_model(m)
		if (!strcmp(m->info.kind, kind) && !nth--)
			return m;
	return NULL;
}

const struct model *model_by_base(uint64_t base)
{
	for_each_model(m)
		if (m->info.base == base)
			return m;
	return NULL;
}

bool model_traffic_set(const struct model *m, struct model_traffic *traffic, const char *name,
		       uint64_t value)
{
	struct model_request *request = REQUEST(m, FIND_ATTRIBUTE);
	int offset;

	if (!strcmp(name, "slice")) {
		traffic->placement = MODEL_ONE_SLICE;
		traffic->slice = value;
		return true;
	}
	snprintf(request->text, sizeof(request->text), "%s", name);
	offset = ring(request);
	if (offset >= 0)
		memcpy((void *)traffic + offset, &value, sizeof(value));
	return offset >= 0;
}

void model_inject(const struct model *m, uint64_t event, uint64_t count)
{
	model_inject_traffic(m, MODEL_TRAFFIC(.event = event, .count = count));
}

void model_inject_traffic(const struct model *m, const struct model_traffic *traffic)
{
	ring(REQUEST(m, INJECT, .traffic = *traffic));
}

void model_inject_at(const struct model *m, enum model_trigger trigger, unsigned int nth,
		     const struct model_traffic *traffic)
{
	ring(REQUEST(m, INJECT_AT, .arg = { trigger, nth }, .traffic = *traffic));
}

int model_flow_start(const struct model *m, enum model_pace pace,
		     const struct model_traffic *traffic)
{
	return ring(REQUEST(m, FLOW_START, .arg = { pace }, .traffic = *traffic));
}

uint64_t model_flow_total(const struct model *m, int flow)
{
	return ring(REQUEST(m, FLOW_TOTAL, .arg = { flow }));
}

uint64_t model_flow_stop(const struct model *m, int flow)
{
	return ring(REQUEST(m, FLOW_STOP, .arg = { flow }));
}

void model_disarm(const struct model *m)
{
	ring(REQUEST(m, DISARM));
}

struct model_stats model_stats(const struct model *m)
{
	struct model_request *request = REQUEST(m, STATS);

	ring(request);
	return request->stats;
}

void model_clear_stats(const struct model *m)
{
	ring(REQUEST(m, CLEAR_STATS));
}

uint64_t model_faults(const struct model *m)
{
	struct model_stats stats = model_stats(m);
	uint64_t sum = 0;

	for (int kind = 0; kind < MODEL_FAULT_KINDS; kind++)
		sum += stats.faults[kind];
	return sum;
}

void model_allow(const struct model *m, unsigned int faults)
{
	ring(REQUEST(m, ALLOW, .arg = { faults }));
}

void model_trace(const struct model *m, bool on)
{
	ring(REQUEST(m, TRACE, .arg = { on }));
}

void model_dirty(const struct model *m)
{
	ring(REQUEST(m, DIRTY));
}

void model_reset(const struct model *m)
{
	ring(REQUEST(m, RESET));
}

void model_reset_in_gap(const struct model *m, uint64_t ns)
{
	ring(REQUEST(m, RESET_IN_GAP, .arg = { ns }));
}

void model_mishap_at(const struct model *m, enum model_mishap mishap, unsigned int nth)
{
	ring(REQUEST(m, MISHAP_AT, .arg = { mishap, nth }));
}

void model_idle(const struct model *m)
{
	ring(REQUEST(m, IDLE));
}

void model_set_presence(const struct model *m, enum model_presence presence)
{
	ring(REQUEST(m, PRESENCE, .arg = { presence }));
}

void model_set_quirks(const struct model *m, unsigned int quirks)
{
	ring(REQUEST(m, QUIRKS, .arg = { quirks }));
}

void model_plant(const struct model *m, enum model_flaw flaw, uint64_t argument)
{
	ring(REQUEST(m, PLANT, .arg = { flaw, argument }));
}

void model_mend(const struct model *m)
{
	ring(REQUEST(m, MEND));
}

int model_find_counter(const struct model *m, const struct model_traffic *traffic)
{
	return ring(REQUEST(m, FIND_COUNTER, .traffic = *traffic));
}

uint64_t model_get_counter(const struct model *m, unsigned int slice, unsigned int counter)
{
	return ring(REQUEST(m, GET_COUNTER, .arg = { slice, counter }));
}

void model_set_counter(const struct model *m, unsigned int slice, unsigned int counter,
		       uint64_t value)
{
	ring(REQUEST(m, SET_COUNTER, .arg = { slice, counter, value }));
}

uint64_t model_peek(const struct model *m, uint64_t offset, unsigned int size)
{
	return ring(REQUEST(m, PEEK, .arg = { offset, size }));
}

void model_poke(const struct model *m, uint64_t offset, unsigned int size, uint64_t value)
{
	ring(REQUEST(m, POKE, .arg = { offset, size, value }));
}

uint64_t model_time_ns(void)
{
	return model_call(&(struct model_request){ .op = MODEL_OP_TIME });
}

void model_meter_start(uint64_t start, uint64_t end)
{
	model_call(&(struct model_request){ .op = MODEL_OP_METER_START, .arg = { start, end } });
}

struct model_meter model_meter_stop(void)
{
	struct model_request request = { .op = MODEL_OP_METER_STOP };

	model_call(&request);
	return request.meter;
}

uint64_t model_meter_profile(uint64_t start, uint64_t end)
{
	struct model_request request = { .op = MODEL_OP_METER_PROFILE, .arg = { start, end } };

	return model_call(&request);
}
