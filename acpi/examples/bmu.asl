// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: three of Arm's Bus Monitor Units, at made-up addresses. The interrupt
 * is optional, and is not used. A unit without a _UID is named after its address.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "BMU", 1)
{
    Scope (\_SB)
    {
        // arm_bmu_0
        Device (BMU0)
        {
            Name (_HID, "ARMHB001")
            Name (_UID, 0)
            Name (_STR, Unicode ("Socket 0: BMU0"))
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x150001000000, 0x15000101FFFF, 0, 0x20000)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Shared) { 214 }
            })
        }

        // arm_bmu_1
        Device (BMU1)
        {
            Name (_HID, "ARMHB001")
            Name (_UID, 1)
            Name (_STR, Unicode ("Socket 0: BMU1"))
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x150001100000, 0x15000111FFFF, 0, 0x20000)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Shared) { 214 }
            })
        }

        // arm_bmu_150001200
        Device (BMU2)
        {
            Name (_HID, "ARMHB001")
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x150001200000, 0x15000121FFFF, 0, 0x20000)
            })
        }
    }
}
