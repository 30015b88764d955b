// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: three Arm DMC-620 memory controllers on one interrupt line.
 * Each window starts at the PMU's registers, 0xA00 into the controller's.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "DMC620", 1)
{
    Scope (\_SB)
    {
        Device (MC00)
        {
            Name (_HID, "ARMHD620")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x10008C000A00, 0x10008C000BFF, 0, 0x200)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Shared) { 236 }
            })
        }

        Device (MC01)
        {
            Name (_HID, "ARMHD620")
            Name (_UID, 1)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x10008C400A00, 0x10008C400BFF, 0, 0x200)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Shared) { 236 }
            })
        }

        Device (MC02)
        {
            Name (_HID, "ARMHD620")
            Name (_UID, 2)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x10008C800A00, 0x10008C800BFF, 0, 0x200)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Shared) { 236 }
            })
        }
    }
}
