"""Ready scripts for the agent and the critic."""

import re

from tests.fakes.messages import call, turn, verdict

__all__ = ["FILES", "adopting", "always", "conclusion", "dossier_of", "investigating", "result_id", "verdict"]

FILES = {"docs/reviewing.md": "Any maintainer may take a first review.\n"}


def always(reply):
    return lambda body: reply


def dossier_of(body):
    return body["messages"][0]["content"][0]["text"]


def result_id(body, source):
    """Of the latest result from a tool, or of the last part of the dossier with that source."""
    blocks = [block for message in body["messages"][::2] for block in message["content"]]
    said = "\n".join(block.get("text") or block["content"] for block in blocks)
    return re.findall(rf'Result (r\d+)\n<untrusted source="{source}', said)[-1]


def conclusion(metric, change=True, **overrides):
    causes = [
        {"claim": "Reviewers went quiet.", "verdict": "supported", "because": "Two stopped.", "evidence": ["r1"]},
        {"claim": "More work arrived.", "verdict": "ruled out", "because": "Arrivals are level.", "evidence": ["r2"]},
    ]
    draft = {"title": "Share first reviews", "description": "Any maintainer may review.", "branch": "share-reviews"}
    arguments = {"metric": metric, "finding": "Two reviewers went quiet.", "causes": causes, "blocker": "maintainer"}
    return call("conclude", **arguments | ({"change": draft} if change else {}) | overrides)


def investigating(files=FILES, metric=None, stage=(), **overrides):
    """An agent that stages `files` and concludes at once, on `metric` or else the first candidate."""

    def script(body):
        offered = re.findall(r"^# Candidate (\w+): ", dossier_of(body), re.MULTILINE)
        writes = [call("write_file", path=path, content=content) for path, content in files.items()]
        chosen = metric if metric in offered else offered[0]
        return turn(*writes, *stage, conclusion(chosen, change=bool(files or stage), **overrides))

    return script


def adopting(name, *adaptation, finding="The counts point to it."):
    """An agent that adopts the remedy of that name or, given further calls, stages it and makes those."""

    def script(body):
        (remedy,) = re.findall(rf'Result (r\d+)\n<untrusted source="remedy of \w+">\n{name}:', dossier_of(body))
        if adaptation:
            return turn(call("stage_remedy", remedy=remedy), *adaptation)
        return turn(call("adopt_remedy", remedy=remedy, finding=finding))

    return script
