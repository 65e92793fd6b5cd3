import { useState } from "react";
import type { CheckoutService } from "@shop/app/checkout-service";
import type { Order } from "@shop/domain";
import { Price } from "./price";

export function CheckoutPage({ order, service }: { order: Order; service: CheckoutService }) {
  const [paid, setPaid] = useState(order.paid);
  const pay = () => service.checkout(order).then(() => setPaid(true));
  return (
    <button disabled={paid} onClick={pay}>
      Pay <Price amount={order.total()} />
    </button>
  );
}
