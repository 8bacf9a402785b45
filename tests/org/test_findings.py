import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensorloop.activity.findings import SEVERITIES, tag_of

REVIEWDOG = "<sub>reported by [reviewdog](https://example.com) :dog:</sub><br>Unused."


@pytest.mark.parametrize(
    ("body", "severity", "rule"),
    [
        ("BLOCKER: this leaks the key", "BLOCKER", ""),
        ("BLOCKER this leaks the key", "BLOCKER", ""),
        ("[HIGH] [sql-injection] Bind it.", "HIGH", "sql-injection"),
        ("[HIGH][naming] Rename it.", "HIGH", "naming"),
        ("**HIGH** (sql-injection): Bind it.", "HIGH", "sql-injection"),
        ("**[MEDIUM]** `no-print`: Use the logger.", "MEDIUM", "no-print"),
        ("🔴 **BLOCKER:** [SEC-001] A key.\r\nMore.", "BLOCKER", "SEC-001"),
        ("LOW docs/missing: Say why.", "LOW", "docs/missing"),
        ("HIGH: SEC-001 A key.", "HIGH", "SEC-001"),
        ("[HIGH:sql-injection] Bind it.", "HIGH", "sql-injection"),
        ("[sql-injection] HIGH: Bind it.", "HIGH", "sql-injection"),
        ("[no-print] Use the logger.", "", "no-print"),
        ("E501 line too long", "", "E501"),
        ("nit: a typo", "NIT", ""),
        ("Minor - a typo", "LOW", ""),
        ("<!-- bot -->\nHIGH: Bind it.\n\nRule: `sql-injection`", "HIGH", "sql-injection"),
        ("Bind it. <!-- rule-id: sql-injection -->", "", "sql-injection"),
        ("HIGH: Bind it (rule: sql-injection)", "HIGH", "sql-injection"),
        ("Bind it.\n\n**Severity:** High\n**Rule:** S3649", "HIGH", "S3649"),
        ("LOW [<b>x</b>] Markup.", "LOW", "<b>x</b>"),
        ("_⚠️ Potential issue_ | _🟠 Major_\n\n**Close the file.**", "HIGH", ""),
        ("_🧹 Nitpick_ | _🔵 Trivial_\n\nRename it.", "NIT", ""),
        ("**<sub><sub>![P1 Badge](https://example.com/P1.svg)</sub></sub>  Close the file**", "HIGH", ""),
        ("![critical](https://example.com/critical.svg)\n\nA key.", "BLOCKER", ""),
        ('<a href="#"><img alt="P2" src="https://example.com/p2.svg"></a> Close it.', "MEDIUM", ""),
        ("### The file stays open\n\n**Low Severity**\n\nClose it.", "LOW", ""),
        ("**Bug:** It stays open.\n<sub>Severity: MEDIUM</sub>", "MEDIUM", ""),
        ("**issue (bug_risk):** It stays open.", "", "bug_risk"),
        (f"🚫 **[eslint]** <[no-unused-vars](https://example.com)> {REVIEWDOG}", "HIGH", "no-unused-vars"),
        (f"⚠️ **[ruff]** <F401> {REVIEWDOG}", "MEDIUM", "F401"),
        ("🔴 The key leaks.", "BLOCKER", ""),
        ("<!-- bot -->\n**🟠 The file stays open**", "HIGH", ""),
        ("### 🟡 [no-print] Use the logger.", "MEDIUM", "no-print"),
        ("🔵 Rename it.", "LOW", ""),
        ("🟡 Nit: rename it.", "NIT", ""),
        ("The build is 🔴 again.", "", ""),
        ("🟢 Fine.", "", ""),
        ("High memory use here.", "", ""),
        ("High-level: fine.", "", ""),
        ("Error handling is missing.", "", ""),
        ("`error` is never read.", "", ""),
        ("LOW_WATER is never read.", "", ""),
        ("HIGH: `user_id` is never checked.", "HIGH", ""),
        ("HIGH: [docs](https://example.com) say otherwise.", "HIGH", ""),
        ("HIGH (src/app.py:12): It stays open.", "HIGH", ""),
        ("Rule: never log a token.", "", ""),
        ("", "", ""),
    ],
)
def test_reads_what_the_bot_wrote_and_guesses_nothing(body, severity, rule):
    assert tag_of(body) == (severity, rule)


@given(st.lists(st.sampled_from(["HIGH", "rule:", "[", "]", "*", " ", "\n", "a-b", "x" * 90]) | st.text(max_size=5)))
def test_a_tag_is_never_prose(parts):
    severity, rule = tag_of("".join(parts))
    assert severity in ("", *SEVERITIES)
    assert len(rule) <= 80
    assert len(rule.split()) <= 1
