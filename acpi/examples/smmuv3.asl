// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reference IORT: the PMCG nodes of a Hip08's second socket, without the SMMUs
 * that they watch. Linux finds HiSilicon's errata by the two OEM IDs.
 */
                 Signature : "IORT"
              Table Length : 000000AC
                  Revision : 05
                  Checksum : 00
                    Oem ID : "HISI  "
              Oem Table ID : "HIP08   "
              Oem Revision : 00000001
           Asl Compiler ID : "INTL"
     Asl Compiler Revision : 00000000
                Node Count : 00000003
               Node Offset : 00000034
                  Reserved : 00000000
          Optional Padding : 00 00 00 00

/* One page: the address of page 1 is left at 0. */
                      Type : 05
                    Length : 0028
                  Revision : 02
                Identifier : 00000000
             Mapping Count : 00000000
            Mapping Offset : 00000000
       Page 0 Base Address : 0000200148020000
   Overflow Interrupt GSIV : 000000FD
            Node Reference : 00000000
       Page 1 Base Address : 0000000000000000

/* Two pages */
                      Type : 05
                    Length : 0028
                  Revision : 02
                Identifier : 00000001
             Mapping Count : 00000000
            Mapping Offset : 00000000
       Page 0 Base Address : 0000200140020000
   Overflow Interrupt GSIV : 000000FE
            Node Reference : 00000000
       Page 1 Base Address : 0000200140030000

/* No wire, so it is polled. */
                      Type : 05
                    Length : 0028
                  Revision : 02
                Identifier : 00000002
             Mapping Count : 00000000
            Mapping Offset : 00000000
       Page 0 Base Address : 0000200100020000
   Overflow Interrupt GSIV : 00000000
            Node Reference : 00000000
       Page 1 Base Address : 0000000000000000
