"""Build the committed code into a wheel, install it far from the checkout, and use it.

The install is read-only, and the home folder has spaces and non-Latin letters in its name.
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OUTPUTS = {
    "tree.png": b"\x89PNG",
    "tree.svg": b"<svg",
    "tree.pdf": b"%PDF",
    "rules.sql": b"SELECT",
    "report.html": b"Gentoo",
    "企鹅.gainwood": b"PK",
}
# As people write scripts: with no `if __name__ == "__main__"`, which a child process would rerun.
SCRIPT = """
import sys
import gainwood
import pandas as pd

open("ran-once.txt", "x").close()
frame = pd.read_csv(sys.argv[1])
model = gainwood.fit(frame, target="species")
assert (model.predict(frame) == frame["species"]).mean() > 0.9
assert str(gainwood.load("企鹅.gainwood")) == str(gainwood.fit(sys.argv[1])) == str(model)
model.export("rules.xlsx")
assert gainwood.fit("rules.xlsx", target="prediction").rules()["rows"].sum() > 2
assert "PySide6" not in sys.modules
model.export("library.png")
"""
# Root may write anywhere until it gives that power up.
OBEYING_MODES = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def install(folder: Path) -> Path:
    environment = folder / "environment"
    venv.create(environment, with_pip=True)
    pip = [environment / "bin" / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    source = f"git+{ROOT.as_uri()}"
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, source], check=True)
    subprocess.run([*pip, "install", *folder.glob("gainwood-*.whl")], check=True)
    subprocess.run(["chmod", "-R", "a-w", environment], check=True)
    return environment


def use(environment: Path, home: Path) -> None:
    def run(*command: str | Path) -> None:
        variables = {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}
        subprocess.run([*OBEYING_MODES, *command], cwd=home, env=variables, check=True, timeout=300)

    gainwood = environment / "bin" / "gainwood"
    (penguins,) = environment.glob("lib/*/site-packages/resources/examples/penguins.csv")
    run("test", "!", "-w", penguins.parent)
    run("xvfb-run", "-a", environment / "bin" / "python", ROOT / ".ci" / "drive_window.py")
    run(gainwood, "train", penguins, *(f"--output={name}" for name in OUTPUTS))
    run(gainwood, "predict", "企鹅.gainwood", penguins, "-o", "predicted.csv")
    (home / "script.py").write_text(SCRIPT, "utf-8")
    run(environment / "bin" / "python", "script.py", penguins)
    for name, sign in {**OUTPUTS, "predicted.csv": b"prediction", "library.png": b"PNG"}.items():
        if sign not in (home / name).read_bytes():
            sys.exit(f"{name} lacks {sign!r}.")


def main() -> None:
    # The window may leave its one-time compile still writing into the home folder.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder) / "Мой дом 家"
        home.mkdir()
        use(install(home), home)
    print("The wheel installs, opens, trains, exports and imports.")


if __name__ == "__main__":
    main()
