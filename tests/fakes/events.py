import json
from pathlib import Path


def comment_event(
    issue, body="@sensorloop why?", login="maintainer-1", association="MEMBER", kind="User", action="created"
):
    """The environment of a run that a comment started."""
    comment = {
        "id": 1,
        "body": body,
        "author_association": association,
        "user": login and {"login": login, "type": kind},
    }
    path = Path("event.json").absolute()
    path.write_text(json.dumps({"action": action, "issue": {"number": issue}, "comment": comment}))
    return {"GITHUB_EVENT_NAME": "issue_comment", "GITHUB_EVENT_PATH": str(path)}
