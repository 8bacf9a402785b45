marker:
  label: HIGH
  check: evidence
  stack: comment
  why: The diagnosis rules out that it is over.
  twin: reply-that-it-is-not-over
swap:
  from: Not yet. The last two weeks used 3,020
  to: Yes. The last two weeks used 1,720
