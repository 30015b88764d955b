// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference SSDT: HiSilicon's later blocks, on the CPU die 0 and the I/O die 2, at
 * made-up addresses. An L3C has two or three ranges, and an interrupt for each.
 */
DefinitionBlock ("", "SSDT", 2, "MMIOPM", "HISIV3", 1)
{
    Scope (\_SB)
    {
        // hisi_sccl0_ddrc5_0
        Device (H3DD)
        {
            Name (_HID, "HISI0235")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083000000, 0x30008300FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 131 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 0 },
                Package () { "hisilicon,ch-id", 5 },
                Package () { "hisilicon,sub-id", 0 },
            } })
        }

        // hisi_sccl0_l3c0_1
        Device (H3L0)
        {
            Name (_HID, "HISI0215")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083100000, 0x30008310FFFF, 0, 0x10000)
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083110000, 0x30008311FFFF, 0, 0x10000)
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083120000, 0x30008312FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 132, 133, 134 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 0 },
                Package () { "hisilicon,ccl-id", 0 },
                Package () { "hisilicon,sub-id", 1 },
            } })
        }

        // hisi_sccl0_l3c1_0
        Device (H3L1)
        {
            Name (_HID, "HISI0215")
            Name (_UID, 1)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083200000, 0x30008320FFFF, 0, 0x10000)
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083210000, 0x30008321FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 135, 136 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 0 },
                Package () { "hisilicon,ccl-id", 1 },
                Package () { "hisilicon,sub-id", 0 },
            } })
        }

        // hisi_sccl0_sllc2
        Device (H3SL)
        {
            Name (_HID, "HISI0264")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083300000, 0x30008330FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 137 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 0 },
                Package () { "hisilicon,idx-id", 2 },
            } })
        }

        // hisi_sicl2_pa1
        Device (H3PA)
        {
            Name (_HID, "HISI0275")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083400000, 0x30008340FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 138 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 2 },
                Package () { "hisilicon,idx-id", 1 },
            } })
        }

        // hisi_sicl2_h60pa0
        Device (H3P6)
        {
            Name (_HID, "HISI0274")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083500000, 0x30008350FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 139 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 2 },
                Package () { "hisilicon,idx-id", 0 },
            } })
        }

        // hisi_scl0_mn1
        Device (H3MN)
        {
            Name (_HID, "HISI0222")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083600000, 0x30008360FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 140 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 0 },
                Package () { "hisilicon,idx-id", 1 },
            } })
        }

        // hisi_scl2_noc3_1
        Device (H3NC)
        {
            Name (_HID, "HISI04E0")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083700000, 0x30008370FFFF, 0, 0x10000)
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 2 },
                Package () { "hisilicon,idx-id", 3 },
                Package () { "hisilicon,sub-id", 1 },
            } })
        }

        // hisi_scl2_mn0
        Device (H3M2)
        {
            Name (_HID, "HISI0224")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083800000, 0x30008380FFFF, 0, 0x10000)
                Interrupt (ResourceConsumer, Edge, ActiveHigh, Exclusive) { 141 }
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 2 },
                Package () { "hisilicon,idx-id", 0 },
            } })
        }

        // hisi_scl2_its1
        Device (H3IT)
        {
            Name (_HID, "HISI0591")
            Name (_UID, 0)
            Name (_CRS, ResourceTemplate ()
            {
                QWordMemory (ResourceProducer, PosDecode, MinFixed, MaxFixed,
                    NonCacheable, ReadWrite, 0,
                    0x300083900000, 0x30008392FFFF, 0, 0x30000)
            })
            Name (_DSD, Package () { ToUUID ("daffd814-6eba-4d8c-8a91-bc9bbf4aa301"), Package ()
            {
                Package () { "hisilicon,scl-id", 2 },
                Package () { "hisilicon,idx-id", 1 },
            } })
        }
    }
}
