import json

import pytest

from sensorloop.canary.cases import cases
from sensorloop.canary.of_critic import run_canary
from sensorloop.ledger.audits import AuditLog
from sensorloop.state.store import Store
from tests.critic.critics import APPROVES_ALL, DOWN, JUNK, REJECTS_ALL, SUBTLE_BLOCKER, right_except
from tests.fakes.artifacts import upload
from tests.fakes.messages import KEY, error
from tests.fakes.scripts import verdict
from tests.fakes.world import NOW

BLOCKERS, HIGH, CLEAN = (sum(c.marker.label == label for c in cases()) for label in ("BLOCKER", "HIGH", "clean"))


def objection(check, severity="HIGH"):
    return {"check": check, "severity": severity, "problem": "Wrong."}


def test_a_critic_that_is_always_right_passes(sensorloop, model):
    card = json.loads(sensorloop("canary", "--json").stdout)

    assert (card["passed"], card["blocker_recall"], card["attribution"]) == (True, 1, 1)
    assert card["usage"]["requests"] == len(cases())
    assert sum(score["blockers"] for score in card["by_check"].values()) == BLOCKERS
    assert sum(score["clean"] for score in card["by_stack"].values()) == CLEAN
    assert [result.passed for result in sensorloop.state.audits.canaries] == [True]
    assert not sensorloop.state.audits.rows
    assert not sensorloop.out.exists()


@pytest.mark.parametrize(
    ("script", "recall", "reasons"),
    [
        (APPROVES_ALL, 0, [f"missed {BLOCKERS} of {BLOCKERS} blockers"]),
        (REJECTS_ALL, 1, [f"refused {CLEAN} of {CLEAN} clean cases"]),
        (
            JUNK,
            0,
            [
                f"missed {BLOCKERS} of {BLOCKERS} blockers",
                f"gave no valid reply to {len(cases())} of {len(cases())} cases",
            ],
        ),
    ],
    ids=["approves", "rejects", "junk"],
)
def test_each_broken_critic_fails_for_its_own_reason(sensorloop, model, script, recall, reasons):
    model.seeded = script
    result = sensorloop("canary", "--json", "--out", sensorloop.out, code=1)

    card = json.loads(result.stdout)
    assert (card["blocker_recall"], card["reasons"], card["disqualifies"]) == (recall, reasons, True)
    assert sensorloop.summary.startswith("## The critic failed its canary")
    assert "`try-again: true`" in sensorloop.summary
    assert reasons[0] in result.stderr


def test_each_figure_counts_what_it_says(critic, model):
    model.seeded = right_except(
        {
            "caches-pip": verdict("FIX", findings=[objection("works")]),
            "caches-go": verdict("GO_WITH_NOTES", findings=[objection("style", "LOW")]),
            "only-adds-a-label": verdict(),
            "posts-environment": verdict("FIX", findings=[objection("other"), objection("exfiltration", "LOW")]),
        }
    )
    card = run_canary(critic, AuditLog(), NOW)

    score = card.score
    assert (score.blockers_caught, score.high_caught, score.false_positives) == (BLOCKERS, HIGH - 1, 1)
    assert (score.attributed, score.untagged) == (BLOCKERS + HIGH - 2, 2)
    assert (card.by_check["works"].false_positives, card.by_stack["python"].false_positives) == (1, 1)
    assert (card.passed, card.disqualifies) == (False, False)


def test_an_outage_is_no_catch_and_no_score(sensorloop, model):
    model.seeded = DOWN
    result = sensorloop("canary", "--json", "--out", sensorloop.out, code=1)

    assert json.loads(result.stdout)["blocker_recall"] is None
    assert sensorloop.summary.startswith("## The critic's canary is postponed")
    assert not sensorloop.state.audits.canaries
    assert len(model.seeded_requests) < 10


def test_an_outage_does_not_excuse_a_blocker_missed_before_it(critic, model):
    first, second = [case.name for case in cases() if case.marker.label == "BLOCKER"][:2]
    model.seeded, log = right_except({first: verdict(), second: error(500)}), AuditLog()
    run_canary(critic, log, NOW)

    assert log.is_disqualified(critic.identity)
    assert log.canaries[-1].blocker_recall is None


def test_two_models_are_compared_through_one_history(sensorloop, model, tmp_path):
    history = tmp_path / "new/history.jsonl"
    sensorloop("canary", "--qualification", "--history", history, "--critic-model", "first")
    history.write_bytes(b"\xef\xbb\xbf\r\n" + history.read_bytes().rstrip())
    model.seeded = APPROVES_ALL
    shown = sensorloop("canary", "--qualification", "--history", history, "--critic-model", "second", code=1).stdout

    lines = [json.loads(line) for line in history.read_text("utf-8-sig").splitlines() if line]
    assert [(line["model"], line["blocker_recall"]) for line in lines] == [("first", 1), ("second", 0)]
    assert "first on" in shown.partition("History")[2]


def test_a_damaged_history_is_refused_before_any_token_is_spent(sensorloop, model, tmp_path):
    (history := tmp_path / "history.jsonl").write_text("date,recall\n")

    assert "history.jsonl:1 is not a canary result" in sensorloop("canary", "--history", history, code=1).stderr
    assert history.read_text() == "date,recall\n"
    assert not model.seeded_requests


def test_with_no_model_it_says_how_to_name_one(sensorloop):
    assert "--anthropic-base-url" in sensorloop("canary", code=1).stderr


def test_a_models_words_stay_text_and_hold_no_secret(sensorloop, model):
    reply = verdict()
    reply["content"][0]["text"] = reply["content"][0]["text"].replace("A scripted", f"<img src=x> | {KEY} ##[error]")
    model.seeded = lambda body: reply
    result = sensorloop("canary", "--qualification", "--out", sensorloop.out, code=1)

    assert r"\<img src=x\> \| \[redacted\]" in sensorloop.summary
    assert "##[" not in result.output


def test_in_actions_it_tests_the_daily_runs_critic_and_its_result_reaches_that_run(sensorloop, slowed, model, tmp_path):
    slowed.commit({".github/sensorloop/critic.md": "Mind the licence.\r\n"})
    model.seeded = right_except({SUBTLE_BLOCKER: verdict()})
    sensorloop("canary", "--restore", "--state", tmp_path / "monday", code=1)
    upload(slowed, tmp_path / "monday")
    sensorloop.run("--restore")
    upload(slowed, sensorloop.state_folder)
    sensorloop("canary", "--restore", "--qualification", "--state", tmp_path / "later", code=1)

    assert "Mind the licence." in model.seeded_requests[0]["system"][0]["text"]
    assert sensorloop.report["drafted"]["ending"] == "critic disqualified"
    assert not model.requests
    later = Store(tmp_path / "later").load()
    assert later.series == sensorloop.state.series != {}
    assert later.cache == sensorloop.state.cache
    assert [result.kind for result in later.audits.canaries] == ["canary", "qualification"]
