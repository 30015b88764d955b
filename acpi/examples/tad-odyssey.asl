// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: the LLC-TAD PMU of a Marvell Odyssey, with 90 slices.
 * The driver adds nothing to the base, so the range starts at the non-secure
 * register bank of slice 0, which is 0x30000 into the slice.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "TADODY", 1)
{
    Scope (\_SB)
    {
        Device (TADO)
        {
            Name (_HID, "MRVL000D")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x87E22B030000, 0x87E284FFFFFF, 0, 0x59FD0000)
            })
            Name (_DSD, Package ()
            {
                ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"),
                Package ()
                {
                    Package () { "marvell,tad-cnt", 90 },
                    Package () { "marvell,tad-page-size", 0x1000000 },
                    Package () { "marvell,tad-pmu-page-size", 0x1000 },
                }
            })
        }
    }
}
