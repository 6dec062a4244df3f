# Heap size along x, with a tic at each size of the study: HEAP[], which are multiples if MULTIPLES is set.

X_LABEL = MULTIPLES ? (PAPER ? 'heap (× minimum)' : 'heap size (× minimum heap)') : 'heap size (MiB)'
set logscale x
margin = (1.0 * HEAP[|HEAP|] / HEAP[1]) ** 0.1
set xrange [HEAP[1] / margin:HEAP[|HEAP|] * margin]
shifted(x, pixels) = x * (HEAP[|HEAP|] * margin ** 2 / HEAP[1]) ** (pixels / panel_width)
set xtics (sprintf('%.5g', HEAP[1]) HEAP[1])
do for [h = 2:|HEAP|] { set xtics add (sprintf('%.5g', HEAP[h]) HEAP[h]) }
MARK_EVERY = 1; DODGE = 1
