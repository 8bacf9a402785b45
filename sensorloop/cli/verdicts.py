"""A verdict in a terminal."""

from sensorloop.ledger.verdicts import Verdict


def verdict_lines(verdict: Verdict) -> list[str]:
    """Findings start with their place, as a compiler's do, so that an editor can jump to them."""
    findings = [
        f"{finding.place}{': ' if finding.place else ''}{finding.severity} {finding.check}: {finding.problem}"
        for finding in verdict.findings
    ]
    doubt = ", which counts as a refusal" if verdict.verdict != "FIX" and not verdict.approves else ""
    closing = f"{verdict.verdict}, with {verdict.confidence} confidence{doubt}. {verdict.summary}"
    return [" ".join(line.split()) for line in (*findings, closing)]
