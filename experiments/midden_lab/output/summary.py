"""What a study comes to, in the order in which the terminal and the report both tell it."""

import shutil
import textwrap
from collections.abc import Iterable

from ..analysis import validity
from ..analysis.answer import recommendations
from ..analysis.findings import explanations, findings
from ..analysis.ranking import MOST_ROUNDS, open_pairs
from ..analysis.results import Results
from ..analysis.wording import Finding, count
from ..units import list_text
from . import tables

MOST_ROWS_IN_TERMINAL = 12
MOST_PAIRS_NAMED = 3


class Summary:
    def __init__(self, results: Results):
        study = results.study
        self.results = results
        self.faults = list(validity.faults(results).values())
        self.programs = validity.sound_programs(results)  # the only ones that are ranked
        self.recommendations = recommendations(results, self.programs) if study.heaps else []
        self.cautions = list(validity.cautions(results))
        self.ranking = tables.ranking_table(results, self.programs) if study.heaps and self.programs else None
        self.findings = findings(results, self.programs)
        self.explanations = explanations(results, self.programs) if study.heaps else []
        self.method = self._method() if self.ranking else ""

    def text(self) -> str:
        results, study = self.results, self.results.study
        shown = [tables.minimum_heap_table(results)] if study.minimum_heaps else []
        if 1 < len(study.heaps) * len(study.programs) and len(results.cells) <= MOST_ROWS_IN_TERMINAL:
            shown += [tables.timing_table(results, program) for program in self.programs]
        advice = [f"{_sentences([Finding(each.goal, each.text)])}\n    {each.command}" for each in self.recommendations]
        parts = [_sentences(self.faults), *advice,
                 _sentences(self.cautions), self.ranking.text() if self.ranking else "", _wrapped(self.method, ""),
                 *(table.text() for table in shown), _sentences(self.findings),
                 f"Why\n{_sentences(self.explanations)}" if self.explanations else "",
                 f"Not finished: {results.missing_runs} runs are missing." if results.missing_runs else ""]
        return "\n\n".join(filter(None, parts))

    def _method(self) -> str:
        results, study = self.results, self.results.study
        rounds = max(len(cell.runs) for program in self.programs for cell in results.at_focus(program))
        text = f"{count(rounds, 'round')}"
        if study.iterations > 1:
            text += f", each measuring the last of {study.iterations} iterations"
        elif any(run.trace.windows for run in results.timed_runs(self.programs)):
            text += ", each measuring the window that the program marks"
        if study.runs or results.missing_runs or len(study.collectors) < 2 or not results.timed_runs(self.programs):
            return f"{text}."
        if not (pairs := open_pairs(results, self.programs)):
            return f"{text}; the ranking is settled."
        named = (list_text(f"{ahead.label} from {behind.label}" for ahead, behind in pairs)
                 if len(pairs) <= MOST_PAIRS_NAMED else f"{len(pairs)} pairs of neighbours apart")
        if rounds >= MOST_ROUNDS:
            return f"{text}, which is not enough to tell {named} for sure."
        return (f"{text}. The budget of {study.budget:g} s ended before they could tell {named} for sure; the same "
                "command with a larger --budget goes on from here.")


def _sentences(found: Iterable[Finding]) -> str:
    return "\n".join(_wrapped(f"{finding.topic}: {finding.text}", "  ") for finding in found)


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(text, min(shutil.get_terminal_size().columns, 120), subsequent_indent=indent,
                         break_on_hyphens=False, break_long_words=False)
