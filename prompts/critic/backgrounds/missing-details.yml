trend: Open issues rose to 212 issues from 164 issues
metric: open_issues
usual: 160 issues
weeks: ▁▂▃▃▅▆▇█
finding: Reports arrive without a version or steps. Maintainers ask, label them needs-info, and the reporters do
  not return.
causes:
  - claim: Reporters do not answer questions.
    verdict: supported
    because: Open issues labelled needs-info went from 22 to 68, and the rest from 142 to 144.
    evidence: [r1]
  - claim: Maintainers answer more slowly.
    verdict: ruled out
    because: Outsiders waited 15 hours before (80 waits) and 14 now (84).
    evidence: [r2]
blocker: author
evidence:
  - call: 'by_label_and_size({"metric": "open_issues"})'
    result: '{"by_label": {"needs-info": {"before": {"median": 19.0, "n": 22}, "now": {"median": 33.0, "n": 68}},
      "bug": {"before": {"median": 140.0, "n": 81}, "now": {"median": 151.0, "n": 83}}, "enhancement": {"before":
      {"median": 260.0, "n": 61}, "now": {"median": 281.0, "n": 61}}}, "by_size": {}}'
  - call: 'arrivals_and_answers({"kind": "issues"})'
    result: '{"before": {"opened_by_people": 88, "opened_by_bots": 0, "answered_within_14_days": 86, "reached_14_days_unanswered":
      1, "closed_or_merged": 79, "wait_hours": {"members": {"median": 9.0, "n": 7}, "outsiders": {"median": 15.0,
      "n": 80}}}, "now": {"opened_by_people": 93, "opened_by_bots": 0, "answered_within_14_days": 90, "reached_14_days_unanswered":
      1, "closed_or_merged": 45, "wait_hours": {"members": {"median": 8.0, "n": 7}, "outsiders": {"median": 14.0,
      "n": 84}}}}'
