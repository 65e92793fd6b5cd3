export function audit(event: string, orderId: string): void {
  console.log(`${event} ${orderId}`);
}
