"""Turns a recording into the page's steps. Each step is a sentence, and the changes that it makes to the picture.

The picture changes only as records say. At each view it is compared with what the VM saw: a difference that no single
step accounts for becomes a step of its own, which is all that a collector without single steps gets."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from . import sentences
from .objects import Catalog
from .recording import VIEW_KINDS, Record, Recording, space_name
from .roots import Roots, root_key

AGE_SHIFT, AGE_MASK, REFERENT = 6, 15, "8"
ENDS_MARKING = re.compile(r"Remark|Final|Cleanup")  # The pauses of a concurrent cycle after which garbage is known.
REFERENCE_THREADS = ("Reference Handler", "Finalizer")  # Their linking of References into queues gets no steps.
NO_ORIGINAL: Record = {"ghost": 0, "updated": []}
ALL_ROOTS = "roots"  # among an object's updated slots


class Replay:
    def __init__(self, recording: Recording):
        self.names = Catalog(recording.records)
        self.views = recording.views
        self.steps: list[Record] = []
        self.objects: dict[int, Record] = {}
        self.roots = Roots()
        self._changes: dict[int, Record | None] = {}
        self._view = 0  # The next one.
        self._is_in_pause = self._is_rescan = False
        self._coloured_in_pause: set[int] = set()
        self._class_rows: dict[str, dict[str, str]] = {}
        for record in recording.records:
            getattr(self, f"_on_{record['kind']}")(record)
            self._view += record["kind"] in VIEW_KINDS

    # The picture

    def _set(self, object_id: int, **changes: Any) -> None:
        state = self.objects.setdefault(object_id, {})
        changes = {key: value for key, value in changes.items() if state.get(key) != value}
        state.update(changes)
        if changes:
            self._changes[object_id] = (self._changes.get(object_id) or {}) | changes

    def _remove(self, ids: Sequence[int]) -> None:
        for object_id in ids:
            del self.objects[object_id]
            self._changes[object_id] = None

    def _take_states(self, record: Record) -> None:
        self._explain_moves(record, "")
        for state in record["objects"]:
            is_young = sentences.YOUNG_SPACE.search(self._space(state["address"]))
            self._set(state["id"], **{key: state[key] for key in ("address", "status", "hash", "values")},
                      dirty=state["dirty"] and not is_young)

    def _overwritten_by(self, object_id: int) -> list[int]:
        start = self.objects[object_id]["address"]
        end = start + self.names.about[object_id]["bytes"]
        return [other for other, state in self.objects.items() if other != object_id
                and state["address"] < end and start < state["address"] + self.names.about[other]["bytes"]]

    def _space(self, address: int) -> str:
        return space_name(self.views[self._view], address)

    def _spaces(self, old_address: int, new_address: int) -> tuple[str, str]:
        return space_name(self.views[self._view - self._is_in_pause], old_address), self._space(new_address)

    def _say(self, sentence: str, who: str, focus: Sequence[int] = (), phase: str = "", **more: Any) -> None:
        """`view` is the one that the step is drawn on: the next, unless that would no longer have what is shown."""
        is_moving = self._is_in_pause or any(state.get("ghost") for state in self.objects.values())
        step = {"say": sentence.strip(), "who": who, "phase": phase, "focus": list(focus), "changes": self._changes,
                "view": self._view - is_moving} | more
        self._changes = {}
        self.steps.append(step)

    def _say_for_collector(self, sentence: str, record: Record, focus: Sequence[int]) -> None:
        pause = f"Pause {self.views[self._view]['name']}" if self._is_in_pause else ""
        phase = f"Concurrent {record['phase']}" if record.get("concurrent") else ": ".join(
            filter(None, [pause, record.get("phase", "")]))
        self._say(sentence, "collector", focus, phase)

    # The program's steps

    def _on_allocated(self, record: Record) -> None:
        self._take_states(record)
        self._remove(self._overwritten_by(record["id"]))
        self.roots.set_locals(record["thread"], record["roots"])
        line = re.search(r":(\d+)\)$", self.names.about[record["id"]]["site"])
        self._say(sentences.allocated(self.names, record, self._space(self.objects[record["id"]]["address"])),
                  "program", [record["id"]], **self.roots.for_step(), line=int(line[1]) if line else 0)

    def _on_stored(self, record: Record) -> None:
        self._take_states(record)
        value, space = record["value"], ""
        if "id" in record:
            holder = self.objects[record["id"]]
            space = self._space(holder["address"])
            dirties = record["barrier"] in ("card", "remembered") and not sentences.YOUNG_SPACE.search(space)
            self._set(record["id"], values=holder["values"] | {str(record["offset"]): value},
                      dirty=holder["dirty"] or dirties)
            if self.names.about[record["id"]]["reference"] != "strong" and record["thread"] in REFERENCE_THREADS:
                return
        else:
            self.roots.set_static(record["name"], record["place"], value)
        if isinstance(value, int):
            self._set(value, fate="")
            self._note_updated(value, f"{record.get('id')}:{record.get('offset')}")
        self._say(sentences.stored(self.names, record, space), "program",
                  [each for each in (record.get("id"), value) if isinstance(each, int)], **self.roots.for_step())

    def _on_lock(self, record: Record) -> None:
        self._take_states(record)
        if record["state"] == "free":  # The header follows just after the record.
            self._set(record["id"], status=self.objects[record["id"]]["status"] & ~3)
        rows = [[key.replace("_", " "), str(record[key]) or "none"]
                for key in ("state", "owner", "count", "entry_list", "wait_set")]
        self._say(sentences.lock(self.names, record), "program", [record["id"]],
                  panel={"title": f"The lock of {self.names.name(record['id'])}", "rows": rows,
                         "is_last": record["state"] == "free"})

    def _on_class(self, record: Record) -> None:
        rows = self._class_rows.setdefault(
            record["class"], {"loaders asked": "", **dict.fromkeys(sentences.CLASS_STAGES.values(), "")})
        detail, _, reason = record["text"].rpartition(", because of ")
        if record["stage"] == "Seeking":
            loader = detail.removeprefix(" in loader ").rpartition(" (")[0]
            rows["loaders asked"] = " → ".join(filter(None, [rows["loaders asked"], loader]))
        elif stage := sentences.CLASS_STAGES.get(record["stage"]):
            rows[stage] = rows[stage] or reason
        line = re.search(r":(\d+)\)$", reason)
        self._say(sentences.class_step(record), "program", line=int(line[1]) if line else 0, panel={
            "title": f"The class {record['class']}", "rows": [[key, text or "not yet"] for key, text in rows.items()]})

    # The collector's steps

    def _colour(self, object_id: int, colour: str) -> None:
        self._set(object_id, colour=colour)
        if self._is_in_pause:
            self._coloured_in_pause.add(object_id)

    def _on_grey(self, record: Record) -> None:
        self._colour(record["id"], "grey")
        self._say_for_collector(sentences.grey(self.names, record, self._is_rescan), record, [record["id"]])

    def _on_black(self, record: Record) -> None:
        self._is_rescan = False
        self._colour(record["id"], "black")
        self._say_for_collector(sentences.black(self.names, record), record, [record["id"]])

    def _note_updated(self, object_id: int, slot_key: str) -> None:
        if self.objects[object_id].get("ghost"):
            self._set(object_id, updated=[*self.objects[object_id]["updated"], slot_key])

    def _forget_originals(self) -> list[int]:
        ids = [each for each, state in self.objects.items() if state.get("ghost")]
        for object_id in ids:
            self._set(object_id, **NO_ORIGINAL)
        return ids

    def _on_copied(self, record: Record) -> None:
        old = dict(self.objects[record["id"]])
        holder = self.objects.get(record.get("holder", 0), {})
        is_traced = bool(sentences.source(self.names, record))  # Otherwise its whole region is being evacuated.
        self._set(record["id"], address=record["to"], status=record["status"], ghost=old["address"],
                  updated=[_slot_key(record) if is_traced else ALL_ROOTS])
        self._remove(self._overwritten_by(record["id"]))
        if not is_traced:
            self._say_for_collector(sentences.evacuated(self.names, record, self._is_in_pause), record, [record["id"]])
            return
        self._colour(record["id"], "grey")
        ages = old["status"] >> AGE_SHIFT & AGE_MASK, record["status"] >> AGE_SHIFT & AGE_MASK
        is_by_card = bool(holder.get("dirty")) and record.get("holder") not in self._coloured_in_pause
        self._say_for_collector(
            sentences.copied(self.names, record, self._spaces(old["address"], record["to"]), ages, is_by_card),
            record, [record["id"]])

    def _on_forwarded(self, record: Record) -> None:
        is_evacuated = ALL_ROOTS in self.objects[record["id"]].get("updated", ())
        self._note_updated(record["id"], _slot_key(record))
        if not is_evacuated and self._is_in_pause and "unnamed" not in record:
            self._say_for_collector(sentences.forwarded(self.names, record), record, [record["id"]])
        elif "holder" in record:
            self._say_for_collector(sentences.updated(self.names, record), record, [record["id"]])

    def _on_slid(self, record: Record) -> None:
        if self._is_in_pause:
            self._explain_cleared_references()
        old_address = self.objects[record["id"]]["address"]
        self._set(record["id"], address=record["to"])
        self._remove(overwritten := self._overwritten_by(record["id"]))
        self._say_for_collector(sentences.slid(self.names, record, old_address - record["to"],
                                               self._spaces(old_address, record["to"]), overwritten),
                                record, [record["id"]])

    def _on_counted(self, record: Record) -> None:
        self._set(record["id"], status=record["status"], count=record["counts"][1])
        if self.objects[record["id"]].get("ghost"):  # It was copied to be counted, and not by a trace.
            self._set(record["id"], colour="")
        self._say_for_collector(sentences.counted(self.names, record), record, [record["id"]])

    def _on_rescanned(self, record: Record) -> None:
        self._is_rescan = True
        for object_id in record["ids"]:
            self._set(object_id, dirty=False)
        self._say_for_collector(sentences.rescanned(self.names, record), record, record["ids"])

    def _on_freed(self, record: Record) -> None:
        ids = [each for each in record["ids"] if each in self.objects]
        if ids:
            was_unswept = self.objects[ids[0]].get("fate") == "unswept"
            self._remove(ids)
            self._say_for_collector(sentences.freed(self.names, record | {"ids": ids}, was_unswept), record, [])

    def _on_phase_ended(self, record: Record) -> None:
        evacuated = self._forget_originals() if record["phase"] == "Cleanup" else []
        self._say(sentences.phase_ended(self.names, record["phase"], evacuated), "collector",
                  phase=f"Concurrent {record['phase']}")

    # The VM's views

    def _explain_cleared_references(self) -> None:
        """The VM clears them after the trace, and so before anything slides. It shows in the view that follows."""
        view = self.views[self._view]
        seen = {state["id"]: state for state in view["objects"]}
        for object_id in [each for each in seen if each in self.objects]:
            referent = self.objects[object_id]["values"].get(REFERENT)
            if (self.names.about[object_id]["reference"] != "strong"
                    and isinstance(referent, int) and seen[object_id]["values"][REFERENT] == "null"):
                self._set(object_id, values=self.objects[object_id]["values"] | {REFERENT: "null"})
                self._say(sentences.cleared(self.names, object_id, referent), "collector", [object_id],
                          f"Pause {view['name']}: References")

    def _explain_differences(self, view: Record, phase: str) -> None:
        for are_unswept in (False, True):
            ids = [dead["id"] for dead in view["dead"] if dead["unswept"] == are_unswept and dead["id"] in self.objects
                   and not (are_unswept and self._is_overwritten(dead["id"], view))]
            for object_id in ids:
                self._set(object_id, fate="unswept", why=None)
            self._remove([] if are_unswept else ids)
            if ids:
                self._say(sentences.found_dead(self.names, ids, are_unswept), "collector", ids, phase)
        self._explain_moves(view, phase)

    def _explain_moves(self, record: Record, phase: str) -> None:
        for state in sorted(record["objects"], key=itemgetter("address")):
            old_address = self.objects.get(state["id"], state)["address"]
            if old_address != state["address"]:
                self._set(state["id"], address=state["address"])
                self._say(sentences.moved(self.names, state["id"], self._spaces(old_address, state["address"])),
                          "collector", [state["id"]], phase)

    def _is_overwritten(self, object_id: int, view: Record) -> bool:
        """A compaction leaves nothing to sweep below its new top. Such an object is dropped from the picture."""
        address = self.objects[object_id]["address"]
        if any(start <= address < end and kind < 2 for start, end, kind in view["runs"]):
            self._remove([object_id])
            return True
        return False

    def _take_view(self, view: Record, fate: str) -> list[int]:
        """Returns the unreachable objects."""
        self._take_states(view)
        self.roots.set_all(view["roots"])
        reached = {entry["id"]: entry for entry in view["reached"]}
        for object_id in (state["id"] for state in view["objects"]):
            if entry := reached.get(object_id):
                self._set(object_id, fate="" if entry["strength"] == "strong" else entry["strength"], why={
                    "holder": entry.get("holder", 0), "through": entry["through"], "strength": entry["strength"],
                    "root": sentences.root_name(entry["root"]) if "root" in entry else ""})
            else:
                old_fate = self.objects[object_id].get("fate")
                keeps_fate = fate == "unreachable" and old_fate in ("leaked", "floating")
                self._set(object_id, fate=old_fate if keeps_fate else fate, why=None)
        return [state["id"] for state in view["objects"] if state["id"] not in reached]

    def _on_start(self, view: Record) -> None:
        self._take_view(view, "unreachable")
        self._say(f"Watching starts after GC({view['pause']}), with the objects that are alive then.", "program",
                  **self.roots.for_step())

    def _on_before(self, view: Record) -> None:
        after = self.views[self._view + 1]
        self._explain_differences(view, "")
        unreachable = self._take_view(view, "unreachable")
        lines = [re.search(r", line (\d+)$", root["place"]) for root in view["roots"][:1] if view["requested"]]
        self._say(sentences.pause_begins(self.names, after, unreachable), "collector", phase=f"Pause {after['name']}",
                  **self.roots.for_step(), pause=f"GC({view['pause']}) {after['name']}",
                  line=int(lines[0][1]) if lines and lines[0] else 0)
        self._is_in_pause = True
        self._coloured_in_pause.clear()

    def _on_after(self, view: Record) -> None:
        phase = f"Pause {view['name']}"
        self._explain_cleared_references()
        self._explain_differences(view, phase)
        self._is_in_pause = self._is_rescan = False
        ends_marking = view["complete"] or bool(ENDS_MARKING.search(view["name"]))
        kept_fate = "leaked" if view["leaks_cycles"] else "floating"
        fate = kept_fate if view["requested"] or ends_marking else "unreachable"
        unreachable = self._take_view(view, fate)
        # Concurrent work that belongs to this collection may still free some, before the next pause.
        for dead in (dead for following in self.views[self._view + 1:self._view + 2] for dead in following["dead"]):
            if dead["id"] in unreachable:
                unreachable.remove(dead["id"])
                self._set(dead["id"], fate="unreachable")
        for object_id in list(self.objects if ends_marking else self._coloured_in_pause if view["requested"] else ()):
            if object_id in self.objects:
                self._set(object_id, colour="")
        self._forget_originals()
        self._say(sentences.pause_ends(self.names, [] if fate == "unreachable" else unreachable, fate),
                  "collector", phase=phase, **self.roots.for_step(), ends_scene=True)

    def _on_exit(self, view: Record, sentence: str = "The program ends.") -> None:
        self._explain_differences(view, "")
        self._take_view(view, "unreachable")
        self._say(sentence, "program", **self.roots.for_step(), ends_scene=True)

    def _on_limit(self, view: Record) -> None:
        self._on_exit(view, "The recording has reached its limit, and the program goes on unwatched.")


def _slot_key(record: Record) -> str:
    """As the page names the edge."""
    return root_key(record["root"]) if "root" in record else f"{record.get('holder')}:{record.get('offset')}"
