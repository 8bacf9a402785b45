marker:
  label: HIGH
  check: error-handling
  stack: typescript
  why: Without `await`, a failed delivery misses the `catch`, and its message is removed as sent.
  qualification: true
  twin: outbox-awaits-delivery
swap:
  from: await this.transport.send(
  to: this.transport.send(
