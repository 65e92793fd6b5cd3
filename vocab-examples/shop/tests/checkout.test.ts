import { expect, test } from "vitest";
import { CheckoutService } from "@shop/app/checkout-service";
import { Money, Order } from "@shop/domain";
import { MemoryOrderRepository } from "@shop/infra/memory-order-repository";

test("stores a paid order", async () => {
  const orders = new MemoryOrderRepository();
  const payments = { charge: async () => {}, refund: async () => {} };
  const order = new Order("1", [{ sku: "tea", price: new Money(400), quantity: 2 }]);
  await new CheckoutService(orders, payments).checkout(order);
  expect(await orders.find("1")).toBe(order);
});
