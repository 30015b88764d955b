// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: a DDR PMU of a Marvell Odyssey. Further channels follow every
 * 16 MiB.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "DDRODY", 1)
{
    Scope (\_SB)
    {
        Device (DSS0)
        {
            Name (_HID, "MRVL000C")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x87E1B0000000, 0x87E1B002FFFF, 0, 0x30000)
            })
        }
    }
}
