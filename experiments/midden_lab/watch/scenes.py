"""Where the page draws things. Objects are tiny beside their spaces, so a space is drawn in order of address but not to
scale: a cell for each address that a watched object has, and a narrow one for each gap between.

A scene is the steps up to the end of a pause. Its cells stay put, so what moves on the page has moved in the heap."""

from collections.abc import Sequence

from .recording import FREE, OTHER, RESERVE, WATCHED, Record, bytes_by_kind, spaces_of
from .replay import Replay
from .sentences import size

MOST_EMPTY_SPACES = 5


def build_scenes(replay: Replay) -> list[Record]:
    """Also tells each step its scene."""
    scenes: list[Record] = []
    addresses: dict[int, int] = {}
    ends: dict[int, int] = {}  # Of the largest object that has had each address.
    views: set[int] = set()
    for step in replay.steps:
        step["scene"] = len(scenes)
        views.add(step["view"])
        for object_id, changes in step["changes"].items():
            if changes is None:
                addresses.pop(object_id, None)
            elif "address" in changes:
                address = addresses[object_id] = changes["address"]
                ends[address] = max(ends.get(address, 0), address + replay.names.about[object_id]["bytes"])
        if step.pop("ends_scene", False):
            scenes.append(_scene(ends, {index: replay.views[index] for index in sorted(views)}))
            ends = {address: address + replay.names.about[each]["bytes"] for each, address in addresses.items()}
            views = set()
    return scenes


def _scene(ends: dict[int, int], views: dict[int, Record]) -> Record:
    limits: dict[int, int] = {}
    for space in (space for view in views.values() for space in spaces_of(view).values()):
        limits[space["start"]] = max(limits.get(space["start"], 0), space["end"])
    members: dict[int, list[int]] = {}
    for address in sorted(ends):
        start = max((start for start, end in limits.items() if start <= address < end), default=address)
        limits.setdefault(start, ends[address])  # The space has gone since.
        members.setdefault(start, []).append(address)
    shown = sorted(limits) if len(limits) <= MOST_EMPTY_SPACES else sorted(members)
    return {"spaces": [_space(start, limits[start], members.get(start, []), ends, views) for start in shown],
            "hidden_spaces": len(limits) - len(shown)}


def _space(start: int, end: int, addresses: Sequence[int], ends: dict[int, int], views: dict[int, Record]) -> Record:
    cells: list[Record] = []
    reached = start
    for address, following in zip(addresses, [*addresses[1:], end]):
        if address > reached:
            cells.append({"start": reached, "end": address, "is_gap": True})
        reached = max(reached, ends[address])
        cells.append({"start": address, "end": min(reached, following), "is_gap": False})
    if reached < end:
        cells.append({"start": reached, "end": end, "is_gap": True})
    for cell in cells:
        cell["size"] = size(cell["end"] - cell["start"]).replace("bytes", "B")
    return {"bytes": end - start, "cells": cells,
            "looks": {index: _look(view, start, end, cells) for index, view in views.items()}}


def _look(view: Record, start: int, end: int, cells: Sequence[Record]) -> Record:
    """The space as one view saw it. A watched object is drawn over its cell, so its bytes count as free there."""
    def mix(totals: list[int]) -> list[int]:
        return [totals[OTHER], totals[FREE] + totals[WATCHED], totals[RESERVE]]

    totals = bytes_by_kind(view, start, end)
    used, name = totals[WATCHED] + totals[OTHER], spaces_of(view).get(start, {}).get("name", "Heap")
    state = "held in reserve" if totals[RESERVE] > totals[FREE] and not used else f"{size(used)} used"
    return {"name": name, "about": f"{size(end - start)}, {state}", "mix": [used, totals[FREE], totals[RESERVE]],
            "cells": [mix(bytes_by_kind(view, cell["start"], cell["end"])) for cell in cells]}
