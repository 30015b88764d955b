// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: two L3 slices of a Qualcomm Centriq, at made-up addresses. A
 * PMU is named after its parent's _UID, the socket, and its own. Any device can
 * be the parent.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "QCOML3", 1)
{
    Scope (\_SB)
    {
        Device (SOC1)
        {
            Name (_HID, "ACPI0004")
            Name (_UID, 1)

            // l3cache_1_0
            Device (L3P0)
            {
                Name (_HID, "QCOM8081")
                Name (_UID, 0)
                Name (_CRS, ResourceTemplate ()
                {
                    QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                        NonCacheable, ReadWrite, 0,
                        0x120000100000, 0x120000100FFF, 0, 0x1000)
                    Interrupt (ResourceConsumer, Level, ActiveHigh, Exclusive) { 234 }
                })
            }

            // l3cache_1_11
            Device (L3PB)
            {
                Name (_HID, "QCOM8081")
                Name (_UID, 11)
                Name (_CRS, ResourceTemplate ()
                {
                    QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                        NonCacheable, ReadWrite, 0,
                        0x120000110000, 0x120000110FFF, 0, 0x1000)
                    Interrupt (ResourceConsumer, Level, ActiveHigh, Exclusive) { 235 }
                })
            }
        }
    }
}
