"""A table as LaTeX, to \\input inside a table environment. It needs the booktabs package."""

from .tables import Table

ESCAPES = str.maketrans({
    **{character: f"\\{character}" for character in "&%$#_{}"}, "\\": r"\textbackslash{}", "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$",
    "×": r"$\times$", "÷": r"$\div$", "–": "--", "\n": " ", "\r": " ",
    "[": "{[}", "*": "{*}"})  # After \\, these two would be read as its arguments.


def latex(table: Table) -> str:
    is_ranked = any(row.rank for row in table.rows)
    alignments = "".join("l" if column in table.text_columns else "r" for column in range(len(table.headings)))
    lines = [f"% {_text(table.title)}", f"\\begin{{tabular}}{{{'l' * (1 + is_ranked)}{alignments}}}", r"\toprule",
             _line([""] * is_ranked + [_text(heading) for heading in ("Collector", *table.headings)]), r"\midrule"]
    for row in table.rows:
        cells = [_text(cell) for cell in (*[row.rank] * is_ranked, row.collector.label, *row.cells)]
        if row.failure:
            cells.append(f"\\multicolumn{{{len(table.headings) - len(row.cells)}}}{{l}}{{{_text(row.failure)}}}")
        lines.append(_line(cells))
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _text(text: str) -> str:
    return text.replace("± ", "±").translate(ESCAPES)


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"
