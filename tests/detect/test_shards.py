from samformer.detect.shards import Shard


def test_items_are_shared_by_cost_and_keep_their_order():
    shares = [Shard("cpu", rank, 2).share([1, 9, 2, 3, 4], float) for rank in range(2)]
    assert shares == [[1, 9], [2, 3, 4]]
