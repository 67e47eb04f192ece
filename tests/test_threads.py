from itertools import count

import pytest

from samformer.threads import ahead


def test_items_keep_their_order_and_an_error_comes_in_its_turn():
    items = ahead(1 / number for number in (1, 2, 0, 4))
    assert [next(items), next(items)] == [1, 0.5]
    with pytest.raises(ZeroDivisionError):
        next(items)


def test_an_endless_source_is_read_only_a_little_ahead():
    source = count()
    items = ahead(source, 3)
    assert next(items) == 0
    items.close()
    assert next(source) <= 4
