"""Why a configuration failed, or lost by much. Each reason is read from its runs; none is known in advance."""

from collections import Counter

from ..events import COMMITTED, USED_AFTER, Record
from ..running.store import OUT_OF_MEMORY, TIME_OUT
from ..units import list_text, size_text, time_text
from .results import Cell
from .wording import count

NOTABLE_SHARE = 0.1
# An OutOfMemoryError unwinds the stack, which frees most of the heap. So we ask the fullest of the last few.
LAST_COLLECTIONS = 4
WORK_VERBS = {"copied_bytes": "copies", "marked_bytes": "marks", "swept_bytes": "sweeps"}


def why_it_failed(cell: Cell) -> str:
    run = cell.typical_run
    pauses = run.trace.pauses
    if cell.status == OUT_OF_MEMORY:
        if run.trace.exhausted:
            return _what_filled_the_heap(cell, run.trace.exhausted)
        if pauses[:, COMMITTED].any():
            return (f"{size_text(pauses[-LAST_COLLECTIONS:, USED_AFTER].max())} of {size_text(cell.heap_bytes)} were "
                    "still in use after a collection")
    if cell.status == TIME_OUT:
        share = run.metrics["stopped_ns"] / run.outcome.wall_ns
        return f"{run.detail}, {share:.0%} of it in {count(len(pauses), 'pause')}"
    return run.detail.rstrip(".")


def _what_filled_the_heap(cell: Cell, heap: Record) -> str:
    live, hole, needed = heap["live_bytes"], heap["largest_free_bytes"], heap["needed_bytes"]
    if needed > cell.heap_bytes:
        return f"it asked for one object of {size_text(needed)}"
    above_all = "".join(f" (above all {name})" for name, _ in cell.dead_classes()[:1])
    phrases = {"dead": f"were dead but not reclaimed{above_all}", "padding": "were lost to padding",
               "reserve": "were held back for copying",
               "free": f"were free, but the largest hole was {size_text(hole)}, and it needed {size_text(needed)}"
               if hole < needed else f"were free, but not where the collector could put {size_text(needed)}"}
    parts = [(heap.get(f"{name}_bytes", 0), phrase) for name, phrase in phrases.items()]
    return list_text([f"{size_text(live)} of {size_text(cell.heap_bytes)} were live", *(
        f"{size_text(size_bytes)} {phrase}" for size_bytes, phrase in parts
        if size_bytes >= NOTABLE_SHARE * cell.heap_bytes)])


def why_it_is_slower(slow: Cell, fast: Cell) -> str:
    """Where most of the extra wall time went, and what was done there."""
    def extra(metric: str) -> float:
        return _mean(slow, metric) - _mean(fast, metric)

    places = {"pause_ns": ("in pauses", _more_in_pauses),
              "mutator_gc_wall_ns": ("collector's work that its mutators do or wait for", _work_on_mutators),
              "mutator_ns": ("in the program's own code", _slower_mutator)}
    metric = max(places, key=extra)
    where, explain = places[metric]
    share = "All" if extra(metric) >= 0.95 * extra("wall_ns") else time_text(extra(metric))
    return f"{share} of the extra {time_text(extra('wall_ns'))} is {where}: {explain(slow, fast)}"


def why_it_stops_for_longer(slow: Cell, fast: Cell) -> str:
    in_stalls, in_pauses = (_mean(slow, metric) - _mean(fast, metric) for metric in ("stall_ns", "pause_ns"))
    return f"It makes {_stalls(slow) if in_stalls > in_pauses else _more_in_pauses(slow, fast)}"


def _stalls(cell: Cell) -> str:
    return f"{count(_mean(cell, 'stalls'), 'stall')}, of up to {time_text(_mean(cell, 'stall_max_ns'))}"


def _more_in_pauses(slow: Cell, fast: Cell) -> str:
    def pauses(cell: Cell) -> str:
        number = _mean(cell, "pauses")
        return f"{count(number, 'pause')} of {time_text(_mean(cell, 'pause_ns') / number)}" if number else "none"

    text = f"{pauses(slow)} against {pauses(fast)}"
    trace = slow.typical_run.trace
    for name, time_ns in Counter(trace.phase_ns).most_common(1):
        text += f", with {time_ns / (slow.typical_run.metrics['pause_ns'] or 1):.0%} in the phase “{name}”"
    work = max(WORK_VERBS, key=lambda name: _mean(slow, name) - _mean(fast, name))
    if _mean(slow, work) > 1.5 * _mean(fast, work):
        text += f". It {WORK_VERBS[work]} {size_text(_mean(slow, work))} against {size_text(_mean(fast, work))}"
    return text


def _work_on_mutators(slow: Cell, fast: Cell) -> str:
    if _mean(slow, "stall_ns") > _mean(slow, "mutator_gc_wall_ns") / 2:
        return _stalls(slow)
    text = (f"{time_text(_mean(slow, 'mutator_gc_wall_ns'))} against {time_text(_mean(fast, 'mutator_gc_wall_ns'))} "
            "in the slow paths of allocation and barriers")
    if _mean(slow, "swept_bytes") > 1.5 * _mean(fast, "swept_bytes"):
        text += f". It sweeps {size_text(_mean(slow, 'swept_bytes'))}"
    return text + _if_more(slow, fast, "barrier_slow_paths", ". Its barrier takes {} slow paths against {}")


def _slower_mutator(slow: Cell, fast: Cell) -> str:
    evidence = (_if_more(slow, fast, "mutator_cache_misses", "it misses the cache {} times against {}")
                or _if_more(slow, fast, "mutator_instructions", "it runs {} instructions against {}", 1.05)
                or _if_more(slow, fast, "barrier_slow_paths", "its barrier takes {} slow paths against {}"))
    if not evidence and _mean(slow, "concurrent_cpu_ns") > NOTABLE_SHARE * _mean(slow, "wall_ns"):
        return f"it shares the machine with {time_text(_mean(slow, 'concurrent_cpu_ns'))} of concurrent work"
    return evidence or "inline barriers, inline allocation or locality, which these counts cannot tell apart"


def _if_more(slow: Cell, fast: Cell, metric: str, sentence: str, factor: float = 1.5) -> str:
    own, other = _mean(slow, metric), _mean(fast, metric)
    return sentence.format(f"{own:,.0f}", f"{other:,.0f}") if own > max(factor * other, 1e5) else ""


def _mean(cell: Cell, metric: str) -> float:
    return cell.estimate(metric).mean
