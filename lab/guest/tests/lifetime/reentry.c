// SPDX-License-Identifier: GPL-2.0-only
/* A BPF program that reads an event from a kprobe on every function of the core. */
#include <fcntl.h>
#include <linux/bpf.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lifetime.h"

#define PROBE "lab/inside"
#define FEWEST_PROBES 20

#define INSN(opcode, dst, src, offset, value) { opcode, dst, src, offset, value }
#define SET(dst, value) INSN(BPF_ALU64 | BPF_MOV | BPF_K, dst, 0, 0, value)
#define ADD(dst, value) INSN(BPF_ALU64 | BPF_ADD | BPF_K, dst, 0, 0, value)
#define WIDE(dst, kind, fd) INSN(BPF_LD | BPF_DW | BPF_IMM, dst, kind, 0, fd)
#define WIDE_END INSN(0, 0, 0, 0, 0)
#define LOAD(dst, src, offset) INSN(BPF_LDX | BPF_DW | BPF_MEM, dst, src, offset, 0)
#define STORE(dst, offset, src) INSN(BPF_STX | BPF_DW | BPF_MEM, dst, src, offset, 0)

/* What the program has seen. */
struct sightings {
	uint64_t reads, last, drops;
};

static char verifier_log[16384];

static void close_descriptor(void *fd)
{
	close((intptr_t)fd);
}

static int bpf(enum bpf_cmd command, union bpf_attr *attr)
{
	int ret = syscall(SYS_bpf, command, attr, sizeof(*attr));

	REQUIRE_MSG(ret >= 0, "BPF command %d: %m\n%s", command, verifier_log);
	if (command == BPF_MAP_CREATE || command == BPF_PROG_LOAD)
		ktap_defer(close_descriptor, (void *)(intptr_t)ret);
	return ret;
}

static int create_map(enum bpf_map_type type, size_t value_size)
{
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.map_type = type;
	attr.key_size = sizeof(uint32_t);
	attr.value_size = value_size;
	attr.max_entries = 1;
	return bpf(BPF_MAP_CREATE, &attr);
}

static void access_map(enum bpf_cmd command, int map, void *value)
{
	uint32_t key = 0;
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.map_fd = map;
	attr.key = (uintptr_t)&key;
	attr.value = (uintptr_t)value;
	bpf(command, &attr);
}

static int load_program(int events, int sightings)
{
	const struct bpf_insn code[] = {
		/* count = bpf_perf_event_read(events, 0); if (count < 0) return 0; */
		WIDE(1, BPF_PSEUDO_MAP_FD, events), WIDE_END, SET(2, 0),
		INSN(BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_perf_event_read),
		INSN(BPF_JMP | BPF_JSLT | BPF_K, 0, 0, 11, 0),
		/* reads++; */
		WIDE(1, BPF_PSEUDO_MAP_VALUE, sightings), WIDE_END,
		LOAD(2, 1, 0), ADD(2, 1), STORE(1, 0, 2),
		/* if (count < last) drops++; last = count; */
		LOAD(2, 1, 8), INSN(BPF_JMP | BPF_JGE | BPF_X, 0, 2, 3, 0),
		LOAD(2, 1, 16), ADD(2, 1), STORE(1, 16, 2),
		STORE(1, 8, 0),
		SET(0, 0), INSN(BPF_JMP | BPF_EXIT, 0, 0, 0, 0),
	};
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.prog_type = BPF_PROG_TYPE_KPROBE;
	attr.insns = (uintptr_t)code;
	attr.insn_cnt = ARRAY_SIZE(code);
	attr.license = (uintptr_t)"GPL";
	attr.log_buf = (uintptr_t)verifier_log;
	attr.log_size = sizeof(verifier_log);
	attr.log_level = 1;
	return bpf(BPF_PROG_LOAD, &attr);
}

static void remove_probes(void *unused)
{
	(void)unused;
	CHECK_EQ(file_write(TRACING "kprobe_events", "-:" PROBE), 0);
}

/* The kernel refuses a few functions. One trace event stands for all the others. */
static int place_probes(void)
{
	FILE *symbols = fopen("/proc/kallsyms", "r");
	unsigned int placed = 0;
	char line[256];

	REQUIRE(symbols);
	while (fgets(line, sizeof(line), symbols)) {
		char type, name[128];

		if (!strstr(line, "[mmio_pmu]") || sscanf(line, "%*s %c %127s", &type, name) != 2)
			continue;
		if ((type == 't' || type == 'T') && name[0] != '$')
			placed += !file_write(TRACING "kprobe_events",
					      text("p:" PROBE " mmio_pmu:%s", name));
	}
	fclose(symbols);
	ktap_defer(remove_probes, NULL);
	REQUIRE_MSG(placed >= FEWEST_PROBES, "only %u kprobes were placed", placed);
	return atoi(file_read(TRACING "events/" PROBE "/id"));
}

static void attach(int program, int trace_event)
{
	struct config id = { { trace_event } };
	struct perf_event_attr attr = event_attr(PERF_TYPE_TRACEPOINT, id, 0);
	int fd = event_try_open(&attr, -1, 0, NO_GROUP, 0);

	REQUIRE_MSG(fd >= 0, "the kprobes' event: %s", strerror(-fd));
	REQUIRE(!ioctl(fd, PERF_EVENT_IOC_SET_BPF, program));
}

/* Go through every path that holds the PMU's lock. */
static void exercise(struct meter *meter)
{
	const struct device *dev = meter->dev;
	int other;

	meter_inject(meter, 100);
	other = device_open(dev, device_nth(dev, 1), NO_GROUP, 0);
	meter_inject(meter, 100);
	event_close(other);

	meter_inject(meter, 100);
	event_disable(meter->fd);
	device_inject(dev, &meter->event, 50);
	event_enable(meter->fd);

	meter_inject(meter, 100);
	lab_do("lab_perf", "stop", text("%d", meter->fd));
	device_inject(dev, &meter->event, 50);
	lab_do("lab_perf", "start", text("%d", meter->fd));

	meters_wrap();
	meter_check(meter);
}

static void read_from_inside(void)
{
	static const enum role roles[] = { LEVEL, POLLED, FREE_RUNNING, SLICED };
	int events = create_map(BPF_MAP_TYPE_PERF_EVENT_ARRAY, sizeof(int));
	int sightings = create_map(BPF_MAP_TYPE_ARRAY, sizeof(struct sightings));

	/* The program then never races with itself, and no CPU spins while code is patched. */
	for (int cpu = 1; cpus_online() != CPU_BIT(0); cpu++)
		board_unplug(cpu);
	attach(load_program(events, sightings), place_probes());
	for (unsigned int i = 0; i < ARRAY_SIZE(roles); i++) {
		struct meter *meter = meter_open(board_device(roles[i]));
		struct sightings seen = { };

		access_map(BPF_MAP_UPDATE_ELEM, sightings, &seen);
		access_map(BPF_MAP_UPDATE_ELEM, events, &meter->fd);
		exercise(meter);
		meter_check(meter);
		access_map(BPF_MAP_DELETE_ELEM, events, NULL);

		access_map(BPF_MAP_LOOKUP_ELEM, sightings, &seen);
		CHECK(seen.reads >= FEWEST_PROBES);
		CHECK_EQ(seen.drops, 0);
		CHECK_EQ(seen.last, meter->expected);
		meter_close(meter);
	}
}

const struct ktap_case reentry_cases[] = {
	{ "re-entry: BPF reads an event from inside the driver", read_from_inside, NULL },
	{ }
};
