"""pip builds the package from git, where there are no jars yet."""

import os
import re
import sys
import zipfile

from support import ROOT, run


def test_install_from_git(tmp_path):
    repository, site = tmp_path / "hudi-sql.git", tmp_path / "site"
    run("git", "init", "--bare", repository)
    git = ["git", "--git-dir", repository, "--work-tree", ROOT]
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "test")

    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-cache-dir"]
    run(*install, "--target", site, f"git+{repository.as_uri()}")

    version, jar = run(
        sys.executable,
        "-c",
        "import hudi_sql; print(hudi_sql.__version__); print(hudi_sql.jar_path())",
        env={**os.environ, "PYTHONPATH": str(site)},
    ).splitlines()
    assert version == re.search("<version>(.*?)<", (ROOT / "pom.xml").read_text())[1]
    jars = sorted(site.glob("hudi_sql/runtime/*.jar"))
    assert [each.name for each in jars] == [f"hudi-sql-spark{n}-{version}.jar" for n in (3, 4)]
    assert jar in map(str, jars)
    for each in jars:
        with zipfile.ZipFile(each) as packed:
            assert "io/hudisql/HudiSqlExtension.class" in packed.namelist()
