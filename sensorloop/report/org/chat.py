"""The digest for Teams and for Slack. Outside text goes only into elements in which neither reads markup."""

import httpx2

from sensorloop.errors import SensorloopError
from sensorloop.report.org.digest import DigestLine, OrgDigest, Section
from sensorloop.text import Json

_OPEN_DASHBOARD = "Open the dashboard"


def teams_message(digest: OrgDigest) -> Json:
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": adaptive_card(digest)}
    return {"type": "message", "attachments": [attachment]}


def adaptive_card(digest: OrgDigest) -> Json:
    body = [
        _paragraph(_run(digest.title, size="Large", weight="Bolder")),
        _paragraph(_run(digest.subtitle, isSubtle=True), spacing="None"),
    ]
    for section in digest.sections:
        heading = _run(section.title, weight="Bolder", color="Attention" if section.is_urgent else "Default")
        body.append(_paragraph(heading, spacing="Medium", separator=True))
        body += [_paragraph(_subject_run(line), _run(f": {line.text}")) for line in section.lines]
        body += [_paragraph(_run(f"and {section.more:,} more", isSubtle=True))] if section.more else []
    button = {"type": "Action.OpenUrl", "title": _OPEN_DASHBOARD, "url": digest.dashboard_url}
    return {
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.4",
        "body": body,
        "actions": [button] if digest.dashboard_url else [],
    }


def _paragraph(*runs: Json, spacing: str = "Small", **style: object) -> Json:
    return {"type": "RichTextBlock", "inlines": list(runs), "spacing": spacing, **style}


def _run(text: str, **style: object) -> Json:
    """A TextRun reads no Markdown, but it does expand {{DATE()}} and {{TIME()}}."""
    return {"type": "TextRun", "text": text.replace("{{", "{\u200b{"), **style}


def _subject_run(line: DigestLine) -> Json:
    if line.url:
        return _run(line.subject, color="Accent", selectAction={"type": "Action.OpenUrl", "url": line.url})
    return _run(line.subject, weight="Bolder")


def slack_message(digest: OrgDigest) -> Json:
    blocks: list[Json] = [
        {"type": "header", "text": _plain(digest.title)},
        {"type": "context", "elements": [_plain(digest.subtitle)]},
        *({"type": "rich_text", "elements": _slack_section(section)} for section in digest.sections),
    ]
    if digest.dashboard_url:
        link = {"type": "link", "url": digest.dashboard_url, "text": _OPEN_DASHBOARD}
        blocks.append({"type": "rich_text", "elements": [_row(link)]})
    # The notification's text is read as markup, so it holds nothing from outside.
    return {"text": "sensorloop's digest", "blocks": blocks, "unfurl_links": False}


def _slack_section(section: Section) -> list[Json]:
    rows = [_row(_slack_subject(line), _text(f": {line.text}")) for line in section.lines]
    rows += [_row(_text(f"and {section.more:,} more"))] if section.more else []
    heading = _text(f"⚠️ {section.title}" if section.is_urgent else section.title) | {"style": {"bold": True}}
    return [_row(heading), {"type": "rich_text_list", "style": "bullet", "elements": rows}]


def _slack_subject(line: DigestLine) -> Json:
    return {"type": "link", "url": line.url, "text": line.subject} if line.url else _text(line.subject)


def _row(*elements: Json) -> Json:
    return {"type": "rich_text_section", "elements": list(elements)}


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _plain(text: str) -> Json:
    return {"type": "plain_text", "text": text, "emoji": False}


_TIMEOUT_SECONDS = 30
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class Webhook:
    def __init__(self, address: str) -> None:
        try:
            self._url = url = httpx2.URL(address.strip())
            is_usable = url.host and (url.scheme == "https" or (url.scheme == "http" and url.host in _THIS_MACHINE))
        except (httpx2.InvalidURL, ValueError):
            is_usable = False
        if not is_usable:
            raise SensorloopError(
                "`--webhook`, or SENSORLOOP_WEBHOOK, must be a full address that starts with https://. "
                "If it comes from a secret, check that the secret is set."
            )

    def post(self, message: object) -> None:
        """Once: after a lost reply, a second try could post the digest twice. A redirect is not followed."""
        try:
            response = httpx2.post(self._url, json=message, timeout=_TIMEOUT_SECONDS)
        except (httpx2.HTTPError, ValueError) as error:
            raise SensorloopError(
                f"The webhook gave no answer ({type(error).__name__}). Look at the channel before you try again."
            ) from None
        if not response.is_success:
            raise SensorloopError(
                f"The webhook answered {response.status_code}, so nothing was posted. "
                "Check that it still exists, and that `--format` matches its service."
            )
