# A bar for each collector in each panel, with a block of data for each panel. The columns are the low and high ends of
# the total's interval, then one for each segment. A bar of one segment takes its collector's colour.
#
# The figure gives ROW[], ROW_COLOUR[] and NOTE[] (the text after each bar). The script sets x_label(p), COLUMNS and
# SHARED (whether the panels have one scale), and perhaps LINE_AT.
#
# A whisker ends in a cap only where its interval ends. Where the scale cuts it off, it ends in an arrow.

longest_row = 0; longest_note = 0
do for [r = 1:|ROW|] { longest_row = larger(longest_row, strlen(ROW[r])) }
do for [n = 1:|NOTE|] { longest_note = larger(longest_note, strlen(NOTE[n])) }
LEGEND = |SERIES| > 1 ? 'boxes' : ''
ABOVE = PAPER && longest_row > 22  # Beside its bar, so long a label would take most of a column.
HALF = ABOVE ? 0.19 : 0.36  # of a bar's thickness
PANEL_HEIGHT = (ABOVE ? 29 : PAPER ? 15 : 22) * |ROW| + 6
GUTTER = ABOVE ? 6 : 12 + 7.0 * longest_row; PAD_LEFT = 8; PAD_RIGHT = 18; PAD_BOTTOM = 48
COLUMNS = longest_row > 30 && COLUMNS > 2 ? 2 : COLUMNS
if (PAPER) { COLUMNS = |PANEL| > 2 && longest_row <= 14 ? 2 : 1; PAD_RIGHT = 8 }
load 'layout/frame.gp'
unset ytics
set grid noytics
set pointintervalbox 0
set yrange [|ROW| + HALF + 0.29:(ABOVE ? 0.25 : 0.35)]
segment_end(s) = sum [i = 1:s] column(2 + i)
total(row) = sum [i = 1:|SERIES|] (valid(2 + i) ? column(2 + i) : 0)
limit(row) = NOTE_AT[(p - 1) * |ROW| + int(row) + 1]
shown(x, row) = larger(0, smaller(x, limit(row)))
is_cut(x, row) = x < 0 || x > limit(row) * 1.0001
OUTLINE = PAPER ? 'border linecolor "#222222"' : 'noborder'
BOXES = "(0):($0 + 1):(segment_end(s) - column(2 + s)):(segment_end(s)):($0 + 1 - HALF):($0 + 1 + HALF)"

do for [p = 1:|PANEL|] {
    load 'layout/panel.gp'
    widest = larger(SHARED ? TOP : PANEL_TOP[p], 1e-9)
    room = larger(0.4, 1 - (10 + CHAR * longest_note) / panel_width)
    set xrange [0:widest / room]
    set xtics 0, step(widest, panel_width * room / 36), widest * 1.001
    set xlabel x_label(p) offset 0, 0.7 textcolor rgb INK
    do for [r = 1:|ROW|] {
        if (ABOVE) { set label ROW[r] at graph 0, first r - 0.46 offset 0.4, 0 front textcolor rgb INK }
        if (in_first_column && !ABOVE) { set label ROW[r] at graph 0, first r right offset -0.8, 0 textcolor rgb INK }
        n = (p - 1) * |ROW| + r
        set label NOTE[n] at first NOTE_AT[n], first r offset 0.6, 0 front textcolor '#555555' font ',11'
    }
    if (exists('LINE_AT')) {
        set arrow from first LINE_AT, graph 0 to first LINE_AT, graph 1 nohead front dashtype 2 linecolor '#555555'
    }
    set style fill solid (exists('LINE_AT') && !PAPER ? 0.5 : 1) @OUTLINE  # pale, so that whiskers show on dark colours
    plot for [s = 1:|SERIES|] DATA index p - 1 using @BOXES:(|SERIES| > 1 ? COLOUR[s] : ROW_COLOUR[int($0) + 1]) \
             with boxxyerror linewidth 0.5 linecolor rgb variable, \
         for [s = 1:|SERIES|] DATA index p - 1 using @BOXES every 1::(FILL[s] == SOLID ? |ROW| : 0) \
             with boxxyerror fillstyle pattern FILL[s] linewidth 0.5 linecolor rgb COLOUR[s], \
         for [end = 1:2] DATA index p - 1 using (total($0)):($0 + 1):(shown(column(end), $0) + 0 * column(end) - total($0)):(0): \
             (is_cut(column(end), $0) ? 2 : 1) with vectors arrowstyle variable, \
         for [end = 1:2] DATA index p - 1 using (is_cut(column(end), $0) ? NaN : column(end)):($0 + 0.84):(0):(0.32) \
             with vectors nohead linecolor rgb INK
}
unset multiplot
