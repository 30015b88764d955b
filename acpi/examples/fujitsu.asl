// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: a memory channel (MAC) and a PCI controller of a Fujitsu
 * processor, at made-up addresses. Each hex digit of _UID is a part of the
 * PMU's name.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "FUJITSU", 1)
{
    Scope (\_SB)
    {
        // mac_iod1_mac2_ch10
        Device (MAC0)
        {
            Name (_HID, "FUJI200C")
            Name (_UID, 0x12A)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x120000000000, 0x120000000FFF, 0, 0x1000)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Exclusive) { 232 }
            })
        }

        // pci_iod1_pci3
        Device (PCU0)
        {
            Name (_HID, "FUJI200D")
            Name (_UID, 0x13)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x120000010000, 0x120000010FFF, 0, 0x1000)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Exclusive) { 233 }
            })
        }
    }
}
