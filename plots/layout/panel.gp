# Moves on to panel p of the grid, and titles it.

if (p > 1) { unset label; unset arrow; unset object }
rows = (|PANEL| + COLUMNS - 1) / COLUMNS
place = exists('IN_COLUMNS') && IN_COLUMNS ? (p - 1) % rows * COLUMNS + (p - 1) / rows : p - 1
panel_left = GUTTER + cell_width * (place % COLUMNS) + PAD_LEFT
panel_top = legend_height + cell_height * (place / COLUMNS) + 28
panel_width = cell_width - PAD_LEFT - PAD_RIGHT
in_first_column = place % COLUMNS == 0
set lmargin at screen x_at(panel_left)
set rmargin at screen x_at(panel_left + panel_width)
set tmargin at screen y_at(panel_top)
set bmargin at screen y_at(panel_top + PANEL_HEIGHT)
set label PANEL[p] at screen x_at(panel_left), y_at(panel_top - 13) textcolor rgb INK font 'sans-serif Bold,12'
