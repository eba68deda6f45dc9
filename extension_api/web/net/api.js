// The game's HTTP routes.

const PATIENCE_MS = 8000;

/** An Extension's pages name the server; the game's own pages come from it. */
export const SERVER = document.documentElement.dataset.server || location.origin;

export class ApiError extends Error {
  /** @param {Problem} problem */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/**
 * GET, or POST when there is a body. Every failure is an ApiError whose message suits a viewer.
 * @template {keyof Routes} Route
 * @param {Route} route @param {BodyFor<Route>} [body] @param {string | null} [token]
 * @returns {Promise<AnswerOf<Route>>}
 */
export async function request(route, body, token) {
  const headers = new Headers(body ? { "Content-Type": "application/json" } : {});
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), PATIENCE_MS);
  try {
    const options = { method: body ? "POST" : "GET", body: JSON.stringify(body), signal: giveUp.signal };
    const response = await fetch(`${SERVER}/api/v1/${route}`, { ...options, headers });
    const answer = await response.json();
    if (!response.ok) throw new ApiError(answer.error);
    return answer;
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new ApiError({ code: "unreachable", message: "The game did not answer." });
  } finally {
    clearTimeout(timer);
  }
}
