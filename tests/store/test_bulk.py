import numpy as np
import pytest

from triage.store.bulk import among, integer_columns


@pytest.mark.parametrize("count", [0, 1, 30_000])
def test_integers_go_in_and_come_out_whole_and_in_order(engine, count):
    values = np.random.default_rng(0).integers(-(10**9), 10**9, count) // 10 ** (np.arange(count) % 9)
    with engine.database.reading() as connection:
        assert integer_columns(connection, among(values))[0].tolist() == values.tolist()
