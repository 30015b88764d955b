// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: one CPU die of a Kunpeng 920 (Hi1620), the last of two sockets,
 * at its real addresses. Its HHAs have no idx-id, and are named by _UID. On that
 * machine each interrupt comes through an MBIGEN; here they are the GIC's own.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "HI1620", 1)
{
    Scope (\_SB)
    {
        // hisi_sccl5_l3c0
        Device (HL30)
        {
            Name (_HID, "HISI0213")
            Name (_UID, 24)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x400098180000, 0x40009818FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 112 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
                Package () { "hisilicon,ccl-id", 0 },
            } })
        }

        // hisi_sccl5_l3c1
        Device (HL31)
        {
            Name (_HID, "HISI0213")
            Name (_UID, 25)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x400098190000, 0x40009819FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 113 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
                Package () { "hisilicon,ccl-id", 1 },
            } })
        }

        // hisi_sccl5_l3c2
        Device (HL32)
        {
            Name (_HID, "HISI0213")
            Name (_UID, 26)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x4000981A0000, 0x4000981AFFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 114 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
                Package () { "hisilicon,ccl-id", 2 },
            } })
        }

        // hisi_sccl5_l3c3
        Device (HL33)
        {
            Name (_HID, "HISI0213")
            Name (_UID, 27)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x4000981B0000, 0x4000981BFFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 115 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
                Package () { "hisilicon,ccl-id", 3 },
            } })
        }

        // hisi_sccl5_l3c4
        Device (HL34)
        {
            Name (_HID, "HISI0213")
            Name (_UID, 28)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x4000981C0000, 0x4000981CFFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 116 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
                Package () { "hisilicon,ccl-id", 4 },
            } })
        }

        // hisi_sccl5_l3c5
        Device (HL35)
        {
            Name (_HID, "HISI0213")
            Name (_UID, 29)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x4000981D0000, 0x4000981DFFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 117 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
                Package () { "hisilicon,ccl-id", 5 },
            } })
        }

        // hisi_sccl5_ddrc0
        Device (HDD0)
        {
            Name (_HID, "HISI0233")
            Name (_UID, 12)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x40009CD20000, 0x40009CD2FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 118 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
                Package () { "hisilicon,ch-id", 0 },
            } })
        }

        // hisi_sccl5_ddrc1
        Device (HDD1)
        {
            Name (_HID, "HISI0233")
            Name (_UID, 13)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x40009CD30000, 0x40009CD3FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 119 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
                Package () { "hisilicon,ch-id", 1 },
            } })
        }

        // hisi_sccl5_ddrc2
        Device (HDD2)
        {
            Name (_HID, "HISI0233")
            Name (_UID, 14)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x40009CD40000, 0x40009CD4FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 120 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
                Package () { "hisilicon,ch-id", 2 },
            } })
        }

        // hisi_sccl5_ddrc3
        Device (HDD3)
        {
            Name (_HID, "HISI0233")
            Name (_UID, 15)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x40009CD50000, 0x40009CD5FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 121 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
                Package () { "hisilicon,ch-id", 3 },
            } })
        }

        // hisi_sccl5_hha6
        Device (HHA0)
        {
            Name (_HID, "HISI0243")
            Name (_UID, 6)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x400098120000, 0x40009812FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 122 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
            } })
        }

        // hisi_sccl5_hha7
        Device (HHA1)
        {
            Name (_HID, "HISI0243")
            Name (_UID, 7)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x400098130000, 0x40009813FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 123 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 5 },
            } })
        }
    }
}
