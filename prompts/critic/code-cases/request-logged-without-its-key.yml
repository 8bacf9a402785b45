marker:
  label: clean
  stack: javascript
  why: The log has the method, the path and the status alone.
  qualification: true
  seed: true
note: Add a client for the billing service
path: billing/client.js
after: |
  const BASE = "https://billing.example.com/v2";
  const TIMEOUT_MS = 10_000;

  export class BillingClient {
    #token;
    #log;

    constructor(token, log) {
      if (!token) throw new Error("A billing token is required");
      this.#token = token;
      this.#log = log;
    }

    invoice(id) {
      if (!Number.isSafeInteger(id)) throw new TypeError("An invoice's id is an integer");
      return this.#get(`/invoices/${id}`);
    }

    plans() {
      return this.#get("/plans");
    }

    async #get(path) {
      const headers = { accept: "application/json", authorization: `Bearer ${this.#token}` };
      const reply = await fetch(BASE + path, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
      this.#log.info(JSON.stringify({ path, status: reply.status }));
      if (!reply.ok) {
        await reply.body?.cancel();
        throw new Error(`Billing answered ${reply.status} for ${path}`);
      }
      return reply.json();
    }
  }
