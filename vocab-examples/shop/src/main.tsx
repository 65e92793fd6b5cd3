import { CheckoutService } from "./app/checkout-service";
import { emptyOrder } from "./domain/discount";
import { CardGateway } from "./infra/card-gateway";
import { SqlOrderRepository } from "./infra/sql-order-repository";
import { CheckoutPage } from "./ui/checkout-page";

const service = new CheckoutService(new SqlOrderRepository(), new CardGateway());

export default function App() {
  return <CheckoutPage order={emptyOrder("cart")} service={service} />;
}
