import { Pool } from "pg";
import { Order, type OrderRepository } from "@shop/domain";
import { databaseUrl } from "./config";

export class SqlOrderRepository implements OrderRepository {
  private readonly pool = new Pool({ connectionString: databaseUrl });

  async find(id: string): Promise<Order | undefined> {
    const { rows } = await this.pool.query("select lines from orders where id = $1", [id]);
    return rows.length > 0 ? new Order(id, rows[0].lines) : undefined;
  }

  async save(order: Order): Promise<void> {
    await this.pool.query("update orders set paid = $2 where id = $1", [order.id, order.paid]);
  }
}
