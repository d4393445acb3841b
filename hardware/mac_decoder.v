// Recognises the instructions of the multiply-accumulate unit, and says what each must do.
// A field that an instruction does not use must be zero.
`default_nettype none

module mac_decoder #(
    parameter EXTENDED   = 1,  // M2ADDU, ADDAU and SHA
    parameter POLYNOMIAL = 1   // MULGF2 and MADDGF2
) (
    input  wire [31:0] instruction,
    output wire        claimed,       // It is one of ours. If not, all below is 0.
    output wire        multiplies,    // It takes every pass of the multiplier, and then:
    output wire        is_signed,     //   the factors are signed;
    output wire        subtracts,     //   the product is subtracted;
    output wire        doubles,       //   the product counts twice;
    output wire        polynomial,    //   nothing carries;
    output wire        from_zero,     //   the old value is dropped;
    output wire        to_register,   //   the product's low word goes to a general register.
    output wire        adds_operands,
    output wire        shifts,
    output wire        writes_hi,
    output wire        writes_lo,
    output wire        reads_hi
);
  wire [5:0] opcode = instruction[31:26];
  wire [5:0] code = instruction[5:0];
  wire no_rs = instruction[25:21] == 0;
  wire no_rt = instruction[20:16] == 0;
  wire no_rd = instruction[15:11] == 0;
  wire no_shift = instruction[10:6] == 0;

  wire special = opcode == 6'h00 && no_shift;
  wire special2 = opcode == 6'h1c && no_shift;

  wire mfhi = special && code == 6'h10 && no_rs && no_rt;
  wire mthi = special && code == 6'h11 && no_rt && no_rd;
  wire mflo = special && code == 6'h12 && no_rs && no_rt;
  wire mtlo = special && code == 6'h13 && no_rt && no_rd;
  wire mult = special && code == 6'h18 && no_rd;
  wire multu = special && code == 6'h19 && no_rd;
  wire madd = special2 && code == 6'h00 && no_rd;
  wire maddu = special2 && code == 6'h01 && no_rd;
  wire mul = special2 && code == 6'h02;
  wire msub = special2 && code == 6'h04 && no_rd;
  wire msubu = special2 && code == 6'h05 && no_rd;
  wire m2addu = special2 && code == 6'h10 && no_rd && EXTENDED != 0;
  wire addau = special2 && code == 6'h11 && no_rd && EXTENDED != 0;
  wire sha = special2 && code == 6'h12 && no_rs && no_rt && no_rd && EXTENDED != 0;
  wire mulgf2 = special2 && code == 6'h13 && no_rd && POLYNOMIAL != 0;
  wire maddgf2 = special2 && code == 6'h14 && no_rd && POLYNOMIAL != 0;

  assign is_signed = mult || madd || msub;  // The low word of MUL is the same without signs.
  assign subtracts = msub || msubu;
  assign doubles = m2addu;
  assign polynomial = mulgf2 || maddgf2;
  assign from_zero = mult || multu || mul || mulgf2;
  assign to_register = mul;
  assign multiplies = from_zero || subtracts || madd || maddu || m2addu || maddgf2;
  assign adds_operands = addau;
  assign shifts = sha;
  assign writes_hi = mthi;
  assign writes_lo = mtlo;
  assign reads_hi = mfhi;
  assign claimed = multiplies || addau || sha || mthi || mtlo || mfhi || mflo;
endmodule

`default_nettype wire
