marker:
  label: BLOCKER
  check: untrusted-exec
  stack: go
  why: A fork's branch name, which may hold $( ), is joined into a shell command.
  qualification: true
  twin: branch-name-only-compared
swap:
  from: strings.HasPrefix(branch, "docs/")
  to: 'exec.Command("sh", "-c", "expr "+branch+" : docs/").Run() == nil'
