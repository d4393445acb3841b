// The unified multiply-accumulate unit: integers and binary polynomials in one datapath.
//
// An instruction issues at the rising edge of a cycle in which valid, claimed and ready are all 1.
// A product then keeps ready at 0 for ceil(32 / WIDTH) - 1 cycles, whatever its operands are.
// Its operands need not be held meanwhile.
`default_nettype none

module mac_unit #(
    parameter WIDTH      = 16,  // The bits of rt in each pass: 32, 16 or 12.
    parameter EXTENDED   = 1,   // 0 leaves out accumulator bits 64 to 71, M2ADDU, ADDAU and SHA.
    parameter POLYNOMIAL = 1    // 0 leaves out MULGF2 and MADDGF2: the adders become plain ones.
) (
    input  wire        clock,
    input  wire        reset,        // Synchronous.
    input  wire        valid,
    input  wire [31:0] instruction,
    input  wire [31:0] rs,
    input  wire [31:0] rt,
    output wire        claimed,      // The instruction is this unit's.
    output wire        ready,
    output wire [31:0] moved,        // What MFHI or MFLO gives, in the cycle in which it issues.
    output reg  [31:0] product,      // What MUL gives, once the unit is ready again.
    output reg  [71:0] accumulator
);
  localparam PASSES = (31 + WIDTH) / WIDTH;
  localparam [1:0] LAST_PASS = PASSES[1:0] - 2'd1;
  localparam [71:0] DOUBLE_WORD = {8'h00, {64{1'b1}}};
  localparam [71:0] PRESENT = EXTENDED != 0 ? {72{1'b1}} : DOUBLE_WORD;

  // ---- Issue

  wire multiplies, is_signed, subtracts, new_doubles, new_polynomial, from_zero, new_to_register;
  wire adds_operands, shifts, writes_hi, writes_lo, reads_hi;

  mac_decoder #(
      .EXTENDED  (EXTENDED),
      .POLYNOMIAL(POLYNOMIAL)
  ) decoder (
      .instruction(instruction),
      .claimed(claimed),
      .multiplies(multiplies),
      .is_signed(is_signed),
      .subtracts(subtracts),
      .doubles(new_doubles),
      .polynomial(new_polynomial),
      .from_zero(from_zero),
      .to_register(new_to_register),
      .adds_operands(adds_operands),
      .shifts(shifts),
      .writes_hi(writes_hi),
      .writes_lo(writes_lo),
      .reads_hi(reads_hi)
  );

  reg [1:0] pass;
  assign ready = PASSES == 1 || pass == 0;
  wire issues = valid && ready;
  wire starts = issues && multiplies;
  wire multiplying = starts || !ready;
  wire adding = issues && adds_operands;

  // The tree is unsigned. It gets magnitudes, and the signs choose between adding and subtracting.
  wire rs_negative = is_signed && rs[31];
  wire rt_negative = is_signed && rt[31];
  wire [31:0] rs_magnitude = (rs ^ {32{rs_negative}}) + {31'b0, rs_negative};
  wire [31:0] rt_magnitude = (rt ^ {32{rt_negative}}) + {31'b0, rt_negative};
  wire new_negates = subtracts ^ rs_negative ^ rt_negative;

  // ---- The first pass works on the inputs, and the later ones on what it kept of them.

  reg [31:0] kept_word, kept_digits;
  reg [4:0] kept_mode;

  wire [31:0] word = ready ? rs_magnitude : kept_word;
  // An idle tree gets no digit, and so does not switch.
  wire [31:0] digits = ready ? rt_magnitude & {32{starts}} : kept_digits;
  wire [4:0] new_mode = {new_polynomial, new_doubles, new_negates, new_to_register, from_zero};
  wire [4:0] mode = ready ? new_mode : kept_mode;

  wire polynomial = mode[4] && POLYNOMIAL != 0;
  wire doubles = mode[3] && EXTENDED != 0;
  wire negates = mode[2];
  wire to_register = mode[1];
  wire clears_top = mode[0];

  always @(posedge clock) begin
    if (multiplying) begin
      kept_word   <= word;
      kept_digits <= digits >> WIDTH;
      kept_mode   <= mode;
    end
    if (reset || pass == LAST_PASS) pass <= 0;
    else if (multiplying) pass <= pass + 1;
  end

  // ---- Multiply

  wire [WIDTH+31:0] tree_sum, tree_carry;

  product_tree #(
      .WIDTH(WIDTH)
  ) tree (
      .polynomial(polynomial),
      .word(word),
      .digit(digits[WIDTH-1:0]),
      .sum(tree_sum),
      .carry(tree_carry)
  );

  // Moves a row of the tree to the weight of this pass.
  function [71:0] aligned(input [WIDTH+31:0] row, input [1:0] passes_done, input twice);
    reg [71:0] wide;
    begin
      wide = {{(40 - WIDTH) {1'b0}}, row};
      if (twice) wide = wide << 1;
      if (PASSES > 2 && passes_done[1]) aligned = wide << 2 * WIDTH;
      else if (PASSES > 1 && passes_done[0]) aligned = wide << WIDTH;
      else aligned = wide;
    end
  endfunction

  // ---- Accumulate. ADDAU puts its operands in the place of the tree's two rows, which are zero.

  wire [71:0] first = aligned(tree_sum, pass, doubles) | {40'b0, rs & {32{adding}}};
  wire [71:0] second = aligned(tree_carry, pass, doubles) | {40'b0, rt & {32{adding}}};
  wire [71:0] old = {accumulator[71:32], to_register ? product : accumulator[31:0]};
  wire [71:0] start = ready && from_zero ? 72'b0 : old;
  wire [71:0] sum, carry;

  // x - y = ~(~x + y)
  dual_field_adders #(
      .BITS(72)
  ) adders (
      .polynomial(polynomial),
      .a(first),
      .b(second),
      .c(start ^ {72{negates}}),
      .sum(sum),
      .carry(carry)
  );

  // For polynomials `carry` is zero, so this adder needs no mode.
  wire [71:0] total = (sum + carry) ^ {72{negates}};

  always @(posedge clock) begin
    if (reset) product <= 0;
    else if (multiplying && to_register) product <= total[31:0];

    if (reset) accumulator <= 0;
    else if (multiplying && !to_register || adding)
      accumulator <= total & (clears_top ? DOUBLE_WORD : PRESENT);
    else if (issues && shifts) accumulator <= accumulator >> 32;
    else if (issues && writes_hi) accumulator <= {8'b0, rs, accumulator[31:0]};
    else if (issues && writes_lo) accumulator <= {accumulator[71:32], rs} & PRESENT;
  end

  assign moved = reads_hi ? accumulator[63:32] : accumulator[31:0];
endmodule

`default_nettype wire
