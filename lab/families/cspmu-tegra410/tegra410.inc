# SPDX-License-Identifier: GPL-2.0-only
# The Tegra410 variants of ../cspmu-grace/nvidia.map.

# On PCIe, an enabled requester filter applies even if its counter is stopped.
param strict = off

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
        # to all events.
        let by_requester = bit(filter1[i], 24) && (strict || enable[i])
        passes !any(counters + 1, by_requester && bits(filter1[i], 23, 8) != traffic.bdf)
        passes any(counters + 1, by_requester) || bit(bits(filter1, 7, 0), traffic.port)
        passes bit(bits(filter2, 4, 0), traffic.destination)
    end
end

# The address matchers lie outside the PMU, and are not modelled.
if variant == "t410-pcie-tgt" && !fixed
    passes bit(bits(filter2, 7, 0), traffic.port)
end
