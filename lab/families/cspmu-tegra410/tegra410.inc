# SPDX-License-Identifier: GPL-2.0-only
# The Tegra410 variants of ../cspmu-grace/nvidia.map.

if variant == "t410-ucf" && !fixed
    passes bit(bits(filter1, 2, 0), traffic.source)
    passes bit(bits(filter1, 11, 8), traffic.destination)
end

if variant == "t410-pcie"
    if fixed
        # NVIDIA's driver zeroes the event filters at this index too.
        register PMEVFILT2R at 0x800 + entry, writeonly
        register PMEVFILTR at 0xa00 + entry, writeonly
    else
        # Each counter has room for a requester filter, but any that is enabled applies
        # to all events, even if its counter is stopped.
        let by_requester = bit(filter1[i], 24)
        passes !any(counters + 1, by_requester && bits(filter1[i], 23, 8) != traffic.bdf)
        passes any(counters + 1, by_requester) || bit(bits(filter1, 7, 0), traffic.port)
        passes bit(bits(filter2, 4, 0), traffic.destination)
    end
end

# The eight address slots of PCIe-TGT lie outside the PMU, in the range that starts here.
param slots = 0

if variant == "t410-pcie-tgt" && !fixed
    let by_port = bit(bits(filter2, 7, 0), traffic.port)
    if slots
        attribute address
        window slots - base, size 0x1000
        let slot = slots - base + 0xd38 + 20 * i
        register SlotControl at slot, repeat 8
            gate slot_on 0
        register SlotBaseLow at slot + 0x04, repeat 8
            filter slot_base 31:0
        register SlotBaseHigh at slot + 0x08, repeat 8
            filter slot_base 31:0, from 32
        register SlotMaskLow at slot + 0x0c, repeat 8
            filter slot_mask 31:0
        register SlotMaskHigh at slot + 0x10, repeat 8
            filter slot_mask 31:0, from 32

        # Assumed: traffic passes if its root port or its address does.
        passes by_port || any(8, bit(filter2, 8 + i) && slot_on &&
                                 !((traffic.address ^ slot_base) & slot_mask))
    else
        passes by_port
    end
end
