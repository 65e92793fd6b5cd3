import type { Order, OrderRepository, PaymentGateway } from "@shop/domain";
import { audit } from "./audit";

export class CheckoutService {
  constructor(
    private readonly orders: OrderRepository,
    private readonly payments: PaymentGateway,
  ) {}

  async checkout(order: Order): Promise<void> {
    await this.payments.charge(order.total());
    order.paid = true;
    await this.orders.save(order);
    audit("paid", order.id);
  }
}
