import { Order } from "./order";

const BULK_THRESHOLD = 10_000;

/** The share taken off an order: a tenth, from $100 up. */
export function discountFor(order: Order): number {
  return order.subtotal().cents >= BULK_THRESHOLD ? 0.1 : 0;
}

export function emptyOrder(id: string): Order {
  return new Order(id, []);
}
