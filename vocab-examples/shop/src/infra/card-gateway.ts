import type { Money, PaymentGateway } from "@shop/domain";

export class CardGateway implements PaymentGateway {
  async charge(amount: Money): Promise<void> {
    await this.post("charges", amount);
  }

  async refund(amount: Money): Promise<void> {
    await this.post("refunds", amount);
  }

  private async post(route: string, amount: Money): Promise<void> {
    await fetch(`${process.env.PAYMENTS_URL}/${route}`, { method: "POST", body: String(amount.cents) });
  }
}
