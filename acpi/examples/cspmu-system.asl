// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference APMT: Arm's system PMU on two memory controllers, at made-up addresses.
 * Its counters have 64 bits, so it needs no interrupt. cspmu.asl explains the fields.
 */
                 Signature : "APMT"
              Table Length : 00000094         // 36, and 56 a node
                  Revision : 00
                  Checksum : 00
                    Oem ID : "MMIOPM"
              Oem Table ID : "SYSPMU  "
              Oem Revision : 00000001
           Asl Compiler ID : "INTL"
     Asl Compiler Revision : 00000000

/* arm_cspmu_mc_80 */
       Length of APMT Node : 0038
                Node Flags : 06
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 1
                 Node Type : 00
    Unique Node Identifier : 00000050
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000150000000000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 00000000
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* arm_cspmu_mc_81 */
       Length of APMT Node : 0038
                Node Flags : 06
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 1
                 Node Type : 00
    Unique Node Identifier : 00000051
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000000
       Page 0 Base Address : 0000150000010000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 00000000
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000
