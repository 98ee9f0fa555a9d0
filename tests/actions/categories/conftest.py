import pytest

from tests.topics import teach_topics


@pytest.fixture
def topics(engine, tmp_path):
    return teach_topics(engine, tmp_path)
