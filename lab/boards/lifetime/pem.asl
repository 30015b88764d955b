// SPDX-License-Identifier: GPL-2.0-only
/* A PMU that is near the second node's CPUs, but not tied to them. */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "FARPEM", 1)
{
    Device (\_SB.PEM0)
    {
        Name (_HID, "MRVL000E")
        Name (_PXM, 1)
        Name (_CRS, ResourceTemplate ()
        {
            QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                NonCacheable, ReadWrite, 0,
                0x8E0000005000, 0x8E0000007FFF, 0, 0x3000)
        })
    }
}
