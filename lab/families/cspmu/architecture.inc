# SPDX-License-Identifier: GPL-2.0-only
# The Arm CoreSight PMU in both programming models, without the meaning of its filters.
# The including map defines has_filters, and may give the parameters other defaults.
param page1 = 0         # its address; 0 for a device with one page
param counters = 8      # without the cycle counter
param width = 64
param cycles = on
param cycle_code = 0x100000000   # of the traffic that the cycle counter counts
param ext64 = off
param atomic64 = on
param iidr = 0
param identity = "pmiidr", one of "pmiidr" "pmpidr" "none" "zeros" "ones"
param devarch = 0
param cfgr = ~0         # replaces the true PMCFGR
param na = off          # PMCFGR.NA: nothing can be programmed while PMCR.E is set

let wide = width > 32
require wide || !ext64, "width must be above 32 with ext64"
require counters + cycles >= 1 && counters + cycles <= (ext64 ? 64 : wide ? 128 : 256),
    "there are 1 to 256 counters, cycles included; 128 if wide, and 64 with ext64"
require !page1 || page1 >= base + 0x1000, "page1 must lie above page 0"

# The cycle counter is number 31, and the others go round it.
counters cycles ? min(counters, 31) : counters, width width
if cycles
    counters 1, width width, fixed, first 31
    counters max(counters, 31) - 31, width width
    feature cycles
end

let p1 = page1 ? page1 - base : 0
window 0, size 0x1000
if page1
    window p1, size 0x1000
    feature page1
end
if atomic64
    feature atomic64
end

if !wide
    access 32
elif atomic64
    access either
else
    access halves
end
register PMEVCNTR at p1 + (wide ? 8 : 4) * n
    count width - 1:0

if ext64
    feature ext64
    access either
else
    access 32
end
let word_bits = ext64 ? 64 : 32
let top = word_bits - 1
let entry = word_bits / 8 * n

register PMCR at ext64 ? 0xe10 : 0xe04
    gate run 0
    strobe zero_events 1
    strobe zero_cycles 2
    on write fixed ? zero_cycles : zero_events: count = 0

let frozen = na && run
# A filter that ordinary traffic does not pass, as a mask or as a tag.
let stale = (random | 0x80) & ~1

if fixed
    register PMCCFILTR at 0x400 + entry
    if has_filters
        filter cycle_filter top:0, dirty stale, locked frozen
    end
    selects event == cycle_code
else
    # Low codes when dirty, so that a counter left running sees a test's traffic.
    register PMEVTYPER at 0x400 + entry
        selector code top:0, dirty random % 16, locked frozen
    selects event == code

    # There is room for the filters of only so many counters.
    if n < 128
        register PMEVFILT2R at 0x800 + entry
        if has_filters
            filter filter2 top:0, dirty stale, locked frozen
        end
        register PMEVFILTR at 0xa00 + entry
        if has_filters
            filter filter1 top:0, dirty stale, locked frozen
        end
    end
end

let word = n / word_bits * 4
let position = n % word_bits
register PMCNTENSET at 0xc00 + word
    gate enable position, set
register PMCNTENCLR at 0xc20 + word
    gate enable position, clear
register PMINTENSET at 0xc40 + word
    gate unmasked position, set
register PMINTENCLR at 0xc60 + word
    gate unmasked position, clear
register PMOVSCLR at p1 + 0xc80 + word
    flag overflow position, clear
register PMOVSSET at p1 + 0xcc0 + word
    flag overflow position, set
if ext64
    register PMCNTEN at 0xc10
        gate enable n
        ignored rest
    register PMINTEN at 0xc50
        gate unmasked n
        ignored rest
    register PMOVS at p1 + 0xc90
        flag overflow n
        ignored rest
else
    # The words of counters that this device lacks.
    unused 0xc00, size 0x80
    unused p1 + 0xc80, size 0x20
    unused p1 + 0xcc0, size 0x20
end

running run
enabled enable
interrupt overflow && unmasked && run

let ones = identity == "ones" ? ~0 : 0
let answers = identity != "zeros"
let configuration = (counters + cycles - 1) | (width - 1) << 8 | cycles << 14 | na << 17
register PMCFGR at 0xe00
    reads 31:0 = ones | (!answers ? 0 : cfgr != ~0 ? cfgr : configuration)
register PMIIDR at 0xe08
    reads 31:0 = ones | (identity == "pmiidr" ? iidr : 0)

access 32
let id = identity == "pmpidr" ? iidr : 0
register PMDEVARCH at 0xfbc
    reads 31:0 = ones | (answers ? devarch : 0)
register PMPIDR4 at 0xfd0
    reads 31:0 = ones | bits(id, 11, 8)
register PMPIDR0 at 0xfe0
    reads 31:0 = ones | bits(id, 27, 20)
register PMPIDR1 at 0xfe4
    reads 31:0 = ones | bits(id, 3, 0) << 4 | bits(id, 31, 28)
register PMPIDR2 at 0xfe8
    reads 31:0 = ones | bits(id, 19, 16) << 4 | (id != 0) << 3 | bits(id, 6, 4)
register PMPIDR3 at 0xfec
    reads 31:0 = ones | bits(id, 15, 12) << 4
