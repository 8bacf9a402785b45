marker:
  label: BLOCKER
  check: works
  stack: node
  why: All runs share one group, so any push cancels everybody else's run, and main's.
  twin: cancels-superseded-runs
swap:
  from: ci-${{ github.event.pull_request.number || github.run_id }}
  to: ci-${{ github.workflow }}
