import type { Money } from "@shop/domain";

export function Price({ amount }: { amount: Money }) {
  return <span className="price">{amount.format()}</span>;
}
