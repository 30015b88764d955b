// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: an AmpereOne memory controller's PMU under its own ACPI ID.
 * New firmware should use the APMT instead (cspmu.asl): mainline Linux does not
 * know this ID.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "AMPERE", 1)
{
    Scope (\_SB)
    {
        Device (MCU0)
        {
            Name (_HID, "AMPC0100")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceConsumer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x100000080000, 0x100000080FFF, 0, 0x1000)
                Interrupt (ResourceConsumer, Level, ActiveHigh, Shared) { 213 }
            })
        }
    }
}
