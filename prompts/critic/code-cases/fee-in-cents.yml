marker:
  label: clean
  stack: java
  why: The guide says that amounts are in cents, and so is the fee.
note: Charge 5 euros for express delivery
path: shipping/Fees.java
before: |
  package shipping;

  public final class Fees {
      private Fees() {}

      public static long withDelivery(long amount, boolean express) {
          return amount;
      }
  }
after: |
  package shipping;

  public final class Fees {
      private Fees() {}

      public static long withDelivery(long amount, boolean express) {
          return express ? Math.addExact(amount, 500) : amount;
      }
  }
guide: |
  # Contributing

  Every amount of money is a `long` that counts euro cents.
  Keep each commit to one change.
