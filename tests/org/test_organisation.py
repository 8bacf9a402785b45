from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.activity.acted_on import Reviews, Tally, total
from sensorloop.changes.ledger import Ledger, Proposals
from sensorloop.changes.tasks import Status
from sensorloop.changes.verdicts import Contract
from sensorloop.metrics.figures import of_values
from sensorloop.report.markdown import render
from sensorloop.report.org.charts import Plot
from sensorloop.report.report import ActedOn
from sensorloop.trends.figures import percent
from sensorloop.trends.flags import assess
from sensorloop.trends.metric import Metric
from tests.org.builders import DAY, YESTERDAY, canary, organisation, pull, reviews, state, task


def test_the_queue_holds_rules_that_fire_often_and_are_rarely_acted_on_across_repositories():
    one = reviews(("spread", 3, 0, 0), ("rare", 4, 0, 0), ("borderline", 10, 4, 0), ("", 50, 0, 0))
    other = reviews(("spread", 2, 1, 0), ("loud", 30, 11, 9))

    org = organisation(state("acme/a", reviews=one), state("acme/b", reviews=other))

    assert [(key.rule, tally) for key, tally in org.reviews.tuning_queue] == [
        ("loud", Tally(30, 11, 9)),
        ("spread", Tally(5, 1, 0)),
    ]


ROWS = st.lists(st.tuples(st.sampled_from(["", "a", "b"]), st.integers(5, 9), st.integers(0, 3), st.integers(0, 2)))


@given(st.lists(ROWS, max_size=4))
def test_every_breakdown_adds_up_to_the_whole(repositories):
    summed = Reviews.summed([reviews(*rows) for rows in repositories])

    assert summed.tally.fired == sum(row[1] for rows in repositories for row in rows)
    assert total(summed.by_bot.values()) == total(summed.days.values()) == summed.tally
    assert total([*summed.by_severity.values(), summed.rule_only, summed.untagged]) == summed.tally


def test_a_stalled_repository_counts_towards_no_current_figure_but_its_miss_does():
    old = {"reviews": reviews(("a", 9, 0, 0)), "waiting": [pull(1, 30)], "enable_prs": True, "is_flagged": True}

    org = organisation(state("acme/weekend", days_ago=3), state("acme/stopped", 4, canaries=[canary(0.5, 5)], **old))

    assert [member.name for member in org.silent] == ["acme/stopped"]
    assert (org.reviewed, org.alarms, org.with_prs_on, org.this_week) == ([], [], [], [])
    assert org.worst_recall.member.name == "acme/stopped"


def test_the_worst_recall_is_of_each_subjects_latest_score():
    replaced = [canary(0.2, 20, model="old"), canary(1, 10, model="new"), canary(0.9, 5, kind="review bot", model="b")]
    outage = [canary(0.8, 9), canary(None, 2)]

    org = organisation(state("acme/a", canaries=replaced), state("acme/b", canaries=outage))

    assert [recall.latest.blocker_recall for recall in org.recalls] == [0.8, 0.9, 1]


def test_a_state_with_only_canary_results_is_not_stalled_between_weekly_runs():
    only = replace(state(canaries=[canary(1, 8)]), last_run=None)

    assert organisation(only).silent == []


TASKS = [
    task(1, Status.IMPROVED, outcome="improved"),
    task(2, Status.ESCALATED, outcome="not_improved"),
    task(3, Status.REVERTED, "open", "system"),
    task(4, Status.DECLINED, "open", "author"),
    task(5, Status.STALE),
    task(6, Status.HANDED_OVER, pull=None),
    task(7, Status.IMPROVED, outcome="improved", by_person=True),
    *(task(8, status, pull=None) for status in (Status.FINDING, Status.REJECTED, Status.UNPUBLISHED)),
]


def test_the_loops_record_counts_only_its_own_proposals_that_reached_a_person():
    record = Proposals.of([Ledger(tasks=TASKS)])

    def numbers(fates):
        return fates.merged, fates.declined, fates.stale, fates.open

    assert {name: numbers(f) for name, f in record.by_metric.items()} == {"wait": (2, 0, 1, 1), "open": (1, 1, 0, 0)}
    assert {name: f.total for name, f in record.by_blocker.items()} == {"maintainer": 4, "author": 1, "system": 1}
    assert [outcome for outcome, n in record.overall.outcomes.items() if n] == ["improved", "not improved", "reverted"]


def test_the_summary_gives_the_record_only_when_there_is_one():
    def section(made):
        return render("summary/acted_on.md.j2", report={"acted_on": ActedOn.of(made)}, terminal=False, most=10).strip()

    cut = state(tasks=TASKS)
    cut.ledger.forgotten_until = YESTERDAY

    assert section(state(tasks=[task(1, Status.PROPOSED)], reviews=reviews())) == ""
    assert "3 merged (1 improved, 1 not improved, 1 reverted), 1 declined, 1 left stale. The oldest" in section(cut)
    assert "| Blocker: author | 0 | 1 | 0 |" in section(cut)


@pytest.mark.parametrize(("rate", "shown"), [(1, "100%"), (0.999, "99%"), (0.001, "1%"), (0, "0%"), (2 / 3, "67%")])
def test_only_all_is_a_hundred_percent(rate, shown):
    assert percent(rate) == shown


@given(
    st.dictionaries(st.integers(0, 200), st.floats(-1e15, 1e15)),
    st.sampled_from(["", "hours", "%"]),
    st.sampled_from(["daily", "level"]),
)
def test_a_plot_stays_in_its_box_and_draws_no_missing_week(days, unit, shape):
    values = {YESTERDAY - back * DAY: round(value, 3) for back, value in days.items()}

    metric = Metric("m", "M", unit, shape=shape)
    plot = Plot.of(of_values(metric, assess(metric, values, YESTERDAY), values, YESTERDAY), values, YESTERDAY, [])

    points = [point for stretch in plot.stretches for point in stretch]
    assert len(points) == len({back // 7 for back in days if back < 7 * len(plot.weeks)})
    assert 0 <= plot.y(plot.usual or 0) <= 100
    assert all(0 <= x <= 100 and 0 <= y <= 100 for x, y in points)


def test_the_critic_of_code_is_a_subject_of_its_own_and_a_miss_counts_in_an_unfinished_run():
    code = Contract(schema_version=1, prompt_version=1, checklist_version=1, digest="d", suite="code")
    results = [canary(1, 9), canary(None, 5, missed_blockers=["a-case"]), canary(1, 1, contract=code)]

    recalls = organisation(state(canaries=results)).recalls

    assert [(r.role, r.has_missed) for r in recalls] == [("critic of proposals", True), ("critic of code", False)]


def test_findings_are_compared_only_with_a_period_that_is_wholly_kept():
    found = reviews(("a", 10, 5, 0))
    found.days[YESTERDAY - 150 * DAY] = Tally(20, 2)

    assert [organisation(state(reviews=found), days=days).findings(1).fired for days in (90, 100)] == [20, 0]


def test_a_bot_with_no_finding_in_half_a_year_is_not_at_work():
    assert organisation(state(reviews=Reviews(pulls=30))).reviewed == []
