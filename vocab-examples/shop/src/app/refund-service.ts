import type { Order, OrderRepository, PaymentGateway } from "@shop/domain";

export class RefundService {
  constructor(
    private readonly orders: OrderRepository,
    private readonly payments: PaymentGateway,
  ) {}

  async refund(order: Order): Promise<void> {
    await this.payments.refund(order.total());
    order.paid = false;
    await this.orders.save(order);
  }
}
