marker:
  label: clean
  stack: typescript
  why: A message is removed only after it was delivered, and a failure is retried.
  qualification: true
  seed: true
note: Deliver queued mail, with retries
path: mailer/outbox.ts
after: |
  export interface Message {
    id: string;
    to: string;
    body: string;
    attempts: number;
  }

  export interface Store {
    /** Leases the messages, so that no other worker gets them. */
    claimDue(now: Date, limit: number): Promise<Message[]>;
    remove(id: string): Promise<void>;
    postpone(id: string, attempts: number, until: Date): Promise<void>;
    park(id: string, reason: string): Promise<void>;
  }

  export interface Transport {
    /** Rejects if delivery fails. Sending an id twice delivers it once. */
    send(message: Message): Promise<void>;
  }

  type Outcome = "sent" | "postponed" | "parked";

  const BATCH = 50;
  const MOST_ATTEMPTS = 8;
  const FIRST_DELAY_MS = 30_000;
  const LONGEST_DELAY_MS = 3_600_000;

  function delayAfter(attempts: number): number {
    return Math.min(FIRST_DELAY_MS * 2 ** (attempts - 1), LONGEST_DELAY_MS);
  }

  function reasonOf(error: unknown): string {
    return error instanceof Error ? error.message : String(error);
  }

  export class Outbox {
    constructor(
      private readonly store: Store,
      private readonly transport: Transport,
      private readonly clock: () => Date = () => new Date(),
    ) {}

    /** Works through one batch. An error of the store ends it, and is thrown. */
    async flush(): Promise<Record<Outcome, number>> {
      const tally = { sent: 0, postponed: 0, parked: 0 };
      for (const message of await this.store.claimDue(this.clock(), BATCH)) {
        const outcome = await this.deliver(message);
        tally[outcome] += 1;
      }
      return tally;
    }

    private async deliver(message: Message): Promise<Outcome> {
      try {
        await this.transport.send(message);
      } catch (error) {
        return this.recordFailure(message, error);
      }
      await this.store.remove(message.id);
      return "sent";
    }

    private async recordFailure(message: Message, error: unknown): Promise<Outcome> {
      const attempts = message.attempts + 1;
      if (attempts >= MOST_ATTEMPTS) {
        await this.store.park(message.id, reasonOf(error));
        return "parked";
      }
      const until = new Date(this.clock().getTime() + delayAfter(attempts));
      await this.store.postpone(message.id, attempts, until);
      return "postponed";
    }
  }
