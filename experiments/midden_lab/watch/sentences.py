"""The words for each step. `names` gives an object's name, and a slot's, as the page shows them."""

import re
from collections.abc import Sequence

from .objects import Catalog
from .recording import Record

YOUNG_SPACE = re.compile(r"Eden|Survivor|Nursery", re.I)
LISTED = 6
BARRIER_EFFECTS = {
    "card": "The write barrier dirties the slot's card.",
    "remembered": "The reference crosses regions, so the write barrier dirties the slot's card.",
    "snapshot": "Marking is under way, so the write barrier hands the old value to the collector.",
    "logged": "The write barrier logs the slot's old value. No count changes until the next pause.",
}
UNNAMED_SOURCES = {"root": "one of the VM's own roots", "object": "an object that is not drawn"}
CLASS_STAGES = {"Loaded": "1. load", "Verifying": "2. verify", "Preparing": "3. prepare", "Resolved": "4. resolve",
                "Initializing": "5. initialize"}


def size(count: int) -> str:
    for unit, scale in (("MB", 1 << 20), ("KB", 1 << 10)):
        if count >= scale * 0.9995:
            return f"{count / scale:.{0 if count >= 100 * scale else 1}f}".removesuffix(".0") + f" {unit}"
    return f"{count} bytes"


def listing(names: Catalog, ids: Sequence[int]) -> str:
    words = [names.name(each) for each in ids[:LISTED]] + [f"{len(ids) - LISTED} more"] * (len(ids) > LISTED)
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def verb(ids: Sequence[int], one: str, many: str) -> str:
    return one if len(ids) == 1 else many


def root_name(root: Record) -> str:
    return f"{'local' if root.get('thread') is not None else 'static field'} `{root['name']}` in {root['place']}"


def actor(record: Record) -> str:
    return "The program" if record["thread"] == "main" else f"The thread “{record['thread']}”"


def source(names: Catalog, record: Record) -> str:
    if "holder" in record:
        is_revived = names.about[record["holder"]]["reference"] == "final" and record["phase"] == "References"
        purpose = ", so that its finalizer can run" if is_revived else ""
        return names.slot(record["holder"], record["offset"]) + purpose
    if "root" in record:
        return root_name(record["root"])
    return UNNAMED_SOURCES.get(record.get("unnamed", ""), "")


def allocated(names: Catalog, record: Record, space: str) -> str:
    about = names.about[record["id"]]
    site = f", at {about['site']}" if about["site"] else ""
    return f"{actor(record)} allocates {names.name(record['id'])}, {size(about['bytes'])}, in {space}{site}."


def stored(names: Catalog, record: Record, space: str) -> str:
    slot = names.slot(record["id"], record["offset"]) if "id" in record else root_name(record | {"thread": None})
    value = names.name(record["value"]) if isinstance(record["value"], int) else record["value"]
    is_moot = record["barrier"] == "card" and ("id" not in record or YOUNG_SPACE.search(space))  # No one reads it.
    return f"{actor(record)} sets {slot} to {value}. {'' if is_moot else BARRIER_EFFECTS.get(record['barrier'], '')}"


def grey(names: Catalog, record: Record, is_rescan: bool) -> str:
    name, origin = names.name(record["id"]), source(names, record)
    if origin:
        return f"{name} is reached from {origin}, and marked grey."
    return f"{name} is {'still white, and this scan catches it: it is ' if is_rescan else ''}marked grey."


def black(names: Catalog, record: Record) -> str:
    return f"{names.name(record['id'])} has been scanned, and turns black."


def copied(names: Catalog, record: Record, spaces: tuple[str, str], ages: tuple[int, int], is_by_card: bool) -> str:
    origin = source(names, record) + (", which is on a dirty card" if is_by_card else "")
    is_promoted = YOUNG_SPACE.search(spaces[0]) and not YOUNG_SPACE.search(spaces[1])
    move = f"promoted to {spaces[1]}" if is_promoted else f"copied to {spaces[1]}"
    age = f" at age {ages[1]}" if ages[1] > ages[0] or is_promoted else ""
    return f"{names.name(record['id'])} is reached from {origin}, and {move}{age}, leaving a forwarding address."


def forwarded(names: Catalog, record: Record) -> str:
    return (f"{names.name(record['id'])} is reached again, from {source(names, record)}. It has been copied already, "
            "so the reference follows the forwarding address.")


def evacuated(names: Catalog, record: Record, is_in_pause: bool) -> str:
    meanwhile = "" if is_in_pause else " The program is running, and its load barrier gives it only the copy."
    return (f"{names.name(record['id'])} lies in memory that is being evacuated, and is copied out, leaving a "
            f"forwarding address.{meanwhile}")


def updated(names: Catalog, record: Record) -> str:
    slot, name = source(names, record), names.name(record["id"])
    if record["phase"]:
        return f"{slot} still points to the original of {name}, and is updated to the copy."
    return f"The program loads {slot}, which points to the original of {name}. The load barrier heals it to the copy."


def phase_ended(names: Catalog, phase: str, evacuated: Sequence[int]) -> str:
    freed = f" The memory that {listing(names, evacuated)} left is free." if evacuated else ""
    return f"The concurrent phase “{phase}” ends. The program ran beside it.{freed}"


def slid(names: Catalog, record: Record, distance: int, spaces: tuple[str, str], overwritten: Sequence[int]) -> str:
    where = f"down by {size(distance)}" if spaces[0] == spaces[1] else f"from {spaces[0]} into {spaces[1]}"
    return (f"{names.name(record['id'])} slides {where}"
            + (f", over the garbage {listing(names, overwritten)}." if overwritten else "."))


def counted(names: Catalog, record: Record) -> str:
    old, new = record["counts"]
    if record["phase"] == "Recount":
        return f"{names.name(record['id'])}: count {new}, made afresh from the references that the trace left."
    if new > old + 1:
        reason = "a root that later pauses will not look at points to it. The count is stuck, so only a trace frees it"
    elif new > old and ("holder" in record or "root" in record):
        reason = f"{source(names, record)} points to it"
    elif new > old:
        reason = "a root points to it" if record["phase"] == "Roots" else "a new reference points to it"
    else:
        reason = "an old reference, or a root of the last pause, no longer counts"
    return (f"{names.name(record['id'])}: count {old} to {new}, as {reason}."
            + (" It is dead, and what it points to is decremented next." if new == 0 else ""))


def rescanned(names: Catalog, record: Record) -> str:
    return f"The card that holds {listing(names, record['ids'])} is dirty, so its marked objects are scanned again."


def freed(names: Catalog, record: Record, was_unswept: bool) -> str:
    ids = record["ids"]
    if not was_unswept:
        return f"{listing(names, ids)} {verb(ids, 'is', 'are')} freed, leaving a hole of {size(record['bytes'])}."
    lazily = "" if record["phase"] else " The sweep is lazy: it runs now because the program needs memory."
    return f"{listing(names, ids)} {verb(ids, 'is', 'are')} swept into a hole of {size(record['bytes'])}.{lazily}"


def pause_begins(names: Catalog, after: Record, unreachable: Sequence[int]) -> str:
    garbage = (f"{listing(names, unreachable)} {verb(unreachable, 'is', 'are')} unreachable." if unreachable
               else "")
    return f"The program stops for the pause “{after['name']}”. Its cause is: {after['cause']}. {garbage}"


def cleared(names: Catalog, reference: int, referent: int) -> str:
    return (f"{names.name(reference)} is cleared, as nothing stronger than this {names.about[reference]['reference']} "
            f"reference holds {names.name(referent)}.")


def found_dead(names: Catalog, ids: Sequence[int], are_unswept: bool) -> str:
    if are_unswept:
        return (f"{listing(names, ids)} {verb(ids, 'is', 'are')} still white, and so dead. The memory is free only "
                "when the sweep comes to it.")
    return f"{listing(names, ids)} {verb(ids, 'is', 'are')} gone: the collector did not keep {verb(ids, 'it', 'them')}."


def moved(names: Catalog, object_id: int, spaces: tuple[str, str]) -> str:
    where = f"within {spaces[0]}" if spaces[0] == spaces[1] else f"from {spaces[0]} to {spaces[1]}"
    return f"{names.name(object_id)} has moved {where}."


def pause_ends(names: Catalog, kept: Sequence[int], fate: str) -> str:
    words = ["The pause ends, and the program goes on."]
    if kept:
        words.append(f"{listing(names, kept)} {verb(kept, 'is', 'are')} unreachable but kept: " + (
            "leaked, since a cycle holds the counts above 0." if fate == "leaked"
            else "floating garbage, which waits for a later collection."))
    return " ".join(words)


def lock(names: Catalog, record: Record) -> str:
    light = " It is a light lock: two bits of the header, and no monitor." if record["event"] == "has taken" else ""
    return f"The thread “{record['thread']}” {record['event']} the lock of {names.name(record['id'])}.{light}"


def class_step(record: Record) -> str:
    detail, _, reason = record["text"].rpartition(", because of ")
    reason = re.sub(r"^\w+(?= at )", r"the instruction `\g<0>`", reason)
    return f"{record['stage']} {record['class']}{detail}. The cause is {reason}, in the thread “{record['thread']}”."
