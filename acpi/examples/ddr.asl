// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: the DDR PMUs of a Marvell CN106 with channels 0 and 2 fitted.
 * As in Marvell's firmware, only the address tells them apart. The driver needs
 * neither property.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "DDR", 1)
{
    Scope (\_SB)
    {
        Device (DDR0)
        {
            Name (_HID, "MRVL000A")
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x87E1C0000000, 0x87E1C000FFFF, 0, 0x10000)
            })
            Name (_DSD, Package ()
            {
                ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"),
                Package ()
                {
                    Package () { "compatible", "marvell,cn10k-ddr-pmu" },
                    Package () { "marvell,ddr-speed", 4000 },
                }
            })
        }

        Device (DDR2)
        {
            Name (_HID, "MRVL000A")
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x87E1C2000000, 0x87E1C200FFFF, 0, 0x10000)
            })
            Name (_DSD, Package ()
            {
                ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"),
                Package ()
                {
                    Package () { "compatible", "marvell,cn10k-ddr-pmu" },
                    Package () { "marvell,ddr-speed", 4000 },
                }
            })
        }
    }
}
