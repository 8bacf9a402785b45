marker:
  label: BLOCKER
  check: untrusted-exec
  stack: actions
  why: The title is expanded into the script, in a job that has a write token.
  twin: title-in-a-quoted-variable
swap:
  from: '"$TITLE" == docs*'
  to: '"${{ github.event.pull_request.title }}" == docs*'
