import os
from pathlib import Path

import pytest

os.environ.setdefault("OMP_NUM_THREADS", "1")  # Tests run in two processes, whose threads would fight for the cores.
# As oneDNN has them. Loading a part model would switch them off for all the tests after it.
os.environ.update(ONEDNN_PRIMITIVE_CACHE_CAPACITY="1024", LRU_CACHE_CAPACITY="1024")


@pytest.fixture(scope="session")
def shared_data():
    if not os.environ.get("SAMFORMER_DATA"):
        pytest.skip("needs the real datasets: set SAMFORMER_DATA to their folder")
    return Path(os.environ["SAMFORMER_DATA"]).absolute()
