// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: the device that the Tegra410 PCIe nodes of cspmu-tegra410.asl
 * name. Its memory has PCIe-TGT's address filters, which only Linux's driver uses.
 * instance_id is the root complex's number in the PMU's name. Any _HID
 * will do; this is the one in NVIDIA's firmware for Grace.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "TEGRA410", 1)
{
    Scope (\_SB)
    {
        Device (RCP5)
        {
            Name (_HID, "NVDA1180")
            Name (_UID, 0x21)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x130000080000, 0x130000080FFF, 0, 0x1000)
            })
            Name (_DSD, Package ()
            {
                ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"),
                Package ()
                {
                    Package () { "instance_id", 5 },
                }
            })
        }
    }
}
