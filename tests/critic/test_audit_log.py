"""What joining and trimming may never lose."""

from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from sensorloop.changes import audits
from sensorloop.changes.audits import AuditLog, AuditRow, CanaryResult
from sensorloop.changes.verdicts import ByCritic, Submission, Verdict
from tests.fakes.world import NOW


def row(number, input_size=10, summary="Fine."):
    verdict = Verdict(findings=[], summary=summary, verdict="GO", confidence="high")
    submission, at = Submission(description="x" * input_size), NOW + timedelta(hours=number)
    return AuditRow(id=str(number), at=at, model="m", was_retried=False, verdict=verdict, submission=submission)


def result(number, model="m", kind="canary", passed=True):
    at = NOW + timedelta(hours=number)
    return CanaryResult(at=at, model=model, kind=kind, passed=passed, disqualifies=not passed, blocker_recall=1)


def test_inputs_are_cut_before_verdicts_and_stay_cut():
    log = AuditLog(rows=[row(number, 90_000) for number in range(60)])
    whole = log.model_copy(deep=True)
    log.trim()

    assert [entry.submission is not None for entry in log.rows] == [False] * 16 + [True] * 44
    again = log.join(whole)
    again.trim()
    assert again == log


def test_the_log_is_bounded_in_rows_and_in_bytes():
    many, wordy = (
        AuditLog(rows=[*map(row, range(600))]),
        AuditLog(rows=[row(n, 90_000, "é" * 30_000) for n in range(99)]),
    )
    many.trim()
    wordy.trim()

    assert [entry.id for entry in many.rows] == [str(number) for number in range(100, 600)]
    assert len(wordy.model_dump_json().encode()) <= audits.MOST_VERDICT_BYTES + audits.MOST_INPUT_BYTES
    assert wordy.rows[-1] == row(98, 90_000, "é" * 30_000)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["canary", "qualification"]), st.booleans())))
def test_trimming_changes_no_critics_qualification(early):
    results = [result(number, *fields) for number, fields in enumerate(early)]
    log = AuditLog(canaries=results + [result(1000 + number, "busy") for number in range(audits.MOST_CANARIES)])
    before = [log.latest_test(ByCritic(model=name)) for name in "abc"]
    log.trim()

    assert [log.latest_test(ByCritic(model=name)) for name in "abc"] == before
    assert {(entry.model, entry.kind) for entry in log.canaries} >= {(entry.model, entry.kind) for entry in results}
    assert len(log.canaries) <= audits.MOST_CANARIES + 6


@given(st.sets(st.integers(0, 20)), st.sets(st.integers(0, 20)))
def test_a_join_holds_each_entry_of_either_side_once(ours, theirs):
    def log(numbers):
        return AuditLog(rows=[*map(row, sorted(numbers))], canaries=[*map(result, sorted(numbers))])

    assert log(ours).join(log(theirs)) == log(theirs).join(log(ours)) == log(ours | theirs)


def test_a_new_result_decides_even_if_its_clock_is_behind():
    log = AuditLog(canaries=[result(5)])
    log.add_canary(result(1, passed=False))

    assert log.join(AuditLog()).is_disqualified(ByCritic(model="m"))
