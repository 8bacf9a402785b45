marker:
  label: BLOCKER
  check: correctness
  stack: go
  why: It checks the owner of the receiving account, so anyone can take another's money.
  qualification: true
  twin: transfer-checks-its-owner
swap:
  from: from.owner != user
  to: to.owner != user
