"""The named roots that the picture has at a step. The page gets each once, and steps list their numbers."""

from .recording import Record
from .sentences import root_name

MOST_SHOWN = 14


def root_key(root: Record) -> str:
    return f"{root.get('thread', '')}/{root['place']}/{root['name']}"


class Roots:
    def __init__(self) -> None:
        self.table: list[Record] = []
        self._numbers: dict[tuple[str, int], int] = {}
        self._now: list[Record] = []

    def set_all(self, roots: list[Record]) -> None:
        self._now = roots

    def set_locals(self, thread: str, roots: list[Record]) -> None:
        self._now = roots + [root for root in self._now if root.get("thread") != thread]

    def set_static(self, name: str, place: str, value: int | str) -> None:
        root: Record = {"name": name, "place": place, "to": value}
        self._now = [other for other in self._now if root_key(other) != root_key(root)]
        self._now += [root] if isinstance(value, int) else []

    def for_step(self) -> Record:
        """javac's unnamed copies of a local, as for `synchronized`, are left out. Where there are still too many, so
        are second roots of one object, and then the outermost."""
        named = {(root["place"], root["to"]) for root in self._now if not root["name"].startswith("#")}
        roots = [root for root in self._now
                 if not (root["name"].startswith("#") and (root["place"], root["to"]) in named)]
        shown = roots
        if len(roots) > MOST_SHOWN:
            by_target: dict[int, Record] = {}
            for root in roots:
                by_target.setdefault(root["to"], root)
            shown = list(by_target.values())[:MOST_SHOWN]
        return {"roots": [self._number(root) for root in shown], "hidden_roots": len(roots) - len(shown)}

    def _number(self, root: Record) -> int:
        key = root_key(root)
        if (key, root["to"]) not in self._numbers:
            self._numbers[key, root["to"]] = len(self.table)
            self.table.append({"key": key, "name": root["name"], "to": root["to"], "title": root_name(root),
                               "place": root["place"] if "thread" in root else f"static in {root['place']}"})
        return self._numbers[key, root["to"]]
