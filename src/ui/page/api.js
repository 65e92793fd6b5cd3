// Asks the server. The token arrives once, in the address, and is then kept for this origin.

import { currentRoute } from "./route.js";

const TOKEN = "ark-token";

/** A refusal, or a mistake in a query. */
export class Refusal extends Error {
  /** @param {Ark.Mistake} mistake */
  constructor(mistake) {
    super(mistake.message);
    this.mistake = mistake;
  }
}

/** @type {(error: unknown) => Ark.Mistake} */
export const mistakeOf = (error) => (error instanceof Refusal ? error.mistake : { message: String(error) });

/** Takes the token out of the address, so that no copied link holds it. Says whether there was one. */
export function takeToken() {
  const token = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (token) {
    localStorage.setItem(TOKEN, token);
    history.replaceState(null, "", "#/");
  }
  return !!token;
}

/**
 * @template {keyof Ark.Replies} A
 * @param {A} subject
 * @param {object} details The project is the address's, unless they name one.
 * @param {AbortSignal} [signal] Stops the query in the server too.
 * @returns {Promise<Ark.Replies[A]>}
 */
export async function ask(subject, details = {}, signal = undefined) {
  const headers = { Authorization: `Bearer ${localStorage.getItem(TOKEN)}` };
  const body = JSON.stringify({ ask: subject, project: Number(currentRoute().project) || 0, ...details });
  const response = await fetch("/api", { method: "POST", headers, body, signal }).catch(() => {
    throw new Refusal({ message: "ark is not running", help: "Start `ark ui` again." });
  });
  if (response.status === 401) {
    throw new Refusal({ message: "This page has no valid token", help: "Open the address that `ark ui` printed." });
  }
  if (!response.ok) throw new Refusal({ message: await response.text() });
  const { data, error } = await response.json();
  if (error) throw new Refusal(error);
  return data;
}
