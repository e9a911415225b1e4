"""The conda that remembers gives what the real one gives."""

import json
import os
import subprocess
from pathlib import Path

from earthmake.runner import conda, quick_conda

SHOWN = ("PATH", "CONDA_PREFIX", "PLANTED")


def activated(variables, folder):
    """The variables that a job gets, by the commands that Snakemake runs."""
    info = subprocess.run(["bash", "-c", "conda info --json"], env=variables, capture_output=True, check=True).stdout
    command = f"source {json.loads(info)['conda_prefix']}/bin/activate '{folder}'; printenv {' '.join(SHOWN)}"
    done = subprocess.run(["bash", "-c", command], env=variables, capture_output=True, text=True, check=True)
    return dict(zip(SHOWN, done.stdout.splitlines(), strict=True))


def build(folder, script, value):
    for path in (folder / "conda-meta/history", folder / "etc/conda/activate.d" / script):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"export PLANTED={value}\n" if path.suffix else "")
    folder.with_suffix(".env_setup_done").touch()


def test_an_activation_is_remembered_until_the_path_or_the_environment_changes(monkeypatch):
    monkeypatch.setenv("PATH", conda.conda_variables().get("PATH", os.environ["PATH"]))
    monkeypatch.setenv("EARTHMAKE_HOME", str(Path("home").absolute()))
    folder = conda.environments() / "one_"
    build(folder, "a.sh", "first")
    quick = os.environ | quick_conda.variables()

    first = activated(quick, folder)
    assert (first["CONDA_PREFIX"], first["PLANTED"]) == (str(folder), "first")
    assert first["PATH"].startswith(f"{folder}/bin:")
    (remembered,) = Path("home/quick-conda").glob("*/one_*.sh")
    remembered.write_text(remembered.read_text().replace("# end", "export PLANTED=remembered\n# end"))
    assert activated(quick, folder)["PLANTED"] == "remembered"
    remembered.write_text("export PLANTED=cut")
    assert activated(quick, folder) == first
    (remembered.parent / "bin/activate").write_text("")
    assert activated(os.environ | quick_conda.variables(), folder) == first

    assert activated(quick | {"PATH": quick["PATH"] + ":/further"}, folder)["PATH"].endswith(":/further")
    build(folder, "b.sh", "second")
    assert activated(quick, folder)["PLANTED"] == "second"
