// The public API: views that show our own writes, and commands that are safe to send again.

import { pause } from "./pace.js";

const TIMEOUT_MS = 20_000;
const RETRY_WAITS_MS = [500, 1000, 2000, 4000];

/** A problem that the server named. With status 0, it could not be reached, or was not asked. */
export class Problem extends Error {
  constructor({ status = 0, code, detail, facts = {}, retry_after_s: retryAfterS }) {
    super(detail);
    Object.assign(this, { status, code, facts, retryAfterS });
  }
}

const UNREACHABLE = { status: 0, code: "unreachable", detail: "The server does not answer." };
const UNDECIDED = {
  status: 0,
  code: "undecided",
  detail: "The server has not confirmed that order. Look before you give it again.",
};

/** `epoch` and `position` are the latest that we have heard of. */
export const link = { world: "", token: localStorage.getItem("token"), epoch: 0, position: 0 };

export function keepToken(token) {
  link.token = token;
  if (token) localStorage.setItem("token", token);
  else localStorage.removeItem("token");
}

const OWN_TOKEN = "own token";

export function isSitting() {
  return localStorage.getItem(OWN_TOKEN) !== null;
}

/** A sitter's own token, which takes over when their sitting ends, or else null. */
export function takeOwnToken() {
  const token = localStorage.getItem(OWN_TOKEN);
  localStorage.removeItem(OWN_TOKEN);
  return token;
}

export function keepOwnToken() {
  localStorage.setItem(OWN_TOKEN, link.token);
}

/** A restore begins a new epoch, whose positions may be lower. */
export function notePosition({ epoch, position }) {
  if (epoch > link.epoch || (epoch === link.epoch && position > link.position)) {
    Object.assign(link, { epoch, position });
  }
}

export function worldPath(path = "") {
  return `/v1/worlds/${encodeURIComponent(link.world)}${path}`;
}

export async function request(method, path, options = {}) {
  const { body, key, token = link.token, reviver, isText, keepalive } = options;
  const headers = {};
  if (token) headers.authorization = `Bearer ${token}`;
  if (key) headers["idempotency-key"] = key;
  if (body) headers["content-type"] = "application/json";
  let response;
  let answer;
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    response = await fetch(path, {
      method,
      headers,
      signal,
      keepalive,
      body: body && JSON.stringify(body),
    });
    answer = await response.text();
    if (!(isText && response.ok)) answer = JSON.parse(answer || "null", reviver);
  } catch {
    throw new Problem(UNREACHABLE);
  }
  if (response.status === 202) throw new Problem(UNDECIDED);
  if (!response.ok) throw new Problem(answer);
  return answer;
}

export function view(path, query = {}, options = {}) {
  const given = Object.entries({ min_position: link.position, ...query });
  const search = new URLSearchParams(given.filter(([, value]) => value !== undefined));
  return request("GET", `${worldPath(path)}?${search}`, options);
}

export function quote(type, fields) {
  return request("POST", worldPath("/quotes"), { body: { type, ...fields } });
}

/** Posts under one key until the outcome is known, so that it takes effect once. */
export async function postOnce(path, body, options = {}) {
  // crypto.randomUUID is missing on plain HTTP.
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  let isInDoubt = false;
  for (const wait of RETRY_WAITS_MS) {
    try {
      return await request("POST", worldPath(path), { ...options, body, key });
    } catch (error) {
      // A limit is a clear no, unless an earlier try may have gone through.
      isInDoubt ||= [0, 503].includes(error.status);
      if (!(isInDoubt && [0, 429, 503].includes(error.status))) throw error;
      await pause(wait);
    }
  }
  throw new Problem(UNDECIDED);
}

/** For `catch`: gives what `instead` makes of a problem, and lets any other error through. */
export function onProblem(instead) {
  return (error) => {
    if (!(error instanceof Problem)) throw error;
    return instead(error);
  };
}
