"""The file and its size, passing messages, and the progress of slow work with its Cancel."""

from time import monotonic

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from core.support.wording import counted
from gui.controls.buttons import push_button
from gui.controls.widgets import ElidedLabel
from gui.document.document import Document
from gui.runtime.jobs import Job
from gui.shell.files import Files
from gui.style.theme import follow_theme, scaled

_MESSAGE_MS = 8_000
_POLL_MS = 80
_PATIENCE_SECONDS = 0.2  # quicker work shows no progress, which would only flicker
_STEPS = 1_000


class StatusBar(QStatusBar):
    def __init__(self, document: Document, files: Files) -> None:
        super().__init__(sizeGripEnabled=False)
        self._document = document
        self._files = files
        self.summary = ElidedLabel(role="muted")
        self.message = ElidedLabel()
        self.activity = ElidedLabel(role="muted")
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.progress.setFixedWidth(160)
        self.cancel_button = push_button("Cancel", self.cancel, "link")
        self.setContentsMargins(10, 0, 6, 0)
        self.addWidget(self.summary)
        self.addWidget(self.message, 1)
        self.message.setContentsMargins(16, 0, 0, 0)
        for widget in (self.activity, self.progress, self.cancel_button):
            self.addPermanentWidget(widget)

        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        self._expiry = QTimer(self, interval=_MESSAGE_MS, singleShot=True)
        self._expiry.timeout.connect(self.message.clear)
        document.jobs.changed.connect(self._show_progress)
        document.told.connect(self._tell)
        document.opened.connect(self.message.clear)
        document.table_changed.connect(self._describe_table)
        document.stale_changed.connect(self._describe_table)
        document.jobs.changed.connect(self._describe_table)
        files.changed.connect(self._describe_table)
        follow_theme(self._fit_text)
        self._show_progress()

    def cancel(self) -> None:
        """Cancel the work whose progress is shown."""
        job = self._slow_job() or next(reversed(self._document.jobs.titled), None)
        if job:
            self._document.jobs.cancel(job.key)
            self._tell(f"Cancelled: {job.title}")

    def _fit_text(self) -> None:
        self.setFixedHeight(scaled(25))  # or it would grow whenever Cancel appears

    def _slow_job(self) -> Job | None:
        """The latest that has kept the user waiting. A quick one must not take its Cancel."""
        latest_first, due = reversed(self._document.jobs.titled), monotonic() - _PATIENCE_SECONDS
        return next((job for job in latest_first if job.started < due), None)

    def _tell(self, text: str) -> None:
        self.message.setText(text)
        self._expiry.start()

    def _describe_table(self) -> None:
        table = self._document.table
        if table is None:
            self.summary.clear()
        else:
            size = f"{counted(table.row_count, 'row')}, {counted(len(table.columns), 'column')}"
            # Said here too, since the canvas and its notice can be folded away.
            outdated = self._document.stale and not self._document.training
            stale = ["the tree is out of date"] if outdated else []
            self.summary.setText("  ·  ".join([self._files.name, size, *stale]))

    def _show_progress(self) -> None:
        if job := self._slow_job():
            detail = job.phrase if job.phrase != job.title else ""
            self.activity.setText(f"{job.title}: {detail}" if detail else f"{job.title}…")
            self.progress.setValue(round(job.share * _STEPS))
        for widget in (self.activity, self.progress, self.cancel_button):
            widget.setVisible(job is not None)
        if not self._document.jobs.titled:
            self._poll.stop()
        elif not self._poll.isActive():
            self._poll.start()
