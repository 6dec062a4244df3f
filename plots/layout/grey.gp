# Replaces every colour with a grey. Lines then differ in their points and dashes. Boxes keep their order from dark to
# light, in even steps; past five steps the eye loses count, so then every other one is hatched.

grey(level) = int(level) * 0x010101
lightness(colour) = 0.30 * (colour >> 16) + 0.59 * ((colour >> 8) & 255) + 0.11 * (colour & 255)
array GREY[|SERIES|]
array POINTS[12] = [7, 4, 9, 6, 5, 8, 13, 2, 11, 12, 3, 10]
array HATCHES[6] = [4, 1, 5, 2, 6, 7]
do for [s = 1:|SERIES|] {
    if (LEGEND ne 'boxes') {
        GREY[s] = grey(s % 2 ? 0 : 112); POINT[s] = POINTS[(s - 1) % 12 + 1]; DASH[s] = (s - 1) / 2 % 5 + 1
    } else { if (|SERIES| <= 5) {
        darker = sum [t = 1:|SERIES|] (lightness(COLOUR[t]) < lightness(COLOUR[s]))
        GREY[s] = grey(24 + 216.0 * darker / larger(1, |SERIES| - 1))
    } else {
        GREY[s] = s % 2 ? grey(24 + 216.0 * (s - 1) / (|SERIES| - 1)) : 0
        FILL[s] = s % 2 ? SOLID : HATCHES[(s / 2 - 1) % 6 + 1]
    } }
}
do for [s = 1:|SERIES|] { COLOUR[s] = GREY[s] }
if (exists('ROW')) { do for [r = 1:|ROW|] { ROW_COLOUR[r] = grey(170) } }
if (exists('PANEL_COLOUR')) { do for [p = 1:|PANEL|] { PANEL_COLOUR[p] = 0 } }
