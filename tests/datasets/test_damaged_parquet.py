"""A damaged Parquet file is read, or gets a short error that names it."""

import json
from collections import Counter
from datetime import date, time
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fewfit.datasets.new_rows import read_like
from fewfit.datasets.prepare import prepare
from fewfit.errors import InputError
from fewfit.specs import DatasetSpec
from mutations import mutated

ROWS = 40
WRITERS = [
    {"compression": "none"},
    {"compression": "none", "use_dictionary": False, "store_schema": False},
    {"compression": "snappy", "row_group_size": 25},
    {"compression": "zstd", "data_page_version": "2.0", "write_page_checksum": True},
]


def orders():
    random = np.random.default_rng(0)
    small = random.integers(1, 12, ROWS)
    frame = pd.DataFrame(
        {
            "price": random.normal(20, 4, ROWS),
            "count": small,
            "town": random.choice(["Zürich", "Åre", "Łódź", None], ROWS),
            "route": pd.Categorical(random.choice(["air", "sea"], ROWS)),
            "size": pd.Categorical(small % 3),
            "gift": small % 2 == 0,
            "sent": pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(small, unit="D"),
            "due": [date(2024, 2, day) for day in small],
            "hour": [time(hour) for hour in small],
            "wait": pd.to_timedelta(small, unit="h"),
            "fee": [Decimal(int(number)) / 4 for number in small],
            "late": np.where(np.arange(ROWS) % 2, "yes", "no"),
        }
    )
    return pa.Table.from_pandas(frame)


def read(path):
    return prepare(DatasetSpec("orders", path=str(path), target="late"), [])


def refuses(path, cause):
    return pytest.raises(InputError, match=rf"^{path.name}: .*{cause}")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "orders.parquet"


def test_a_page_is_checked_against_its_checksum(path):
    table = orders()
    pq.write_table(table, path, compression="none", write_page_checksum=True)
    price = np.float64(table["price"][3].as_py())
    path.write_bytes(path.read_bytes().replace(price.tobytes(), (price + 1).tobytes(), 1))
    with refuses(path, "checksum"):
        read(path)


@pytest.mark.parametrize("text", ["Zürich", "town"])
def test_a_value_or_name_must_be_utf_8(path, text):
    pq.write_table(orders(), path, compression="none", store_schema=False)
    path.write_bytes(path.read_bytes().replace(text.encode(), b"\xff" + text.encode()[1:]))
    with refuses(path, "cannot be read as Parquet"):
        read(path)


@pytest.mark.parametrize("record", ["{", "[1]", json.dumps({"columns": [3]})])
def test_the_record_that_pandas_adds_must_be_readable(path, record):
    pq.write_table(orders().replace_schema_metadata({"pandas": record}), path)
    with refuses(path, "pandas"):
        read(path)


@pytest.mark.slow
def test_a_thousand_mutations_give_a_table_or_a_short_error(path):
    originals = []
    for options in WRITERS:
        pq.write_table(orders(), path, **options)
        originals.append((path.read_bytes(), read(path)))
    outcomes = Counter()
    for seed in range(1000):
        content, table = originals[seed % len(originals)]
        path.write_bytes(mutated(content, np.random.default_rng(seed)))
        for reader, arguments in (read, ()), (read_like, (table.readings, table.schema)):
            try:
                reader(path, *arguments)
                outcomes["read"] += 1
            except InputError as error:
                message = str(error)
                assert message.startswith(f"{path.name}: "), seed
                assert len(message) < 400 and len(message.splitlines()) == 1, seed
                outcomes["refused"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > 200
