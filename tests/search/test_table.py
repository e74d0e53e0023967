"""The hash table that the compiled searches share."""

from random import Random

from builds import uncompiled

Table = uncompiled("tttcore._search.table").Table


def random_keys(count):
    rng = Random(0)
    return [rng.getrandbits(64) | 1 for _ in range(count)]


def test_it_forgets_nothing_while_it_can_grow():
    table, keys = Table(20, 1 << 20), random_keys(5000)
    for data, key in enumerate(keys, start=1):
        table.put(key, data % 7, data, 0)
    for data, key in enumerate(keys, start=1):
        assert (table.get(key, data % 7), table.get(key, 7)) == (data, 0)


def test_when_full_it_stays_bounded_and_keeps_what_cost_most_work():
    table, (dear, *cheap) = Table(20, 2000), random_keys(10_000)
    table.put(dear, 0, 123, 10**6)
    for data, key in enumerate(cheap, start=1):
        table.put(key, 0, data, 0)
    kept = {data: found for data, key in enumerate(cheap, start=1) if (found := table.get(key, 0))}
    assert 1000 < len(kept) < 2000
    assert list(kept) == list(kept.values())
    assert table.get(dear, 0) == 123
