"""How every section of the benchmark prints its lines."""


def report(work, measured, target, is_met):
    print(f"{work:34} {measured:58} {target:10} {'met' if is_met else 'NOT MET'}", flush=True)


def agree(work, ours, theirs):
    if ours != theirs:
        raise SystemExit(f"{work}: tttcore answers {ours}, but {theirs} was expected")
