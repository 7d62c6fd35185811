// Who plays in this browser: nobody, an account's owner, or a sitter for another account.
import { keepOwnToken, link, request, takeOwnToken } from "./api.js";
import { adoptToken } from "./game.js";

export async function sitFor(id) {
  const { token } = await request("POST", `/v1/accounts/me/sitting/${id}/tokens`);
  keepOwnToken();
  await adoptToken(token);
}

/** A sitter goes back to their own account. */
export async function logOut() {
  const { token } = link;
  await Promise.all([adoptToken(takeOwnToken()), request("DELETE", "/v1/tokens", { token })]);
}
