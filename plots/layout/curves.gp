# A line for each collector in each panel. Blocks of data go by panel, then by series; the columns are x, y, and the
# low and high ends of y's interval.
#
# The script sets X_LABEL, y_label(p), COLUMNS, MARK_EVERY (how often a line gets a point; 0 for about eight) and
# EACH_PANEL (commands). If there are intervals, it also sets y_low and y_high: a whisker that passes them ends in an arrow.

LEGEND = 'lines'
PANEL_HEIGHT = |PANEL| == 1 ? 300 : |PANEL| == 2 ? 250 : 200
GUTTER = 0; PAD_LEFT = 68; PAD_RIGHT = 18; PAD_BOTTOM = 48
longest_label = 0
do for [s = 1:|SERIES|] { longest_label = larger(longest_label, strlen(SERIES[s])) }
if (PAPER) {
    longest_title = 0
    do for [p = 1:|PANEL|] { longest_title = larger(longest_title, strlen(PANEL[p])) }
    COLUMNS = |PANEL| > 2 && longest_title <= 16 ? 2 : 1; PANEL_HEIGHT = |PANEL| == 1 ? 190 : |PANEL| == 2 ? 150 : 110
    PAD_LEFT = 60; PAD_RIGHT = |PANEL| > 2 ? 8 : 18
}
if (!PAPER && |PANEL| == 1 && |SERIES| <= 16 && longest_label <= 34) { SIDE = 44 + 7.3 * longest_label }
load 'layout/frame.gp'
set xlabel X_LABEL offset 0, 0.7 textcolor rgb INK
# With DODGE and shifted(x, pixels), the series stand a little apart, so that their whiskers do not hide each other.
dodged(x, s) = exists('DODGE') ? shifted(x, 1.2 * (s - (|SERIES| + 1) / 2.0)) : x
block(s) = (p - 1) * |SERIES| + s - 1
marks(s) = MARK_EVERY > 0 ? MARK_EVERY : larger(1, ROWS[block(s) + 1] / 8)
if (!exists('y_low')) { y_low = -1e300; y_high = 1e300 }
shown(y) = larger(y_low, smaller(y, y_high)) + 0 * y
is_cut(y) = y < y_low || y > y_high

do for [p = 1:|PANEL|] {
    load 'layout/panel.gp'
    set ylabel y_label(p) offset 1.2, 0 textcolor rgb INK
    if (FAILURES > 0) { load 'layout/failures.gp' }
    evaluate EACH_PANEL
    plot for [s = 1:|SERIES|] for [end = 3:4] DATA index block(s) \
             using (dodged($1, s)):2:(0):(is_cut(column(end)) ? NaN : column(end) - $2) \
             with vectors nohead linecolor rgb COLOUR[s], \
         for [s = 1:|SERIES|] for [end = 3:4] DATA index block(s) \
             using (dodged($1, s)):2:(0):(is_cut(column(end)) ? 0.999 * (shown(column(end)) - $2) : NaN) \
             with vectors head filled size screen 6 / WIDTH, 20 fixed linecolor rgb COLOUR[s], \
         for [s = 1:|SERIES|] DATA index block(s) using (dodged($1, s)):2 with linespoints linewidth 1.8 \
             dashtype DASH[s] pointtype POINT[s] pointsize 0.7 pointinterval marks(s) linecolor rgb COLOUR[s]
}
unset multiplot
