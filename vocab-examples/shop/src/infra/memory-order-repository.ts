import type { Order, OrderRepository } from "@shop/domain";

export class MemoryOrderRepository implements OrderRepository {
  private readonly orders = new Map<string, Order>();

  async find(id: string): Promise<Order | undefined> {
    return this.orders.get(id);
  }

  async save(order: Order): Promise<void> {
    this.orders.set(order.id, order);
  }
}
