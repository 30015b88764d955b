// SPDX-License-Identifier: GPL-2.0-only
/* The device that example_fabric.c drives. */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "FABRIC", 1)
{
    Device (\_SB.FAB0)
    {
        Name (_HID, "EXMP0001")
        Name (_CRS, ResourceTemplate ()
        {
            QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                NonCacheable, ReadWrite, 0,
                0x150000000000, 0x150000000FFF, 0, 0x1000)
        })
    }
}
