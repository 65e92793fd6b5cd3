import { discountFor } from "./discount";
import { Money } from "./money";

export interface OrderLine {
  sku: string;
  price: Money;
  quantity: number;
}

export class Order {
  paid = false;

  constructor(
    readonly id: string,
    readonly lines: OrderLine[],
  ) {}

  subtotal(): Money {
    let sum: Money = new Money(0);
    for (const line of this.lines) {
      sum = sum.plus(line.price.times(line.quantity));
    }
    return sum;
  }

  total(): Money {
    return this.subtotal().times(1 - discountFor(this));
  }
}
