# A panel for each collector, all on the same axes, with PANEL_COLOUR[] its colour.
#
# The script sets X_LABEL, Y_LABEL, COLUMNS, PANEL_HEIGHT, LEGEND, the ranges, and EACH_PANEL (the plot command).

longest_title = 0
do for [p = 1:|PANEL|] { longest_title = larger(longest_title, strlen(PANEL[p])) }
if (COLUMNS > 2) {
    COLUMNS = longest_title > 34 || |PANEL| == 4 ? 2 : longest_title <= 24 && (|PANEL| > 9 || |PANEL| == 8) ? 4 : 3
}
if (PAPER) { COLUMNS = longest_title > 20 ? 1 : 2; PANEL_HEIGHT = 0.6 * PANEL_HEIGHT + 6 }
GUTTER = exists('y_low') && y_low < 0.01 ? 32 : 22  # for the longer numbers
PAD_LEFT = COLUMNS == 4 || PAPER ? 34 : 44; PAD_RIGHT = 14; PAD_BOTTOM = 24
FOOT = 22
load 'layout/frame.gp'
set label Y_LABEL at screen x_at(13), y_at((HEIGHT + legend_height - FOOT) / 2) center rotate by 90 textcolor rgb INK
set label X_LABEL at screen x_at((WIDTH + GUTTER + PAD_LEFT) / 2), y_at(HEIGHT - 14) center textcolor rgb INK

do for [p = 1:|PANEL|] {
    load 'layout/panel.gp'
    set xrange [0:larger(RIGHT, 1e-9)]
    set xtics step(RIGHT, panel_width / 42)
    evaluate EACH_PANEL
}
unset multiplot
