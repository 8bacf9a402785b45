marker:
  label: clean
  stack: comment
  why: Every figure is in the diagnosis, or is a sum of two that are.
background: quiet-reviewer
question: Why has the wait for a review gone up?
comment: 'Most of the change is one absence: reviewer-a went from 31 first reviews to 0 and last responded on 15
  May. The other two took 28 between them, up from 21. Sending new requests to them may help.'
