import pytest

from tests.annotate.projects import TEAM, Worker, write_inputs
from tests.commands import invoke


@pytest.fixture
def inputs(tmp_path):
    return write_inputs(tmp_path)


@pytest.fixture
def project(tmp_path, inputs):
    invoke("annotate", "add", tmp_path / "party.sqlite", *inputs)
    return tmp_path / "party.sqlite"


@pytest.fixture
def team(project):
    return [Worker(project, name) for name in TEAM]
