"""What stays the same about each watched object: its name on the page, its class, and the places of its fields."""

import re
from collections import Counter
from collections.abc import Iterable
from operator import itemgetter

from .recording import Record

LONGEST_NAME = 14


class Catalog:
    """An object with a string in a field `name` goes by that. Any other is its class and a number."""

    def __init__(self, records: Iterable[Record]):
        self.about: dict[int, Record] = {}
        self._titles: dict[int, str] = {}
        numbers: Counter[str] = Counter()
        for state in (state for record in records for state in record.get("objects", ())):
            if "class" in state:
                short = _short_name(state["class"])
                numbers[short] += 1
                self.about[state["id"]] = {
                    "class": state["class"], "short": short, "title": f"#{numbers[short]}", "bytes": state["bytes"],
                    "site": state["site"], "reference": state["reference"], "elements": state.get("elements"),
                    "fields": sorted(state["fields"], key=itemgetter("offset"))}
            self._note_title(state)
        uses = Counter((self.about[each]["short"], title) for each, title in self._titles.items())
        for each, title in self._titles.items():
            about = self.about[each]
            about["title"] = title if uses[about["short"], title] == 1 else f"{title} {about['title']}"

    def _note_title(self, state: Record) -> None:
        for field in self.about[state["id"]]["fields"]:
            value = state["values"].get(str(field["offset"]))
            if field["name"] == "name" and isinstance(value, str) and len(value) > 2 and value.startswith('"'):
                self._titles[state["id"]] = value[1:-1][:LONGEST_NAME]

    def lines(self, object_id: int) -> list[str]:
        """For its box."""
        about = self.about[object_id]
        return [about["title"], about["short"]] if object_id in self._titles else [about["short"], about["title"]]

    def name(self, object_id: int) -> str:
        about = self.about[object_id]
        return str(about["title"] if object_id in self._titles else f"{about['short']} {about['title']}")

    def slot(self, object_id: int, offset: int) -> str:
        about = self.about[object_id]
        if about["elements"]:
            _, base, element_bytes = about["elements"]
            return f"element {(offset - base) // element_bytes} of {self.name(object_id)}"
        field = next((field["name"] for field in about["fields"] if field["offset"] == offset), f"+{offset}")
        name = self.name(object_id)
        return f"{name}.{field}" if object_id in self._titles else f"`{field}` of {name}"


def _short_name(class_name: str) -> str:
    name = class_name.rpartition(".")[2] if "$$Lambda" not in class_name else "lambda"
    return re.sub(r"^.*\$(?=\D)", "", name)
