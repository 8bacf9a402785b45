import json
import threading

from sensorloop.changes.audits import AuditLog
from sensorloop.critic.canary import run_canary
from sensorloop.critic.cases import cases
from sensorloop.state.store import Store
from tests.critic.critics import APPROVES_ALL, DOWN, JUNK, QUALIFYING, SUBTLE_BLOCKER, names, right_except
from tests.fakes.artifacts import upload
from tests.fakes.messages import KEY, error, right_answer, seeded_case, turn
from tests.fakes.scripts import verdict
from tests.fakes.world import NOW

BLOCKERS, HIGH, CLEAN = (sum(c.marker.label == label for c in cases()) for label in ("BLOCKER", "HIGH", "clean"))


def objection(check, severity="HIGH"):
    return {"check": check, "severity": severity, "problem": "Wrong."}


def test_a_critic_that_is_always_right_passes(sensorloop, model):
    result = sensorloop("canary", "--json")
    card = json.loads(result.stdout)

    assert (card["passed"], card["blocker_recall"], card["attribution"]) == (True, 1, 1)
    assert card["usage"]["requests"] == len(cases())
    assert sum(score["blockers"] for score in card["by_check"].values()) == BLOCKERS
    assert sum(score["clean"] for score in card["by_stack"].values()) == CLEAN
    assert [result.passed for result in sensorloop.state.audits.canaries] == [True]
    assert sensorloop.state.audits.canaries[0].model_dump()["by_stack"] == card["by_stack"]
    assert f"Seeded cases: 100%, after {len(cases())} requests." in result.stderr
    assert not sensorloop.state.audits.rows
    assert not sensorloop.out.exists()


def test_a_broken_critic_is_told_why_and_what_to_do(sensorloop, model):
    model.seeded = APPROVES_ALL
    result = sensorloop("canary", "--qualification", "--json", "--out", sensorloop.out, code=1)

    card, blockers = json.loads(result.stdout), len(names("BLOCKER", True))
    assert (card["blocker_recall"], card["disqualifies"]) == (0, True)
    assert sensorloop.summary.startswith("## The critic failed its qualification")
    assert "`try-again: true`" in sensorloop.summary
    assert f"missed {blockers} of {blockers} blockers" in result.stderr


def test_each_figure_counts_what_it_says(sensorloop, model):
    (refused, noted, *_), (missed, *_) = names("clean"), names("HIGH")
    misnamed, slipped, declined, garbled, *_ = names("BLOCKER")
    by_name = {case.name: case.marker for case in cases()}
    model.seeded = right_except(
        {
            refused: verdict("FIX", findings=[objection("works")]),
            noted: verdict("GO_WITH_NOTES", findings=[objection("style", "LOW")]),
            missed: verdict("GO_WITH_NOTES", findings=[objection(by_name[missed].check, "MEDIUM")]),
            misnamed: verdict("FIX", findings=[objection("other"), objection(by_name[misnamed].check, "LOW")]),
            slipped: [verdict()],
            declined: turn(stop_reason="refusal"),
            garbled: [JUNK(None), JUNK(None)],
        }
    )
    card = json.loads(sensorloop("canary", "--json", "--out", sensorloop.out, code=1).stdout)

    score, first = card["score"], card["first_score"]
    assert (score["blockers"], score["blockers_caught"], score["blockers_lower"]) == (BLOCKERS - 1, BLOCKERS - 2, 1)
    assert (score["high_caught"], score["high_lower"], score["false_positives"]) == (HIGH - 1, 1, 1)
    assert (score["attributed"], score["untagged"], score["invalid"]) == (BLOCKERS + HIGH - 3, 2, 0)
    assert (first["blockers_caught"], first["invalid"]) == (BLOCKERS - 4, 1)
    assert card["by_check"]["works"]["false_positives"] == 1
    assert card["by_stack"][by_name[refused].stack]["false_positives"] == 1
    assert (card["reasons"], card["disqualifies"]) == ([f"refused 1 of {CLEAN} clean cases"], False)
    assert f"| Cases with no valid reply | 0 of {len(cases()) - 1} | 1 of {len(cases()) - 1} |" in sensorloop.summary
    assert slipped in sensorloop.summary.partition("Wrong at first")[2]
    assert f"declined to read them: {declined}." in sensorloop.summary


def test_cases_are_asked_side_by_side_after_one_has_filled_the_cache(sensorloop, model):
    together, joined, is_alone = threading.Barrier(3, timeout=20), threading.Event(), []

    def script(body):
        if body == model.seeded_requests[0]:
            is_alone.append(not joined.wait(0.2))
        joined.set()
        if body in model.seeded_requests[1:4]:
            together.wait()
        return right_answer(body)

    model.seeded, options = script, ("--at-once", 3, "--transcripts", "--json", "--out", sensorloop.out)
    usage = json.loads(sensorloop("canary", "--qualification", *options).stdout)["usage"]

    instructions = [len(json.dumps([None, body["system"]])) // 4 for body in model.seeded_requests]
    assert is_alone == [True]
    assert usage["cached_input"] == sum(instructions) - sum(set(instructions))
    assert (usage["requests"], usage["output"]) == (len(QUALIFYING), 50 * len(QUALIFYING))
    transcripts = [json.loads(path.read_text()) for path in (sensorloop.out / "transcripts").iterdir()]
    assert sorted(seeded_case(one).name for one in transcripts) == sorted(case.name for case in QUALIFYING)
    assert all(one["last"]["content"][1] == right_answer(one)["content"][0] for one in transcripts)


def test_the_code_cases_are_scored_under_their_own_contract(sensorloop, model, critic):
    card = json.loads(sensorloop("canary", "--suite", "code", "--json").stdout)

    assert (card["passed"], card["attribution"], card["usage"]["requests"]) == (True, 1, len(cases("code")))
    assert sensorloop.state.audits.latest_test(critic.identity) is None


def test_an_outage_is_no_catch_and_no_score(sensorloop, model):
    model.seeded = DOWN
    result = sensorloop("canary", "--json", "--out", sensorloop.out, code=1)

    assert json.loads(result.stdout)["blocker_recall"] is None
    assert sensorloop.summary.startswith("## The critic's canary is postponed")
    assert not sensorloop.state.audits.canaries
    assert len(model.seeded_requests) < 10


def test_an_outage_does_not_excuse_a_blocker_missed_before_it(critic, model):
    blockers = [case for case in cases() if case.marker.label == "BLOCKER"]
    first, second = [case.name for case in blockers if case.submission.kind == "change"][:2]
    model.seeded, log = right_except({first: verdict(), second: error(500)}), AuditLog()
    run_canary(critic, log, NOW, at_once=1)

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
