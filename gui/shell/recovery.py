"""Autosave, and offering unsaved work back after a crash.

Each window keeps its copy in a folder of its own, and locks it. A folder whose lock can be taken
was left by a process that died.
"""

from __future__ import annotations

import json
import os
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from time import monotonic

import platformdirs
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from core.project import save_project
from core.support.errors import GainwoodError
from core.support.progress import Progress, silent
from gui.document.document import Document
from gui.shell.files import Files

_JOB = "autosave"
_LEAST_DELAY_MS = 2_000
_IDLE_FACTOR = 10  # autosaving takes at most a tenth of the time, however large the table


class RecoveryCopy:
    """One window's unsaved work on disk."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.project = folder / "work.gainwood"
        self.name = ""
        self.project_path: Path | None = None
        self.project_stamp: str | None = None
        self._label = folder / "label.json"
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # only the death of its owner frees it, never its age

    @classmethod
    def create(cls, files: Files) -> RecoveryCopy:
        copy = cls(_folder() / os.urandom(8).hex())
        copy.folder.parent.mkdir(parents=True, exist_ok=True)
        copy._lock.tryLock(0)
        copy.folder.mkdir(mode=0o700)
        label = {
            "name": files.name,
            "project": str(files.project_path or ""),
            "stamp": files.project_stamp,
        }
        copy._label.write_text(json.dumps(label), encoding="ascii")
        return copy

    @classmethod
    def abandoned(cls) -> list[RecoveryCopy]:
        """Those of dead windows, newest first. They stay locked, so only one window offers them."""
        found = []
        for folder in _folder().glob("*/"):
            copy = cls(folder)
            # Qt trusts a lock file that is empty or names another host. Removing one fails only
            # while a living process holds the system's lock on it.
            copy._lock.removeStaleLockFile()
            if not copy._lock.tryLock(0):
                continue
            if not copy.project.is_file():  # it died before its first autosave ended
                copy.discard()
                continue
            copy.name = "a table"
            with suppress(OSError, ValueError, LookupError, TypeError):
                label = json.loads(copy._label.read_bytes())
                copy.name = str(label["name"])
                copy.project_path = Path(label["project"]) if label["project"] else None
                copy.project_stamp = label["stamp"]
            found.append(copy)
        return sorted(found, key=RecoveryCopy.saved_at, reverse=True)

    def saved_at(self) -> datetime:
        return datetime.fromtimestamp(self.project.stat().st_mtime)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


class Recovery(QObject):
    offer_changed = Signal()

    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(files)
        self.offered = RecoveryCopy.abandoned()
        self._document = document
        self._files = files
        self._copy: RecoveryCopy | None = None
        self._copied: object = None
        self._timer = QTimer(self, singleShot=True, interval=_LEAST_DELAY_MS)
        self._timer.timeout.connect(self._autosave)
        document.opened.connect(self.discard)
        document.changed.connect(self._follow)
        files.changed.connect(self._follow)

    def accept_offer(self) -> None:
        copy = self.offered[0]

        def adopt() -> None:
            if copy not in self.offered:  # it was discarded while it was being read
                return
            # It stays on disk, as this window's copy, until the work is saved or let go.
            self._copy, self._copied = copy, self._document.fingerprint()
            self.offered.remove(copy)
            self.offer_changed.emit()

        self._files.recover(copy.project, copy.name, copy.project_path, copy.project_stamp, adopt)

    def decline_offer(self) -> None:
        self.offered.pop(0).discard()
        self.offer_changed.emit()

    def request_autosave(self) -> None:
        QTimer.singleShot(0, self, self._autosave)

    def discard(self) -> None:
        """The work was saved, or the user let it go."""
        self._timer.stop()
        self._document.jobs.cancel(_JOB)
        if self._copy is not None:
            self._copy.discard()
        self._copy = self._copied = None

    def shut_down(self, keep_work: bool) -> None:
        """Leave the copy for the next launch, up to date, or remove it."""
        self._timer.stop()
        if keep_work and self._files.modified:
            with suppress(OSError, GainwoodError):
                save_project(
                    self._document.as_project(), self._own_copy().project, silent, is_private=True
                )
        else:
            self.discard()
        for copy in (self._copy, *self.offered):
            if copy is not None:
                copy.release()

    def _follow(self) -> None:
        if not self._files.modified:
            self.discard()
        elif not self._timer.isActive():
            self._timer.start()

    def _own_copy(self) -> RecoveryCopy:
        if self._copy is None or not self._copy.folder.is_dir():  # another computer removed it
            self._copy = RecoveryCopy.create(self._files)
        return self._copy

    def _autosave(self) -> None:
        document, fingerprint = self._document, self._document.fingerprint()
        if not self._files.modified or fingerprint == self._copied:
            return
        if document.jobs.running(_JOB):
            self._timer.start()
            return

        try:
            path = self._own_copy().project
        except OSError as error:
            self._warn(f"{error.strerror}.")
            return
        project, started = document.as_project(), monotonic()

        def work(progress: Progress) -> str | None:
            try:
                save_project(project, path, progress, is_private=True)
            except GainwoodError as error:
                return str(error)
            return None

        def done(problem: str | None) -> None:
            if problem:
                self._warn(problem)
            else:
                self._copied = fingerprint
            rest = int((monotonic() - started) * 1000 * _IDLE_FACTOR)
            self._timer.setInterval(max(_LEAST_DELAY_MS, rest))

        document.jobs.start(_JOB, work, done)

    def _warn(self, problem: str) -> None:
        self._document.told.emit(f"Autosave failed, so save your work yourself. {problem}")


def _folder() -> Path:
    return platformdirs.user_state_path("gainwood", appauthor=False) / "recovery"
