/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one header that a device table includes. In order, it describes registers,
 * events, counters, the address map, the table itself, and how a table is bound
 * to devices.
 *
 * A member that is left out means that the device lacks the feature.
 */
#ifndef MMIO_PMU_H
#define MMIO_PMU_H

#include <linux/acpi.h>
#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/io.h>
#include <linux/irqreturn.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/platform_device.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/units.h>

#define MPMU_CONFIG_WORDS	4
#define MPMU_MAX_BANKS		16
#define MPMU_MAX_COUNTERS	256
#define MPMU_MAX_FIXED		64
#define MPMU_MAX_REGIONS	32
#define MPMU_MAX_SLICES		1024

/* MPMU_LIST(struct mpmu_event, events, { rows }) defines a list, and the empty row that ends it. */
#define MPMU_LIST(row_struct, name, ...) \
	static const row_struct name[sizeof((row_struct[])__VA_ARGS__) / sizeof(row_struct) + 1] = \
		__VA_ARGS__

/* Registers */

/**
 * struct mpmu_reg - some bits of a register, or of an array of registers
 * @offset: bytes from the start of the region
 * @stride: bytes from one counter's copy to the next; 0 if the register is
 *	device-wide
 * @size: 4 or 8 bytes; 0 if there is no such register
 * @page: 0 if the register is in the region of the counter's bank, or in every
 *	slice. Otherwise, the number of a %MPMU_COMMON region.
 * @mask: the bits that are meant; 0 for the whole register, or the whole lane
 * @lane: bits from one counter's copy to the next, where several counters share
 *	a register. @mask is then counter 0's, and @stride, if it is not @size,
 *	leads from one such register to the next.
 * @lanes: the counters in each such register, if fewer than its bits / @lane
 * @invert: the bits hold the complement: an enable that is active low, a filter
 *	of what to leave out, or a counter that counts down
 *
 * Write one with ``MPMU_REG32(offset)``, ``MPMU_ARRAY32(offset, stride)`` or
 * ``MPMU_LANES32(offset, lane)``, or their 64-bit twins. Further members may
 * follow, as in ``MPMU_REG32(0xe04, .mask = BIT(0))``. Lanes are an array too.
 * Fields and gates may share a register in any way, as long as their bits differ.
 */
struct mpmu_reg {
	u32 offset;
	u32 stride;
	u8 size;
	u8 page;
	u64 mask;
	u8 lane;
	u8 lanes;
	bool invert;
};

#define MPMU_REG32(at, ...)		{ .offset = (at), .size = 4, __VA_ARGS__ }
#define MPMU_REG64(at, ...)		{ .offset = (at), .size = 8, __VA_ARGS__ }
#define MPMU_ARRAY32(at, step, ...)	MPMU_REG32(at, .stride = (step), __VA_ARGS__)
#define MPMU_ARRAY64(at, step, ...)	MPMU_REG64(at, .stride = (step), __VA_ARGS__)
#define MPMU_LANES32(at, bits, ...)	MPMU_REG32(at, .lane = (bits), __VA_ARGS__)
#define MPMU_LANES64(at, bits, ...)	MPMU_REG64(at, .lane = (bits), __VA_ARGS__)

/**
 * struct mpmu_write - one step of a sequence
 * @reg: the register to write. With a mask, its other bits are kept. An array is
 *	written for the counter that the sequence is run for, or else for every
 *	programmed counter.
 * @value: the value, counted from the lowest bit of the mask
 * @wait: do not write, but wait up to 500 microseconds for @reg to hold @value.
 *	After a time-out the device is down until it can be set up again.
 */
struct mpmu_write {
	struct mpmu_reg reg;
	u64 value;
	bool wait;
};

/* Events, and the terms of their configs */

/**
 * struct mpmu_field - some bits of an event's config, and the register they go to
 * @name: the term, which is a file in ``format/``. A row without a name sends
 *	the value of another term, or bits that the encode hook has set, to a
 *	further register.
 * @word: 0 to 3 for ``config`` to ``config3``. A kernel without ``config3`` has
 *	no file for a term there, and the term's value is always zero.
 * @bits: the bits of that word, which need not be adjacent
 * @to: the register bits that receive the value. Unless this is an array, the
 *	filter is device-wide, and events that need different values in the same
 *	bits are multiplexed. ``MPMU_AGREED(bits)`` multiplexes events in that way,
 *	but writes no register.
 * @from: in place of @word and @bits, the name of the term whose value to send
 * @if_zero: the value to write if the user gives none. A row with no input at
 *	all always writes this.
 * @if_set: the value to write if the user gives any but zero, such as a filter's
 *	enable bit. Such rows may share register bits; any of them sets the bits.
 * @first_event: the lowest event code that the row is for
 * @last_event: the highest; 0 if the row is for all events. Other events skip
 *	the row, and may give the term only if another such row takes it for them.
 * @picks_event: the value is the event code. A term named ``event`` is that anyway.
 * @picks_bank: the value is the &mpmu_bank.id of the counters to use
 * @min: the lowest value that the user may give, other than zero
 * @max: the highest; 0 if it is whatever fits
 * @needs: the name of a term that must be given whenever this one is
 * @excludes: the name of a term that must not be given with this one. The two
 *	may share register bits, as may rows for different events.
 * @refused: why any value but zero is refused, for a term that exists only
 *	because Linux's driver has it
 *
 * Begin a row with ``MPMU_FORMAT(name, word, high, low)``. Begin one without a name
 * with ``.from = name``, or for the encode hook's bits with
 * ``MPMU_ROUTE(word, high, low)``. For a term in several pieces, set @name, @word and
 * @bits yourself; the mask of @to may be in pieces as well. The core refuses config
 * bits outside the named terms, and values that are too wide for @to.
 */
struct mpmu_field {
	const char *name;
	u8 word;
	u64 bits;
	struct mpmu_reg to;
	const char *from;

	u64 if_zero;
	u64 if_set;
	u64 first_event;
	u64 last_event;
	bool picks_event;
	bool picks_bank;

	u64 min;
	u64 max;
	const char *needs;
	const char *excludes;
	const char *refused;
};

#define MPMU_ROUTE(config, high, low)		.word = (config), .bits = GENMASK_ULL(high, low)
#define MPMU_FORMAT(term, config, high, low)	.name = (term), MPMU_ROUTE(config, high, low)
#define MPMU_AGREED(bits)			{ .mask = (bits) }

/**
 * struct mpmu_event - a named config, which is a file in ``events/``
 * @name: letters, digits, ``_`` and ``-``
 * @code: the event code
 * @bank: the value of the term that picks the bank, if there is one
 * @unit: what perf prints after the scaled count
 * @scale: what perf multiplies the count by, as text
 * @terms: the values of further terms, such as ``"umask=0x20,edge=1"``
 * @multiplier: replaces &mpmu_counter.multiplier for this event
 * @one_slice: every slice counts the same, as with a clock, so the count is
 *	that of the first slice and not the sum
 *
 * @multiplier and @one_slice also hold for a user who gives the config by number.
 * Only a name with a @unit may repeat another's config. Add such names beside
 * the plain ones: scripts depend on what an existing name reports.
 */
struct mpmu_event {
	const char *name;
	u64 code;
	u8 bank;
	const char *unit;
	const char *scale;
	const char *terms;
	u32 multiplier;
	bool one_slice;
};

#define MPMU_BYTES(term, event, each) \
	{ .name = (term), .code = (event), .unit = "Bytes", .scale = #each }

/* Counters, and what starts, stops and restarts them */

/**
 * struct mpmu_counter - the registers that hold a count; the core never writes them
 * @value: the register, or the array of them. With a mask, the count begins at
 *	the mask's lowest bit.
 * @width: the number of bits that count
 * @high: the register with the upper bits, if @value has only the lower ones
 * @plus: the offsets of further registers, laid out like @value, whose counts
 *	are added to it. The list ends with 0.
 * @multiplier: what one step of the count stands for; 0 for 1
 * @weights: if the parts of a sum differ, a factor for @value and then one for
 *	each entry of @plus
 */
struct mpmu_counter {
	struct mpmu_reg value;
	u8 width;
	struct mpmu_reg high;
	const u32 *plus;
	u32 multiplier;
	const u32 *weights;
};

/**
 * enum mpmu_gate_kind - the ways to start and stop one counter
 * @MPMU_UNGATED: the counter always runs
 * @MPMU_ZERO_SELECT: the counter stops when the field that receives the event
 *	code is zero. The filters in the same register are zeroed with it.
 * @MPMU_BIT: the counter runs while the bits of &mpmu_gate.on, which needs a mask
 *	or a lane, are set. ``MPMU_LANES32(offset, 1)`` is a bitmap in an ordinary
 *	register.
 * @MPMU_SET_CLEAR: counter n is bit n of two write-one bitmaps, which continue
 *	into the following registers if they need to. With a mask, counter 0 is
 *	the mask's lowest bit.
 */
enum mpmu_gate_kind {
	MPMU_UNGATED,
	MPMU_ZERO_SELECT,
	MPMU_BIT,
	MPMU_SET_CLEAR,
};

/**
 * struct mpmu_gate - the control that starts and stops one counter
 * @kind: how the control works
 * @on: the enable bit, or the bitmap that starts counters
 * @off: the bitmap that stops counters
 */
struct mpmu_gate {
	enum mpmu_gate_kind kind;
	struct mpmu_reg on;
	struct mpmu_reg off;
};

/**
 * struct mpmu_bank - a run of interchangeable programmed counters
 * @first: the index of the first counter in the register arrays
 * @count: the number of counters
 * @id: the value of the term that picks the bank, below %MPMU_MAX_BANKS.
 *	Events can use all runs with the same ID.
 * @page: the number of the %MPMU_BANK region that has this bank's registers
 */
struct mpmu_bank {
	u16 first;
	u16 count;
	u8 id;
	u8 page;
};

/**
 * struct mpmu_constraint - events that only some programmed counters can count
 * @first_event: the lowest event code
 * @last_event: the highest
 * @counters: bit n allows counter n; with 0, the codes are refused. The sets of
 *	two rows must be equal, disjoint, or one inside the other, and each must
 *	lie within the counters of @bank.
 * @bank: the &mpmu_bank.id that the codes belong to
 *
 * A running event that holds the last counter of a set moves to another counter,
 * and misses the traffic of that moment.
 */
struct mpmu_constraint {
	u64 first_event;
	u64 last_event;
	u64 counters;
	u8 bank;
};

/**
 * struct mpmu_fixed - a counter that is wired to one event
 * @event: the event's name and code
 * @counter: the registers that hold the count
 * @gate: none, or an enable bit of the counter's own, or just the kind
 *	%MPMU_SET_CLEAR to use the bitmaps of &mpmu_desc.gate
 * @index: the counter's bit in those bitmaps and in the overflow flags
 * @fields: rows without names, for the filters that the counter obeys
 * @any_filter: accept all other filters, to no effect, instead of refusing them
 *
 * ``MPMU_FIXED64(name, code, offset)`` is a free-running 64-bit counter.
 */
struct mpmu_fixed {
	struct mpmu_event event;
	struct mpmu_counter counter;
	struct mpmu_gate gate;
	u16 index;
	const struct mpmu_field *fields;
	bool any_filter;
};

#define MPMU_FIXED64(term, code, at) \
	{ .event = { term, code }, .counter = { .value = MPMU_REG64(at), .width = 64 } }

/**
 * struct mpmu_overflow - the overflow interrupt, as bitmaps like a gate's
 * @enable: write one to let a counter interrupt, if that takes a write
 * @disable: write one to mask the counter's interrupt
 * @status: reads one after a wrap; write one to clear. With a stride, each
 *	entry of &mpmu_desc.banks has a register of its own, here and in the others.
 * @zero_clears: @status is an ordinary register, cleared by writing zero
 * @clear: where to write the ones that clear @status, if not to @status itself
 *
 * An interrupt mask that is an ordinary register goes in &mpmu_desc.init.
 */
struct mpmu_overflow {
	struct mpmu_reg enable;
	struct mpmu_reg disable;
	struct mpmu_reg status;
	bool zero_clears;
	struct mpmu_reg clear;
};

/**
 * struct mpmu_restart - for counters that saturate instead of wrapping
 * @hold: the sequence that holds the count, if the device has one
 * @zero: the sequence after which the counter counts on from zero
 * @fixed: the sequences act on the fixed counters too
 * @may_wrap: no source says what a full counter does, so a self-test accepts either
 *
 * Unless @zero writes an array, a restart acts on all programmed counters. The core
 * makes one when it sets the device up, and whenever a counter is a quarter full.
 */
struct mpmu_restart {
	const struct mpmu_write *hold;
	const struct mpmu_write *zero;
	bool fixed;
	bool may_wrap;
};

/* The address map */

/**
 * enum mpmu_region_role - what a region holds
 * @MPMU_BANK: a copy of the table's registers, for the banks whose
 *	&mpmu_bank.page names the region. Region 0 also has the fixed counters.
 * @MPMU_SLICES: identical copies of the table's registers, which are programmed
 *	together and summed. Only region 0 can have this role.
 * @MPMU_BROADCAST: a write here reaches the same register in all slices
 * @MPMU_COMMON: the registers whose &mpmu_reg.page names the region. They exist
 *	once, however many banks or slices there are.
 */
enum mpmu_region_role {
	MPMU_BANK = 1,
	MPMU_SLICES,
	MPMU_BROADCAST,
	MPMU_COMMON,
};

/**
 * struct mpmu_region - a memory range of firmware's, or a part of one
 * @role: what the region holds
 * @range: the number of the memory range
 * @offset: bytes from the start of that range
 * @size: the bytes that hold registers, if not &mpmu_desc.window. The core
 *	claims and maps only these.
 * @count: the number of slices in the range. With 0, this range and each one
 *	that follows it is one slice, up to a range that holds another region.
 * @pitch: bytes from one slice to the next
 */
struct mpmu_region {
	enum mpmu_region_role role;
	u8 range;
	u32 offset;
	u32 size;
	u32 count;
	u32 pitch;
};

/**
 * struct mpmu_slices - firmware properties that make region 0 %MPMU_SLICES
 * @count: the property that holds &mpmu_region.count
 * @pitch: the property that holds &mpmu_region.pitch
 * @size: the property that holds the bytes to claim in each slice
 *
 * A property is also found without its vendor prefix.
 */
struct mpmu_slices {
	const char *count;
	const char *pitch;
	const char *size;
};

/* The table */

/**
 * struct mpmu_shared_id - for an ACPI ID that firmware gives to other hardware too
 * @properties: the firmware properties that tell the two apart, ending with NULL
 * @ours: a device with one of @properties is the table's. Otherwise, a device
 *	with none of them is.
 *
 * A device with a ``compatible`` property is judged by that alone.
 */
struct mpmu_shared_id {
	const char *const *properties;
	bool ours;
};

struct mpmu_probe;

/**
 * struct mpmu_desc - one kind of device
 * @name: the PMU's name. It may hold ``{index}`` (the lowest free number),
 *	``{address}`` or ``{page}`` (the base in hex, whole or in 4 KiB units),
 *	``{socket}``, ``{uid}``, ``{parent_uid}``, ``{uid:N}`` (nibble N of the
 *	ACPI _UID), ``{monitored}`` (what an APMT node watches), ``{node}`` (the
 *	NUMA node, or 0), ``{property:NAME}`` (a number) or ``{string:NAME}``.
 *	``{A|B}`` is B where the device has no A, and ``[TEXT]`` is left out where
 *	it lacks a part of TEXT. A name that is taken gains ``_1``, ``_2`` and so on.
 * @identifier: the ``identifier`` file, which ties metrics to the device; an
 *	empty string for no such file
 * @shared_id: how to tell the device from others with its ACPI ID
 * @on_request: why touching the device can do harm. The device is left alone
 *	unless the core's ``bind`` parameter names it.
 * @clocks: the names of the device's clocks, ending with NULL. The core enables
 *	those that firmware gives, around the probe hook and while events are open.
 * @reset: the name of a reset line, which is deasserted for the same time
 * @window: the bytes of a region that hold registers, up to 16 MiB
 * @regions: the list of regions. Without one, region n is firmware's memory
 *	range n, with the role %MPMU_BANK.
 * @two_pages: without @regions, region 1 is %MPMU_COMMON instead. Where firmware
 *	gives only one memory range, that is region 1 as well.
 * @slices: the firmware properties of a sliced device
 * @only_32bit: access 8-byte registers in halves, the low one at the offset
 * @keep_other_bits: the bits of a register that no field or gate names belong to
 *	someone else. The core reads the register before each write, and keeps
 *	them. Otherwise it writes them as zero.
 * @fields: the list of config fields, one of which must hold the event code
 * @events: the list of named events, beside those in @fixed
 * @counter: the array of programmed counters
 * @banks: the entries of that array that exist
 * @constraints: the list of events that cannot use every counter of their bank
 * @fixed: the list of fixed counters
 * @gate: what starts and stops one programmed counter
 * @on_start: the sequence that follows the opening of a programmed counter's
 *	gate. It may change the count.
 * @on_stop: the sequence that follows the closing of that gate. It may park the
 *	counter's selector and filters.
 * @global: a bit without which no counter runs
 * @stop: the sequence that stops all counters, after or in place of @global
 * @start: the sequence that lets all counters go on from where they stood
 * @stop_to_program: a counter may be programmed, started or stopped only while
 *	all stand still: with the global gate closed or, if there is none, in the
 *	middle of a @restart
 * @init: the sequence that sets the device up: before its first event counts, and
 *	after a suspend, a reset or a failure. Bits that it writes through a mask
 *	get their old values back when the last event closes. It runs after the
 *	gates and selectors are cleared, so it cannot be what unlocks them.
 * @exit: the sequence that runs when the last event closes, and before a suspend
 * @overflow: the interrupt; used for counters narrower than 64 bits
 * @restart: what zeroes counters that saturate
 * @max_rate: the most that one count register gains in a second. It sets the poll
 *	period of narrow counters that have no usable interrupt.
 * @probe: hook that completes the table from ID registers. It returns 0, or
 *	``mpmu_refuse(dev, format, ...)``, which logs the reason.
 * @encode: hook that may rewrite the config words of a programmed event, its code
 *	and bank included, before @fields are applied. It is also given the words of
 *	the group's leader, if that is another event of this PMU. It returns NULL,
 *	or why the event is refused.
 */
struct mpmu_desc {
	/* Identity, and what the device needs before it is touched */
	const char *name;
	const char *identifier;
	struct mpmu_shared_id shared_id;
	const char *on_request;
	const char *const *clocks;
	const char *reset;

	/* Address map and access */
	u32 window;
	const struct mpmu_region *regions;
	bool two_pages;
	struct mpmu_slices slices;
	bool only_32bit;
	bool keep_other_bits;

	/* Events */
	const struct mpmu_field *fields;
	const struct mpmu_event *events;

	/* Counters */
	struct mpmu_counter counter;
	struct mpmu_bank banks[MPMU_MAX_BANKS];
	const struct mpmu_constraint *constraints;
	const struct mpmu_fixed *fixed;

	/* Starting and stopping one counter */
	struct mpmu_gate gate;
	const struct mpmu_write *on_start;
	const struct mpmu_write *on_stop;

	/* Starting and stopping the whole device */
	struct mpmu_reg global;
	const struct mpmu_write *stop;
	const struct mpmu_write *start;
	bool stop_to_program;
	const struct mpmu_write *init;
	const struct mpmu_write *exit;

	/* Counters that wrap or saturate */
	struct mpmu_overflow overflow;
	struct mpmu_restart restart;
	u64 max_rate;

	/* Hooks */
	int (*probe)(struct mpmu_probe *probe);
	const char *(*encode)(const struct mpmu_desc *desc, u64 *config, const u64 *leader);
};

int mpmu_desc_check(const struct mpmu_desc *desc);

/**
 * struct mpmu_probe - what a probe hook works on
 * @dev: the device
 * @fwnode: the node that has the device's properties; for an APMT node, the
 *	ACPI device that it monitors. It may be NULL.
 * @base: region 0, mapped until the hook returns.
 *	``mpmu_probe_read(probe, offset)`` reads a 32-bit register anywhere else in
 *	the first memory range, and returns all ones beyond that range.
 * @nr_ranges: the number of memory ranges that firmware gives
 * @atomic64: firmware promises that 64-bit accesses work
 * @from_apmt: an APMT node describes the device
 * @implementer: the identity that firmware gives; 0 to ask the registers
 * @desc: this device's own copy of the table, for the hook to complete
 * @id: the hook may note the ID registers that it read here. If the core then
 *	refuses the completed table, it logs them.
 * @storage: the hook may set this to a kmalloc() block that @desc points into.
 *	The core frees the block with the PMU, which can outlive devm memory.
 * @owner: the hook changes this if @desc now points into another module
 * @is_near: the hook sets this if some CPUs make better owners, though any can
 *	reach the device. It runs on each CPU, now or when that comes online, and
 *	must not sleep. The CPUs for which it is true are the ``associated_cpus``.
 * @location: the argument of @is_near, such as the numbers of a die and a cluster
 */
struct mpmu_probe {
	/* What the hook is given */
	struct device *dev;
	struct fwnode_handle *fwnode;
	void __iomem *base;
	unsigned int nr_ranges;
	bool atomic64;
	bool from_apmt;
	u32 implementer;

	/* What the hook may set */
	struct mpmu_desc *desc;
	u64 id[3];
	void *storage;
	struct module *owner;
	bool (*is_near)(u64 location);
	u64 location;
};

u32 mpmu_probe_read(struct mpmu_probe *probe, u32 offset); /* not in mainline */

/* The driver core logs no line of its own for -ENXIO. */
#define mpmu_refuse(dev, format, ...)	({ dev_err(dev, format "\n", ##__VA_ARGS__); -ENXIO; })

/* Binding a table to devices */

/**
 * struct mpmu_driver - the firmware IDs of a family; each ID points to its table
 * @of_ids: device tree compatibles
 * @acpi_ids: ACPI IDs
 * @platform_ids: platform device names
 * @is_outdated: for a family whose tables come and go. ``mpmu_driver_rebind()``
 *	calls this with each device's &mpmu_probe.storage, and probes the device
 *	again if it returns true.
 * @platform: private to the core
 *
 * ``module_mpmu_driver(.of_ids = ..., .acpi_ids = ...)`` declares a driver and
 * registers it for the life of the module.
 */
struct mpmu_driver {
	const struct of_device_id *of_ids;
	const struct acpi_device_id *acpi_ids;
	const struct platform_device_id *platform_ids;
	bool (*is_outdated)(const void *storage); /* not in mainline */
	struct platform_driver platform;
};

int mpmu_driver_register(struct mpmu_driver *driver, struct module *owner, const char *name);
void mpmu_driver_unregister(struct mpmu_driver *driver);
void mpmu_driver_rebind(struct mpmu_driver *driver); /* not in mainline */

#define __mpmu_driver_register(driver) mpmu_driver_register(driver, THIS_MODULE, KBUILD_MODNAME)
#define module_mpmu_driver(...)						\
	static struct mpmu_driver mpmu_this_driver = { __VA_ARGS__ };	\
	module_driver(mpmu_this_driver, __mpmu_driver_register, mpmu_driver_unregister)

/* BEGIN not in mainline */
/**
 * struct mpmu_child - a PMU inside a device, on any bus, that has a driver of its own
 * @desc: the PMU's table
 * @base: where the parent has mapped the PMU. The core touches only the registers
 *	that @desc names, so the parent's own may lie between them.
 * @size: the bytes from @base that are mapped
 * @address: the physical address of @base
 * @irq: an interrupt that is the PMU's alone; 0 for none
 * @shares_irq: the parent's own handler calls ``mpmu_child_interrupt()``
 * @set_in_use: called with true before the core touches a register, and with
 *	false when the core has finished: around the probe, and from the first open
 *	event to the last close. It may sleep, but must not take the CPU hotplug
 *	lock. An error from it fails the probe or the open.
 * @owner: private to the core
 * @pmu: private to the core
 * @status: private to the core
 *
 * ``devm_mpmu_register(parent, child)`` registers the PMU until the parent is unbound;
 * @child must last as long. Open events do not delay the unbinding. The core stops
 * the PMU before the parent suspends, and sets it up after the parent resumes.
 * The PMU has the parent's properties and NUMA node, and the parent is &mpmu_probe.dev.
 *
 * ``mpmu_child_interrupt(child)`` may be called from a hard or a threaded handler,
 * on any CPU, also before the PMU is registered and while it is not in use.
 */
struct mpmu_child {
	const struct mpmu_desc *desc;
	void __iomem *base;
	resource_size_t size;
	phys_addr_t address;
	int irq;
	bool shares_irq;
	int (*set_in_use)(struct mpmu_child *child, bool in_use);
	struct module *owner;
	struct mpmu __rcu *pmu;
	int status;
};

int __devm_mpmu_register(struct device *parent, struct mpmu_child *child, struct module *owner);
irqreturn_t mpmu_child_interrupt(struct mpmu_child *child);

#define devm_mpmu_register(parent, child)	__devm_mpmu_register(parent, child, THIS_MODULE)
/* END not in mainline */

/* A CoreSight variant is a table too, and so includes nothing but this header. */
#include "../vendors/arm/cspmu.h"

#endif /* MMIO_PMU_H */
