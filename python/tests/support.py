"""What several of the tests use."""

import os
import socket
import subprocess
import time
from contextlib import closing
from pathlib import Path

from pyhive import hive

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    """Runs a command that must succeed, and returns its output."""
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_text(rows):
    """Rows in order, each spelled ``a|b``."""
    return sorted("|".join(map(str, row)) for row in rows)


class Server:
    """``COMMAND --serve`` on a free port of loopback, with a catalog of its own."""

    def __init__(self, command, folder, **environment):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._log = folder / "server.log"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [command, "--serve", "--hiveconf", f"hive.server2.thrift.port={self.port}"],
                cwd=folder,
                env={**os.environ, "HUDI_SQL_HOME": str(folder), **environment},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def __enter__(self):
        while self._process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.5)
        raise AssertionError(f"The server ended:\n{self._log.read_text()}")

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

    def rows(self, sql):
        with closing(hive.connect("127.0.0.1", self.port)) as connection:
            cursor = connection.cursor()
            cursor.execute(sql)
            return as_text(cursor.fetchall())
