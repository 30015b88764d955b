/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one header that a device table includes.
 *
 * A table describes; the core acts. Every list ends with an empty entry, which
 * MPMU_LIST() adds. A member left out means that the device lacks the feature.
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

#define MPMU_CONFIG_WORDS	3
#define MPMU_MAX_BANKS		4
#define MPMU_MAX_COUNTERS	256
#define MPMU_MAX_FIXED		64
#define MPMU_MAX_SLICES		1024

/* MPMU_LIST(struct mpmu_event, events, { rows }) defines a list, with room for its end. */
#define MPMU_LIST(row_struct, name, ...) \
	static const row_struct name[sizeof((row_struct[])__VA_ARGS__) / sizeof(row_struct) + 1] = \
		__VA_ARGS__

/**
 * struct mpmu_reg - some bits of a register, or of an array of registers
 * @offset: bytes from the start of the page
 * @stride: bytes from one counter's copy to the next; 0 if the device has a
 *	single copy
 * @size: 4 or 8 bytes; 0 if there is no such register
 * @page: 1 for firmware's second memory range, where it gives one
 * @mask: the bits that are meant; 0 for all of the register, or of a lane
 * @lane: bits from one counter's copy to the next, where several share a
 *	register. @mask is then counter 0's, and @stride, if it is not @size,
 *	leads from one such register to the next.
 * @lanes: the counters in each such register, if fewer than its bits / @lane
 * @invert: the bits hold the complement: a gate that is open at 0, a filter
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
#define MPMU_AGREED(bits)		{ .mask = (bits) }

/**
 * struct mpmu_write - one step of a sequence
 * @reg: where to write. With a mask, the other bits are kept. An array is written
 *	for the counter that the sequence is about, or else for each programmed one.
 * @value: what to write, counted from the lowest bit of the mask
 * @wait: write nothing, but wait up to 500 microseconds for @reg to hold @value
 */
struct mpmu_write {
	struct mpmu_reg reg;
	u64 value;
	bool wait;
};

/**
 * enum mpmu_gate_kind - the ways to start and stop one counter
 * @MPMU_UNGATED: it always runs
 * @MPMU_ZERO_SELECT: it stops when the register that receives the ``event``
 *	field is zero
 * @MPMU_BIT: it runs while the bits of &mpmu_gate.on, which needs a mask or a
 *	lane, are set. ``MPMU_LANES32(offset, 1)`` is a bitmap in an ordinary register.
 * @MPMU_SET_CLEAR: counter n is bit n of two write-one bitmaps, which go on
 *	into the following registers if they need to. With a mask, counter 0 is
 *	its lowest bit.
 */
enum mpmu_gate_kind {
	MPMU_UNGATED,
	MPMU_ZERO_SELECT,
	MPMU_BIT,
	MPMU_SET_CLEAR,
};

/**
 * struct mpmu_gate - the control that starts and stops one counter
 * @kind: how it works
 * @on: the enable bit, or the bitmap that starts counters
 * @off: the bitmap that stops counters
 */
struct mpmu_gate {
	enum mpmu_gate_kind kind;
	struct mpmu_reg on;
	struct mpmu_reg off;
};

/**
 * struct mpmu_field - some bits of an event's config, and where they go
 * @name: the file in ``format/``. A row without one takes no input of its
 *	own; it sends bits of other rows, or of the encode hook, to a register.
 * @word: 0, 1 or 2 for ``config``, ``config1`` or ``config2``
 * @bits: the bits of that word, which need not be adjacent
 * @to: the register bits that receive the value. With no stride the filter is
 *	device-wide, and events that differ in it take turns.
 *	``MPMU_AGREED(bits)`` makes them take turns but writes nothing.
 * @if_zero: the value to use when the user gives none
 * @needs: the name of a field that must be set whenever this one is
 * @first_event: the lowest event code that the field applies to
 * @last_event: the highest; 0 if it applies to all
 * @picks_bank: the value is the &mpmu_bank.id of the counters to use
 * @if_set: the value to use in place of any but zero, such as a filter's enable
 *	bits. Rows that have one may share register bits, which any of them sets.
 * @excludes: the name of a field that must not be set with this one. The two
 *	may share register bits, as may rows for different events.
 * @min: the lowest value that the user may give, other than zero
 * @max: the highest; 0 if it is whatever fits
 *
 * Begin a row with ``MPMU_FORMAT(name, word, high, low)``, or with
 * ``MPMU_ROUTE(word, high, low)`` if it has no name. For a term in several
 * pieces, set @name, @word and @bits yourself; the mask of @to may be in pieces
 * as well. Every table has a field named ``event``. The core refuses config
 * bits outside the named fields, and values too wide for @to.
 */
struct mpmu_field {
	const char *name;
	u8 word;
	u64 bits;
	struct mpmu_reg to;
	u64 if_zero;
	const char *needs;
	u64 first_event;
	u64 last_event;
	bool picks_bank;
	u64 if_set;
	const char *excludes;
	u64 min;
	u64 max;
};

#define MPMU_ROUTE(config, high, low)		.word = (config), .bits = GENMASK_ULL(high, low)
#define MPMU_FORMAT(term, config, high, low)	.name = (term), MPMU_ROUTE(config, high, low)

/**
 * struct mpmu_event - a file in ``events/``
 * @name: up to 48 letters, digits, ``_`` and ``-``
 * @code: the value of the ``event`` field
 * @bank: the value of the field that picks the bank, if there is one
 * @unit: what perf prints after the scaled count
 * @scale: what perf multiplies the count by, as text
 *
 * Only a name with a @unit may repeat another's code. Add such names beside
 * the plain ones: scripts depend on what an existing name reports.
 */
struct mpmu_event {
	const char *name;
	u64 code;
	u8 bank;
	const char *unit;
	const char *scale;
};

#define MPMU_BYTES(term, event, each) \
	{ .name = (term), .code = (event), .unit = "Bytes", .scale = #each }

/**
 * struct mpmu_counter - where a count is read; the core never writes there
 * @value: the register, or the array of them. With a mask, the count begins at
 *	its lowest bit.
 * @width: its number of counting bits
 * @high: where the count goes on, if @value has only its low part
 * @plus: the offsets of further registers, laid out like @value, whose counts
 *	are added to it. The list ends with 0.
 * @multiplier: what one step of the counter stands for; 0 for 1
 */
struct mpmu_counter {
	struct mpmu_reg value;
	u8 width;
	struct mpmu_reg high;
	const u32 *plus;
	u32 multiplier;
};

/**
 * struct mpmu_bank - a run of interchangeable programmed counters
 * @first: the index of the first one in the register arrays
 * @count: how many there are
 * @id: the value of the field that picks the bank, below %MPMU_MAX_BANKS.
 *	Runs with the same ID form one pool.
 * @page: the memory range in which this bank has a copy of all the table's
 *	registers, with a global gate and device-wide filters of its own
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
 * @counters: bit n allows counter n. The sets of two rows must be the same,
 *	apart, or one inside the other, and each within the counters of @bank.
 * @bank: the &mpmu_bank.id that the codes belong to
 *
 * An event that is in the way moves to another counter, and misses that moment.
 */
struct mpmu_constraint {
	u64 first_event;
	u64 last_event;
	u64 counters;
	u8 bank;
};

/**
 * struct mpmu_fixed - a counter that is wired to one event
 * @event: its name and code
 * @counter: where it is read
 * @gate: none, or an enable bit of its own, or just the kind %MPMU_SET_CLEAR
 *	to use the bitmaps of &mpmu_desc.gate
 * @index: its bit in those bitmaps and in the overflow flags
 * @fields: unnamed rows for the filters that it obeys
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
 * @disable: write one to mask it
 * @status: reads one after a wrap; write one to clear. With a stride, each
 *	entry of &mpmu_desc.banks has a register of its own, here and in the others.
 * @zero_clears: @status is an ordinary register, cleared by writing zero
 * @clear: where to write the ones that clear @status, if not to itself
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
 * @stop: write one to hold the count
 * @start: write one to count on from zero
 * @hold: a sequence in place of @stop, which may be left out
 * @zero: a sequence in place of @start
 * @fixed: the fixed counters are held and zeroed in the same way
 * @may_wrap: no source says what a full counter does, so a self-test accepts either
 *
 * With no array in it, a restart acts on all programmed counters. The core makes
 * one when the first event opens, and whenever it finds a counter a quarter full.
 */
struct mpmu_restart {
	struct mpmu_reg stop;
	struct mpmu_reg start;
	const struct mpmu_write *hold;
	const struct mpmu_write *zero;
	bool fixed;
	bool may_wrap;
};

/**
 * struct mpmu_slices - identical copies, programmed together and summed
 * @count: the firmware property that holds their number
 * @pitch: the one that holds the bytes from one copy to the next
 * @size: the one that holds the bytes to map in each
 * @ranges: there are no properties; each of firmware's memory ranges is a copy
 *
 * A property is also found without its vendor prefix.
 */
struct mpmu_slices {
	const char *count;
	const char *pitch;
	const char *size;
	bool ranges;
};

struct mpmu_probe;

/**
 * struct mpmu_desc - one kind of device
 * @name: the PMU's name. It may hold ``{index}`` (the lowest free number),
 *	``{address}`` or ``{page}`` (the base in hex, whole or in 4 KiB units),
 *	``{socket}``, ``{uid}``, ``{parent_uid}``, ``{uid:N}`` (nibble N of the
 *	ACPI _UID), ``{monitored}`` (what an APMT node watches), ``{node}`` (the
 *	NUMA node, or 0) or ``{property:NAME}``. ``{A|B}`` is B where the device
 *	has no A, and ``[TEXT]`` is left out where it lacks a part of TEXT. A name
 *	that is taken gains ``_1``, ``_2`` and so on.
 * @identifier: the ``identifier`` file, which ties metrics to the device; an
 *	empty text for no such file
 * @window: the bytes of a page that hold registers
 * @two_pages: firmware may give a second memory range, for &mpmu_reg.page 1. It
 *	is claimed only after the probe hook, which may change this.
 * @only_32bit: access 8-byte registers in halves, the low one at the offset
 * @counter: the array of programmed counters
 * @banks: which entries of that array exist
 * @fixed: the list of fixed counters
 * @fields: the list of config fields
 * @events: the list of names, beside those in @fixed
 * @gate: what starts and stops one programmed counter
 * @global: a bit without which no counter runs
 * @init: the sequence that readies the device, when its first event opens and
 *	after a suspend. Bits written through a mask are put back as they were
 *	found when the last event closes. It runs after the gates and selectors
 *	are cleared, so it cannot be what unlocks them.
 * @overflow: the interrupt; used for counters narrower than 64 bits
 * @restart: what zeroes counters that saturate
 * @max_rate: the most that one counter of one slice gains in a second. It sets
 *	the poll period of narrow counters that have no usable interrupt.
 * @slices: the properties of a sliced device
 * @shared_id: firmware gives this ACPI ID to other hardware too. The device is
 *	left alone if its ``compatible`` is not the driver's; or, without one,
 *	if it has one of @foreign, or none of the properties in @slices.
 * @foreign: properties that mark that other hardware, ending with NULL
 * @probe: hook that completes the table from ID registers. It returns 0, or
 *	``mpmu_refuse(dev, format, ...)``, which logs the reason.
 * @encode: hook that may rewrite the config words of a programmed event before
 *	@fields are applied, its code and bank included. It is also given those of
 *	the group's leader, if that is another event of this PMU. It returns NULL,
 *	or why the event is refused.
 * @on_request: why touching the device can do harm. It is left alone unless the
 *	core's ``bind`` parameter names it.
 * @keep_other_bits: the bits of a register that no field or gate names are
 *	someone else's. The core reads the register before each write, and keeps
 *	them. Otherwise it writes them as zero.
 * @stop_to_program: counters may be switched only while all stand still: with
 *	the global gate closed or, if there is none, in the middle of a @restart
 * @stop: the sequence that stops all counters, after or in place of @global
 * @start: the one that lets them go on from where they stood
 * @on_start: the sequence that follows the opening of a programmed counter's
 *	gate. It may change the count.
 * @on_stop: the one that follows its closing. It may park the counter's
 *	selector and filters.
 * @exit: the sequence that ends a use of the device, as @init begins one
 * @constraints: the list of events that cannot use every counter of their bank
 */
struct mpmu_desc {
	const char *name;
	const char *identifier;
	u32 window;
	bool two_pages;
	bool only_32bit;
	struct mpmu_counter counter;
	struct mpmu_bank banks[MPMU_MAX_BANKS];
	const struct mpmu_fixed *fixed;
	const struct mpmu_field *fields;
	const struct mpmu_event *events;
	struct mpmu_gate gate;
	struct mpmu_reg global;
	const struct mpmu_write *init;
	struct mpmu_overflow overflow;
	struct mpmu_restart restart;
	u64 max_rate;
	struct mpmu_slices slices;
	bool shared_id;
	const char *const *foreign;
	int (*probe)(struct mpmu_probe *probe);
	const char *(*encode)(const struct mpmu_desc *desc, u64 *config, const u64 *leader);
	const char *on_request;
	bool keep_other_bits;
	bool stop_to_program;
	const struct mpmu_write *stop;
	const struct mpmu_write *start;
	const struct mpmu_write *on_start;
	const struct mpmu_write *on_stop;
	const struct mpmu_write *exit;
	const struct mpmu_constraint *constraints;
};

/**
 * struct mpmu_probe - what a probe hook works on
 * @dev: the device
 * @base: its first page, of which &mpmu_desc.window bytes are mapped
 * @desc: this device's own copy of the table, to be completed
 * @atomic64: firmware promises that 64-bit accesses work
 * @implementer: the identity that firmware gives; 0 to ask the registers
 * @from_apmt: an APMT node describes the device
 * @storage: set it to a kmalloc() block that @desc points into. The core frees
 *	it with the PMU, which can outlive devm memory.
 * @owner: change it if @desc now points into another module
 * @nr_ranges: how many memory ranges firmware gives
 * @fwnode: the node that has the device's properties; for an APMT node, the
 *	ACPI device that it monitors. It may be NULL.
 * @is_near: set it if some CPUs make better owners, though any can reach the
 *	device. It runs on each CPU, now or when that comes online, and must not
 *	sleep. Those for which it is true are the PMU's ``associated_cpus``.
 * @location: its argument, such as the numbers of a die and a cluster
 * @id: set it to all that the table was made from, such as the ID registers.
 *	Devices with the same then share one table, and the first one's @storage.
 */
struct mpmu_probe {
	struct device *dev;
	void __iomem *base;
	struct mpmu_desc *desc;
	bool atomic64;
	u32 implementer;
	bool from_apmt;
	void *storage;
	struct module *owner;
	unsigned int nr_ranges;
	struct fwnode_handle *fwnode;
	bool (*is_near)(u64 location);
	u64 location;
	u64 id[3];
};

/* The driver core adds no line of its own to -ENXIO. */
#define mpmu_refuse(dev, format, ...)	({ dev_err(dev, format "\n", ##__VA_ARGS__); -ENXIO; })

/**
 * struct mpmu_driver - the firmware IDs of a family; each points to its table
 * @of_ids: device tree compatibles
 * @acpi_ids: ACPI IDs
 * @platform_ids: platform device names
 * @is_outdated: for a family whose tables come and go. ``mpmu_driver_rebind()``
 *	probes each device again for whose &mpmu_probe.storage this is true.
 * @platform: belongs to the core
 *
 * ``module_mpmu_driver(.of_ids = ..., .acpi_ids = ...)`` declares one and
 * registers it for the life of the module.
 */
struct mpmu_driver {
	const struct of_device_id *of_ids;
	const struct acpi_device_id *acpi_ids;
	const struct platform_device_id *platform_ids;
	bool (*is_outdated)(const void *storage);
	struct platform_driver platform;
};

int mpmu_driver_register(struct mpmu_driver *driver, struct module *owner, const char *name);
void mpmu_driver_unregister(struct mpmu_driver *driver);
void mpmu_driver_rebind(struct mpmu_driver *driver);
int mpmu_desc_check(const struct mpmu_desc *desc);

#define __mpmu_driver_register(driver) mpmu_driver_register(driver, THIS_MODULE, KBUILD_MODNAME)
#define module_mpmu_driver(...)						\
	static struct mpmu_driver mpmu_this_driver = { __VA_ARGS__ };	\
	module_driver(mpmu_this_driver, __mpmu_driver_register, mpmu_driver_unregister)

/**
 * struct mpmu_child - a PMU inside a device, on any bus, that has a driver of its own
 * @desc: its table
 * @base: where the parent has mapped it. The core touches only the registers
 *	that @desc names, so the parent's own may lie between them.
 * @size: the bytes from @base that are mapped
 * @address: the physical address of @base
 * @irq: an interrupt that is the PMU's alone; 0 for none
 * @shares_irq: the parent's own handler calls ``mpmu_child_interrupt()``
 * @set_in_use: called with true before the core touches a register, and with
 *	false when it has finished: around the probe, and from the first open event
 *	to the last close. It may sleep, but must not take the CPU hotplug lock. An
 *	error from it fails the probe or the open.
 * @owner: belongs to the core
 * @pmu: belongs to the core
 * @status: belongs to the core
 *
 * ``devm_mpmu_register(parent, child)`` registers it until the parent is unbound;
 * @child must last as long. Open events do not delay the unbinding. The core stops
 * the PMU before the parent suspends, and sets it up after the parent resumes.
 * The parent's properties and NUMA node are the PMU's, and it is &mpmu_probe.dev.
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

/**
 * struct mpmu_cspmu_variant - what one product adds to the CoreSight PMU
 * @iidr: its PMIIDR
 * @iidr_mask: the bits of @iidr to compare; the match with the most wins
 * @name: as in &struct mpmu_desc
 * @events: the list of names; ``cycles`` is added where that counter exists
 * @filters: the list of fields beside ``event``; they replace ``filter`` and
 *	``filter2``. ``MPMU_CSPMU_FILTER()`` and ``MPMU_CSPMU_FILTER2()`` name the
 *	architected registers.
 * @cycle_filters: as &mpmu_fixed.fields, usually for ``MPMU_CSPMU_CYCLE_FILTER()``
 * @encode: as in &struct mpmu_desc
 * @unsupported: leave such devices unbound, and give this reason
 * @max_rate: as in &struct mpmu_desc; 0 if no event gains more than one a cycle
 * @clears_filters: a counter's filters must be zero while it is stopped
 * @event_bits: the width of ``event``, if not 33. Its top bit alone is ``cycles``.
 *
 * ``module_mpmu_cspmu_variants(list)`` registers a list of them from a module
 * of its own. Matching devices that are already bound are bound again.
 */
struct mpmu_cspmu_variant {
	u32 iidr;
	u32 iidr_mask;
	const char *name;
	const struct mpmu_event *events;
	const struct mpmu_field *filters;
	const struct mpmu_field *cycle_filters;
	const char *(*encode)(const struct mpmu_desc *desc, u64 *config, const u64 *leader);
	const char *unsupported;
	u64 max_rate;
	bool clears_filters;
	u8 event_bits;
};

#define MPMU_CSPMU_FILTER(...)		MPMU_ARRAY32(0xa00, 4, __VA_ARGS__)
#define MPMU_CSPMU_FILTER2(...)		MPMU_ARRAY32(0x800, 4, __VA_ARGS__)
#define MPMU_CSPMU_CYCLE_FILTER(...)	MPMU_REG32(0x47c, __VA_ARGS__)

int mpmu_cspmu_register(const struct mpmu_cspmu_variant *variants, struct module *owner);
void mpmu_cspmu_unregister(const struct mpmu_cspmu_variant *variants);

#define __mpmu_cspmu_register(list)	mpmu_cspmu_register(*(list), THIS_MODULE)
#define __mpmu_cspmu_unregister(list)	mpmu_cspmu_unregister(*(list))
#define module_mpmu_cspmu_variants(list) \
	module_driver(list, __mpmu_cspmu_register, __mpmu_cspmu_unregister)

/* A list that is linked into the CoreSight module, whose registry declares it */
#define MPMU_CSPMU_DECLARE(list)	extern const struct mpmu_cspmu_variant list[]
#define MPMU_CSPMU_VARIANTS(list)	__visible const struct mpmu_cspmu_variant list[]

#endif /* MMIO_PMU_H */
