"""Six months, day by day, with a scripted model and a maintainer who reacts to its drafts."""

import json
import random
import shutil
from datetime import timedelta

from sensorloop.measure.scripts import built_in
from tests.fakes.scripts import always, investigating, verdict

REVIEWS, REPLIES = "pr_wait_hours", "issue_response_hours"
DAY = timedelta(days=1)
TURNED_ON, STATE_EXPIRES, RESUMED, DAYS = 14, 90, 130, 183
# What becomes of each draft in turn, two days after it is opened.
FATES = ["declined", "helps", "useless", "useless", "helps"]


class Project:
    """Both waits double every four weeks, until a change helps."""

    def __init__(self, world):
        self.world, self.start, self.rng = world, world.now, random.Random(1)
        self.helped, self.fates = set(), iter(FATES)

    def live_through(self, number):
        opened = self.start + number * DAY
        for metric in (REVIEWS, REPLIES):
            hours = 0.1 if metric in self.helped else 2 ** (number / 28)
            answered = opened + timedelta(seconds=round(3600 * hours * self.rng.uniform(0.9, 1.1)))
            self.world.open(metric == REVIEWS, opened).add("closed", answered)

    def look_at_drafts(self):
        for pull in self.world.bot_pulls():
            if not pull.closed_at(self.world.now) and self.world.now - pull.created_at >= 2 * DAY:
                fate = next(self.fates)
                pull.add("closed", self.world.now) if fate == "declined" else self.world.merge(pull.number)
                self.helped |= {pull.head.split("/")[2]} if fate == "helps" else set()


def test_six_months(sensorloop, github, world, model, tmp_path):
    project, statuses, story, escalated_on = Project(world), {}, [], []
    muted = ",".join(set(built_in()) - {REVIEWS, REPLIES})
    outputs = tmp_path / "outputs"
    for number in range(-60, 0):
        project.live_through(number)

    for number in range(DAYS):
        world.now = project.start + number * DAY
        project.look_at_drafts()
        if number == STATE_EXPIRES:
            shutil.rmtree(sensorloop.state_folder)
        if number == RESUMED:
            world.label(world.bot_pulls()[-1].number, "sensorloop:resume")
        model.agent = investigating({f"docs/day-{number}.md": "A change.\n"}, metric=REVIEWS)
        model.critic = always(verdict("FIX" if number == TURNED_ON else "GO"))
        switch = ["--enable-prs", str(number >= TURNED_ON)]

        outputs.write_text("")
        log = sensorloop.run("--mute-metrics", muted, *switch, env={"GITHUB_OUTPUT": str(outputs)}).stderr
        sensorloop.publish(*switch)
        project.live_through(number)

        tasks = sensorloop.state.ledger.tasks
        story += [(number, t.metric, str(t.status)) for t in tasks if statuses.get(t.id) != t.status]
        statuses = {task.id: task.status for task in tasks}
        watched = [task.metric for task in tasks if task.status == "under watch"]
        assert len(watched) == len(set(watched))
        assert sum(not pull.closed_at(world.now) for pull in world.bot_pulls()) <= 1
        assert number >= TURNED_ON or not github.writes
        if escalations := json.loads(outputs.read_text().splitlines()[-2]):
            escalated_on.append(number)
            assert "Decide what to do about first response to a pull request" in sensorloop.summary.partition("###")[0]
            assert "It needs a person" in log
            assert escalations[0]["body"].count("not improved") == 2
            assert f"`sensorloop:resume` to #{world.bot_pulls()[-1].number}." in escalations[0]["body"]

    assert [entry for entry in story if entry[2] != "proposed"] == [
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
        (48, REPLIES, "improved"),
        (76, REVIEWS, "not improved"),
        (76, REVIEWS, "unpublished"),
        (78, REVIEWS, "under watch"),
        # Nothing changes on day 90: every published task is read back from its pull request.
        (107, REVIEWS, "escalated"),
        (130, REVIEWS, "not improved"),
        (130, REVIEWS, "unpublished"),
        (132, REVIEWS, "under watch"),
        (161, REVIEWS, "improved"),
    ]
    assert escalated_on == list(range(107, RESUMED))
    assert len({pull.created_at.date() for pull in world.bot_pulls()}) == len(FATES)
