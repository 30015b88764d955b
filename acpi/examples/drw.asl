// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: two DDR sub-channels of a Yitian 710, one under each ID.
 * Machines in production have ARMHD700. Only Linux's own driver needs the interrupt.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "DRW", 1)
{
    Scope (\_SB)
    {
        Device (DRW0)
        {
            Name (_HID, "ARMHD700")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x40021000000, 0x40021000FFF, 0, 0x1000)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Shared) { 252 }
            })
        }

        Device (DRW1)
        {
            Name (_HID, "BABA5000")
            Name (_UID, 1)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x40021080000, 0x40021080FFF, 0, 0x1000)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Shared) { 252 }
            })
        }
    }
}
