"""The rule that a released surface only grows.

A surface maps each public name to facts about it, such as its default or its parameters.
"""

import math
from collections.abc import Iterator
from typing import Any

Facts = dict[str, Any]
Surface = dict[str, Facts]

# These facts are words with blanks between them, and may gain more.
WORD_SETS = ("choices", "types", "bases")
# Each kind of parameter on the right takes all that the one on the left does.
WIDER_KINDS = {("integer", "number"), ("image", "image or numbers"), ("list", "table")}


def losses(released: Surface, current: Surface) -> list[str]:
    """A sentence for each change that could break a program written for the release."""
    found = []
    for name, facts in released.items():
        changes = changes_in(facts, current[name]) if name in current else ["is gone"]
        found += [f"{name}: {change}" for change in changes]
    return found


def changes_in(old: Facts, new: Facts) -> Iterator[str]:
    for key in sorted(old.keys() | new.keys()):
        before, after = old.get(key), new.get(key)
        if key == "signatures":
            for signature in before or []:
                # One overload that takes the released calls is enough.
                tries = [list(changes_in_signature(signature, each)) for each in after or []]
                yield from min(tries, key=len, default=["cannot be called"])
        elif not is_kept(key, old, new):
            yield f"{key} was {before!r}, and is {after!r}"


def is_kept(key: str, old: Facts, new: Facts) -> bool:
    before, after = old.get(key), new.get(key)
    if key in WORD_SETS:
        return set(old.get(key, "").split()) <= set(new.get(key, "").split()) and (
            key in old or key != "choices"
        )
    if key == "minimum":
        return bool(new.get(key, -math.inf) <= old.get(key, -math.inf))
    if key == "maximum":
        return bool(new.get(key, math.inf) >= old.get(key, math.inf))
    if key in ("required", "keyword_only", "positional_only"):
        return bool(before or not after)
    if key == "default" and old.get("required"):
        return True
    return bool(before == after or (key == "kind" and (before, after) in WIDER_KINDS))


def changes_in_signature(old: list[Facts], new: list[Facts]) -> Iterator[str]:
    in_order = [each for each in new if not each.get("keyword_only")]
    unmatched = {each["name"]: each for each in new}
    for place, parameter in enumerate(old):
        name = parameter["name"]
        at_its_place = in_order[place]["name"] if place < len(in_order) else None
        now = unmatched.pop(at_its_place if parameter.get("positional_only") else name, None)
        if now is None:
            yield f"{name} is gone"
            continue
        if not parameter.get("keyword_only") and now["name"] != at_its_place:
            yield f"{name} has moved"
        yield from (f"{name}: {change}" for change in changes_in(parameter, now | {"name": name}))
    yield from (f"{name} is new and required" for name, each in unmatched.items() if each.get("required"))
