/** An amount in cents. */
export class Money {
  constructor(readonly cents: number) {}

  plus(other: Money): Money {
    return new Money(this.cents + other.cents);
  }

  times(factor: number): Money {
    return new Money(Math.round(this.cents * factor));
  }

  format(): string {
    return `$${(this.cents / 100).toFixed(2)}`;
  }
}

/** @deprecated Use `Money.format`. */
export function formatCents(cents: number): string {
  return new Money(cents).format();
}
