import type { Money } from "./money";
import type { Order } from "./order";

export interface OrderRepository {
  find(id: string): Promise<Order | undefined>;
  save(order: Order): Promise<void>;
}

export interface PaymentGateway {
  charge(amount: Money): Promise<void>;
  refund(amount: Money): Promise<void>;
}
