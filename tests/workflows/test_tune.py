from dataclasses import replace

import pytest

from limbsmith.arith.layout import layouts_of
from limbsmith.arith.scheme import Scheme
from limbsmith.errors import InputError
from limbsmith.fields.parser import parse_field
from limbsmith.plan.choices import Choices
from limbsmith.plan.files import parse_plan
from limbsmith.plan.module import Contents, build_module
from limbsmith.plan.planner import Candidate
from limbsmith.prove.claim import ProofError
from limbsmith.schedule.cost import Cost, Cycles
from limbsmith.targets.portable import PORTABLE64
from limbsmith.toolchain.timing import JOBS, Timing, field_entrant, race
from limbsmith.workflows import tune as tuning

FIELD = parse_field("2^127 - 1")


def tune(output):
    return tuning.tune(str(FIELD), PORTABLE64.name, output, None, "-O1", Choices(limbs=3))


def test_the_shortlist_has_the_leaders_and_the_best_of_each_kind_with_a_hope():
    chains = Choices().chains(PORTABLE64)
    three, four, five = (layouts_of(FIELD, count)[0] for count in (3, 4, 5))
    best = Scheme(PORTABLE64, three, "scheduled", "fold-factors", chains[0])
    *leaders, alike = (replace(best, carries=chain) for chain in chains[:5])
    others = [
        replace(best, product="comba"),
        replace(best, reduction="fold-columns"),
        replace(best, layout=four),
    ]
    repeat, hopeless = replace(alike, layout=four), replace(best, layout=five)
    cycles = {scheme: 100 + n for n, scheme in enumerate([*leaders, alike, *others, repeat])}
    ranking = [
        Candidate(scheme, Cost(0, 0, 0, {"any": Cycles(n, n)}))
        for scheme, n in (cycles | {hopeless: 200}).items()
    ]
    assert tuning.shortlist(ranking) == leaders + others


def test_a_race_interleaves_its_timers_and_keeps_their_figures_apart():
    calls = []

    class Scripted:
        def __init__(self, base):
            self.base = base

        def call_time(self, job, _steps):
            calls.append(self)
            return self.base + JOBS.index(job) + noise

    def rounds():
        nonlocal noise
        for number, delay in enumerate((9, 0, 2)):
            noise = delay
            yield number

    noise, timers = 0, [Scripted(10), Scripted(50)]
    assert race(timers, rounds()) == [
        {job: Timing(base + n, base + n + 2) for n, job in enumerate(JOBS)} for base in (10, 50)
    ]
    assert calls[-6 * len(JOBS) :] == timers * 3 * len(JOBS)


def test_the_fastest_that_proves_in_full_is_saved(tmp_path, monkeypatch):
    slowest_first = []

    def entered(module):
        slowest_first.append(module.scheme)
        return field_entrant(module)

    def scripted(timers, _rounds):
        return [dict.fromkeys(JOBS, Timing(100 - n, 100)) for n in range(len(timers))]

    def failing(scheme, contents):
        if contents == Contents() and scheme == slowest_first[-1]:
            raise ProofError("planted")
        return build_module(scheme, contents)

    monkeypatch.setattr(tuning, "field_entrant", entered)
    monkeypatch.setattr(tuning, "race", scripted)
    monkeypatch.setattr(tuning, "build_module", failing)
    tuned = tune(tmp_path / "plan")
    assert [each.scheme for each in tuned.ranking] == slowest_first[-2::-1]
    assert [(each.scheme, each.reason) for each in tuned.refused] == [
        (slowest_first[-1], "planted")
    ]
    assert parse_plan((tmp_path / "plan").read_bytes(), FIELD) == slowest_first[-2]


def test_a_target_that_this_cpu_lacks_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "runs_here", lambda _: False)
    monkeypatch.delattr(tuning, "plan")
    with pytest.raises(InputError, match="this CPU cannot run portable64"):
        tune(tmp_path / "plan")
