// The ranks. They only decide which buttons show: the server decides who may.

export const ROLES = ["karl", "hirdman", "thane", "jarl"];

export function isAtLeast({ role }, least) {
  return ROLES.indexOf(role) >= ROLES.indexOf(least);
}
