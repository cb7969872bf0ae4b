"""Works the real window in a process of its own, and notes how long it keeps a user waiting."""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from pkgutil import resolve_name

ROOT = Path(__file__).parents[2]


def python(home, *arguments, cache=None):
    """Each measurement is a process of its own, which keeps its settings away from the user's."""
    folders = {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "STATE", "DATA")}
    if cache:
        folders["XDG_CACHE_HOME"] = str(cache)
    screen = {} if os.environ.get("DISPLAY") else {"QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, *map(str, arguments)]
    installed = {"PYTHONDONTWRITEBYTECODE": ""}  # an installed program has its bytecode
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | folders | screen | installed)


def measured(home, scenario, *arguments, cache=None):
    """What `scenario(driver, *arguments)` returns in a newly launched window."""
    name = f"{scenario.__module__}:{scenario.__name__}"
    return json.loads(python(home, "-m", __name__, name, *arguments, cache=cache))


class Driver:
    def __init__(self, window):
        self.window, self.document = window, window.document
        self.longest_freeze = self.longest_deafness = 0.0
        self._listen_to_jobs()

    def _listen_to_jobs(self):
        """A job hears Cancel only when it reports, so the worst wait is its longest silence."""
        start = self.document.jobs.start

        def start_and_listen(key, work, *arguments, **options):
            def listened_work(progress):
                last = time.perf_counter()

                def report(share, phrase):
                    nonlocal last
                    now = time.perf_counter()
                    self.note_silence(key, now - last)
                    last = now
                    progress(share, phrase)

                try:
                    return work(report)
                finally:
                    self.note_silence(key, time.perf_counter() - last)

            return start(key, listened_work, *arguments, **options)

        self.document.jobs.start = start_and_listen

    def note_silence(self, key, seconds):
        self.longest_deafness = max(self.longest_deafness, seconds)

    def until(self, condition):
        from PySide6.QtCore import QEventLoop, QTimer

        loop, last = QEventLoop(), time.perf_counter()

        def tick():
            nonlocal last
            now = time.perf_counter()
            self.longest_freeze, last = max(self.longest_freeze, now - last), now
            if condition():
                loop.quit()

        timer = QTimer(interval=2)
        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def timed(self, act, finished=None):
        """Seconds until the result is painted; the longest freeze and wait for Cancel, in ms."""
        jobs, started = self.document.jobs, time.perf_counter()
        act()
        self.longest_freeze = max(self.longest_freeze, time.perf_counter() - started)
        self.until(finished or (lambda: not (jobs.titled or jobs.running("autosave"))))
        self.until(lambda: True)  # a turn of the loop, which paints
        taken = time.perf_counter() - started
        self.until(lambda: not jobs.busy)
        return [taken, *self._take_longest()]

    def warm(self):
        """Wait for the window to finish its own warm-up. Returns the longest freeze meanwhile."""
        self.until(lambda: self.window.export_menu.actions())  # filled when the views are built
        self.pause(0.2)
        self.until(lambda: not any(thread.daemon for thread in threading.enumerate()))
        return self._take_longest()[0]

    def _take_longest(self):
        longest = round(self.longest_freeze * 1000), round(self.longest_deafness * 1000)
        self.longest_freeze = self.longest_deafness = 0.0
        return longest


def launch(scenario, arguments):
    from PySide6.QtWidgets import QApplication

    import main

    def drive(application):
        window = next(each for each in application.topLevelWidgets() if each.isVisible())
        print(json.dumps(scenario(Driver(window), *arguments)))
        return 0

    QApplication.exec = drive
    main.main([])


if __name__ == "__main__":
    launch(resolve_name(sys.argv[1]), sys.argv[2:])
