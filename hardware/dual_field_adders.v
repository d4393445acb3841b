// A row of dual-field adders: full adders whose carries the mode can switch off.
//
//   polynomial = 0:  sum + carry = a + b + c  (mod 2^BITS)
//   polynomial = 1:  sum = a ^ b ^ c, and carry = 0
`default_nettype none

module dual_field_adders #(
    parameter BITS = 32
) (
    input  wire            polynomial,
    input  wire [BITS-1:0] a,
    input  wire [BITS-1:0] b,
    input  wire [BITS-1:0] c,
    output wire [BITS-1:0] sum,
    output wire [BITS-1:0] carry
);
  wire [BITS-1:0] odd = a ^ b;
  wire [BITS-1:0] majority = (a & b) | (odd & c);

  assign sum   = odd ^ c;
  assign carry = (majority & {BITS{!polynomial}}) << 1;
endmodule

`default_nettype wire
