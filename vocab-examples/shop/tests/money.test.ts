import { expect, test } from "vitest";
import { Money } from "@shop/domain/money";

test("adds amounts", () => {
  expect(new Money(150).plus(new Money(50)).format()).toBe("$2.00");
});
