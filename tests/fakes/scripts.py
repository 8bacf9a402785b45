"""Ready scripts for the agent and the critic."""

import re

from tests.fakes.messages import call, turn, verdict

__all__ = ["FILES", "always", "conclusion", "investigating", "verdict"]

FILES = {"docs/reviewing.md": "Any maintainer may take a first review.\n"}


def always(reply):
    return lambda body: reply


def conclusion(metric, change=True, **overrides):
    causes = [
        {"claim": "Reviewers went quiet.", "verdict": "supported", "because": "Two stopped.", "evidence": ["r1"]},
        {"claim": "More work arrived.", "verdict": "ruled out", "because": "Arrivals are level.", "evidence": ["r2"]},
    ]
    draft = {"title": "Share first reviews", "description": "Any maintainer may review.", "branch": "share-reviews"}
    arguments = {"metric": metric, "finding": "Two reviewers went quiet.", "causes": causes, "blocker": "maintainer"}
    return call("conclude", **arguments | ({"change": draft} if change else {}) | overrides)


def investigating(files=FILES, metric=None, stage=(), **overrides):
    """An agent that reads two breakdowns, stages `files` and concludes, on `metric` or else the first candidate."""

    def script(body):
        offered = re.findall(r"^- (\w+): ", body["messages"][0]["content"][0]["text"], re.MULTILINE)
        if len(body["messages"]) == 1:
            return turn(call("reviewer_activity"), call("arrivals_and_answers", kind="pulls"))
        writes = [call("write_file", path=path, content=content) for path, content in files.items()]
        chosen = metric if metric in offered else offered[0]
        return turn(*writes, *stage, conclusion(chosen, change=bool(files or stage), **overrides))

    return script
