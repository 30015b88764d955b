// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: one of each of HiSilicon's second-generation blocks, on the CPU
 * die 9 and the I/O die 10, at made-up addresses.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "HISIV2", 1)
{
    Scope (\_SB)
    {
        // hisi_sccl9_ddrc2_1
        Device (H2DD)
        {
            Name (_HID, "HISI0234")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300082000000, 0x30008200FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 124 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 9 },
                Package () { "hisilicon,ch-id", 2 },
                Package () { "hisilicon,sub-id", 1 },
            } })
        }

        // hisi_sccl9_hha3
        Device (H2HA)
        {
            Name (_HID, "HISI0244")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300082100000, 0x30008210FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 125 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 9 },
                Package () { "hisilicon,idx-id", 3 },
            } })
        }

        // hisi_sccl9_l3c4
        Device (H2L3)
        {
            Name (_HID, "HISI0214")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300082200000, 0x30008220FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 126 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 9 },
                Package () { "hisilicon,ccl-id", 4 },
            } })
        }

        // hisi_sccl9_uc4_2
        Device (H2UC)
        {
            Name (_HID, "HISI0291")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300082300000, 0x30008230FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 127 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 9 },
                Package () { "hisilicon,ccl-id", 4 },
                Package () { "hisilicon,sub-id", 2 },
            } })
        }

        // hisi_sccl9_sllc1
        Device (H2SL)
        {
            Name (_HID, "HISI0263")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300082400000, 0x30008240FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 128 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 9 },
                Package () { "hisilicon,idx-id", 1 },
            } })
        }

        // hisi_sicl10_pa0
        Device (H2PA)
        {
            Name (_HID, "HISI0273")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300082500000, 0x30008250FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 129 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 10 },
                Package () { "hisilicon,idx-id", 0 },
            } })
        }

        // hisi_sicl10_cpa0
        Device (H2CP)
        {
            Name (_HID, "HISI0281")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300082600000, 0x30008260FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 130 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 10 },
                Package () { "hisilicon,idx-id", 0 },
            } })
        }
    }
}
