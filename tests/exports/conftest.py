import os
import shutil
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import pytest

from core.export.formats import Dialect
from tests.exports import engines
from tests.exports.export_cases import pdf_text


def _missing(what):
    """CI installs everything, so there a skip would hide a fault."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


@pytest.fixture(scope="session")
def jpmml():
    if not shutil.which("java"):
        _missing("Java, which JPMML runs on,")
    from jpmml_evaluator import make_evaluator
    from jpmml_evaluator.py4j import Py4JBackend

    backend = Py4JBackend()  # a process of its own, since Java's signals would upset this one
    yield partial(make_evaluator, backend=backend)
    Py4JBackend.destroyGateway()


@pytest.fixture(scope="session")
def graphviz():
    return shutil.which("dot") or _missing("Graphviz")


@pytest.fixture
def latex(tmp_path):
    """Compiles a file with the program that its first line asks for, and gives the PDF's text."""

    def compiled(path):
        program = path.read_text("utf-8").split("\n")[0].split()[-1]
        if not (shutil.which(program) and shutil.which("pdftotext")):
            _missing(f"{program} or pdftotext")
        command = [program, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]
        return pdf_text(tmp_path / f"{path.stem}.pdf")

    return compiled


@pytest.fixture(scope="session")
def postgresql():
    """A connection to a throwaway server, which listens only on a socket in its own folder."""
    programs = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    if not programs or os.name == "nt":  # under Wine they are seen, but cannot be run
        _missing("PostgreSQL, under /usr/lib/postgresql,")
    import psycopg

    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory(prefix="gainwood-pg-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs[-1] / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        options = f"-k {folder} -p 5432 -c listen_addresses='' -c fsync=off"
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            with psycopg.connect(
                host=folder, port=5432, user="test", dbname="postgres", autocommit=True
            ) as connection:
                yield connection
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")


@pytest.fixture(scope="session")
def mysql():
    """The same for MySQL."""
    if not (mysqld := shutil.which(os.environ.get("MYSQLD", "mysqld"))):
        _missing("MySQL, as mysqld on the PATH or in MYSQLD,")
    import pymysql

    with tempfile.TemporaryDirectory(prefix="gainwood-mysql-") as folder:
        socket = Path(folder, "socket")
        command = [mysqld, "--no-defaults", f"--datadir={folder}/data", f"--log-error={folder}/log"]
        command += ["--user=root"] * (os.geteuid() == 0)
        command += ["--innodb-flush-method=nosync", "--skip-log-bin", "--performance-schema=off"]
        subprocess.run([*command, "--initialize-insecure"], check=True)
        command += [f"--socket={socket}", "--skip-networking", "--mysqlx=off"]
        with subprocess.Popen(command) as server:
            try:
                while not socket.exists() and server.poll() is None:
                    time.sleep(0.05)
                with pymysql.connect(unix_socket=str(socket), user="root") as connection:
                    connection.query("CREATE DATABASE test")
                    connection.select_db("test")
                    yield connection
            finally:
                server.kill()


@pytest.fixture(params=["python", "sqlite", "duckdb", "postgresql", "mysql", "pmml", "workbook"])
def engine(request, tmp_path):
    """Exports a model, and gives its prediction for each row of cells, or None."""

    def run(model, cells):
        match request.param:
            case "python":
                return engines.by_python(model, cells, tmp_path)
            case "pmml":
                jpmml = request.getfixturevalue("jpmml")
                return engines.pmml_results(jpmml, model, cells, tmp_path)["prediction"].tolist()
            case "workbook":
                results = engines.calculated(model, engines.rows_of(cells), tmp_path, 4)
                return [None if result == "#N/A" else result for result, *_ in results]
        dialect = Dialect(request.param)
        return engines.by_sql(engines.database(request, dialect), dialect, model, cells, tmp_path)

    return run
