# Loaded before each figure's script.

SOLID = 3  # among gnuplot's fill patterns

larger(a, b) = a > b ? a : b
smaller(a, b) = a < b ? a : b

# To 1, 2 or 5 times a power of ten.
decade(x) = 10.0 ** floor(log10(x))
round_up(x) = decade(x) * (x <= decade(x) ? 1 : x <= 2 * decade(x) ? 2 : x <= 5 * decade(x) ? 5 : 10)
round_down(x) = decade(x) * (x >= 5 * decade(x) ? 5 : x >= 2 * decade(x) ? 2 : 1)

# A round step that divides a range into at most `count` parts.
step(range, count) = round_up(larger(range, 1e-9) / count)
