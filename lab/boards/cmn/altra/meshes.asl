// SPDX-License-Identifier: GPL-2.0-only
/* Two CMN-600. The second range of each is its root node. */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "CMN600", 1)
{
    Scope (\_SB)
    {
        Device (CMN0)
        {
            Name (_HID, "ARMHC600")
            Name (_UID, 0)
            Name (_PXM, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x180000000000, 0x180003FFFFFF, 0, 0x4000000)
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x180000010000, 0x180000013FFF, 0, 0x4000)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Exclusive) { 132 }
            })
        }

        Device (CMN1)
        {
            Name (_HID, "ARMHC600")
            Name (_UID, 1)
            Name (_PXM, 1)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x180010000000, 0x180013FFFFFF, 0, 0x4000000)
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x180010010000, 0x180010013FFF, 0, 0x4000)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Exclusive) { 133 }
            })
        }
    }
}
