// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: the LLC-TAD PMU of a Marvell CN106. One device describes all
 * 48 slices, and its one memory range covers them. The properties are those of
 * bindings/perf/marvell,cn10k-tad-pmu.yaml. Marvell's firmware adds "compatible",
 * which the driver does not need.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "TAD", 1)
{
    Scope (\_SB)
    {
        Device (TAD0)
        {
            Name (_HID, "MRVL000B")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x87E280000000, 0x87E2AFFFFFFF, 0, 0x30000000)
            })
            Name (_DSD, Package ()
            {
                ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"),
                Package ()
                {
                    Package () { "compatible", "marvell,cn10k-tad-pmu" },
                    Package () { "marvell,tad-cnt", 48 },
                    Package () { "marvell,tad-page-size", 0x1000000 },
                    Package () { "marvell,tad-pmu-page-size", 0x1000 },
                }
            })
        }
    }
}
