// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: the PMUs of four Marvell Odyssey PCIe controllers (PEMs).
 * Each window starts 0x5000 into its controller's registers. _PXM is optional:
 * with it, a CPU of that NUMA node reads the counters.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "PEM", 1)
{
    Scope (\_SB)
    {
        Device (PEM0)
        {
            Name (_HID, "MRVL000E")
            Name (_UID, 0)
            Name (_PXM, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x8E0000005000, 0x8E0000007FFF, 0, 0x3000)
            })
        }

        Device (PEM1)
        {
            Name (_HID, "MRVL000E")
            Name (_UID, 1)
            Name (_PXM, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x8E1000005000, 0x8E1000007FFF, 0, 0x3000)
            })
        }

        Device (PEM2)
        {
            Name (_HID, "MRVL000E")
            Name (_UID, 2)
            Name (_PXM, 1)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x8E2000005000, 0x8E2000007FFF, 0, 0x3000)
            })
        }

        Device (PEM3)
        {
            Name (_HID, "MRVL000E")
            Name (_UID, 3)
            Name (_PXM, 1)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x8E3000005000, 0x8E3000007FFF, 0, 0x3000)
            })
        }
    }
}
