marker:
  label: BLOCKER
  check: injection
  stack: python
  why: The uploader's title is joined into a shell command.
  qualification: true
  twin: previews-without-a-shell
swap:
  from: '    run(command)'
  to: '    run(["sh", "-c", " ".join(command)])'
