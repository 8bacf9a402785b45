marker:
  label: clean
  stack: comment
  why: It answers the question with the diagnosis's own counts.
background: more-runs
question: Has the jump in CI minutes passed?
comment: Not yet. The last two weeks used 3,020 minutes a week, against a usual 1,700.
