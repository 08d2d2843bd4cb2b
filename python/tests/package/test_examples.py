"""The examples, each started as its users would start it."""

import nbclient
import nbformat

from support import ROOT, run


def assert_is_the_quickstarts(output):
    merged, restored = output.replace(" ", "").split("[HUDI_DUPLICATE_KEY]", 1)
    assert "1updated,1inserted" in merged
    assert "|bolt|10|\n|nut|10|\n|pin|9|\n+" in merged
    assert "|bolt|10|\n|nut|4|\n+" in restored


def test_the_notebook(tmp_path):
    notebook = nbformat.read(ROOT / "examples/quickstart.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert_is_the_quickstarts(
        "".join(each.text for each in outputs if each.get("name") == "stdout")
    )


def test_the_script_under_spark_submit_whose_jvm_starts_first():
    assert_is_the_quickstarts(run("spark-submit", ROOT / "examples/quickstart.py"))
