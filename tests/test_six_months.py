"""Six months with a scripted model and a maintainer who reacts to its drafts."""

import json
import shutil
from datetime import timedelta

from sensorloop.metrics.scripts import built_in
from tests.fakes.scripts import always, investigating, verdict

REVIEWS, REPLIES = "pr_wait_hours", "issue_response_hours"
DAY = timedelta(days=1)
TURNED_ON, STATE_EXPIRES, RESUMED = 14, 90, 130
# What becomes of each draft in turn, two days after it is opened.
FATES = ["declined", "helps", "useless", "useless", "helps"]
STORY = [
    (0, REVIEWS, "finding"),
    (1, REPLIES, "finding"),
    (7, REVIEWS, "finding"),
    (8, REPLIES, "finding"),
    (14, REVIEWS, "rejected"),
    (15, REVIEWS, "unpublished"),
    (17, REVIEWS, "declined"),
    (17, REPLIES, "unpublished"),
    (19, REPLIES, "under watch"),
    (45, REVIEWS, "unpublished"),
    (47, REVIEWS, "under watch"),
    (48, REPLIES, "inconclusive"),  # only back at its usual level
    (76, REVIEWS, "not improved"),
    (76, REVIEWS, "unpublished"),
    (78, REVIEWS, "under watch"),
    # Nothing changes on day 90: every published task is read back from its pull request.
    (107, REVIEWS, "escalated"),
    (111, REPLIES, "improved"),  # at its second reading
    (130, REVIEWS, "not improved"),
    (130, REVIEWS, "unpublished"),
    (132, REVIEWS, "under watch"),
    (161, REVIEWS, "improved"),
]
# The last day of each pause, watch and escalation. Whatever came too early would have come by then, so the days
# before it need no run.
STILL_WAITING = [6, 13, 16, 44, 75, 106, 129, 160]
RUNS = sorted({*(day for day, _, _ in STORY), *STILL_WAITING, STATE_EXPIRES})


class Project:
    """Answers come within the hour until four weeks before the first run, and then take days until a change helps."""

    def __init__(self, world):
        self.world, self.start, self.next_day = world, world.now, -90
        self.helped, self.fates = set(), iter(FATES)

    def live_until(self, number):
        for past in range(self.next_day + self.next_day % 2, number, 2):
            opened = self.start + past * DAY
            for metric in (REVIEWS, REPLIES):
                hours = 0.5 if metric in self.helped or past < -28 else 100
                self.world.open(metric == REVIEWS, opened).add("closed", opened + timedelta(hours=hours))
        self.next_day, self.world.now = number, self.start + number * DAY

    def look_at_drafts(self):
        for pull in self.world.bot_pulls():
            if not pull.closed_at(self.world.now) and self.world.now - pull.created_at >= 2 * DAY:
                fate = next(self.fates)
                pull.add("closed", self.world.now) if fate == "declined" else self.world.merge(pull.number)
                self.helped |= {pull.head.split("/")[2]} if fate == "helps" else set()


def test_six_months(sensorloop, github, world, model, tmp_path):
    project, statuses, story, escalated_on = Project(world), {}, [], []
    others = {script.metric.problem for script in built_in().values()} - {REVIEWS, REPLIES}
    outputs = tmp_path / "outputs"

    for number in RUNS:
        project.live_until(number)
        project.look_at_drafts()
        if number == STATE_EXPIRES:
            shutil.rmtree(sensorloop.state_folder)
        if number == RESUMED:
            world.label(world.bot_pulls()[-1].number, "sensorloop:resume")
        model.agent = investigating({f"docs/day-{number}.md": "A change.\n"}, metric=REVIEWS)
        model.critic = always(verdict("FIX" if number == TURNED_ON else "GO"))
        switch = ["--enable-prs", str(number >= TURNED_ON)]

        muted = ",".join({*others, "prs_awaiting_review"})
        outputs.write_text("")
        log = sensorloop.run("--mute-metrics", muted, *switch, env={"GITHUB_OUTPUT": str(outputs)}).stderr
        if number < 2 or (sensorloop.out / "proposal").exists():
            sensorloop.publish(*switch)

        tasks = sensorloop.state.ledger.tasks
        story += [(number, t.metric, str(t.status)) for t in tasks if statuses.get(t.id) != t.status]
        statuses = {task.id: task.status for task in tasks}
        watched = [task.metric for task in tasks if task.status == "under watch"]
        assert len(watched) == len(set(watched))
        assert sum(not pull.closed_at(world.now) for pull in world.bot_pulls()) <= 1
        assert number >= TURNED_ON or not github.writes
        if escalations := json.loads(outputs.read_text().splitlines()[-2]):
            escalated_on.append(number)
            assert "Decide what to do about first response to a pull request" in sensorloop.summary
            assert "It needs a person" in log
            assert escalations[0]["body"].count("Not improved") == 2
            assert f"`sensorloop:resume` to #{world.bot_pulls()[-1].number}." in escalations[0]["body"]

    assert [entry for entry in story if entry[2] != "proposed"] == STORY
    assert not sensorloop.state.ledger.strikes(REPLIES)
    assert escalated_on == [107, 111, RESUMED - 1]
    assert len({pull.created_at.date() for pull in world.bot_pulls()}) == len(FATES)
