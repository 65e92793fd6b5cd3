export * from "./money";
export * from "./order";
export type { OrderRepository, PaymentGateway } from "./ports";
