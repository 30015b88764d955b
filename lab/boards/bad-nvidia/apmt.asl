// SPDX-License-Identifier: GPL-2.0-only
/*
 * See the file "devices".
 */
                 Signature : "APMT"
              Table Length : 00000094
                  Revision : 00
                  Checksum : 00
                    Oem ID : "MMIOPM"
              Oem Table ID : "BADNV   "
              Oem Revision : 00000001
           Asl Compiler ID : "INTL"
     Asl Compiler Revision : 00000000

/* PCIe, with nothing to give its instance_id */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 03
    Unique Node Identifier : 00000001
     Primary Node Instance : 303831314144564E // "NVDA1180"
   Secondary Node Instance : 00000022
       Page 0 Base Address : 0000130000010000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000F1
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000

/* nvidia_ucf_pmu_0 */
       Length of APMT Node : 0038
                Node Flags : 02
       Dual Page Extension : 0
   Processor Affinity Type : 1
     64-bit Atomic Support : 0
                 Node Type : 04
    Unique Node Identifier : 00000002
     Primary Node Instance : 0000000000000000
   Secondary Node Instance : 00000002
       Page 0 Base Address : 0000130000020000
       Page 1 Base Address : 0000000000000000
     Overflow Interrupt ID : 000000F2
                  Reserved : 00000000
  Overflow Interrupt Flags : 00000000
            Interrupt Mode : 0
            Interrupt Type : 0
        Processor Affinity : 10000000
         Implementation ID : 00000000
