# The page, the legend and a grid of panels, all in pixels, so that every figure has the same type size and margins.
# With PAPER set, the page is a column of 3.33 inches, on which the type is of 7 points.
#
# From the figure's own .gp file:  FORMAT, PAPER, NAME, DATA, PANEL[] (titles), SERIES[], COLOUR[], POINT[], DASH[]
# From its script:                 COLUMNS, PANEL_HEIGHT, LEGEND ('lines', 'boxes' or ''), and the margins GUTTER
#                                  (left of the grid), PAD_LEFT, PAD_RIGHT and PAD_BOTTOM (around each panel). With
#                                  SIDE, the legend is a column that wide, in the order of HIGHEST_FIRST[].

WIDTH = PAPER ? 400.0 : 900.0
PER_INCH = PAPER ? 120.0 : 100.0
CHAR = 7.3
INK = '#222222'
array FILL[|SERIES|]  # the pattern of each series' boxes
do for [s = 1:|SERIES|] { FILL[s] = SOLID }
if (PAPER) { load 'layout/grey.gp' }

# The legend's entries flow like words.
sample_width = LEGEND eq 'lines' ? 28 : 13
array KEY_LEFT[|SERIES|]; array KEY_TOP[|SERIES|]
left = 14; top = 14
do for [s = 1:|SERIES|] {
    key_width = sample_width + 6 + CHAR * strlen(SERIES[s])
    if (s > 1 && left + key_width > WIDTH) { left = 14; top = top + 19 }
    KEY_LEFT[s] = left; KEY_TOP[s] = top
    left = left + key_width + 16
}
legend_height = LEGEND eq '' ? 2 : top + 12
if (exists('SIDE')) {
    do for [place = 1:|SERIES|] {
        KEY_LEFT[HIGHEST_FIRST[place]] = WIDTH - SIDE; KEY_TOP[HIGHEST_FIRST[place]] = 19 * place + 8
    }
    legend_height = PANEL[1] eq '' ? -12 : 2; PAD_RIGHT = SIDE + 24
}
COLUMNS = smaller(COLUMNS, |PANEL|)
cell_width = (WIDTH - GUTTER) / COLUMNS
cell_height = 28 + PANEL_HEIGHT + PAD_BOTTOM
HEIGHT = 4.0 + (exists("FOOT") ? FOOT : 0) + legend_height + cell_height * ((|PANEL| + COLUMNS - 1) / COLUMNS)
x_at(pixels) = pixels / WIDTH
y_at(pixels) = 1 - pixels / HEIGHT

set encoding utf8
if (FORMAT eq 'svg') { set terminal svg size WIDTH, HEIGHT noenhanced font 'sans-serif,12' background 'white' }
if (FORMAT eq 'png') {
    set terminal pngcairo size 2 * WIDTH, 2 * HEIGHT noenhanced font 'sans-serif,12' fontscale 1.5 linewidth 2 \
        pointscale 2
}
if (FORMAT eq 'pdf') {
    set terminal pdfcairo size WIDTH / PER_INCH, HEIGHT / PER_INCH noenhanced font 'sans-serif,12' \
        fontscale 54 / PER_INCH linewidth 80 / PER_INCH pointscale (PAPER ? 0.7 : 1)
}
set output NAME . '.' . FORMAT

set border 3 linecolor '#777777'
set tics nomirror out scale 0.5, 0 textcolor '#444444'
set xtics offset 0, 0.3
set ytics offset 0.5, 0
set style line 99 linecolor '#e6e6e6' linewidth 1 dashtype solid
set grid back linestyle 99
set style fill solid 1 noborder
set style arrow 1 nohead linecolor rgb INK
set style arrow 2 head filled size screen 7 / WIDTH, 25 fixed linecolor rgb INK  # for a whisker that is cut off
unset key
unset colorbox

do for [s = 1:(LEGEND eq '' ? 0 : |SERIES|)] {
    left = KEY_LEFT[s]; top = KEY_TOP[s]
    if (LEGEND eq 'lines') {
        set arrow from screen x_at(left), y_at(top) to screen x_at(left + 28), y_at(top) nohead linewidth 1.8 \
            linecolor rgb COLOUR[s] dashtype DASH[s]
        set label '' at screen x_at(left + 14), y_at(top) point pointtype POINT[s] pointsize 0.7 linecolor rgb COLOUR[s]
    } else {
        set object rectangle from screen x_at(left), y_at(top + 6) to screen x_at(left + 13), y_at(top - 6) \
            fillcolor rgb COLOUR[s] fillstyle solid 1 border linecolor '#999999' linewidth 0.5 noclip
        if (FILL[s] != SOLID) {
            set object rectangle from screen x_at(left), y_at(top + 6) to screen x_at(left + 13), y_at(top - 6) \
                fillcolor rgb COLOUR[s] fillstyle pattern FILL[s] border linecolor '#999999' linewidth 0.5 noclip
        }
    }
    set label SERIES[s] at screen x_at(left + sample_width + 6), y_at(top) textcolor rgb INK
}
set multiplot
