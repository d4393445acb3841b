// Multiplies a word by a digit of WIDTH bits, as integers or as binary polynomials.
// The product is sum + carry, exactly. For polynomials, carry = 0.
`default_nettype none

module product_tree #(
    parameter WIDTH = 16
) (
    input  wire              polynomial,
    input  wire [      31:0] word,
    input  wire [ WIDTH-1:0] digit,
    output wire [WIDTH+31:0] sum,
    output wire [WIDTH+31:0] carry
);
  localparam BITS = WIDTH + 32;
  localparam ROWS = 3 * WIDTH - 4;

  // A queue: the partial products come first, and each row of adders takes three rows from the
  // front and puts two at the back. That makes a Wallace tree, of logarithmic depth.
  wire [BITS-1:0] row[0:ROWS-1]  /* verilator split_var */;

  genvar i;
  generate
    for (i = 0; i < WIDTH; i = i + 1) begin : partial_product
      assign row[i] = {{WIDTH{1'b0}}, word & {32{digit[i]}}} << i;
    end
    for (i = 0; i < WIDTH - 2; i = i + 1) begin : compression
      dual_field_adders #(
          .BITS(BITS)
      ) adders (
          .polynomial(polynomial),
          .a(row[3*i]),
          .b(row[3*i+1]),
          .c(row[3*i+2]),
          .sum(row[WIDTH+2*i]),
          .carry(row[WIDTH+2*i+1])
      );
    end
  endgenerate

  assign sum   = row[ROWS-2];
  assign carry = row[ROWS-1];
endmodule

`default_nettype wire
