"""A record's lines as a history of states, with undo, redo, amendments and notes, for any game."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Generic

from companion.core import fields
from companion.core.errors import Illegal, Malformed, Refusal
from companion.core.fields import Line
from companion.core.game import Rules, State
from companion.core.messages import _

MAX_LINES = 100_000
MAX_EDITS = 1_000
MAX_JOINED = 1_000
MAX_NOTES = 100
# An amendment plays the game again from its place, so a file of them could take for ever.
MAX_AMENDMENTS, MAX_REPLAYED = 2_000, 500_000


def too_long() -> Malformed:
    return Malformed(_("The record is too long: the limit is {most} lines.").format(most=MAX_LINES))


def too_many_amendments() -> Malformed:
    return Malformed(_("The record has too many amendments."))


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Checkpoint(Generic[State]):
    """The game after `count` lines in force, of which `line` is the last (at the start, the header)."""

    state: State
    line: Line
    count: int
    before: Checkpoint[State] | None

    def chain(self) -> list[Checkpoint[State]]:
        """Every checkpoint from the start to this one; the index is the count."""
        checkpoints = []
        checkpoint: Checkpoint[State] | None = self
        while checkpoint is not None:
            checkpoints.append(checkpoint)
            checkpoint = checkpoint.before
        return checkpoints[::-1]


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Step(Generic[State]):
    """What one undo takes back: a line and those joined to it. Steps stack up through `below`."""

    lines: tuple[Line, ...]
    before: Checkpoint[State]
    after: Checkpoint[State]
    below: Step[State] | None


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Timeline(Generic[State]):
    """Never changes: `then` gives a new one, so a line can be tried before it is written."""

    rules: Rules[State]
    header: Line
    now: Checkpoint[State]
    done: Step[State] | None = None  # what undo would take back
    undone: Step[State] | None = None  # what redo would bring back
    last: Line | None = None  # the record's last line but for notes, be it an undo
    length: int = 1  # of the record, without its notes
    amendments: int = 0
    replayed: int = 0  # lines that amendments have played again
    notes: Line = field(default_factory=dict)  # what is kept with the game, untouched by undo
    noted: int = 0  # how many lines are notes

    @classmethod
    def start(cls, rules: Rules[State], header: Line) -> Timeline[State]:
        return cls(rules, header, Checkpoint(rules.start(header), header, 0, None))

    @property
    def state(self) -> State:
        return self.now.state

    @property
    def revealed(self) -> bool:
        """Whether the game has ended and its secret has been shown, so that it cannot go on."""
        return self.notes.get("revealed") is True and self.rules.summary(self.state).over

    def played(self) -> list[Line]:
        """The lines in force: undone ones are gone and amendments are applied."""
        return [checkpoint.line for checkpoint in self.now.chain()[1:]]

    def then(self, line: Line) -> Timeline[State]:
        """The timeline after one more line of the record. Raises a Refusal."""
        if self.length + self.noted >= MAX_LINES:
            raise too_long()
        line = _tidied(line)
        joined = fields.flag(line.pop("joined", False), "joined")
        fields.flag(line.pop("more", False), "more")  # the reader has seen to it that the rest follows
        if line["do"] == "note":
            fields.only(line, ("do", "notes"))
            notes = fields.fields(fields.required(line, "notes"), "notes")
            if len(notes := self.notes | notes) > MAX_NOTES:
                raise Malformed(_("“{field}” is too long: the limit is {most}.").format(field="notes", most=MAX_NOTES))
            return replace(self, notes=notes, noted=self.noted + 1)
        now, done, undone, replayed = self.now, self.done, self.undone, self.replayed
        if line["do"] in ("undo", "redo"):
            fields.only(line, ("do",))
        if line["do"] == "undo":
            if done is None:
                raise Illegal(_("There is nothing to undo."))
            now, undone, done = done.before, replace(done, below=undone), done.below
        elif line["do"] == "redo":
            if undone is None:
                raise Illegal(_("There is nothing to redo."))
            now, done, undone = undone.after, replace(undone, below=done), undone.below
        else:
            now, cost = self._amended(line) if line["do"] == "amend" else (self._after(now, line), 0)
            # Past the limit a new step begins, which keeps a record's cost in proportion to its length.
            if joined and done is not None and len(done.lines) < MAX_JOINED:
                done = Step((*done.lines, line), done.before, now, done.below)
            else:
                done = Step((line,), self.now, now, done)
            undone, replayed = None, replayed + cost
        counts = self.length + 1, self.amendments + (line["do"] == "amend"), replayed
        return Timeline(self.rules, self.header, now, done, undone, line, *counts, self.notes, self.noted)

    def _after(self, checkpoint: Checkpoint[State], line: Line) -> Checkpoint[State]:
        return Checkpoint(self.rules.apply(checkpoint.state, line), line, checkpoint.count + 1, checkpoint)

    def _amended(self, line: Line) -> tuple[Checkpoint[State], int]:
        edits = [self._edit(edit) for edit in fields.sequence(fields.required(line, "edits"), "edits", MAX_EDITS)]
        if not edits:
            raise Malformed(_("An amendment needs at least one edit."))
        cost = self.now.count + sum(len(insert) for _at, _drop, insert in edits)
        if cost > MAX_LINES:
            raise too_long()
        if self.amendments >= MAX_AMENDMENTS or self.replayed + cost > MAX_REPLAYED:
            raise too_many_amendments()
        edits.sort(key=lambda edit: edit[0])
        checkpoints = self.now.chain()
        kept = edits[0][0]
        checkpoint = checkpoints[kept]
        lines: list[Line] = []
        for at, drop, insert in edits:
            if at < kept:
                raise Malformed(_("Two edits of this amendment overlap."))
            lines += [old.line for old in checkpoints[kept + 1 : at + 1]] + insert
            kept = at + drop
        lines += [old.line for old in checkpoints[kept + 1 :]]
        try:
            for each in lines:
                checkpoint = self._after(checkpoint, each)
        except Refusal as refusal:
            words = _("That does not fit with the rest of the game. {reason}")
            raise Illegal(words.format(reason=refusal.reason)) from None
        return checkpoint, cost

    def _edit(self, value: object) -> tuple[int, int, list[Line]]:
        edit = fields.fields(value, "edits")
        fields.only(edit, ("at", "drop", "insert"))
        at = fields.number(fields.required(edit, "at"), "at", 0, self.now.count)
        drop = fields.number(edit.get("drop", 0), "drop", 0, self.now.count - at)
        return at, drop, [_tidied(each) for each in fields.sequence(edit.get("insert", []), "insert", MAX_EDITS)]


def amendment(at: int, insert: Sequence[Line] = (), drop: int = 0) -> Line:
    """The line that keeps the first `at` lines in force, drops the next `drop` and puts `insert` there."""
    return {"do": "amend", "edits": [{"at": at, "drop": drop, "insert": list(insert)}]}


def _tidied(value: object) -> Line:
    line = fields.fields(value, "line")
    do = fields.required(line, "do")
    if not (isinstance(do, str) and do.isascii() and do.islower() and do.isidentifier()):  # as nearly all are
        line["do"] = re.sub("[ -]", "_", fields.word(fields.name(do, "do")))
    return line
