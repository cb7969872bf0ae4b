"""Where the build works, and how it calls other programs."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD = ROOT / "build" / "packages"
DIST = ROOT / "dist"


def run(*command: str | Path, **options: Any) -> str:
    """What the program printed. Its complaints go to the terminal, and a failure stops all."""
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, **options)
    if done.returncode:
        raise SystemExit(f"{done.stdout}{command[0]} failed.")
    return done.stdout


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def remove(folder: Path, patterns: str) -> None:
    """Delete the files and folders that match any of the patterns, which spaces separate."""
    for pattern in patterns.split():
        for path in list(folder.glob(pattern)):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def size_of(folder: Path) -> int:
    """In kilobytes."""
    return sum(path.lstat().st_size for path in folder.rglob("*")) // 1024
