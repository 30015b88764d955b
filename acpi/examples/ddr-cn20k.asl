// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: a DDR PMU of a Marvell CN20K, at a made-up address. Its ID is
 * also that of the CN10K's TAD (tad.asl): a device with a slice count is a TAD,
 * and one without is this.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "DDRCN20K", 1)
{
    Scope (\_SB)
    {
        Device (DRC0)
        {
            Name (_HID, "MRVL000B")
            Name (_UID, 0x10)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x87E1D0000000, 0x87E1D002FFFF, 0, 0x30000)
            })
        }
    }
}
