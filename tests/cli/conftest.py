import json

import pytest

from triage.cli import arguments, main


@pytest.fixture
def triage(capsys):
    def run(*words, status=0):
        assert main.run(arguments.parse(list(map(str, words)))) == status
        run.out, run.err = capsys.readouterr()
        return [json.loads(line) for line in run.out.split("\n") if line] if "--json" in words else run.out

    return run
